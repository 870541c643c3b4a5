"""Makes planes, and converts between them and arrays of bytes."""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from fastmines.errors import WrongValue

from ..base.memory cimport Arena
from .lanes cimport (
    LANE_COUNT,
    lanes_and,
    lanes_from_bits,
    lanes_of,
    lanes_store,
    match_bytes,
)
from .words cimport bits_from, low_bits


cdef int make_grid(Grid* grid, Arena arena, int64_t rows, int64_t cols) except -1:
    cdef int64_t row, col
    if rows < 1 or cols < 1:
        raise WrongValue("the board is empty: it needs at least one row and one column")
    grid.rows, grid.cols, grid.pitch = rows, cols, (cols // TILE_COLS + 1) * TILE_COLS
    grid.words = max((rows * grid.pitch + 63) // 64, <int64_t>TILE_WORDS)
    grid.is_tile = rows <= TILE_ROWS and grid.pitch == TILE_COLS
    grid.board = make_plane(grid, arena)
    for row in range(rows):
        for col in range(0, cols, 32):
            add_32(grid.board, row * grid.pitch + col, low_bits(min(cols - col, 32)))
    return 0


cdef uint64_t* make_plane(const Grid* grid, Arena arena) except NULL:
    cdef int64_t spare = grid.pitch // 32 + 3   # more than two rows
    return <uint64_t*>arena.take(grid.words + 2 * spare, sizeof(uint64_t)) + spare


cdef inline void add_32(uint64_t* plane, int64_t first, uint64_t cells) noexcept nogil:
    plane[first >> 6] |= cells << (first & 32)


cdef void plane_of_bytes(const Grid* grid, const uint8_t* cells, uint8_t wanted,
                         uint64_t* plane) noexcept nogil:
    cdef const uint8_t* end = cells + grid.rows * grid.cols
    cdef uint8_t spare[64]
    cdef int64_t row, col, count
    memset(plane, 0, grid.words * sizeof(uint64_t))
    memset(spare, 0, sizeof(spare))
    for row in range(grid.rows):
        for col in range(0, grid.cols, 32):
            if end - cells < 32:    # the last cells are read from a copy, with room after them
                cells, end = <uint8_t*>memcpy(spare, cells, end - cells), spare + sizeof(spare)
            count = min(grid.cols - col, 32)
            add_32(plane, row * grid.pitch + col, match_bytes(cells, 32, wanted) & low_bits(count))
            cells += count


cdef void plane_of_layout(const Grid* grid, const uint8_t* layout, uint64_t* plane) noexcept nogil:
    cdef int64_t word
    plane_of_bytes(grid, layout, 0, plane)
    for word in range(grid.words):
        plane[word] ^= grid.board[word]


cdef inline int64_t write_lanes(Grid grid, const uint64_t* plane, int64_t* row, int64_t* col,
                                uint8_t* layout, int64_t least) noexcept nogil:
    """Write cells from a place on, and return how many. What spills past a row is rewritten."""
    cdef int64_t count = 0
    while count < least:
        lanes_store(layout + count, lanes_and(
            lanes_from_bits(bits_from(plane, row[0] * grid.pitch + col[0])), lanes_of(1)
        ))
        if col[0] + LANE_COUNT < grid.cols:
            count, col[0] = count + LANE_COUNT, col[0] + LANE_COUNT
        else:
            count, row[0], col[0] = count + grid.cols - col[0], row[0] + 1, 0
    return count


cdef void layout_of_plane(const Grid* grid, const uint64_t* plane, uint8_t* layout) noexcept nogil:
    cdef int64_t row = 0, col = 0, cells = grid.rows * grid.cols
    cdef int64_t done = write_lanes(grid[0], plane, &row, &col, layout, cells - LANE_COUNT + 1)
    cdef uint8_t spare[2 * LANE_COUNT]
    write_lanes(grid[0], plane, &row, &col, spare, cells - done)
    memcpy(layout + done, spare, cells - done)
