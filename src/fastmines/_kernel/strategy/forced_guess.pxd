# Guesses that no number can ever spare the player.

from libc.stdint cimport int64_t

from .trials cimport Trials


# The chance that a cell is the mine of such a guess, in the likeliest one that it could be part of.
# Those with a chance below `least` may be overlooked.
cdef double forced_risk(Trials* trials, int64_t cell, double least) noexcept nogil
