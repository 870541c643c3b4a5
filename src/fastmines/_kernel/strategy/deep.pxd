# The strongest guess. docs/internals/deep.md explains.

from libc.stdint cimport int64_t

from ..base.memory cimport Arena
from ..base.status cimport Status
from ..bits.planes cimport Grid
from ..solver.position cimport Solver
from .endgame cimport Reach
from .lookahead cimport Appraisal, Guess, Lookahead
from .network cimport Networks
from .outlook cimport Lines, Outlook
from .shared_risk cimport Stake


cdef enum:
    SHORTLIST = 8

cdef struct Ranked:
    Stake stake
    Outlook first       # by lines of one cell
    int length          # of the lines behind the score
    double score

cdef struct Deep:
    Lines lines
    const Networks* networks
    # Those with the longest lines come first, and then the best. The last place is scratch.
    Ranked shortlist[<int>SHORTLIST + 1]
    int count, searched     # the narrow search may have had work for only the first few

cdef Reach FULL_REACH, NARROW_REACH


# It also enlarges the scratch of `lookahead`, which must have been made.
cdef int make_deep(Deep* deep, Lookahead* lookahead, Arena arena, const Grid* grid) except -1
# The first step of a guess: the best candidates by their first scores, with no network.
cdef Status draw_up_shortlist(Deep* deep, Lookahead* lookahead, Solver* solver) noexcept nogil
# As `guess_by_two_moves`. The networks must have been set.
cdef Status guess_by_outlook(Deep* deep, Lookahead* lookahead, Solver* solver,
                             Guess* guess) noexcept nogil
# After that: value a cell as the rival, which is its guess, was valued.
cdef Status appraise_by_outlook(Deep* deep, Lookahead* lookahead, Solver* solver, int64_t cell,
                                int64_t rival, Appraisal* appraisal) noexcept nogil
