# Finds the first of the highest bytes in a large array that changes a little at a time.
#
# Each level holds, for every 64 bytes of the one below, a byte at least as high as they are.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from ..base.memory cimport Arena
from ..bits.lanes cimport (
    LANE_COUNT,
    Lanes,
    lanes_equal,
    lanes_highest,
    lanes_load,
    lanes_max,
    lanes_of,
    lanes_to_bits,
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


cdef inline int make_max_tree(MaxTree* tree, Arena arena, uint8_t* array, int64_t size) except -1:
    """The array has 64 more bytes at its end, which must be left zero."""
    tree.levels[0], tree.height, tree.top_groups = array, 0, (size + 63) // 64
    while tree.top_groups > MOST_TOP_GROUPS:
        tree.height += 1
        tree.top_groups = (tree.top_groups + 63) // 64
        tree.levels[tree.height] = <uint8_t*>arena.take(64 * tree.top_groups, 1)
    return 0


cdef inline Lanes highest_lanes(const uint8_t* group) noexcept nogil:
    cdef Lanes highest = lanes_load(group)
    cdef int vector
    for vector in range(1, 64 // LANE_COUNT):
        highest = lanes_max(highest, lanes_load(group + vector * LANE_COUNT))
    return highest


cdef inline int64_t highest_group(const MaxTree* tree, uint8_t* value) noexcept nogil:
    """The top level's first group that holds its highest value, found without branches."""
    cdef Lanes within[MOST_TOP_GROUPS]
    cdef Lanes highest = lanes_of(0)
    cdef uint64_t holders = 0
    cdef int64_t group
    for group in range(tree.top_groups):
        within[group] = highest_lanes(tree.levels[tree.height] + 64 * group)
        highest = lanes_max(highest, within[group])
    value[0] = lanes_highest(highest)
    for group in range(tree.top_groups - 1, -1, -1):
        holders += holders + (lanes_to_bits(lanes_equal(within[group], lanes_of(value[0]))) != 0)
    return lowest_bit(holders)


cdef inline void refresh(MaxTree* tree, int64_t first, int64_t last) noexcept nogil:
    """Call this after raising any of these bytes. Lowering one needs no call."""
    cdef int level
    cdef int64_t group
    cdef uint8_t* below
    cdef uint8_t* above
    for level in range(tree.height):
        first, last = first >> 6, last >> 6
        below, above = tree.levels[level], tree.levels[level + 1]
        for group in range(first, last + 1):
            above[group] = lanes_highest(highest_lanes(below + 64 * group))


cdef inline int64_t first_highest(MaxTree* tree, uint8_t least) noexcept nogil:
    """The index of the first of the highest bytes, or -1 if they are below `least`."""
    cdef uint8_t highest
    cdef uint64_t matches
    cdef int64_t at
    cdef int level
    while True:
        at = highest_group(tree, &highest)
        if highest < least:
            return -1
        for level in range(tree.height, -1, -1):
            matches = match_bytes(tree.levels[level] + 64 * at, 64, highest)
            if not matches:     # the level above is too high, as a byte has been lowered
                refresh(tree, 64 * at, 64 * at)
                break
            at = 64 * at + lowest_bit(matches)
        else:
            return at
