# The order in which the sweep takes the useful chords.

from libc.stdint cimport int32_t, int64_t, uint8_t

from ..base.memory cimport Arena
from ..base.stopping cimport Stop
from .chords cimport Chords


cdef struct Order:
    int32_t* cells          # the best order that was found
    int64_t count
    double effort           # about the sum of its layers' sizes; infinite if none was narrow enough
    int32_t* trial
    # By cell:
    int32_t* weights        # what it adds to the width of the front, from its first toucher to last
    int32_t* left           # its touchers that the trial has not taken
    int32_t* penalties      # of a chord: the lowest is taken next
    uint8_t* is_met         # a chord that is taken, or waits to be


cdef int make_order(Order* order, Arena arena, const Chords* chords) except -1
# An order that `bends` takes far less effort. One that does not has a front of two lines at most.
cdef void choose_order(Order* order, const Chords* chords, bint bends, Stop* stop) noexcept nogil
