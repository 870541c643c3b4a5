# Drops the chords that a shortest game can do without.

from ..base.stopping cimport Stop
from .chords cimport Chords


cdef void prune(Chords* chords, Stop* stop) noexcept nogil
