# Guesses to win the game, rather than only to survive the move. docs/lookahead.md explains.

from libc.stdint cimport int32_t, int64_t

from ..base.memory cimport Arena
from ..base.status cimport Status
from ..base.stopping cimport Stop
from ..bits.planes cimport Grid
from ..solver.position cimport Solver
from .endgame cimport Endgame
from .trials cimport Trials


# The ideas, which can be left out one by one to measure them; and the reasons for a move.
cdef enum Idea:
    SAFEST = 0
    TWO_MOVES = 1
    SILENT_CELLS = 2
    FORCED_GUESS = 4
    SHARED_RISK = 8
    ENDGAME = 16
    ALL_IDEAS = 31

cdef struct Candidate:
    double risk
    int32_t around      # its unknown neighbours: with fewer, it more often decides them
    int32_t cell

cdef struct Lookahead:
    Trials trials
    Endgame endgame
    Candidate* candidates
    int ideas

cdef struct Guess:
    int64_t cell        # or -1 if every unknown cell is a mine
    Idea reason
    double figure       # ENDGAME: the chance to win. TWO_MOVES: the chance of progress.


cdef int make_lookahead(Lookahead* lookahead, Arena arena, const Grid* grid) except -1
# Improves on `guess`, which is the safest cell. The solver must hold an exact, tidy position with
# no safe cell, and the known mines in `mined`.
cdef Status look_ahead(Lookahead* lookahead, Solver* solver, Guess* guess,
                       Stop* stop) noexcept nogil
