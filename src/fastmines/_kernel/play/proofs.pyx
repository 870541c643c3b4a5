"""Plays every move of a simulated game that the numbers and the mine total prove safe.

The solver is handed only what a player sees. What can be proved does not depend on the order of
the proofs, so the cheap ones go first.
"""

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy, memset

from ..base.status cimport OK, STOPPED, Status
from ..base.stopping cimport Stop, should_stop
from ..bits.planes cimport Grid, block_of_nine, count_plane, next_cell, taller_word
from ..bits.words cimport count_bits, lowest_bit, widened, without_lowest
from ..solver.census cimport MINED, SAFE, Clue, Position, Proved, Verdict
from ..solver.frontier cimport FULL_WIDTH, QUICK_WIDTH
from ..solver.position cimport Solver, count, find_interior, solve, solve_view, walk
from ..strategy.openings cimport Recall, recall_guess
from .tile_rules cimport Left, Table, settle, uncover


cdef inline void find_clues(const Table* table, uint64_t* clues) noexcept nogil:
    """Fill a plane with the open cells that have an unknown neighbour."""
    cdef const Grid* grid = table.grid
    cdef int64_t word
    cdef uint64_t before = taller_word(grid, table.unknown, -1), near, after
    near = taller_word(grid, table.unknown, 0)
    for word in range(grid.words):
        after = taller_word(grid, table.unknown, word + 1)
        clues[word] = ((widened(near) | (before >> 63) | (after << 63))
                       & table.opened[word] & ~(table.unknown[word] | table.mines[word]))
        before, near = near, after


cdef inline void list_clues(const Table* table, Position* position) noexcept nogil:
    cdef Grid grid = table.grid[0]
    cdef Clue* clue = position.clues
    cdef int64_t word
    cdef uint64_t cells
    for word in range(grid.words):
        cells = position.opened[word]
        while cells:
            clue.cell = <int32_t>(word * 64 + lowest_bit(cells))
            clue.hidden = block_of_nine(&grid, position.unknown, clue.cell)
            # The cell's number, less the proved mines beside it.
            clue.need = count_bits(clue.hidden & block_of_nine(&grid, table.mines, clue.cell))
            clue += 1
            cells = without_lowest(cells)
    position.clue_count = <int32_t>(clue - position.clues)


cdef inline void take_position(const Table* table, Left left, Position* position) noexcept nogil:
    memcpy(position.unknown, table.unknown, table.grid.words * sizeof(uint64_t))
    position.cells, position.mines = left.cells, left.mines
    find_clues(table, position.opened)
    list_clues(table, position)


cdef inline bint play_verdicts(Table* table, Solver* solver, bint mines_count) noexcept nogil:
    """Returns whether that was progress: a safe cell always is, a mine only if `mines_count`."""
    cdef bint progress = False
    cdef Proved proved
    for proved in solver.census.proved[:solver.census.proved_count]:
        progress |= proved.verdict == SAFE or mines_count
        uncover(table, proved.cell)
    return progress


cdef inline bint play_interior(Table* table, Solver* solver, Verdict verdict) noexcept nogil:
    cdef int64_t cell
    if solver.census.interior == 0 or solver.census.interior_verdict != verdict:
        return False
    find_interior(solver)
    cell = next_cell(table.grid, solver.interior, -1)
    while cell >= 0:
        uncover(table, cell)
        cell = next_cell(table.grid, solver.interior, cell)
    return True


cdef inline void list_known_mines(const Table* table, Solver* solver) noexcept nogil:
    cdef int64_t word
    for word in range(table.grid.words):
        solver.mined[word] = table.mines[word] & ~table.unknown[word]


cdef Status play_proofs(Table* table, Solver* solver, bint tidy, bint* won, Recall* recall,
                        Stop* stop) noexcept nogil:
    cdef Position* position = &solver.position
    cdef Status status
    cdef Left left
    cdef int width = QUICK_WIDTH
    while not should_stop(stop, table.grid.words):
        left = settle(table, True, stop)
        won[0] = left.cells == left.mines
        if won[0]:
            return OK
        take_position(table, left, position)
        if recall and recall_guess(recall, position):
            return OK

        status = walk(solver, width, stop)
        if status != OK:
            return status
        if play_verdicts(table, solver, tidy or solver.frontier.relaxed):
            width = QUICK_WIDTH
        elif solver.frontier.relaxed and width == QUICK_WIDTH:
            width = FULL_WIDTH
        else:
            status = count(solver, stop)
            if status != OK or not (play_verdicts(table, solver, tidy)
                                    | play_interior(table, solver, SAFE)):
                if tidy:
                    list_known_mines(table, solver)
                return status
    return STOPPED


cdef Status prove_more(Table* table, Solver* solver, Left left, Stop* stop) noexcept nogil:
    take_position(table, left, &solver.position)
    cdef Status status = solve(solver, QUICK_WIDTH, stop)
    if status == OK:
        play_verdicts(table, solver, True)
        play_interior(table, solver, SAFE)
        play_interior(table, solver, MINED)
    return status


cdef Status solve_afresh(Table* table, Solver* solver, bint tidy, Stop* stop) noexcept nogil:
    cdef const Grid* grid = table.grid
    cdef int64_t word
    for word in range(grid.words):
        solver.position.unknown[word] = table.unknown[word] | table.mines[word]
        solver.position.opened[word] = grid.board[word] & ~solver.position.unknown[word]
    list_clues(table, &solver.position)
    memset(solver.mined, 0, grid.words * sizeof(uint64_t))
    return solve_view(solver, count_plane(grid, table.mines), tidy, stop)
