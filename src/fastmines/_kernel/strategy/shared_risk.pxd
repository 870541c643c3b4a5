# The part of a cell's risk that is a 50/50 which no number can settle.

from libc.stdint cimport int64_t

from ..base.status cimport Status
from .trials cimport Trials


# What such 50/50s mean for opening one cell.
cdef struct Stake:
    int64_t cell
    double shared       # its chance to be the mine of one
    double spared       # the chance of those elsewhere, times the risk that each adds to this cell


# The chance that a cell is the mine of such a 50/50, in the likeliest one that it could be part of.
# Those with a chance below `least` may be overlooked.
cdef Status find_shared_risk(Trials* trials, int64_t cell, double least,
                             double* risk) noexcept nogil
# Sums over the 50/50s that could arise around some cells, whose stakes start at zero.
cdef Status find_stakes(Trials* trials, Stake* stakes, int count, int64_t most_work) noexcept nogil
