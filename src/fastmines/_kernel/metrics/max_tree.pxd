# Finds the first of the highest bytes in a large array that changes a little at a time.
#
# Each level holds, for every 64 bytes of the one below, a byte at least as high as they are.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from ..base.memory cimport Arena
from ..bits.lanes cimport LANE_COUNT, Lanes, lanes_highest, lanes_load, lanes_max, match_bytes
from ..bits.words cimport lowest_bit


cdef struct Tournament:
    uint8_t* levels[11]     # the first is the array itself
    int height              # the last level, which has one group of 64


cdef inline int make_tournament(Tournament* tournament, Arena arena, int64_t size) except -1:
    tournament.height = -1
    while True:
        size = (size + 63) // 64
        tournament.height += 1
        tournament.levels[tournament.height] = <uint8_t*>arena.take(size, 64)
        if size == 1:
            return 0


cdef inline uint8_t highest_of_64(const uint8_t* values) noexcept nogil:
    cdef Lanes highest = lanes_load(values)
    cdef int vector
    for vector in range(1, 64 // LANE_COUNT):
        highest = lanes_max(highest, lanes_load(values + vector * LANE_COUNT))
    return lanes_highest(highest)


cdef inline void replay(Tournament* tournament, int64_t first, int64_t last) noexcept nogil:
    """Must follow any rise among these bytes. A fall may go untold."""
    cdef int level
    cdef int64_t group
    cdef uint8_t* below
    cdef uint8_t* above
    for level in range(tournament.height):
        first, last = first >> 6, last >> 6
        below, above = tournament.levels[level], tournament.levels[level + 1]
        for group in range(first, last + 1):
            above[group] = highest_of_64(below + 64 * group)


cdef inline int64_t first_highest(Tournament* tournament, uint8_t least) noexcept nogil:
    """The index of the first of the highest bytes, or -1 if they are below `least`."""
    cdef uint8_t highest
    cdef uint64_t matches
    cdef int64_t at
    cdef int level
    while True:
        highest, at = highest_of_64(tournament.levels[tournament.height]), 0
        if highest < least:
            return -1
        for level in range(tournament.height, -1, -1):
            matches = match_bytes(tournament.levels[level] + 64 * at, 64, highest)
            if not matches:     # an untold fall
                replay(tournament, 64 * at, 64 * at)
                break
            at = 64 * at + lowest_bit(matches)
        else:
            return at
