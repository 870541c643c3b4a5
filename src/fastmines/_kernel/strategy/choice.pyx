"""The built-in strategies, and the guess that each one makes."""

from ..base.memory cimport Arena
from ..base.status cimport OK, Status
from ..base.stopping cimport Stop
from ..bits.planes cimport Grid
from ..solver.position cimport Solver, safest_cell
from .deep cimport look_deep, make_deep
from .lookahead cimport SAFEST, Guess, look_ahead, make_lookahead

STRATEGIES = ("simple", "greedy", "lookahead", "deep")
SOLVER_STRATEGIES = STRATEGIES[<int>GREEDY:]


cdef int set_strategy(Chooser* chooser, Arena arena, const Grid* grid, str name) except -1:
    chooser.strategy = STRATEGIES.index(name)
    chooser.wants_tidy = chooser.strategy >= LOOKAHEAD
    if chooser.strategy >= LOOKAHEAD and not chooser.has_lookahead:
        make_lookahead(&chooser.lookahead, arena, grid)
        chooser.has_lookahead, chooser.has_deep = True, False
    if chooser.strategy == DEEP and not chooser.has_deep:
        make_deep(&chooser.deep, &chooser.lookahead, arena, grid)
        chooser.has_deep = True
    return 0


cdef Status choose_move(Chooser* chooser, Solver* solver, Guess* guess, Stop* stop) noexcept nogil:
    guess[0] = Guess(safest_cell(solver), SAFEST, 0)
    if chooser.strategy == GREEDY or guess.cell < 0 or not solver.census.exact:
        return OK
    if chooser.strategy == DEEP:
        return look_deep(&chooser.deep, &chooser.lookahead, solver, guess, stop)
    return look_ahead(&chooser.lookahead, solver, guess, stop)
