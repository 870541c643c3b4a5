# Scores a guess by the few moves that would follow it. docs/internals/deep.md has the terms.

from libc.stdint cimport int64_t

from ..base.memory cimport Arena
from ..base.status cimport Status
from ..base.stopping cimport Stop
from ..bits.planes cimport Grid
from ..solver.position cimport Solver
from .shared_risk cimport Stake
from .trials cimport Trials


# In the order of `WEIGHTS`, which has their names.
cdef enum Term:
    # Of the guess itself:
    SAFETY
    SHARED
    SPARED
    INTERIOR
    # Means over the lines of play that follow it:
    REPLY_RISK
    STUCK
    LOWEST_RISK
    SECOND_RISK
    LONE_CELL
    FEW_CELLS
    DEAD_END
    DOUBT
    SAFE_CELLS
    TERM_COUNT

cdef enum:
    OWN_TERMS = REPLY_RISK
    MOST_OPENED = 3     # cells in a line of play, with the guess

cdef struct Outlook:
    double terms[<int>TERM_COUNT]
    double score        # their weighted sum: about the log of the chance to win, plus a constant

cdef struct Lines:
    Trials trials[<int>MOST_OPENED]     # each is the base of the next
    double doubt        # in the position itself
    int length          # the cells that a line may open
    int64_t most_work
    bint weighs_silent  # a guess that tells nothing gets a score too, though it is never made


cdef int make_lines(Lines* lines, Arena arena, const Grid* grid) except -1
# The solver must hold an exact, tidy position with no safe cell, and its `interior`.
cdef void begin_lines(Lines* lines, const Solver* solver, int64_t most_work,
                      Stop* stop) noexcept nogil
# Follows lines of up to `length` cells. The score is -INFINITY if the cell tells nothing, cannot be
# counted within the budgets, or seems unable to reach `to_beat`.
cdef Status find_outlook(Lines* lines, Stake stake, int length, double to_beat,
                         Outlook* outlook) noexcept nogil
