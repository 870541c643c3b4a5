"""A position with its census, and the safest move in it."""

from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from ..base.memory cimport Arena
from ..base.status cimport BROKEN_CLUE, OK, OVER_BUDGET, Status
from ..base.stopping cimport Stop
from ..bits.planes cimport (
    Grid,
    add_cell,
    block_of_nine,
    count_plane,
    first_of_nine,
    make_plane,
    next_cell,
    remove_cell,
)
from ..bits.words cimport count_bits, lowest_bit, without_lowest
from .arrangements cimport list_frontier, make_lists
from .census cimport MINED, SAFE, Census, Clue, Position, Proved, Verdict, clear_spots, make_census
from .counting cimport count_layouts, make_counts
from .estimate cimport estimate_chances
from .frontier cimport FULL_WIDTH, QUICK_WIDTH, Frontier, Step, make_frontier
from .sweeps cimport sweep_frontier
from .weighing cimport weigh_lists


cdef enum:
    # Cheap deductions only shrink the frontier, which is solved in full anyway. They are capped,
    # because each one in a long chain could need a pass over all the numbers.
    SINGLE_NUMBER_PASSES = 3
    QUICK_WALKS = 8


cdef int make_solver(Solver* solver, Arena arena, const Grid* grid) except -1:
    cdef int64_t row, col, last_row = (grid.rows - 1) * grid.pitch
    solver.position.grid, solver.position.unknown = grid, make_plane(grid, arena)
    solver.position.clues = <Clue*>arena.take_unset(grid.rows * grid.cols + 1, sizeof(Clue))
    solver.position.opened, solver.position.odds = make_plane(grid, arena), 0
    make_census(&solver.census, arena, grid)
    make_lists(&solver.lists, arena, grid)
    make_frontier(&solver.frontier, arena, grid)
    make_counts(&solver.counts, arena, grid.rows * grid.cols)
    solver.mined, solver.safe = make_plane(grid, arena), make_plane(grid, arena)
    solver.interior, solver.spare = make_plane(grid, arena), make_plane(grid, arena)
    solver.corners, solver.rim = make_plane(grid, arena), make_plane(grid, arena)
    for digit in range(4):
        solver.digits[digit] = make_plane(grid, arena)
    for col in range(grid.cols):
        add_cell(solver.rim, col)
        add_cell(solver.rim, last_row + col)
    for col in (0, grid.cols - 1):
        add_cell(solver.corners, col)
        add_cell(solver.corners, last_row + col)
        for row in range(grid.rows):
            add_cell(solver.rim, row * grid.pitch + col)
    return 0


cdef void take_verdicts(Census* census, const Frontier* frontier) noexcept nogil:
    cdef const Step* step
    cdef int32_t cell
    census.proved_count = 0
    for step in frontier.steps[:frontier.step_count]:
        if step.verdict:
            for cell in frontier.members[step.first_member:step.first_member + step.size]:
                census.proved[census.proved_count] = Proved(cell, step.verdict)
                census.proved_count += 1


cdef void take_chances(Census* census, const Frontier* frontier) noexcept nogil:
    """The census gets the graph's members in their order."""
    cdef const Step* step
    cdef int32_t spot
    clear_spots(census)
    for step in frontier.steps[:frontier.step_count]:
        for spot in range(step.first_member, step.first_member + step.size):
            census.cells[spot], census.chances[spot] = frontier.members[spot], step.chance
            census.spot_codes[frontier.members[spot]] = ~spot
    census.size = frontier.member_count
    take_verdicts(census, frontier)


cdef Status walk_graph(Solver* solver, int most_width, Stop* stop) noexcept nogil:
    cdef Status status = sweep_frontier(&solver.frontier, &solver.position, most_width, stop)
    solver.is_listed, solver.has_paths = False, True
    if status == OK:
        take_verdicts(&solver.census, &solver.frontier)
    return status


cdef Status walk(Solver* solver, int most_width, Stop* stop) noexcept nogil:
    cdef Status status = OVER_BUDGET if solver.position.odds else list_frontier(
        &solver.lists, &solver.census, &solver.position, &solver.frontier.culprit
    )
    if status == OVER_BUDGET:
        return walk_graph(solver, most_width, stop)
    solver.is_listed, solver.has_paths = True, False
    solver.frontier.relaxed, solver.frontier.edge_count = False, 0
    return status


cdef Status count(Solver* solver, Stop* stop) noexcept nogil:
    if solver.is_listed:
        return weigh_lists(&solver.lists, &solver.census, &solver.position)
    cdef Status status = count_layouts(&solver.counts, &solver.census, &solver.frontier,
                                       &solver.position, stop)
    if status == OK:
        take_chances(&solver.census, &solver.frontier)
    return status


cdef Status solve(Solver* solver, int most_width, Stop* stop) noexcept nogil:
    return walk(solver, most_width, stop) or count(solver, stop)


cdef Status need_paths(Solver* solver) noexcept nogil:
    cdef Stop never = Stop(False, NULL, 0)     # a listed position is small, so this is quick
    cdef Census unwanted    # it would differ from ours by rounding
    if solver.has_paths:
        return OK
    cdef Status status = (
        sweep_frontier(&solver.frontier, &solver.position, FULL_WIDTH, &never)
        or count_layouts(&solver.counts, &unwanted, &solver.frontier, &solver.position, &never)
    )
    solver.has_paths = status == OK
    return status


cdef inline void decide(Solver* solver, int64_t cell, Verdict verdict) noexcept nogil:
    remove_cell(solver.position.unknown, cell)
    add_cell(solver.mined if verdict == MINED else solver.safe, cell)


cdef Status update_clues(Solver* solver, int64_t mines) noexcept nogil:
    """Bring the clues up to date with the proved cells, and settle those that decide themselves."""
    cdef Position* position = &solver.position
    cdef Grid grid = position.grid[0]
    cdef int32_t at, kept, size, passes_left = SINGLE_NUMBER_PASSES
    cdef bint changed = True
    cdef uint32_t cells
    cdef Clue clue
    while changed:
        changed, kept = False, 0
        for at in range(position.clue_count):
            clue = position.clues[at]
            clue.need -= count_bits(clue.hidden & block_of_nine(&grid, solver.mined, clue.cell))
            clue.hidden = cells = block_of_nine(&grid, position.unknown, clue.cell)
            size = count_bits(cells)
            if not 0 <= clue.need <= size:
                solver.frontier.culprit = clue.cell
                return BROKEN_CLUE
            if size and (passes_left == 0 or 0 < clue.need < size):
                position.clues[kept] = clue
                kept += 1
                continue
            while cells:
                decide(solver, first_of_nine(&grid, clue.cell, cells), MINED if clue.need else SAFE)
                cells, changed = without_lowest(cells), True
        position.clue_count, passes_left = kept, passes_left - 1
    position.cells = count_plane(&grid, position.unknown)
    position.mines = mines - count_plane(&grid, solver.mined)
    return OK


cdef bint decide_proved(Solver* solver) noexcept nogil:
    """Returns whether any frontier cell had a verdict."""
    cdef Proved proved
    for proved in solver.census.proved[:solver.census.proved_count]:
        decide(solver, proved.cell, proved.verdict)
    return solver.census.proved_count


cdef Status solve_view(Solver* solver, int64_t mines, bint tidy, Stop* stop) noexcept nogil:
    cdef Status status
    cdef int _
    memset(solver.safe, 0, solver.position.grid.words * sizeof(uint64_t))
    # A frontier that is too wide for a quick walk often falls apart once its proved cells are gone.
    for _ in range(QUICK_WALKS):
        status = update_clues(solver, mines)
        if status == OK:
            status = walk(solver, QUICK_WIDTH, stop)
        if status != OK:
            return status
        if not (solver.frontier.relaxed and decide_proved(solver)):
            break
    if solver.frontier.relaxed:
        status = update_clues(solver, mines)
        if status == OK:
            status = solve(solver, FULL_WIDTH, stop)
    else:
        status = count(solver, stop)
    if status == OK and (tidy or not solver.census.exact) and decide_proved(solver):
        status = update_clues(solver, mines)
        if status == OK:
            status = solve(solver, FULL_WIDTH, stop)
    if status == OK and not solver.census.exact:
        status = estimate_chances(&solver.counts, &solver.census, &solver.frontier,
                                  &solver.position, stop)
        take_chances(&solver.census, &solver.frontier)
    return status


cdef void find_interior(Solver* solver) noexcept nogil:
    cdef int32_t at
    memcpy(solver.interior, solver.position.unknown, solver.position.grid.words * sizeof(uint64_t))
    for at in range(solver.census.size):
        remove_cell(solver.interior, solver.census.cells[at])


cdef int64_t most_sheltered(Solver* solver) noexcept nogil:
    cdef const Grid* grid = solver.position.grid
    cdef const uint64_t* places[3]
    cdef int64_t kind, word
    places[0], places[1], places[2] = solver.corners, solver.rim, grid.board
    find_interior(solver)
    for kind in range(3):
        for word in range(grid.words):
            if solver.interior[word] & places[kind][word]:
                return word * 64 + lowest_bit(solver.interior[word] & places[kind][word])
    return -1


cdef inline int64_t rank_of(const Position* position, int64_t cell) noexcept nogil:
    """Ties go to the fewest closed neighbours, as such a cell most often decides them."""
    cdef int64_t closed = count_bits(block_of_nine(position.grid, position.grid.board, cell)
                                     ^ block_of_nine(position.grid, position.opened, cell))
    return (closed << 32) | cell


cdef int64_t safest_cell(Solver* solver) noexcept nogil:
    cdef const Census* census = &solver.census
    cdef double chance, lowest = census.interior_chance if census.interior else 1
    cdef int64_t spot, count = 0, best = INT64_MAX
    cdef int32_t* tied = <int32_t*>census.bins
    cdef int32_t cell
    for chance in census.chances[:census.size]:
        lowest = min(lowest, chance)
    if lowest == 1:
        return -1
    if (census.interior and census.interior_verdict != MINED
            and not is_clearly_below(lowest, census.interior_chance)):
        best = rank_of(&solver.position, most_sheltered(solver))
    for spot in range(census.size):     # they are listed first, as no branch could foresee them
        chance, tied[count] = census.chances[spot], census.cells[spot]
        count += (not is_clearly_below(lowest, chance)) & (chance < 1)
    for cell in tied[:count]:
        best = min(best, rank_of(&solver.position, cell))
    return best & 0xffffffffLL


cdef int64_t first_safe_cell(Solver* solver) noexcept nogil:
    cdef int64_t word
    decide_proved(solver)
    if solver.census.interior and solver.census.interior_verdict == SAFE:
        find_interior(solver)
        for word in range(solver.position.grid.words):
            solver.safe[word] |= solver.interior[word]
    return next_cell(solver.position.grid, solver.safe, -1)
