# What the sweep has touched and not yet passed, as the bits of two words.
#
# A *coupon* saves a later chord one click: a mine that has its flag, or a lonely cell that is not
# yet open. A *port* is where a group of chords can grow: a later chord beside it, or an opening.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from ..base.memory cimport Arena
from .chords cimport Chords


cdef enum:
    SLOTS = 64

# Which cell each bit of a word stands for.
cdef struct Slots:
    uint64_t used
    int32_t cells[SLOTS]
    uint64_t* bits          # by cell; 0 if it has none

# What one chord touches.
cdef struct ChordStep:
    uint64_t mines, lonely                  # coupons
    uint64_t new_lonely, passed_coupons     # which it is the first to touch, and the last
    uint64_t joins                          # the ports that it lies at: its own, and its openings
    uint64_t reach                          # those of its later neighbours
    uint64_t new_openings, passed_ports

cdef struct Front:
    Slots coupons, ports
    bint is_full            # a cell found no slot, so the rest means nothing
    uint64_t openings       # among the ports
    # By cell:
    uint8_t* is_ahead       # a useful chord that the front has not passed
    int32_t* left           # how many of those touch it
    uint64_t* coupons_near  # those that a chord there would use
    # For each coupon:
    uint64_t stronger[SLOTS]    # the coupons that are used whenever it is
    uint64_t weaker[SLOTS]      # those of which that holds the other way round
    uint64_t users[SLOTS]       # the ports whose chords would use it
    # For each port:
    uint64_t uses[SLOTS]        # the coupons that its chord would use
    uint64_t links[SLOTS]       # the other ports that it is linked to


cdef int make_front(Front* front, Arena arena, const Chords* chords) except -1
cdef void clear_front(Front* front, const Chords* chords) noexcept nogil
# Move past a useful chord.
cdef ChordStep advance(Front* front, const Chords* chords, int64_t cell) noexcept nogil
# Fill the tables for each coupon and port.
cdef void relate(Front* front, const Chords* chords) noexcept nogil
