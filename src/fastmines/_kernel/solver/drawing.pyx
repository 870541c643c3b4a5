"""Random layouts that fit a position, by walking its count backwards.

Each weight of the count is a sum. A draw picks one of its terms, in proportion to their sizes, and
goes on with the weights that were multiplied to make that term.
"""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from ..base.memory cimport Arena, reserve
from ..base.rng cimport Stream, draw_below, draw_fraction
from ..base.status cimport OK, OUT_OF_MEMORY, Status
from ..bits.planes cimport Grid, add_cell, count_plane, has_cell, next_cell, nth_cell, remove_cell
from .census cimport spot_of
from .counting cimport Counts, Range
from .frontier cimport Edge, Frontier, Step
from .position cimport Solver, find_interior, need_paths
from .weights cimport Huge, Weight, assign, is_zero, plus, ratio, scaled, times


# A draw among options that are offered in turn, each with its share of the whole.
cdef struct Lottery:
    double ticket       # what is left of a random number in [0, 1)
    int64_t winner      # the last option with any share, until the ticket runs out


cdef int make_drawer(Drawer* drawer, Arena arena, const Grid* grid) except -1:
    drawer.links = arena.growable()
    drawer.inside = <int32_t*>arena.take_unset(grid.rows * grid.cols, sizeof(int32_t))
    return 0


cdef Status begin_draws(Drawer* drawer, Solver* solver) noexcept nogil:
    cdef const Frontier* frontier = &solver.frontier
    if need_paths(solver) != OK or not reserve(
        drawer.links, (frontier.node_count + frontier.edge_count) * sizeof(int32_t)
    ):
        return OUT_OF_MEMORY
    cdef const Edge* edges = <Edge*>frontier.edges.data
    cdef int32_t* links = <int32_t*>drawer.links.data
    cdef int32_t at
    for at in range(frontier.node_count):
        links[at] = -1
    for at in range(frontier.steps[0].first_edge if frontier.step_count else frontier.edge_count,
                    frontier.edge_count):
        links[frontier.node_count + at] = links[edges[at].target]
        links[edges[at].target] = at
    drawer.solver, drawer.is_listed = solver, False
    return OK


cdef inline bint is_drawn(Lottery* lottery, int64_t option, Weight weight,
                          Weight whole) noexcept nogil:
    """Offer an option. Rounding may leave some ticket over, but never picks an impossible one."""
    if is_zero(weight):
        return False
    lottery.winner = option
    lottery.ticket -= ratio(weight, whole)
    return lottery.ticket < 0


cdef inline Range counts_at(const Counts* counts, int32_t node) noexcept nogil:
    return (<Range*>counts.ranges.data)[node]


cdef inline Weight ways_to(const Counts* counts, const Weight* behind, int32_t node,
                           int64_t count) noexcept nogil:
    cdef Range within = counts_at(counts, node)
    cdef Weight ways
    assign(&ways, 0)
    return <Weight>behind[within.offset + count] if within.low <= count <= within.high else ways


cdef inline void fill_group(const int32_t* cells, uint32_t size, uint32_t count, uint64_t* mines,
                            Stream* stream) noexcept nogil:
    cdef uint64_t is_mine
    while count:
        is_mine = count == size or draw_below(stream, size) < count
        size, count = size - 1, count - <uint32_t>is_mine
        mines[cells[size] >> 6] |= is_mine << (cells[size] & 63)


cdef void draw_component(const Drawer* drawer, const Weight* behind, int32_t component,
                         int64_t count, uint64_t* mines, Stream* stream) noexcept nogil:
    cdef const Frontier* frontier = &drawer.solver.frontier
    cdef const Counts* counts = &drawer.solver.counts
    cdef const Edge* edges = <Edge*>frontier.edges.data
    cdef const int32_t* links = <int32_t*>drawer.links.data
    cdef const int32_t* others = links + frontier.node_count
    cdef const Step* step = &frontier.steps[frontier.components[component].stop_step]
    cdef int32_t at, node = frontier.components[component].last_node
    cdef Lottery lottery
    cdef Weight ways, whole
    while node != frontier.components[component].first_node:
        step, at = step - 1, links[node]
        if others[at] >= 0:
            lottery = Lottery(draw_fraction(stream), at)
            whole = ways_to(counts, behind, node, count)
            while at >= 0:
                ways = ways_to(counts, behind, edges[at].source,
                               count - edges[at].mines * counts.shift)
                ways = scaled(ways, counts.ways[9 * step.size + edges[at].mines])
                at = -1 if is_drawn(&lottery, at, ways, whole) else others[at]
            at = <int32_t>lottery.winner
        node, count = edges[at].source, count - edges[at].mines * counts.shift
        fill_group(frontier.members + step.first_member, step.size, edges[at].mines, mines, stream)


cdef void draw_factor(const Drawer* drawer, const Weight* behind, int32_t factor, int64_t count,
                      uint64_t* mines, Stream* stream) noexcept nogil:
    """Share some mines out between the two factors of a product, down to the components."""
    cdef const Counts* counts = &drawer.solver.counts
    cdef int32_t pair = factor - drawer.solver.frontier.component_count
    if pair < 0:
        draw_component(drawer, behind, factor, count, mines, stream)
        return
    cdef int32_t left = counts.factors[2 * pair], right = counts.factors[2 * pair + 1]
    cdef Weight ways, whole = ways_to(counts, behind, counts.factors[factor], count)
    cdef Lottery lottery = Lottery(draw_fraction(stream), 0)
    cdef int64_t share
    for share in range(counts_at(counts, left).low, counts_at(counts, left).high + 1):
        ways = ways_to(counts, behind, left, share)
        ways = times(ways, <Weight>ways_to(counts, behind, right, count - share))
        if is_drawn(&lottery, share, ways, whole):
            break
    draw_factor(drawer, behind, 2 * pair, lottery.winner, mines, stream)
    draw_factor(drawer, behind, 2 * pair + 1, count - lottery.winner, mines, stream)


cdef inline Weight weight_of(const Solver* solver, const Weight* behind, int64_t at, int64_t count,
                             bint spare_one) noexcept nogil:
    """Of the layouts with `count` mines on the frontier, whose weights are at `at`."""
    cdef Weight weight = times(<Weight>behind[at], <Weight>behind[solver.counts.weight_count + at])
    if spare_one:
        return scaled(weight, max(solver.census.interior - (solver.position.mines - count), 0))
    return weight


cdef int64_t draw_whole(const Drawer* drawer, const Weight* behind, bint spare_one,
                        uint64_t* mines, Stream* stream) noexcept nogil:
    cdef const Solver* solver = drawer.solver
    cdef int32_t factor = solver.counts.factor_count - 1
    cdef Range within = counts_at(&solver.counts, solver.counts.factors[factor])
    cdef Lottery lottery = Lottery(draw_fraction(stream), 0)
    cdef Weight weight, whole
    cdef int64_t count
    assign(&whole, 0)
    for count in range(within.low, within.high + 1):
        weight = weight_of(solver, behind, within.offset + count, count, spare_one)
        whole = plus(whole, weight)
    for count in range(within.low, within.high + 1):
        weight = weight_of(solver, behind, within.offset + count, count, spare_one)
        if is_drawn(&lottery, count, weight, whole):
            break
    draw_factor(drawer, behind, factor, lottery.winner, mines, stream)
    return lottery.winner


cdef int64_t draw_frontier(const Drawer* drawer, bint spare_one, uint64_t* mines,
                           Stream* stream) noexcept nogil:
    """Returns the mines that are left for the interior. With `spare_one`, a cell there is safe."""
    cdef const Solver* solver = drawer.solver
    cdef const void* weights = solver.counts.weights.data
    if not solver.frontier.component_count:
        return solver.position.mines
    if solver.counts.is_huge:
        return solver.position.mines - draw_whole(drawer, <Huge*>weights, spare_one, mines, stream)
    return solver.position.mines - draw_whole(drawer, <double*>weights, spare_one, mines, stream)


cdef void list_interior(Drawer* drawer) noexcept nogil:
    cdef Solver* solver = drawer.solver
    cdef int64_t at, cell = -1
    find_interior(solver)
    for at in range(solver.census.interior):
        cell = next_cell(solver.position.grid, solver.interior, cell)
        drawer.inside[at] = <int32_t>cell
    drawer.is_listed = True


cdef void draw_mines(Drawer* drawer, uint64_t* mines, Stream* stream) noexcept nogil:
    cdef int64_t at, other, count = draw_frontier(drawer, False, mines, stream)
    cdef int64_t size = drawer.solver.census.interior
    cdef int32_t* cells = drawer.inside
    cdef Stream own = stream[0]     # a copy stays in registers
    if not drawer.is_listed:
        list_interior(drawer)
    if drawer.solver.position.odds:
        for at in range(size):
            if draw_fraction(&own) < drawer.solver.census.interior_chance:
                add_cell(mines, cells[at])
    else:
        for at in range(count):     # the first steps of a shuffle
            other = at + draw_below(&own, <uint32_t>(size - at))
            cells[at], cells[other] = cells[other], cells[at]
            add_cell(mines, cells[at])
    stream[0] = own


cdef void redraw(Drawer* drawer, uint64_t* mines, int64_t safe_cell, Stream* stream) noexcept nogil:
    cdef Solver* solver = drawer.solver
    cdef const Grid* grid = solver.position.grid
    cdef bint is_inside = spot_of(&solver.census, safe_cell) < 0
    cdef int64_t word, cell, choices, missing
    while True:
        for cell in solver.frontier.members[:solver.frontier.member_count]:
            remove_cell(mines, cell)
        missing = draw_frontier(drawer, is_inside, mines, stream)
        if is_inside or not has_cell(mines, safe_cell):
            break
    find_interior(solver)
    remove_cell(solver.interior, safe_cell)
    remove_cell(mines, safe_cell)
    for word in range(grid.words):
        solver.spare[word] = solver.interior[word] & mines[word]
    missing -= count_plane(grid, solver.spare)
    if missing > 0:     # the cells to change are then the empty ones
        for word in range(grid.words):
            solver.spare[word] ^= solver.interior[word]
    choices = count_plane(grid, solver.spare)
    for choices in range(choices, choices - max(missing, -missing), -1):
        cell = nth_cell(solver.spare, draw_below(stream, <uint32_t>choices))
        remove_cell(solver.spare, cell)
        if missing > 0:
            add_cell(mines, cell)
        else:
            remove_cell(mines, cell)
