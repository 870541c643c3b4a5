# Guesses to win the game, and not only to survive the move. See docs/internals/lookahead.md.

from libc.stdint cimport int32_t, int64_t

from ..base.memory cimport Arena
from ..base.status cimport Status
from ..base.stopping cimport Stop
from ..bits.planes cimport Grid
from ..solver.position cimport Solver
from .endgame cimport Endgame, Reach
from .trials cimport Trials


# Why a strategy made its guess.
cdef enum Reason:
    SAFEST
    TWO_MOVES
    FORCED_GUESS
    ENDGAME
    OUTLOOK
    NARROW_SEARCH

cdef struct Candidate:
    double risk
    int32_t around      # its unknown neighbours: with fewer, it more often decides them
    int32_t cell
    double bonus        # the factor on its two-move score, or 0 if it was passed over

cdef struct Lookahead:
    Trials trials
    Endgame endgame
    Candidate* candidates
    int64_t weighed     # how many of them the last guess by two moves came to

cdef struct Guess:
    int64_t cell        # or -1 if every unknown cell is a mine
    Reason reason
    # ENDGAME and NARROW_SEARCH: the chance to win. TWO_MOVES: the chance of progress.
    double figure


cdef int make_lookahead(Lookahead* lookahead, Arena arena, const Grid* grid) except -1
# The steps that `deep` shares. One that does not apply leaves `guess` as it is.
cdef Status guess_by_search(Lookahead* lookahead, Solver* solver, Reach reach,
                            Guess* guess) noexcept nogil
cdef Status guess_where_forced(Trials* trials, Guess* guess) noexcept nogil
# Lists the frontier and up to `interior` other cells, safest first, and returns how many.
cdef int64_t list_candidates(Candidate* candidates, Solver* base, int64_t interior) noexcept nogil
# Improves on `guess`, which is the safest cell. The solver must hold an exact, tidy position with
# no safe cell, and the known mines in `mined`.
cdef Status look_ahead(Lookahead* lookahead, Solver* solver, Guess* guess,
                       Stop* stop) noexcept nogil
