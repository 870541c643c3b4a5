# What a player who saves clicks knows of each cell, and the moves that it could make.
#
# The arrays are by spot: row-major, with a border of two cells that neighbouring rows share.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t

from ..base.memory cimport Arena
from ..bits.planes cimport neighbour


cdef enum Knowledge:
    UNKNOWN
    PROVED_SAFE     # and still closed
    PROVED_MINE     # and not yet flagged
    FLAGGED
    OPENED
    OUTSIDE

# A tally has four bits for each of the first four kinds: how many of a cell's neighbours are so.
cdef enum:
    TALLY_BITS = 4

# A look is all that the network is told of a cell. Those of each kind start at these, and
# `look_of` has their digits.
cdef enum:
    FLAG_LOOKS = 0          # the first is for any cell that no longer matters
    MINE_LOOKS = FLAG_LOOKS + 3
    UNKNOWN_LOOKS = MINE_LOOKS + 3
    SAFE_LOOKS = UNKNOWN_LOOKS + 4
    NUMBER_LOOKS = SAFE_LOOKS + 4 * 5 * 5
    LOOKS = NUMBER_LOOKS + 4 * 3 * 6

cdef struct Scene:
    int64_t rows, cols, stride, size
    int64_t unknown, mines  # the cells that are so, and the mines among them
    uint8_t* kinds
    uint8_t* numbers        # of the opened cells
    uint16_t* tallies
    uint8_t* looks
    # Lists of spots, each with a byte by spot that says whether it is listed.
    int32_t* touched        # those whose looks may be out of date
    int64_t touched_count
    uint8_t* is_touched
    int32_t* stale          # the moves whose surroundings have changed, and those that are gone
    int64_t stale_count
    uint8_t* is_fresh       # a move that is not stale


cdef int make_scene(Scene* scene, Arena arena, int64_t rows, int64_t cols) except -1
# Every cell becomes unknown.
cdef void clear_scene(Scene* scene, int64_t mines) noexcept nogil
# Update the looks, and list the stale moves. The caller must empty that list.
cdef void review_scene(Scene* scene) noexcept nogil


cdef inline int64_t spot_at(const Scene* scene, int64_t row, int64_t col) noexcept nogil:
    return (row + 2) * scene.stride + col + 2


cdef inline int neighbours_of(const Scene* scene, int64_t spot, Knowledge kind) noexcept nogil:
    return (scene.tallies[spot] >> (TALLY_BITS * <int>kind)) & 15


cdef inline bint is_move(const Scene* scene, int64_t spot) noexcept nogil:
    """A safe cell to open, or a number to chord. A chord for one cell would save nothing."""
    return (scene.kinds[spot] == PROVED_SAFE) | (
        (scene.kinds[spot] == OPENED) & (neighbours_of(scene, spot, UNKNOWN) == 0)
        & (neighbours_of(scene, spot, PROVED_SAFE) > 1)
    )


cdef inline void learn(Scene* scene, int64_t spot, Knowledge kind) noexcept nogil:
    # A kind that has no count is shifted out of the tally.
    cdef uint16_t change = (1 << (TALLY_BITS * <int>kind)) - (1 << (TALLY_BITS * scene.kinds[spot]))
    cdef uint16_t* tallies = scene.tallies
    cdef uint8_t* is_touched = scene.is_touched
    cdef int32_t* touched = scene.touched
    cdef int64_t near, stride = scene.stride, count = scene.touched_count
    cdef int step
    scene.unknown -= scene.kinds[spot] == UNKNOWN
    scene.mines -= kind == PROVED_MINE
    scene.kinds[spot] = kind
    for step in range(9):
        near = neighbour(spot, stride, step)
        tallies[near] += change if step != 4 else 0
        touched[count] = <int32_t>near
        count += not is_touched[near]
        is_touched[near] = True
    scene.touched_count = count
