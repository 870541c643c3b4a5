"""The table of built-in strategies, and the guess that each one makes."""

from libc.stdint cimport int64_t, uint64_t

from ..base.memory cimport Arena
from ..base.status cimport OK, Status
from ..base.stopping cimport Stop
from ..bits.planes cimport Grid
from ..solver.position cimport Solver, safest_cell
from .deep cimport TUNED, look_deep, make_deep
from .lookahead cimport SAFEST, Guess, look_ahead, make_lookahead
from .openings cimport key_of_opening, recall_guess, remember_guess


cdef int prepare_lookahead(Scratch* scratch, Arena arena, const Grid* grid) except -1:
    if not scratch.has_lookahead:
        make_lookahead(&scratch.lookahead, arena, grid)
        scratch.has_lookahead = True
    return 0


cdef Status by_lookahead(Scratch* scratch, Solver* solver, Guess* guess, Stop* stop) noexcept nogil:
    return look_ahead(&scratch.lookahead, solver, guess, stop)


cdef int prepare_deep(Scratch* scratch, Arena arena, const Grid* grid) except -1:
    prepare_lookahead(scratch, arena, grid)
    if not scratch.has_deep:
        make_deep(&scratch.deep, &scratch.lookahead, arena, grid)
        scratch.has_deep = True
    return 0


cdef Status by_deep(Scratch* scratch, Solver* solver, Guess* guess, Stop* stop) noexcept nogil:
    return look_deep(&scratch.deep, &scratch.lookahead, &TUNED, solver, guess, stop)


cdef class Row:
    cdef Strategy strategy
    cdef int revision


cdef dict TABLE = {}


cdef int add_row(str name, int revision, bint uses_solver, bint wants_tidy, bint is_slow,
                 Prepare prepare, Improve improve) except -1:
    cdef Row row = Row()
    row.revision = revision
    row.strategy = Strategy(len(TABLE), uses_solver, wants_tidy, is_slow, prepare, improve)
    TABLE[name] = row
    return 0


# Raise a revision whenever that strategy's moves change, so that no checkpoint mixes two kinds.
add_row("simple", revision=1, uses_solver=False, wants_tidy=False, is_slow=False, prepare=NULL,
        improve=NULL)
add_row("greedy", 1, True, False, False, NULL, NULL)
add_row("lookahead", 2, True, True, False, prepare_lookahead, by_lookahead)
add_row("deep", 2, True, True, True, prepare_deep, by_deep)

STRATEGIES = tuple(TABLE)
SOLVER_STRATEGIES = tuple([name for name in TABLE if (<Row>TABLE[name]).strategy.uses_solver])
REVISIONS = {name: (<Row>TABLE[name]).revision for name in TABLE}


cdef int make_chooser(Chooser* chooser, str name, Scratch* scratch, Arena arena,
                      const Grid* grid) except -1:
    chooser[0] = Chooser((<Row>TABLE[name]).strategy, scratch)
    if chooser.strategy.prepare:
        chooser.strategy.prepare(scratch, arena, grid)
    return 0


cdef Status choose_move(const Chooser* chooser, Solver* solver, Guess* guess,
                        Stop* stop) noexcept nogil:
    guess[0] = Guess(safest_cell(solver), SAFEST, 0)
    if not chooser.strategy.improve or guess.cell < 0 or not solver.census.exact:
        return OK
    return chooser.strategy.improve(chooser.scratch, solver, guess, stop)


cdef Status choose_cell(const Chooser* chooser, Solver* solver, int64_t* cell,
                        Stop* stop) noexcept nogil:
    cdef uint64_t key = 0
    cdef Guess guess
    if chooser.strategy.is_slow and solver.census.exact:
        key = key_of_opening(solver, chooser.strategy.number)
    cell[0] = recall_guess(key) if key else -1
    if cell[0] >= 0:
        return OK
    cdef Status status = choose_move(chooser, solver, &guess, stop)
    cell[0] = guess.cell
    if key and status == OK and guess.cell >= 0:
        remember_guess(key, guess.cell)
    return status
