"""What-if copies of a solved position: suppose something of a few cells, and count again."""

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy, memset

from ..base.memory cimport Arena
from ..base.status cimport BROKEN_CLUE, BROKEN_TOTAL, OK, STOPPED, Status
from ..base.stopping cimport Stop, should_stop
from ..bits.planes cimport Grid, add_cell, block_of_nine, remove_cell
from ..bits.words cimport count_bits
from ..solver.counting cimport Census
from ..solver.frontier cimport QUICK_WIDTH, Clue, Position
from ..solver.position cimport Solver, make_solver, solve
from ..solver.weights cimport Huge, ratio, scaled


cdef int make_trials(Trials* trials, Arena arena, const Grid* grid) except -1:
    return make_solver(&trials.solver, arena, grid)


cdef void begin_trials(Trials* trials, const Solver* base, Stop* stop) noexcept nogil:
    trials.base, trials.stop, trials.width = base, stop, QUICK_WIDTH
    trials.work, trials.failure = 0, OK


cdef void begin_trial(Trials* trials) noexcept nogil:
    cdef const Position* base = &trials.base.position
    cdef Position* position = &trials.solver.position
    memcpy(position.unknown, base.unknown, base.grid.words * sizeof(uint64_t))
    memset(trials.solver.mined, 0, base.grid.words * sizeof(uint64_t))
    position.cells, position.mines = base.cells, base.mines


cdef void suppose(Trials* trials, int64_t cell, bint is_mine) noexcept nogil:
    remove_cell(trials.solver.position.unknown, cell)
    trials.solver.position.cells -= 1
    if is_mine:
        add_cell(trials.solver.mined, cell)
        trials.solver.position.mines -= 1


cdef inline bint copy_clues(Trials* trials, int64_t cell, int need) noexcept nogil:
    """Returns False if one is broken. The new clue goes first, so a wrong number fails early."""
    cdef const Position* base = &trials.base.position
    cdef Position* position = &trials.solver.position
    cdef Grid grid = base.grid[0]
    cdef int32_t at, count = cell >= 0
    cdef bint has_mines = position.mines != base.mines
    cdef Clue clue
    if cell >= 0:
        position.clues[0] = Clue(<int32_t>cell, need, block_of_nine(&grid, position.unknown, cell))
    for at in range(base.clue_count):
        clue = base.clues[at]
        if has_mines:
            clue.need -= count_bits(block_of_nine(&grid, trials.solver.mined, clue.cell))
            if clue.need < 0:
                return False
        clue.hidden = block_of_nine(&grid, position.unknown, clue.cell)
        position.clues[count + at] = clue
    position.clue_count = count + base.clue_count
    return True


cdef inline double share_of(const Census* part, const Census* whole) noexcept nogil:
    """Each census omits a binomial factor, so step from the whole's to the part's."""
    cdef int64_t cells = whole.interior, mines = whole.fewest_inside
    cdef Huge weight = part.weight
    while mines > part.fewest_inside:
        weight, mines = scaled(weight, <double>mines / (cells - mines + 1)), mines - 1
    while cells > part.interior:
        weight, cells = scaled(weight, <double>(cells - mines) / cells), cells - 1
    while mines < part.fewest_inside:
        weight, mines = scaled(weight, <double>(cells - mines) / (mines + 1)), mines + 1
    return ratio(weight, <Huge>whole.weight)


cdef double finish_trial(Trials* trials, int64_t cell, int need) noexcept nogil:
    cdef Solver* solver = &trials.solver
    cdef Status status = BROKEN_CLUE
    cdef int64_t work = solver.position.grid.words + trials.base.position.clue_count
    if copy_clues(trials, cell, need):
        status = solve(solver, trials.width, trials.stop)
        work += solver.frontier.edge_count + (solver.census.work if status == OK else 0)
    trials.work += work
    if should_stop(trials.stop, work):
        status = STOPPED
    if status == BROKEN_CLUE or status == BROKEN_TOTAL:
        return 0
    if status != OK:
        trials.failure = status
        return -1
    return share_of(&solver.census, &trials.base.census) if solver.census.exact else -1
