"""Questions about a position, and the scratch in which they are answered."""

from functools import partial

from libc.stdint cimport INT32_MAX, int8_t, int64_t

from fastmines._kernel.base.arguments import bad_view_value, checked_cell
from fastmines.errors import ImpossiblePosition, WrongValue

from ..base.memory cimport Arena, Memory, readable_layouts, writable
from ..base.status cimport (
    BAD_INPUT,
    BROKEN_CLUE,
    BROKEN_TOTAL,
    OK,
    OVER_BUDGET,
    Status,
    check_memory,
)
from ..base.stopping cimport own_or_watching
from ..base.views cimport EXPLODED
from ..bits.planes cimport flat_index, has_cell, make_grid
from ..solver.census cimport layouts_in
from ..solver.frontier cimport FULL_WIDTH
from ..solver.position cimport first_safe_cell, make_solver, risk_of
from ..solver.viewing cimport read_and_solve, write_chances
from ..solver.weights cimport Huge
from ..strategy.choice cimport Chooser, choose_move, make_chooser, prepare_deep, prepare_lookahead
from ..strategy.lookahead cimport SAFEST, Guess, Lookahead
from ..strategy.trials cimport Trials, begin_trial, begin_trials, count_trial, suppose
from .conflicts cimport Inquiry, find_conflict, find_proof, findings_of, make_inquiry
from .explanation cimport Outcome, candidates_behind, find_outcomes, grounds_of


def no_count(str purpose):
    """The error to raise."""
    return WrongValue(
        f"{purpose} needs an exact count, and this position is past the solver's budget for one"
    )


cdef class Analyst:
    def __cinit__(self, int64_t rows, int64_t cols):
        self.arena, self.flag, self.shape = Arena("the solver"), own_or_watching(None), (rows, cols)
        make_grid(&self.grid, self.arena, rows, cols)
        make_solver(&self.solver, self.arena, &self.grid)

    cdef Chooser chooser_for(self, str strategy) except *:
        cdef Chooser chooser
        make_chooser(&chooser, strategy, &self.scratch, self.arena, &self.grid)
        return chooser

    cdef Lookahead* lookahead(self) except NULL:
        prepare_lookahead(&self.scratch, self.arena, &self.grid)
        return &self.scratch.lookahead


cdef class Question:
    """With None for `mines` there is no total, and each cell is a mine at that `density`."""

    def __cinit__(self, Analyst analyst not None, views, mines, bint trust_flags=False,
                  double density=0.5):
        self.analyst, self.views = analyst, readable_layouts(views)
        self.grid, self.solver, self.stop = &analyst.grid, &analyst.solver, &analyst.flag.stop
        if self.views.rows != self.grid.rows or self.views.cols != self.grid.cols:
            raise ValueError("the view does not have the analyst's shape")
        self.view, self.trust_flags = <int8_t*>self.views.data, trust_flags
        if mines is None:
            self.mines, self.odds = -1, density / (1 - density)
        else:
            self.mines, self.odds = mines, 0

    cdef Status solve(self, bint tidy) noexcept nogil:
        self.solver.position.odds = self.odds
        cdef Status status = read_and_solve(self.solver, self.view, self.trust_flags, self.mines,
                                            tidy, self.stop)
        self.analyst.met_estimate |= not self.solver.census.exact
        return status

    cdef int check(self, Status status) except -1:
        cdef int64_t cell = 0, cells = self.grid.rows * self.grid.cols
        self.analyst.flag.check()
        if status == BAD_INPUT:
            while EXPLODED <= self.view[cell] <= 8 and cell + 1 < cells:
                cell += 1
            raise bad_view_value(self.view[cell], *divmod(cell, self.grid.cols))
        if status == BROKEN_CLUE:
            cell = flat_index(self.grid, self.solver.frontier.culprit)
            place = divmod(cell, self.grid.cols)
            message = f"no layout fits the {self.view[cell]} at {place} and the cells around it"
        elif status == BROKEN_TOTAL:
            place, message = None, f"no layout fits these numbers with a mine total of {self.mines}"
        else:
            return check_memory(status, "the solver")
        search = partial(conflict_in, self.analyst.shape, (<char*>self.view)[:cells], self.mines,
                         self.trust_flags, place or (0, 0))
        raise ImpossiblePosition(message, cell=place, search=search)

    cdef int examine(self, bint tidy, str purpose=None) except -1:
        cdef Status status
        with nogil:
            status = self.solve(tidy)
        self.check(status)
        if purpose and not self.solver.census.exact:
            raise no_count(purpose)
        return 0

    cdef int begin_inquiry(self, Inquiry* inquiry, Arena arena) except -1:
        return make_inquiry(inquiry, arena, self.solver, self.view, self.trust_flags, self.mines,
                            self.stop)

    cdef int64_t place_of(self, cell) except -1:
        cdef int64_t row, col
        row, col = checked_cell(cell, self.grid.rows, self.grid.cols)
        return row * self.grid.pitch + col

    def analyze(self, str strategy, out):
        """Fill `out` with chances. Returns the move or None, `exact`, and the move's grounds."""
        cdef Memory chances = writable(out, self.grid.rows * self.grid.cols * sizeof(double))
        cdef Chooser chooser = self.analyst.chooser_for(strategy)
        cdef Guess move = Guess(-1, SAFEST, 0)
        cdef Status status
        with nogil:
            status = self.solve(chooser.strategy.wants_tidy)
            if status == OK:
                write_chances(self.solver, self.view, <double*>chances.data)
                move.cell = first_safe_cell(self.solver)
                if move.cell < 0:
                    status = choose_move(&chooser, self.solver, &move, self.stop)
        self.check(status)
        cell = None if move.cell < 0 else (move.cell // self.grid.pitch,
                                           move.cell % self.grid.pitch)
        return cell, self.solver.census.exact, grounds_of(move, chooser.scratch, self.grid)

    def count(self):
        """The layouts that fit. With no total, that is their weight at the density."""
        self.examine(False, "the number of layouts")
        cdef Huge layouts = layouts_in(&self.solver.census)
        above, below = float(layouts.mantissa).as_integer_ratio()
        return ((above << (256 * layouts.scale)) + below // 2) // below

    def proof(self, cell, bint is_mine):
        """What a closed cell would contradict if it were not as proved, as `findings_of`."""
        cdef int64_t place = self.place_of(cell)
        cdef Arena arena = Arena("the proof")
        cdef Inquiry inquiry
        self.begin_inquiry(&inquiry, arena)
        if has_cell(inquiry.mined, place):  # a flag that is taken on trust
            return [], False, True
        with nogil:
            find_proof(&inquiry, place, is_mine, INT32_MAX)
        return findings_of(&inquiry, self.analyst.flag)

    def safety(self, list cells):
        """The chance that some closed cells are all safe, or None if it cannot be counted."""
        cdef Trials* trials = &self.analyst.lookahead().trials
        cdef int64_t place
        cdef double chance
        cdef Status status
        self.examine(True)
        if not self.solver.census.exact:
            return None
        begin_trials(trials, self.solver, self.stop)
        trials.width = FULL_WIDTH
        begin_trial(trials)
        for place in [self.place_of(cell) for cell in cells]:
            if risk_of(self.solver, place) == 1:
                return 0.0
            if has_cell(self.solver.position.unknown, place):
                suppose(trials, place, False)
        with nogil:
            status = count_trial(trials, 0, &chance)
        self.check(status)
        return None if status == OVER_BUDGET else chance

    def candidates(self, best, tuple grounds):
        """The figures of the guesses that were weighed, from what `analyze` gave for a guess."""
        cdef Analyst analyst = self.analyst
        if grounds[0] == "narrow search":   # which lists more layouts
            prepare_deep(&analyst.scratch, analyst.arena, self.grid)
        self.examine(True)
        return candidates_behind(self.place_of(best), grounds, analyst.lookahead(), self.solver,
                                 analyst.flag)

    def outcomes(self, cell):
        """The chances that a closed cell shows 0 to 8, or None if they cannot be counted."""
        cdef int64_t place = self.place_of(cell)
        cdef Trials* trials = &self.analyst.lookahead().trials
        cdef Outcome outcomes[9]
        cdef Status status
        self.examine(True)
        with nogil:
            begin_trials(trials, self.solver, self.stop)
            status = find_outcomes(trials, place, outcomes)
        self.check(status)
        return [outcome.chance for outcome in outcomes[:9]] if status == OK else None


def conflict_in(tuple shape, bytes view, int64_t mines, bint trust_flags, tuple near):
    """As `findings_of`, for a view that no layout fits."""
    cdef Analyst analyst = Analyst(*shape)
    cdef int64_t place = near[0] * analyst.grid.pitch + near[1]
    cdef Inquiry inquiry
    make_inquiry(&inquiry, analyst.arena, &analyst.solver, <int8_t*><char*>view, trust_flags, mines,
                 &analyst.flag.stop)
    with nogil:
        find_conflict(&inquiry, place)
    return findings_of(&inquiry, analyst.flag)
