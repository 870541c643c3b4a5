# The direction in which a tangled frontier is walked.

from libc.stdint cimport int32_t

from ..base.status cimport Status
from ..base.stopping cimport Stop
from .census cimport Position
from .frontier cimport Frontier


# As `walk_frontier`. Where the clues' own order is too wide for a quick walk, each component is
# swept in the direction that suits it. `most_width` is at least QUICK_WIDTH.
cdef Status sweep_frontier(Frontier* frontier, const Position* position, int32_t most_width,
                           Stop* stop) noexcept nogil
