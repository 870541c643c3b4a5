# A number of clicks that no game can do with fewer than, for a sweep that cannot finish.

from libc.stdint cimport int64_t

from ..base.stopping cimport Stop
from .chords cimport Chords
from .front cimport Front
from .plans cimport Layer


# The layer must have every plan that is unbeaten at that front.
cdef int64_t least_clicks(const Chords* chords, const Front* front, const Layer* layer,
                          Stop* stop) noexcept nogil
