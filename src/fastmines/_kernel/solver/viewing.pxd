# Between a solver and the arrays that a player has: a view in, and chances out.

from libc.stdint cimport int8_t, int64_t

from ..base.status cimport Status
from ..base.stopping cimport Stop
from .position cimport Solver


# Sets the solver's `mined`, `unknown` and `opened`, with nothing proved.
cdef void read_planes(Solver* solver, const int8_t* view, bint trust_flags) noexcept nogil
# That, and `solve_view` on its numbers. BAD_INPUT if a value is none of a view's.
cdef Status read_and_solve(Solver* solver, const int8_t* view, bint trust_flags, int64_t mines,
                           bint tidy, Stop* stop) noexcept nogil
# Equal chances are written as equal floats. The view's closed cells must each be unknown, `mined`
# or `safe`. The others get NaN.
cdef void write_chances(Solver* solver, const int8_t* view, double* chances) noexcept nogil
