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

# A cell's value beside a rival's, on one basis. Higher is better.
cdef struct Appraisal:
    Reason basis
    double value, rival_value

cdef struct Guess:
    int64_t cell        # or -1 if every unknown cell is a mine
    Reason reason
    # ENDGAME and NARROW_SEARCH: the chance to win. TWO_MOVES: the chance of progress.
    double figure

cdef Reach QUICK_REACH


cdef int make_lookahead(Lookahead* lookahead, Arena arena, const Grid* grid) except -1
# Lists the frontier and up to `interior` other cells, safest first, and returns how many.
cdef int64_t list_candidates(Candidate* candidates, Solver* base, int64_t interior) noexcept nogil

# For the rest, the solver must hold an exact, tidy position with no safe cell, and the known mines
# in `mined`. One that does not apply leaves `guess` or `appraisal` as it is.

# A guess that no other beats: the best of a full search, or else a forced one. It begins the trials
# that the scores go on with.
cdef Status guess_perfectly(Lookahead* lookahead, Solver* solver, Reach reach, Guess* guess,
                            Stop* stop) noexcept nogil
cdef Status guess_by_two_moves(Lookahead* lookahead, Solver* base, Guess* guess) noexcept nogil
cdef Status appraise_by_two_moves(Trials* trials, int64_t cell, int64_t rival,
                                  Appraisal* appraisal) noexcept nogil
