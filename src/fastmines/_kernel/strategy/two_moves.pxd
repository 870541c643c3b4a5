# Scores a guess by the chance of surviving it and the move after it.

from libc.stdint cimport int64_t

from ..base.status cimport Status
from .trials cimport Trials


cdef struct Prospect:
    double score        # only an upper bound, unless it is above the score to beat
    double progress     # the chance to survive and then have a useful safe cell; -1 if not counted
    bint is_silent      # the cell can show only one number, so opening it tells nothing


cdef Status find_prospect(Trials* trials, int64_t cell, double to_beat,
                          Prospect* prospect) noexcept nogil
