# What-if copies of a solved position: suppose something of a few cells, and count again.
#
# Only the part of the frontier that those cells touch is worked out anew: by adding to the base's
# lists if it has any, and else by walking that part of its graph.

from libc.stdint cimport int32_t, int64_t, uint8_t

from ..base.memory cimport Arena
from ..base.status cimport Status
from ..base.stopping cimport Stop
from ..bits.planes cimport Grid
from ..solver.position cimport Solver


cdef struct Trials:
    const Solver* base      # exact
    # The copy. A cell that something was supposed of is no longer unknown there. It may keep a spot
    # in the census, and then has the chance 1, so that it never looks worth opening.
    Solver solver
    Stop* stop
    int width               # the most nodes in a layer of the copy
    int64_t work            # spent since `begin_trials`, for the caller's budget
    bint has_number         # the copy's first clue is that of the cell that was opened
    int32_t* safe_cells     # scratch for `options_after`
    # For a copy that is not listed:
    uint8_t* is_touched     # by the base's spot: its component has to be walked again
    int32_t clues_to_walk   # they come first in the copy; -1 until they have been picked out


cdef int make_trials(Trials* trials, Arena arena, const Grid* grid) except -1
cdef void begin_trials(Trials* trials, const Solver* base, Stop* stop) noexcept nogil
# Start from the base position again.
cdef void begin_trial(Trials* trials) noexcept nogil
cdef void suppose(Trials* trials, int64_t cell, bint is_mine) noexcept nogil
# Begin a trial in which a closed cell is safe, and is opened. Returns its unknown neighbours.
cdef int open_in_trial(Trials* trials, int64_t cell) noexcept nogil
# Set `share` to that of the base's layouts in which all that was supposed holds, and in which the
# opened cell has `need` mines among its unknown neighbours. If no cell was opened, `need` is 0.
# With a share above 0, the copy's census is exact. OVER_BUDGET if it could not be.
cdef Status count_trial(Trials* trials, int need, double* share) noexcept nogil
