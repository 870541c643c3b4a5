"""Every layout that fits a small position, as the numbers that its cells would show."""

from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport llabs

from ..base.memory cimport Arena, reserve
from ..base.status cimport OK, OUT_OF_MEMORY, OVER_BUDGET, Status
from ..bits.lanes cimport (
    LANE_COUNT,
    Lanes,
    lanes_and,
    lanes_from_bits,
    lanes_of,
    lanes_store,
    lanes_subtract,
)
from ..bits.planes cimport Grid, count_plane, next_cell
from ..bits.words cimport bit, low_bits, lowest_bit, without_lowest
from ..solver.frontier cimport Edge, Frontier, Step
from ..solver.position cimport Solver, find_interior, need_paths


# The fewest and most mines that the cells after a node of the frontier can hold.
cdef struct Limits:
    int32_t fewest, most


cdef int make_listing(Listing* listing, Arena arena, int32_t most_layouts) except -1:
    cdef uint8_t* room = <uint8_t*>arena.take_unset(most_layouts + 1, LISTED_CELLS)
    # Aligned, so that no row straddles two lines of the cache.
    listing.shown, listing.limits = room + (-<size_t>room) % LISTED_CELLS, arena.growable()
    return 0


cdef inline void list_cell(Listing* listing, int64_t cell, int64_t pitch) noexcept nogil:
    cdef int other, at = listing.cell_count
    cdef uint64_t touches, neighbours = 0
    cdef int64_t distance
    for other in range(at):
        distance = llabs(cell - listing.cells[other])
        touches = (distance == 1) | (llabs(distance - pitch) <= 1)
        neighbours |= touches << other
        listing.neighbours[other] |= touches << at
    listing.cells[at], listing.neighbours[at], listing.cell_count = cell, neighbours, at + 1


cdef void list_plane(Listing* listing, const Grid* grid, const uint64_t* plane) noexcept nogil:
    cdef int64_t cell = next_cell(grid, plane, -1)
    while cell >= 0:
        list_cell(listing, cell, grid.pitch)
        cell = next_cell(grid, plane, cell)


cdef void find_limits(Limits* limits, const Solver* solver) noexcept nogil:
    cdef const Frontier* frontier = &solver.frontier
    cdef const Edge* edges = <Edge*>frontier.edges.data
    cdef Limits after = Limits(0, <int32_t>solver.census.interior)
    cdef int32_t at, edge, first_step
    cdef Limits* source
    for at in range(frontier.node_count):
        limits[at] = Limits(INT32_MAX, -1)
    for at in range(frontier.component_count - 1, -1, -1):
        limits[frontier.components[at].last_node] = after
        first_step = frontier.components[at - 1].stop_step if at else 0
        for edge in range(frontier.steps[frontier.components[at].stop_step - 1].stop_edge - 1,
                          frontier.steps[first_step].first_edge - 1, -1):
            source, after = &limits[edges[edge].source], limits[edges[edge].target]
            source.fewest = min(source.fewest, after.fewest + edges[edge].mines)
            source.most = max(source.most, after.most + edges[edge].mines)
        after = limits[frontier.components[at].first_node]


cdef inline uint64_t next_subset(uint64_t subset, int size) noexcept nogil:
    """The next larger mask of `size` bits with as many set, or 0 after the last (Gosper's hack)."""
    cdef uint64_t carried = subset + (subset & -subset)
    if not carried or carried > low_bits(size):
        return 0
    return carried | ((carried ^ subset) >> 2 >> lowest_bit(subset))


cdef inline void add_layout(Listing* listing, uint64_t mines) noexcept nogil:
    cdef uint8_t* row = listing.shown + listing.count * listing.row_size
    cdef int first = 0
    cdef uint64_t left
    cdef Lanes shown
    while first < listing.cell_count:
        shown, left = lanes_of(1), mines
        while left:     # a set lane is -1
            shown = lanes_subtract(shown,
                                   lanes_from_bits(listing.neighbours[lowest_bit(left)] >> first))
            left = without_lowest(left)
        lanes_store(row + first, lanes_and(shown, lanes_from_bits((~mines) >> first)))
        first += LANE_COUNT
    listing.count += 1


cdef void follow_paths(Listing* listing, const Frontier* frontier, int32_t at, int32_t node,
                       uint64_t placed, int left) noexcept nogil:
    """Follow every path on from a node. The interior is one last group, with one edge."""
    cdef const Edge* edges = <Edge*>frontier.edges.data
    cdef const Limits* limits = <Limits*>listing.limits.data
    cdef const Step* step = &frontier.steps[at]
    cdef int32_t edge
    cdef uint64_t subset
    listing.work_left -= 1
    if at == frontier.step_count:
        subset = low_bits(left) if left else 0
        while True:
            add_layout(listing, placed | (subset << (frontier.member_count % 64)))
            subset = next_subset(subset, listing.unknown_count - frontier.member_count)
            if not subset:
                return
    if edges[step.first_edge].source > node:    # a new component, whose first node comes next
        node += 1
    for edge in range(step.first_edge, step.stop_edge):
        if (edges[edge].source == node and listing.work_left > 0
                and limits[edges[edge].target].fewest <= left - edges[edge].mines
                <= limits[edges[edge].target].most):
            subset = bit(edges[edge].mines) - 1
            while True:
                follow_paths(listing, frontier, at + 1, edges[edge].target,
                             placed | (subset << step.first_member), left - edges[edge].mines)
                subset = next_subset(subset, step.size)
                if not subset:
                    break


cdef Status list_layouts(Listing* listing, Solver* solver, const uint64_t* safe,
                         int64_t most_steps) noexcept nogil:
    cdef const Grid* grid = solver.position.grid
    cdef int32_t at
    if solver.position.cells + (count_plane(grid, safe) if safe else 0) > LISTED_CELLS:
        return OVER_BUDGET
    if (need_paths(solver) != OK
            or not reserve(listing.limits, solver.frontier.node_count * sizeof(Limits))):
        return OUT_OF_MEMORY
    # Each group's cells get consecutive indices, and the interior's come next.
    listing.cell_count = 0
    for at in range(solver.frontier.member_count):
        list_cell(listing, solver.frontier.members[at], grid.pitch)
    find_interior(solver)
    list_plane(listing, grid, solver.interior)
    listing.unknown_count = listing.cell_count
    if safe:
        list_plane(listing, grid, safe)
    listing.row_size = 32 if listing.cell_count <= 32 else LISTED_CELLS
    listing.count, listing.work_left = 0, most_steps
    find_limits(<Limits*>listing.limits.data, solver)
    follow_paths(listing, &solver.frontier, 0, -1, 0, <int>solver.position.mines)
    return OK if listing.work_left > 0 else OVER_BUDGET
