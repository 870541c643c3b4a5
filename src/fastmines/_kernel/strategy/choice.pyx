"""The table of built-in strategies, and the guess that each one makes."""

from libc.stdint cimport int64_t

from ..base.memory cimport Arena
from ..base.status cimport OK, Status
from ..base.stopping cimport Stop
from ..bits.planes cimport Grid
from ..solver.position cimport Solver, safest_cell
from .deep cimport FULL_REACH, appraise_by_outlook, guess_by_outlook, make_deep
from .lookahead cimport (
    QUICK_REACH,
    SAFEST,
    Appraisal,
    Guess,
    appraise_by_two_moves,
    guess_by_two_moves,
    guess_perfectly,
    make_lookahead,
)
from .network cimport load_networks
from .openings cimport Recall, recall_guess, remember_guess


cdef int prepare_lookahead(Scratch* scratch, Arena arena, const Grid* grid) except -1:
    if not scratch.has_lookahead:
        make_lookahead(&scratch.lookahead, arena, grid)
        scratch.has_lookahead = True
    return 0


cdef Status improve_lookahead(Scratch* scratch, Solver* solver, Guess* guess) noexcept nogil:
    return guess_by_two_moves(&scratch.lookahead, solver, guess)


cdef Status appraise_lookahead(Scratch* scratch, Solver* solver, int64_t cell, int64_t guess,
                               Appraisal* appraisal) noexcept nogil:
    return appraise_by_two_moves(&scratch.lookahead.trials, cell, guess, appraisal)


cdef int prepare_deep(Scratch* scratch, Arena arena, const Grid* grid) except -1:
    prepare_lookahead(scratch, arena, grid)
    if not scratch.has_deep:
        scratch.deep.networks = load_networks()
        make_deep(&scratch.deep, &scratch.lookahead, arena, grid)
        scratch.has_deep = True
    return 0


cdef Status improve_deep(Scratch* scratch, Solver* solver, Guess* guess) noexcept nogil:
    return guess_by_outlook(&scratch.deep, &scratch.lookahead, solver, guess)


cdef Status appraise_deep(Scratch* scratch, Solver* solver, int64_t cell, int64_t guess,
                          Appraisal* appraisal) noexcept nogil:
    return appraise_by_outlook(&scratch.deep, &scratch.lookahead, solver, cell, guess, appraisal)


cdef Method LOOKAHEAD = Method(&QUICK_REACH, prepare_lookahead, improve_lookahead,
                               appraise_lookahead)
cdef Method DEEP = Method(&FULL_REACH, prepare_deep, improve_deep, appraise_deep)


cdef class Row:
    cdef Strategy strategy
    cdef int revision


cdef dict TABLE = {}


cdef int add_row(str name, int revision, bint uses_solver, bint wants_tidy,
                 const Method* method, bint saves_clicks=False) except -1:
    cdef Row row = Row()
    row.revision = revision
    row.strategy = Strategy(len(TABLE), uses_solver, wants_tidy, saves_clicks, method)
    TABLE[name] = row
    return 0


# Raise a revision whenever that strategy's moves change, so that no checkpoint mixes two kinds.
add_row("simple", revision=1, uses_solver=False, wants_tidy=False, method=NULL)
add_row("greedy", 1, True, False, NULL)
add_row("lookahead", 3, True, True, &LOOKAHEAD)
add_row("deep", 4, True, True, &DEEP)
add_row("efficient", 1, True, False, NULL, saves_clicks=True)

STRATEGIES = tuple(TABLE)
SOLVER_STRATEGIES = tuple([name for name in TABLE if (<Row>TABLE[name]).strategy.uses_solver])
CLICK_STRATEGIES = tuple([name for name in TABLE if (<Row>TABLE[name]).strategy.saves_clicks])
# Those that weigh the layouts of the whole board, and so need its mine total.
TOTAL_STRATEGIES = tuple([name for name in TABLE if (<Row>TABLE[name]).strategy.method != NULL])
REVISIONS = {name: (<Row>TABLE[name]).revision for name in TABLE}


cdef int make_chooser(Chooser* chooser, str name, Scratch* scratch, Arena arena,
                      const Grid* grid) except -1:
    chooser[0] = Chooser((<Row>TABLE[name]).strategy, scratch)
    if chooser.strategy.method:
        chooser.strategy.method.prepare(scratch, arena, grid)
    return 0


cdef Status choose_move(const Chooser* chooser, Solver* solver, Guess* guess,
                        Stop* stop) noexcept nogil:
    cdef const Method* method = chooser.strategy.method
    guess[0] = Guess(safest_cell(solver), SAFEST, 0)
    if not method or guess.cell < 0 or not solver.census.exact:
        return OK
    cdef Status status = guess_perfectly(&chooser.scratch.lookahead, solver, method.reach[0],
                                         guess, stop)
    if status != OK or guess.reason != SAFEST:
        return status
    return method.improve(chooser.scratch, solver, guess)


cdef Status choose_cell(const Chooser* chooser, Solver* solver, int64_t* cell,
                        Stop* stop) noexcept nogil:
    cdef Recall recall = Recall(chooser.strategy.number, 0, -1)
    cdef Guess guess
    if chooser.strategy.method and solver.census.exact and recall_guess(&recall, &solver.position):
        cell[0] = recall.cell
        return OK
    cdef Status status = choose_move(chooser, solver, &guess, stop)
    cell[0] = guess.cell
    if status == OK:
        remember_guess(&recall, guess.cell)
    return status
