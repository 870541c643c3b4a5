# Finds the first of the highest bytes in a large array that changes a little at a time.
#
# Each level holds, for every 64 bytes of the one below, a byte at least as high as they are.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from ..base.memory cimport Arena
from ..bits.lanes cimport (
    LANE_COUNT,
    Lanes,
    lanes_highest,
    lanes_load,
    lanes_max,
    lanes_of,
    match_bytes,
)
from ..bits.words cimport lowest_bit


cdef enum:
    # Scanning this many groups of 64 costs less than keeping a level above them.
    MOST_TOP_GROUPS = 16

cdef struct MaxTree:
    uint8_t* levels[11]     # the first is the array itself
    int height              # the last level
    int64_t top_groups      # in that level


cdef inline int make_max_tree(MaxTree* tree, Arena arena, int64_t size, int64_t margin) except -1:
    """The array has `margin` more bytes at each end, which must be left zero."""
    tree.height = -1
    while True:
        size = (size + 63) // 64
        tree.height += 1
        tree.levels[tree.height] = <uint8_t*>arena.take(64 * size + 2 * margin, 1) + margin
        if size <= MOST_TOP_GROUPS:
            tree.top_groups = size
            return 0


cdef inline uint8_t highest_of(const uint8_t* values, int64_t groups) noexcept nogil:
    cdef Lanes highest = lanes_of(0), within
    cdef int64_t group, vector
    for group in range(groups):
        within = lanes_load(values + 64 * group)
        for vector in range(1, 64 // LANE_COUNT):
            within = lanes_max(within, lanes_load(values + 64 * group + vector * LANE_COUNT))
        highest = lanes_max(highest, within)
    return lanes_highest(highest)


cdef inline int64_t first_match(const uint8_t* values, int64_t groups, uint8_t value) noexcept nogil:
    """There must be one. Where it lies cannot be foreseen, so no branch depends on that."""
    cdef int64_t group, first = 0
    for group in range(groups - 1, -1, -1):
        first += (group - first) & -<int64_t>(match_bytes(values + 64 * group, 64, value) != 0)
    return 64 * first + lowest_bit(match_bytes(values + 64 * first, 64, value))


cdef inline void refresh(MaxTree* tree, int64_t first, int64_t last) noexcept nogil:
    """Must follow any rise among these bytes. A fall may go untold."""
    cdef int level
    cdef int64_t group
    cdef uint8_t* below
    cdef uint8_t* above
    for level in range(tree.height):
        first, last = first >> 6, last >> 6
        below, above = tree.levels[level], tree.levels[level + 1]
        for group in range(first, last + 1):
            above[group] = highest_of(below + 64 * group, 1)


cdef inline int64_t first_highest(MaxTree* tree, uint8_t least) noexcept nogil:
    """The index of the first of the highest bytes, or -1 if they are below `least`."""
    cdef uint8_t highest
    cdef uint64_t matches
    cdef int64_t at
    cdef int level
    while True:
        highest = highest_of(tree.levels[tree.height], tree.top_groups)
        if highest < least:
            return -1
        at = first_match(tree.levels[tree.height], tree.top_groups, highest)
        for level in range(tree.height - 1, -1, -1):
            matches = match_bytes(tree.levels[level] + 64 * at, 64, highest)
            if not matches:     # an untold fall
                refresh(tree, 64 * at, 64 * at)
                break
            at = 64 * at + lowest_bit(matches)
        else:
            return at
