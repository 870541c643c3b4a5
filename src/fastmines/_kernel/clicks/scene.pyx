"""What a player who saves clicks knows of each cell, and the moves that it could make."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memset

from ..base.memory cimport Arena
from ..bits.words cimport load_eight, low_bits, lowest_bit, store_eight, without_lowest


cdef int make_scene(Scene* scene, Arena arena, int64_t rows, int64_t cols) except -1:
    scene.rows, scene.cols, scene.stride = rows, cols, cols + 2
    scene.size = (rows + 4) * scene.stride + 8  # with room to read a word from the last spot
    scene.kinds = <uint8_t*>arena.take(scene.size, 1)
    scene.numbers = <uint8_t*>arena.take(scene.size, 1)
    scene.tallies = <uint16_t*>arena.take(scene.size, sizeof(uint16_t))
    scene.looks = <uint8_t*>arena.take(scene.size, 1)
    scene.touched = <int32_t*>arena.take_unset(scene.size, sizeof(int32_t))
    scene.is_touched = <uint8_t*>arena.take(scene.size, 1)
    scene.stale = <int32_t*>arena.take_unset(2 * scene.size, sizeof(int32_t))
    scene.is_fresh = <uint8_t*>arena.take(scene.size, 1)
    return 0


cdef inline int look_of(const Scene* scene, int64_t spot) noexcept nogil:
    cdef int unknown = neighbours_of(scene, spot, UNKNOWN), kind = scene.kinds[spot]
    cdef int safe = neighbours_of(scene, spot, PROVED_SAFE), pairs = (unknown + safe + 1) // 2
    cdef int unflagged = neighbours_of(scene, spot, PROVED_MINE)
    cdef int mines = unflagged + neighbours_of(scene, spot, FLAGGED)
    # 0 if a closed cell may be blank, and else 1 more than the flags that it is known to lack.
    cdef int cost = (mines > 0) + min(unflagged, 2)
    cdef int doubt, hidden, gain
    if kind == UNKNOWN:
        return UNKNOWN_LOOKS + cost
    if kind == PROVED_SAFE:
        return SAFE_LOOKS + (cost * 5 + min(unknown, 4)) * 5 + min(safe, 4)
    if not pairs:
        return FLAG_LOOKS
    if kind == FLAGGED:
        return FLAG_LOOKS + min(pairs, 2)
    if kind == PROVED_MINE:
        return MINE_LOOKS + min(pairs, 3) - 1
    # A number never has one unknown neighbour, as it would prove that.
    doubt, hidden = min(max(unknown, 1), 4) - 1, min(max(scene.numbers[spot] - mines, 1), 3) - 1
    gain = min(max(safe - unflagged + 1, 0), 5)
    return NUMBER_LOOKS + (doubt * 3 + hidden) * 6 + gain


cdef void clear_scene(Scene* scene, int64_t mines) noexcept nogil:
    cdef int64_t row, col, spot
    cdef int across, down
    memset(scene.kinds, OUTSIDE, scene.size)
    memset(scene.is_touched, True, scene.size)  # so that the border is never listed
    memset(scene.is_fresh, False, scene.size)
    scene.unknown, scene.mines = scene.rows * scene.cols, mines
    scene.touched_count = scene.stale_count = 0
    for row in range(scene.rows):
        down = 1 + (row > 0) + (row < scene.rows - 1)
        for col in range(scene.cols):
            across, spot = 1 + (col > 0) + (col < scene.cols - 1), spot_at(scene, row, col)
            scene.kinds[spot], scene.tallies[spot] = UNKNOWN, down * across - 1
            scene.looks[spot], scene.is_touched[spot] = UNKNOWN_LOOKS, False


cdef inline void add_stale(Scene* scene, int64_t spot) noexcept nogil:
    scene.stale[scene.stale_count] = <int32_t>spot
    scene.stale_count += 1


cdef inline void spoil_around(Scene* scene, int64_t spot) noexcept nogil:
    """List the fresh moves in a 5x5, a row at a time."""
    cdef int64_t row, first
    cdef uint64_t fresh, line
    for row in range(-2, 3):
        first = spot + row * scene.stride - 2
        line = load_eight(scene.is_fresh + first)
        fresh = line & low_bits(5 * 8)
        if fresh:
            store_eight(scene.is_fresh + first, line ^ fresh)
        while fresh:
            add_stale(scene, first + lowest_bit(fresh) // 8)
            fresh = without_lowest(fresh)


cdef void review_scene(Scene* scene) noexcept nogil:
    cdef int32_t spot
    cdef int look
    for spot in scene.touched[:scene.touched_count]:
        look, scene.is_touched[spot] = look_of(scene, spot), False
        if is_move(scene, spot) != scene.is_fresh[spot]:
            scene.is_fresh[spot] = False
            add_stale(scene, spot)
        if look != scene.looks[spot]:
            scene.looks[spot] = look
            spoil_around(scene, spot)
    scene.touched_count = 0
