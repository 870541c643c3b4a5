"""What-if copies of a solved position: suppose something of a few cells, and count again."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from ..base.memory cimport Arena
from ..base.status cimport BROKEN_CLUE, BROKEN_TOTAL, OK, OVER_BUDGET, STOPPED, Status
from ..base.stopping cimport Stop, should_stop
from ..bits.planes cimport CENTRE, Grid, add_cell, block_of_nine, first_of_nine, remove_cell
from ..bits.words cimport count_bits, without_lowest
from ..solver.arrangements cimport answer, ask, copy_lists, fix_cell
from ..solver.census cimport Clue, Position, spot_of
from ..solver.frontier cimport QUICK_WIDTH, Frontier, copy_components, stop_member_of
from ..solver.position cimport Solver, count, make_solver
from ..solver.sweeps cimport sweep_frontier
from ..solver.weights cimport Huge, ratio, scaled


cdef int make_trials(Trials* trials, Arena arena, const Grid* grid) except -1:
    trials.is_touched = <uint8_t*>arena.take_unset(grid.rows * grid.cols, 1)
    trials.safe_cells = <int32_t*>arena.take_unset(grid.rows * grid.cols, sizeof(int32_t))
    return make_solver(&trials.solver, arena, grid)


cdef void begin_trials(Trials* trials, const Solver* base, Stop* stop) noexcept nogil:
    trials.base, trials.stop, trials.width, trials.work = base, stop, QUICK_WIDTH, 0


cdef void begin_trial(Trials* trials) noexcept nogil:
    cdef const Position* base = &trials.base.position
    cdef Position* position = &trials.solver.position
    memcpy(position.unknown, base.unknown, base.grid.words * sizeof(uint64_t))
    memcpy(position.opened, base.opened, base.grid.words * sizeof(uint64_t))
    memcpy(trials.solver.mined, trials.base.mined, base.grid.words * sizeof(uint64_t))
    position.cells, position.mines, position.odds = base.cells, base.mines, base.odds
    trials.has_number, trials.solver.is_listed = False, trials.base.is_listed
    trials.solver.has_paths, trials.clues_to_walk = False, -1
    if trials.solver.is_listed:
        copy_lists(&trials.solver.lists, &trials.solver.census, &trials.base.lists,
                   &trials.base.census)
    else:
        # A layer that is too wide for the copy must not come in by being copied.
        memset(trials.is_touched, trials.base.frontier.widest > trials.width,
               trials.base.census.size)


cdef void touch(Trials* trials, int64_t cell) noexcept nogil:
    """Mark the component of the base's graph that a cell is in, if there is one."""
    cdef const Frontier* frontier = &trials.base.frontier
    cdef int32_t at = 0, first = 0, spot = spot_of(&trials.base.census, cell)
    if trials.base.is_listed or spot < 0 or trials.is_touched[spot]:
        return
    while stop_member_of(frontier, at) <= spot:
        first, at = stop_member_of(frontier, at), at + 1
    memset(trials.is_touched + first, True, stop_member_of(frontier, at) - first)


cdef void suppose(Trials* trials, int64_t cell, bint is_mine) noexcept nogil:
    remove_cell(trials.solver.position.unknown, cell)
    trials.solver.position.cells -= 1
    if is_mine:
        add_cell(trials.solver.mined, cell)
        trials.solver.position.mines -= 1
    if trials.solver.is_listed:
        trials.solver.is_listed = fix_cell(&trials.solver.lists, &trials.solver.census, cell,
                                           is_mine)
    else:
        touch(trials, cell)


cdef int open_in_trial(Trials* trials, int64_t cell) noexcept nogil:
    cdef Position* position = &trials.solver.position
    cdef uint32_t around = block_of_nine(position.grid, trials.base.position.unknown, cell)
    cdef Clue clue
    begin_trial(trials)
    if around & CENTRE:
        suppose(trials, cell, False)
    add_cell(position.opened, cell)
    clue = Clue(<int32_t>cell, 0, around & ~CENTRE)
    position.clues[0], trials.has_number = clue, True   # first, so that a wrong number fails early
    position.clue_count = 1 + trials.base.position.clue_count
    if trials.solver.is_listed:
        # The lists need no clues, but a later trial on this one may have to walk them.
        memcpy(position.clues + 1, trials.base.position.clues,
               trials.base.position.clue_count * sizeof(Clue))
        trials.solver.is_listed = ask(&trials.solver.lists, &trials.solver.census, clue)
    else:
        while around:
            touch(trials, first_of_nine(position.grid, cell, around))
            around = without_lowest(around)
    return count_bits(clue.hidden)


cdef inline bint pick_clues(Trials* trials) noexcept nogil:
    """Copy the base's clues, with those to be walked first. Returns False if one is broken."""
    cdef const Solver* base = trials.base
    cdef Position* position = &trials.solver.position
    cdef Grid grid = position.grid[0]
    cdef bint has_mines = position.mines != base.position.mines
    cdef int32_t first = trials.has_number, last = first + base.position.clue_count
    cdef Clue clue
    position.clue_count = last
    for clue in base.position.clues[:base.position.clue_count]:
        if not base.is_listed and clue.hidden and not trials.is_touched[
            spot_of(&base.census, first_of_nine(&grid, clue.cell, clue.hidden))
        ]:
            last -= 1
            position.clues[last] = clue
            continue
        if has_mines:
            clue.need -= count_bits(clue.hidden
                                    & block_of_nine(&grid, trials.solver.mined, clue.cell))
            if clue.need < 0:
                return False
        clue.hidden = block_of_nine(&grid, position.unknown, clue.cell)
        position.clues[first] = clue
        first += 1
    trials.clues_to_walk = first
    return True


cdef inline Status walk_touched(Trials* trials) noexcept nogil:
    """Make the copy's graph, from a walk of what was touched and the rest of the base's."""
    cdef Frontier* frontier = &trials.solver.frontier
    if trials.clues_to_walk < 0 and not pick_clues(trials):
        return BROKEN_CLUE
    cdef Position touched = trials.solver.position
    touched.clue_count = trials.clues_to_walk
    cdef Status status = sweep_frontier(frontier, &touched, trials.width, trials.stop)
    if status == OK and not trials.base.is_listed:
        status = copy_components(frontier, &trials.base.frontier, trials.is_touched)
    trials.work += frontier.edge_count
    return status


cdef inline double share_of(const Solver* part, const Solver* whole) noexcept nogil:
    """A census leaves the interior's factor out of its weight, so make up for the difference."""
    cdef int64_t cells = whole.census.interior, mines = whole.census.fewest_inside, _
    cdef double odds = whole.position.odds
    cdef Huge weight = part.census.weight
    if odds:
        for _ in range(cells - part.census.interior):
            weight = scaled(weight, 1 / (1 + odds))
        for _ in range(whole.position.mines - part.position.mines):
            weight = scaled(weight, odds)
        return ratio(weight, <Huge>whole.census.weight)
    while mines > part.census.fewest_inside:
        weight, mines = scaled(weight, <double>mines / (cells - mines + 1)), mines - 1
    while cells > part.census.interior:
        weight, cells = scaled(weight, <double>(cells - mines) / cells), cells - 1
    while mines < part.census.fewest_inside:
        weight, mines = scaled(weight, <double>(cells - mines) / (mines + 1)), mines + 1
    return ratio(weight, <Huge>whole.census.weight)


cdef Status count_trial(Trials* trials, int need, double* share) noexcept nogil:
    cdef Solver* solver = &trials.solver
    cdef Status status = OK
    cdef int64_t work_before = trials.work
    share[0] = 0
    trials.work += solver.position.grid.words + trials.base.position.clue_count
    if trials.has_number:
        solver.position.clues[0].need = need
    if not solver.is_listed:
        status = walk_touched(trials)
    elif trials.has_number and not answer(&solver.lists, need):
        status = BROKEN_CLUE
    if status == OK:
        status = count(solver, trials.stop)
        trials.work += solver.census.work if status == OK else 0
    if should_stop(trials.stop, trials.work - work_before):
        return STOPPED
    if status != OK:
        return OK if status == BROKEN_CLUE or status == BROKEN_TOTAL else status
    if not solver.census.exact:
        return OVER_BUDGET
    share[0] = share_of(solver, trials.base)
    return OK
