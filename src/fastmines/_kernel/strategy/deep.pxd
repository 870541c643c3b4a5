# The strongest guess. docs/deep.md explains.

from ..base.memory cimport Arena
from ..base.status cimport Status
from ..base.stopping cimport Stop
from ..bits.planes cimport Grid
from ..solver.position cimport Solver
from .endgame cimport Reach
from .forced_guess cimport Stake
from .lookahead cimport Guess, Lookahead
from .outlook cimport Lines, Outlook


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
    bint explains       # the shortlist is wanted, so no guess may come from memory
    int fixed_length    # for fitting: all of the shortlist get lines this long. Else 0.

cdef Reach FULL_REACH, NARROW_REACH


# It also enlarges the scratch of `lookahead`, which must have been made.
cdef int make_deep(Deep* deep, Lookahead* lookahead, Arena arena, const Grid* grid) except -1
# As `look_ahead`. A guess that comes from memory has only its cell.
cdef Status look_deep(Deep* deep, Lookahead* lookahead, Solver* solver, Guess* guess,
                      Stop* stop) noexcept nogil
