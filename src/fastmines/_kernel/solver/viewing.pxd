# Between a solver and the arrays that a player has: a view in, and chances out.

from libc.stdint cimport int8_t

from .position cimport Solver


# Sets the solver up for `solve_view`. Returns False if a value is none of a view's.
cdef bint read_view(Solver* solver, const int8_t* view, bint trust_flags) noexcept nogil
# The view's closed cells must each be unknown, `mined` or `safe`. The others get NaN.
cdef void write_chances(const Solver* solver, const int8_t* view, double* chances) noexcept nogil
