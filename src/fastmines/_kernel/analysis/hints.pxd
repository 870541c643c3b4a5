# The safe cell that is easiest to see.

from libc.stdint cimport int64_t

from .analyst cimport Question


# Of the cells in the solver's `safe`, which must have one: the first of those whose proofs take the
# fewest numbers, and then do without the total. The solver no longer holds the position afterwards.
cdef int64_t easiest_safe_cell(Question question) except -1
