# The built-in strategies, and the guess that each one makes.

from ..base.memory cimport Arena
from ..base.status cimport Status
from ..base.stopping cimport Stop
from ..bits.planes cimport Grid
from ..solver.position cimport Solver
from .deep cimport Deep
from .lookahead cimport Guess, Lookahead


# In the order of `STRATEGIES`, which has their names.
cdef enum Strategy:
    SIMPLE      # uses no solver, so it is played without `choose_move`
    GREEDY
    LOOKAHEAD
    DEEP

# Zeroed at first. It keeps the scratch of each strategy that it has been set to.
cdef struct Chooser:
    Strategy strategy
    bint wants_tidy     # positions in which no proved cell is left unknown
    bint has_lookahead, has_deep
    Lookahead lookahead
    Deep deep


cdef int set_strategy(Chooser* chooser, Arena arena, const Grid* grid, str name) except -1
# The solver must hold a solved position with no safe cell.
cdef Status choose_move(Chooser* chooser, Solver* solver, Guess* guess, Stop* stop) noexcept nogil
