# What-if copies of a solved position: suppose something of a few cells, and count again.

from libc.stdint cimport int64_t

from ..base.memory cimport Arena
from ..base.status cimport Status
from ..base.stopping cimport Stop
from ..bits.planes cimport Grid
from ..solver.position cimport Solver


cdef struct Trials:
    const Solver* base      # exact
    Solver solver           # the copy
    Stop* stop
    int width               # the most nodes in a layer of the copy
    int64_t work            # spent since `begin_trials`, for the caller's budget
    Status failure          # OK, unless memory ran out or a stop was requested


cdef int make_trials(Trials* trials, Arena arena, const Grid* grid) except -1
cdef void begin_trials(Trials* trials, const Solver* base, Stop* stop) noexcept nogil
# Start from the base position again.
cdef void begin_trial(Trials* trials) noexcept nogil
cdef void suppose(Trials* trials, int64_t cell, bint is_mine) noexcept nogil
# The share of the base's layouts in which all that was supposed holds, and in which `cell`, unless
# it is -1, has `need` mines among its unknown neighbours. Negative if that cannot be counted.
cdef double finish_trial(Trials* trials, int64_t cell, int need) noexcept nogil
