"""The solver's answer for a view."""

from libc.math cimport NAN
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint64_t

from fastmines._kernel.base.arguments import bad_view_value, checked_cell
from fastmines._kernel.strategy.lookahead import IDEAS
from fastmines._kernel.strategy.outlook import WEIGHTS
from fastmines.errors import ImpossiblePosition

from ..base.memory cimport Arena, Memory, readable, writable
from ..base.status cimport BROKEN_CLUE, BROKEN_TOTAL, OK, Status, check_memory
from ..base.stopping cimport StopFlag, own_or_watching
from ..base.views cimport EXPLODED, FLAG, HIDDEN
from ..bits.planes cimport Grid, block_of_nine, flat_index, has_cell, make_grid, plane_of_bytes
from ..bits.words cimport lowest_bit, without_lowest
from ..solver.frontier cimport Clue, Position, Step
from ..solver.position cimport Solver, first_safe_cell, make_solver, solve_view
from .choice cimport Chooser, choose_move, set_strategy
from .deep cimport Deep
from .explanation cimport candidates_behind, outcomes_at
from .lookahead cimport NARROW_SEARCH, OUTLOOK, SAFEST, Guess
from .outlook cimport MOST_OPENED


cdef dict REASONS = {idea: name for name, idea in IDEAS.items()} | {
    <int>SAFEST: "safest", <int>OUTLOOK: "outlook", <int>NARROW_SEARCH: "narrow search"
}


cdef bint read_view(Solver* solver, const int8_t* view, bint trust_flags) noexcept nogil:
    """Set up the solver for `solve_view`. Returns False if a value is none of a view's."""
    cdef Position* position = &solver.position
    cdef Grid grid = position.grid[0]
    cdef uint64_t* closed = solver.spare    # the flags, and then all closed cells
    cdef Clue* clue = position.clues
    cdef int64_t word, row, col
    cdef uint64_t cells
    cdef bint valid = True
    plane_of_bytes(&grid, <const uint8_t*>view, <uint8_t>HIDDEN, position.unknown)
    plane_of_bytes(&grid, <const uint8_t*>view, <uint8_t>FLAG, closed)
    plane_of_bytes(&grid, <const uint8_t*>view, <uint8_t>EXPLODED, solver.mined)
    for word in range(grid.words):
        if trust_flags:
            solver.mined[word] |= closed[word]
        else:
            position.unknown[word] |= closed[word]
        # Another thread may be changing the view, but the planes must not overlap.
        position.unknown[word] &= ~solver.mined[word]
        closed[word] = position.unknown[word] | solver.mined[word]
    for row in range(grid.rows):
        for col in range(0, grid.cols, 32):
            word = row * grid.pitch + col
            cells = (grid.board[word >> 6] & ~closed[word >> 6]) >> (word & 32) & 0xffffffffULL
            while cells:
                clue.cell = <int32_t>(word + lowest_bit(cells))
                clue.need = view[row * grid.cols + col + lowest_bit(cells)]
                clue.hidden = block_of_nine(&grid, closed, clue.cell)
                valid &= 0 <= clue.need <= 8
                clue += (clue.hidden | clue.need) != 0
                cells = without_lowest(cells)
    position.clue_count = <int32_t>(clue - position.clues)
    return valid


cdef void write_chances(const Solver* solver, const int8_t* view, double* chances) noexcept nogil:
    cdef const Grid* grid = solver.position.grid
    cdef const Step* step
    cdef double by_kind[4]
    cdef int64_t row, col, cell, at, member
    by_kind[:] = [solver.census.interior_chance, 1, 0, NAN]
    for row in range(grid.rows):
        for col in range(grid.cols):
            cell, at = row * grid.pitch + col, row * grid.cols + col
            chances[at] = by_kind[has_cell(solver.mined, cell) | 2 * has_cell(solver.safe, cell)
                                  | 3 * ((view[at] != HIDDEN) & (view[at] != FLAG))]
    for at in range(solver.frontier.step_count):
        step = &solver.frontier.steps[at]
        for member in range(step.first_member, step.first_member + step.size):
            chances[flat_index(grid, solver.frontier.members[member])] = step.chance


cdef class Analyst:
    """Scratch for one thread and one shape of board."""

    cdef Arena arena
    cdef Grid grid
    cdef Solver solver
    cdef Chooser chooser

    def __cinit__(self, int64_t rows, int64_t cols):
        self.arena = Arena("the solver")
        make_grid(&self.grid, self.arena, rows, cols)
        make_solver(&self.solver, self.arena, &self.grid)

    cdef int examine(self, const int8_t* view, int64_t mines, bint trust_flags, bint tidy,
                     double* chances, StopFlag flag) except -1:
        cdef Status status = OK
        cdef int64_t cell
        cdef bint valid
        with nogil:
            valid = read_view(&self.solver, view, trust_flags)
            if valid:
                status = solve_view(&self.solver, mines, tidy, &flag.stop)
            if valid and status == OK:
                write_chances(&self.solver, view, chances)
        flag.check()
        if not valid:
            cell = 0
            while EXPLODED <= view[cell] <= 8 and cell + 1 < self.grid.rows * self.grid.cols:
                cell += 1
            raise bad_view_value(view[cell], *divmod(cell, self.grid.cols))
        if status == BROKEN_CLUE:
            cell = flat_index(&self.grid, self.solver.frontier.culprit)
            place = divmod(cell, self.grid.cols)
            raise ImpossiblePosition(
                f"no layout fits the {view[cell]} at {place} and the cells around it", cell=place
            )
        if status == BROKEN_TOTAL:
            raise ImpossiblePosition(f"no layout fits these numbers with a total of {mines} mines")
        check_memory(status, "the solver")
        return 0

    cdef int examine_for_trials(self, view, int64_t mines, bint trust_flags,
                                StopFlag flag) except -1:
        cdef int64_t cells = self.grid.rows * self.grid.cols
        cdef Memory shown = readable(view, cells)
        cdef Memory chances = writable(bytearray(cells * sizeof(double)), cells * sizeof(double))
        set_strategy(&self.chooser, self.arena, &self.grid, "lookahead")    # for its scratch
        return self.examine(<int8_t*>shown.data, mines, trust_flags, True, <double*>chances.data,
                            flag)

    cdef Guess guess(self, StopFlag flag) except *:
        cdef Guess guess
        cdef Status status
        self.chooser.deep.explains = True
        with nogil:
            status = choose_move(&self.chooser, &self.solver, &guess, &flag.stop)
        flag.check()
        check_memory(status, "the solver")
        return guess

    def analyze(self, view, int64_t mines, bint trust_flags, str strategy, out):
        """Fill `out` with chances. Returns the move or None, `exact`, and the move's grounds."""
        cdef int64_t cells = self.grid.rows * self.grid.cols
        cdef Memory shown = readable(view, cells), chances = writable(out, cells * sizeof(double))
        cdef StopFlag flag = own_or_watching(None)
        set_strategy(&self.chooser, self.arena, &self.grid, strategy)
        self.examine(<int8_t*>shown.data, mines, trust_flags, self.chooser.wants_tidy,
                     <double*>chances.data, flag)
        cdef Guess guess = Guess(first_safe_cell(&self.solver), SAFEST, 0)
        if guess.cell < 0:
            guess = self.guess(flag)
        move = None if guess.cell < 0 else (guess.cell // self.grid.pitch,
                                            guess.cell % self.grid.pitch)
        return move, self.solver.census.exact, (REASONS[guess.reason], guess.figure)

    def candidates(self, view, int64_t mines, bint trust_flags, str strategy):
        """The guesses that a strategy weighs in a view that calls for one."""
        cdef StopFlag flag = own_or_watching(None)
        self.examine_for_trials(view, mines, trust_flags, flag)
        set_strategy(&self.chooser, self.arena, &self.grid, strategy)
        cdef Guess guess = self.guess(flag)
        if guess.cell < 0:
            return []
        return candidates_behind(&self.chooser, &self.solver, guess, flag)

    def outcomes(self, view, int64_t mines, bint trust_flags, cell):
        """The chances that a closed cell shows 0 to 8, or None if they cannot be counted."""
        cdef StopFlag flag = own_or_watching(None)
        row, col = checked_cell(cell, self.grid.rows, self.grid.cols)
        self.examine_for_trials(view, mines, trust_flags, flag)
        return outcomes_at(&self.chooser, &self.solver, row * self.grid.pitch + col, flag)

    def terms(self, view, int64_t mines, weights, int length=MOST_OPENED):
        """For fitting: the terms of each cell that `deep` would shortlist, given these weights."""
        cdef Deep* deep = &self.chooser.deep
        cdef StopFlag flag = own_or_watching(None)
        self.examine_for_trials(view, mines, False, flag)
        set_strategy(&self.chooser, self.arena, &self.grid, "deep")
        deep.lines.weights, deep.count = weights, 0
        deep.fixed_length = min(length, <int>MOST_OPENED)
        try:
            self.guess(flag)
        finally:
            deep.lines.weights, deep.fixed_length = list(WEIGHTS.values()), 0
        return {
            divmod(deep.shortlist[at].stake.cell, self.grid.pitch): deep.shortlist[at].outlook.terms
            for at in range(deep.count) if deep.shortlist[at].length == length
        }

    def weigh_stack(self, views, int64_t count, int64_t mines, out):
        """Fill `out` with the chances of every view."""
        cdef int64_t at, cells = self.grid.rows * self.grid.cols
        cdef Memory shown = readable(views, count * cells)
        cdef Memory chances = writable(out, count * cells * sizeof(double))
        cdef StopFlag flag = own_or_watching(None)
        for at in range(count):
            self.examine(<int8_t*>shown.data + at * cells, mines, False, False,
                         <double*>chances.data + at * cells, flag)
