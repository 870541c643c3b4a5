# Guesses that provably lose nothing by being made at once.

from libc.stdint cimport int64_t

from ..base.status cimport Status
from .trials cimport Trials


# Whether opening an unknown cell wins as many layouts as any move does. The trials' base must be
# tidy, and may have safe cells. A guess that is too tangled to check is not found to be forced.
cdef Status check_if_forced(Trials* trials, int64_t cell, bint* is_forced) noexcept nogil
