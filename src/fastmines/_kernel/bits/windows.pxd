# Rules are written for one tile. A larger board is covered by overlapping tiles, its windows.
#
# A window answers for its inner cells. The margin around those lets a rule see their neighbours.

from libc.stdint cimport int64_t, uint32_t, uint64_t

from .planes cimport TILE_COLS, TILE_ROWS, TILE_WORDS, Grid
from .tile cimport Tile, load_tile, store_tile
from .words cimport bits_from, low_bits


cdef struct Window:
    int64_t top, left   # its first cell, which may lie off the board
    int margin


cdef inline int64_t windows_down(const Grid* grid, int margin) noexcept nogil:
    return 1 if grid.is_tile else (grid.rows - 1) // (TILE_ROWS - 2 * margin) + 1


cdef inline int64_t windows_across(const Grid* grid, int margin) noexcept nogil:
    return 1 if grid.is_tile else (grid.cols - 1) // (TILE_COLS - 2 * margin) + 1


cdef inline Window window_at(int64_t down, int64_t across, int margin) noexcept nogil:
    return Window(down * (TILE_ROWS - 2 * margin) - margin,
                  across * (TILE_COLS - 2 * margin) - margin, margin)


cdef inline uint64_t columns_of(const Grid* grid, Window window, int inset) noexcept nogil:
    """Those that are on the board, and so far from the window's sides, as a word of two rows."""
    cdef int64_t first = max(<int64_t>inset, -window.left)
    cdef uint64_t cols = low_bits(min(<int64_t>(TILE_COLS - inset), grid.cols - window.left))
    cols = (cols >> first) << first
    return cols | (cols << TILE_COLS)


cdef inline Tile read_window(const Grid* grid, const uint64_t* plane, Window window) noexcept nogil:
    """It may read the two spare rows above the board, and those below."""
    cdef uint64_t words[TILE_WORDS]
    cdef uint64_t upper, lower, cols
    cdef int64_t word, first
    if grid.is_tile:
        return load_tile(plane)
    cols = columns_of(grid, window, 0)
    for word in range(TILE_WORDS):
        first = min(window.top + 2 * word, grid.rows) * grid.pitch + window.left
        upper, lower = bits_from(plane, first), bits_from(plane, first + grid.pitch)
        words[word] = (<uint32_t>upper | (lower << TILE_COLS)) & cols
    return load_tile(words)


cdef inline Tile inner_cells(const Grid* grid, Window window) noexcept nogil:
    cdef uint64_t words[TILE_WORDS]
    cdef uint64_t upper, lower, cols, rows
    cdef int64_t word
    if grid.is_tile:
        return load_tile(grid.board)
    cols = columns_of(grid, window, window.margin)
    rows = low_bits(min(<int64_t>(TILE_ROWS - window.margin), grid.rows - window.top))
    rows = (rows >> window.margin) << window.margin
    for word in range(TILE_WORDS):
        upper, lower = -((rows >> (2 * word)) & 1), -((rows >> (2 * word + 1)) & 1)
        words[word] = (<uint32_t>upper | (lower << TILE_COLS)) & cols
    return load_tile(words)


cdef inline void flip_window(const Grid* grid, uint64_t* plane, Window window,
                             Tile cells) noexcept nogil:
    """Toggle some cells of a plane. They must lie on the board."""
    cdef uint64_t words[TILE_WORDS]
    cdef uint64_t line
    cdef int64_t row, first
    store_tile(words, cells)
    if grid.is_tile:
        for row in range(TILE_WORDS):
            plane[row] ^= words[row]
        return
    for row in range(max(0, -window.top), min(<int64_t>TILE_ROWS, grid.rows - window.top)):
        line = (words[row >> 1] >> (32 * (row & 1))) & low_bits(TILE_COLS)
        first = (window.top + row) * grid.pitch + window.left
        plane[first >> 6] ^= line << (first & 63)
        # Two shifts, because a single one by 64 would be undefined.
        plane[(first >> 6) + 1] ^= (line >> 1) >> (63 - (first & 63))
