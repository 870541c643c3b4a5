"""The few numbers that make a position impossible.

The numbers are lined up, nearest first, and the solver is asked about ever longer heads of that
line until one is impossible. Numbers are then dropped from its far end for as long as it stays so.
A proof is the conflict that follows from supposing the opposite.
"""

from libc.stdint cimport INT32_MAX, int8_t, int32_t, int64_t, uint32_t, uint64_t
from libc.stdlib cimport llabs, qsort
from libc.string cimport memcpy

from ..base.memory cimport Arena
from ..base.status cimport BROKEN_CLUE, BROKEN_TOTAL, OK, Status, check_memory
from ..base.stopping cimport Stop, StopFlag, should_stop
from ..bits.boxes cimport BoxScan, next_in_box, scan_box
from ..bits.planes cimport Grid, add_cell, block_of_nine, flat_index, make_plane, remove_cell
from ..bits.words cimport count_bits
from ..solver.census cimport Clue
from ..solver.position cimport Solver, solve_view
from ..solver.viewing cimport read_planes


cdef enum:
    PAIR_RADIUS = 3     # a number beside the cell, and one that shares a neighbour with that


cdef int make_inquiry(Inquiry* inquiry, Arena arena, Solver* solver, const int8_t* view,
                      bint trust_flags, int64_t mines, Stop* stop) except -1:
    cdef const Grid* grid = solver.position.grid
    inquiry.solver, inquiry.view, inquiry.mines = solver, view, mines
    inquiry.stop, inquiry.failure = stop, OK
    inquiry.unknown, inquiry.mined = make_plane(grid, arena), make_plane(grid, arena)
    inquiry.suspects = <Suspect*>arena.take_unset(grid.rows * grid.cols, sizeof(Suspect))
    read_planes(solver, view, trust_flags)
    memcpy(inquiry.unknown, solver.position.unknown, grid.words * sizeof(uint64_t))
    memcpy(inquiry.mined, solver.mined, grid.words * sizeof(uint64_t))
    solver.position.odds = 0
    return 0


cdef Clue clue_at(const Inquiry* inquiry, int64_t cell) noexcept nogil:
    cdef const Grid* grid = inquiry.solver.position.grid
    cdef uint32_t mines = block_of_nine(grid, inquiry.mined, cell)
    return Clue(<int32_t>cell, inquiry.view[flat_index(grid, cell)] - count_bits(mines),
                block_of_nine(grid, inquiry.unknown, cell))


cdef int lower_rank_first(const void* a, const void* b) noexcept nogil:
    cdef int64_t first = (<const Suspect*>a).rank, second = (<const Suspect*>b).rank
    return (first > second) - (first < second)


cdef inline int64_t distance_between(const Grid* grid, int64_t cell, int64_t other) noexcept nogil:
    return max(llabs(cell // grid.pitch - other // grid.pitch),
               llabs(cell % grid.pitch - other % grid.pitch))


cdef void widen_line(Inquiry* inquiry) noexcept nogil:
    """At equal distance, numbers with less freedom go first, as they say more by themselves."""
    cdef const Grid* grid = inquiry.solver.position.grid
    cdef int64_t distance, freedom, inner = inquiry.radius, near = inquiry.near
    cdef int32_t first = inquiry.count
    cdef Clue clue
    inquiry.radius = max(2 * inner, 2)
    cdef BoxScan scan = scan_box(grid, inquiry.solver.position.opened, near, inquiry.radius)
    cdef int64_t cell = next_in_box(&scan)
    while cell >= 0:
        clue = clue_at(inquiry, cell)
        distance = distance_between(grid, cell, near)
        if distance > inner and (clue.hidden or clue.need):
            freedom = max(min(clue.need, count_bits(clue.hidden) - clue.need) + 1, 0)
            inquiry.suspects[inquiry.count].rank = (distance << 40) | (freedom << 32) | cell
            inquiry.suspects[inquiry.count].clue = clue
            inquiry.count += 1
        cell = next_in_box(&scan)
    qsort(inquiry.suspects + first, inquiry.count - first, sizeof(Suspect), lower_rank_first)


cdef int32_t line_up(Inquiry* inquiry, int32_t wanted) noexcept nogil:
    """Most conflicts are close by, so the line grows only as needed. Returns how many it gave."""
    cdef const Grid* grid = inquiry.solver.position.grid
    while inquiry.count < wanted and inquiry.radius < max(grid.rows, grid.cols):
        widen_line(inquiry)
    return min(wanted, inquiry.count)


cdef bint is_impossible(Inquiry* inquiry, int32_t doubted) noexcept nogil:
    """With the first `doubted` suspects and the needed ones. False also if that cannot be told."""
    cdef Solver* solver = inquiry.solver
    cdef const Grid* grid = solver.position.grid
    cdef int32_t at
    if inquiry.work > MOST_INQUIRY_WORK or inquiry.failure != OK:
        inquiry.minimal = False
        return False
    memcpy(solver.position.unknown, inquiry.unknown, grid.words * sizeof(uint64_t))
    memcpy(solver.mined, inquiry.mined, grid.words * sizeof(uint64_t))
    solver.position.clue_count = doubted + inquiry.needed
    for at in range(doubted):
        solver.position.clues[at] = inquiry.suspects[at].clue
    for at in range(inquiry.needed):
        solver.position.clues[doubted + at] = inquiry.suspects[inquiry.count - 1 - at].clue
    # A total that nothing can meet stops the solver once it has checked the numbers.
    cdef int64_t mines = inquiry.mines if inquiry.uses_total else grid.rows * grid.cols + 1
    cdef Status status = solve_view(solver, mines, False, inquiry.stop)
    cdef int64_t work = grid.words // 8 + doubted + inquiry.needed + solver.frontier.edge_count
    inquiry.work += work + (solver.census.work // 8 if inquiry.uses_total else 0)
    if status == BROKEN_CLUE or (status == BROKEN_TOTAL and inquiry.uses_total):
        return True
    if status == OK:
        inquiry.minimal &= solver.census.exact
    elif status == BROKEN_TOTAL:
        inquiry.minimal &= not solver.frontier.relaxed
    else:
        inquiry.failure = status
    if should_stop(inquiry.stop, work):
        inquiry.work = MOST_INQUIRY_WORK + 1
    return False


cdef bint find_head(Inquiry* inquiry) noexcept nogil:
    """Set `doubted` to a head of the line that is impossible. False if none is found to be."""
    cdef int32_t longer
    inquiry.doubted = 0
    while not is_impossible(inquiry, inquiry.doubted):
        longer = line_up(inquiry, 2 * inquiry.doubted + 1)
        if longer == inquiry.doubted:
            return False
        inquiry.doubted = longer
    return True


cdef inline void swap_suspects(Inquiry* inquiry, int32_t one, int32_t other) noexcept nogil:
    cdef Suspect* line = inquiry.suspects
    line[one], line[other] = line[other], line[one]


cdef bint find_pair(Inquiry* inquiry) noexcept nogil:
    """Make a head of two numbers that are impossible together, the first of them beside `near`.

    Trimming a longer head could drop one of them, and leave a proof with many more.
    """
    cdef const Grid* grid = inquiry.solver.position.grid
    cdef const Suspect* line = inquiry.suspects
    cdef int32_t first, second
    while inquiry.radius < PAIR_RADIUS:
        widen_line(inquiry)
    for first in range(inquiry.count):
        if distance_between(grid, line[first].clue.cell, inquiry.near) > 1:
            break
        for second in range(first + 1, inquiry.count):
            if distance_between(grid, line[first].clue.cell, line[second].clue.cell) > 2:
                continue
            swap_suspects(inquiry, 0, first)
            swap_suspects(inquiry, 1, second)
            if is_impossible(inquiry, 2):
                inquiry.doubted = 2
                return True
            swap_suspects(inquiry, 1, second)
            swap_suspects(inquiry, 0, first)
    return False


cdef void trim(Inquiry* inquiry, int32_t most) noexcept nogil:
    """Drop suspects from the far end, more at a time while that works."""
    cdef int32_t stride = 1
    while inquiry.doubted and inquiry.needed <= most:
        stride = min(stride, inquiry.doubted)
        if is_impossible(inquiry, inquiry.doubted - stride):
            inquiry.doubted -= stride
            stride *= 2
        elif stride > 1:
            stride //= 2
        else:
            inquiry.doubted -= 1
            inquiry.needed += 1
            inquiry.suspects[inquiry.count - inquiry.needed] = inquiry.suspects[inquiry.doubted]


cdef void inquire(Inquiry* inquiry, int64_t near, int32_t most) noexcept nogil:
    inquiry.near, inquiry.radius, inquiry.count, inquiry.needed = near, -1, 0, 0
    inquiry.uses_total, inquiry.minimal, inquiry.work = False, True, 0
    if not (find_pair(inquiry) or find_head(inquiry)) and inquiry.mines >= 0:
        inquiry.uses_total = True
        find_head(inquiry)
    trim(inquiry, most)


cdef void find_conflict(Inquiry* inquiry, int64_t near) noexcept nogil:
    inquire(inquiry, near, INT32_MAX)


cdef void find_proof(Inquiry* inquiry, int64_t cell, bint is_mine, int32_t most) noexcept nogil:
    cdef const Solver* solver = inquiry.solver
    # The cells that touch no number are proved by the same count, so they get the same proof.
    cdef bint is_inside = not block_of_nine(solver.position.grid, solver.position.opened, cell)
    remove_cell(inquiry.unknown, cell)
    if not is_mine:
        add_cell(inquiry.mined, cell)
    inquire(inquiry, 0 if is_inside else cell, most)
    remove_cell(inquiry.mined, cell)
    add_cell(inquiry.unknown, cell)


cdef tuple findings_of(const Inquiry* inquiry, StopFlag flag):
    cdef int32_t at, count = inquiry.count
    cdef int64_t pitch = inquiry.solver.position.grid.pitch
    flag.check()
    check_memory(inquiry.failure, "the proof")
    cells = sorted([inquiry.suspects[at].clue.cell for at in range(count - inquiry.needed, count)])
    return [divmod(cell, pitch) for cell in cells], inquiry.uses_total, inquiry.minimal
