# The few numbers that make a position impossible, or that prove a cell.

from libc.stdint cimport int8_t, int32_t, int64_t, uint64_t

from ..base.memory cimport Arena
from ..base.status cimport Status
from ..base.stopping cimport Stop, StopFlag
from ..solver.census cimport Clue
from ..solver.position cimport Solver


cdef enum:
    # The budget for one search, in words, numbers, edges and products.
    MOST_INQUIRY_WORK = 1 << 24

cdef struct Suspect:
    int64_t rank
    Clue clue

cdef struct Inquiry:
    Solver* solver
    const int8_t* view
    uint64_t* unknown       # these two are the view's, with nothing proved
    uint64_t* mined
    int64_t mines           # or -1 if there is no total
    Stop* stop
    Status failure
    # The line of suspects has the numbers that are within `radius` of the cell `near`.
    int64_t near, radius
    Suspect* suspects
    # The conflict is the first `doubted` of them, and the last `needed`.
    int32_t count, doubted, needed
    bint uses_total
    bint minimal            # so far no question has been past a budget
    int64_t work


# The view must have no bad value. The solver is the inquiry's scratch from here on.
cdef int make_inquiry(Inquiry* inquiry, Arena arena, Solver* solver, const int8_t* view,
                      bint trust_flags, int64_t mines, Stop* stop) except -1
# For a position that no layout fits. Numbers close to `near` are preferred, and any to the total.
cdef void find_conflict(Inquiry* inquiry, int64_t near) noexcept nogil
# For an unknown cell that is proved. It gives up once more than `most` numbers are needed.
cdef void find_proof(Inquiry* inquiry, int64_t cell, bint is_mine, int32_t most) noexcept nogil
# After either: the numbers' cells, whether the total is needed too, and whether it is certain that
# none can go.
cdef tuple findings_of(const Inquiry* inquiry, StopFlag flag)
# The clue of an open cell, before anything is proved.
cdef Clue clue_at(const Inquiry* inquiry, int64_t cell) noexcept nogil
