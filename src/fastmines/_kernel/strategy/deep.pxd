# The strongest guess. docs/internals/deep.md explains.

from libc.stdint cimport int64_t

from ..base.memory cimport Arena
from ..base.status cimport Status
from ..bits.planes cimport Grid
from ..solver.position cimport Solver
from .endgame cimport Reach
from .lookahead cimport Appraisal, Guess, Lookahead
from .outlook cimport TERM_COUNT, Lines, Outlook
from .shared_risk cimport Stake


cdef enum:
    SHORTLIST = 8

cdef struct Ranked:
    Stake stake
    Outlook outlook
    int length          # of the lines that gave the outlook

cdef struct Deep:
    Lines lines
    # Those with the longest lines come first, and then the best. The last place is scratch.
    Ranked shortlist[<int>SHORTLIST + 1]
    int count, searched     # the narrow search may have had work for only the first few

# How the shortlist is ranked. Only fitting uses any but TUNED.
cdef struct Recipe:
    double weights[<int>TERM_COUNT]
    int length          # of the longest lines
    double margin       # how far behind the best a cell may be after two, and get a longer line

cdef Recipe TUNED
cdef Reach FULL_REACH, NARROW_REACH


# It also enlarges the scratch of `lookahead`, which must have been made.
cdef int make_deep(Deep* deep, Lookahead* lookahead, Arena arena, const Grid* grid) except -1
# As `guess_by_two_moves`.
cdef Status guess_by_outlook(Deep* deep, Lookahead* lookahead, const Recipe* recipe, Solver* solver,
                             Guess* guess) noexcept nogil
# After that: value a cell as the rival, which is its guess, was valued.
cdef Status appraise_by_outlook(Deep* deep, Lookahead* lookahead, Solver* solver, int64_t cell,
                                int64_t rival, Appraisal* appraisal) noexcept nogil
