# Questions about a position, and the scratch in which they are answered.

from libc.stdint cimport int8_t, int64_t

from ..base.memory cimport Arena, Layouts
from ..base.status cimport Status
from ..base.stopping cimport Stop, StopFlag
from ..bits.planes cimport Grid
from ..solver.position cimport Solver
from ..strategy.choice cimport Chooser, Scratch
from ..strategy.lookahead cimport Lookahead
from .conflicts cimport Inquiry


# Scratch for one thread and one shape of board. No answer depends on what it was asked before.
cdef class Analyst:
    cdef Arena arena
    cdef Grid grid
    cdef Solver solver
    cdef Scratch scratch
    cdef StopFlag flag
    cdef readonly tuple shape
    cdef readonly bint met_estimate     # so its scratch may have grown large

    cdef Chooser chooser_for(self, str strategy) except *
    cdef Lookahead* lookahead(self) except NULL


# A position, and the analyst that works on it.
cdef class Question:
    cdef Analyst analyst
    cdef const Grid* grid   # these three are the analyst's
    cdef Solver* solver
    cdef Stop* stop

    cdef Layouts views      # one, or a stack
    cdef const int8_t* view
    cdef int64_t mines      # or -1 if there is no total
    cdef double odds        # as a position's
    cdef bint trust_flags

    # Sets the solver to the position. BAD_INPUT if a value is none of a view's.
    cdef Status solve(self, bint tidy) noexcept nogil
    # Raises the error, if any, that work on the position ended with.
    cdef int check(self, Status status) except -1
    # `solve` and `check`. With `purpose`, an estimate is an error too, which names it.
    cdef int examine(self, bint tidy, str purpose=*) except -1
    cdef int begin_inquiry(self, Inquiry* inquiry, Arena arena) except -1
    # A caller's cell as its place in a plane.
    cdef int64_t place_of(self, cell) except -1
