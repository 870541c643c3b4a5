# Reading and writing the rows of a patch of bytes, for the surfaces that are built on one.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from ..bits.lanes cimport (
    LANE_COUNT,
    Lanes,
    lanes_add,
    lanes_after,
    lanes_before,
    lanes_equal,
    lanes_from_bits,
    lanes_load,
    lanes_of,
    lanes_select,
    lanes_store,
    lanes_subtract,
)
from ..bits.numbers cimport Numbers, number_at, numbers_of
from ..bits.words cimport lowest_bit, prefetch, without_lowest
from .flood cimport NEAR_REACH, WORD_CELLS, Patch, Surface


cdef enum:
    # A patch is read down the board, so the CPU cannot foresee that the bytes to its right come
    # next. They are fetched from this far ahead.
    NEXT_PATCH = 128

cdef struct ByteGrid:
    Surface surface
    Py_ssize_t size
    Py_ssize_t row_step, col_step   # in bytes, along the surface's rows and columns
    bint turned                     # the surface's rows are the board's columns


cdef inline void shape_grid(ByteGrid* grid, Py_ssize_t rows, Py_ssize_t cols) noexcept nogil:
    """A tall, narrow board is turned on its side: else most of each word would be wasted."""
    grid.size = rows * cols
    grid.turned = cols < WORD_CELLS // 2 and rows > 4 * NEAR_REACH
    if grid.turned:
        grid.surface.rows, grid.surface.cols, grid.row_step, grid.col_step = cols, rows, 1, cols
    else:
        grid.surface.rows, grid.surface.cols, grid.row_step, grid.col_step = rows, cols, cols, 1


cdef inline Py_ssize_t offset_of(const ByteGrid* grid, Py_ssize_t row,
                                 Py_ssize_t col) noexcept nogil:
    return row * grid.row_step + col * grid.col_step


cdef inline bint fits_vectors(const ByteGrid* grid, Py_ssize_t offset, int count) noexcept nogil:
    return grid.col_step == 1 and offset + (32 if count <= 32 else 64) <= grid.size


cdef inline const uint8_t* strip_bytes(const ByteGrid* grid, const uint8_t* cells,
                                       Py_ssize_t offset, int count, uint8_t* spare) noexcept nogil:
    """A strip that is safe to read in whole vectors: in place, or copied to 64 spare bytes."""
    cdef int at
    if fits_vectors(grid, offset, count):
        prefetch(cells, offset + NEXT_PATCH)
        return cells + offset
    memset(spare, 0, 64)
    for at in range(count):
        spare[at] = cells[offset + at * grid.col_step]
    return spare


cdef inline void show_vectors(uint8_t* cells, Py_ssize_t step, Py_ssize_t rows, int vectors,
                              const uint64_t* opened, const uint64_t* mines, uint8_t blank,
                              uint8_t zero) noexcept nogil:
    """A mine is a lane of -1, so the sums here are the numbers negated. Takes 4 vectors at most."""
    cdef Lanes above[4]
    cdef Lanes level[4]
    cdef Lanes columns[4 + 2]
    cdef Lanes below, total, shown
    cdef Py_ssize_t row
    cdef int at
    columns[0] = columns[vectors + 1] = lanes_of(0)
    for at in range(vectors):
        above[at] = lanes_from_bits(mines[-1] >> (at * LANE_COUNT))
        level[at] = lanes_from_bits(mines[0] >> (at * LANE_COUNT))
    for row in range(rows):
        for at in range(vectors):
            below = lanes_from_bits(mines[row + 1] >> (at * LANE_COUNT))
            columns[at + 1] = lanes_add(lanes_add(above[at], level[at]), below)
            above[at], level[at] = level[at], below
        for at in range(vectors):
            total = lanes_add(lanes_before(columns[at], columns[at + 1]), columns[at + 1])
            total = lanes_add(total, lanes_after(columns[at + 1], columns[at + 2]))
            shown = lanes_select(lanes_equal(total, lanes_of(0)), lanes_of(blank),
                                 lanes_subtract(lanes_of(zero), total))
            lanes_store(cells + at * LANE_COUNT,
                        lanes_select(lanes_from_bits(opened[row] >> (at * LANE_COUNT)), shown,
                                     lanes_load(cells + at * LANE_COUNT)))
        prefetch(cells, NEXT_PATCH)
        cells += step


cdef inline void show_numbers(ByteGrid grid, uint8_t* cells, Patch patch, const uint64_t* opened,
                              const uint64_t* mines, uint8_t blank, uint8_t zero) noexcept nogil:
    """Write `blank` for a number of 0, and `zero + n` for a number n, to the opened cells."""
    cdef Py_ssize_t row, first = 0, stop = patch.rows, whole
    cdef uint8_t* strip
    cdef Numbers numbers
    cdef uint64_t left
    cdef int number
    while first < stop and not opened[first]:
        first += 1
    while first < stop and not opened[stop - 1]:
        stop -= 1
    whole = stop if patch.cols > 3 else first
    while whole > first and not fits_vectors(
        &grid, offset_of(&grid, patch.row + whole - 1, patch.col), patch.cols
    ):
        whole -= 1
    strip = cells + offset_of(&grid, patch.row + first, patch.col)
    if whole > first and patch.cols > 32:
        show_vectors(strip, grid.row_step, whole - first, 64 // LANE_COUNT, opened + first,
                     mines + first, blank, zero)
    elif whole > first:
        show_vectors(strip, grid.row_step, whole - first, 32 // LANE_COUNT, opened + first,
                     mines + first, blank, zero)
    for row in range(whole, stop):
        left, numbers = opened[row], numbers_of(mines + row)
        strip = cells + offset_of(&grid, patch.row + row, patch.col)
        while left:
            number = number_at(numbers, lowest_bit(left))
            strip[lowest_bit(left) * grid.col_step] = zero + number if number else blank
            left = without_lowest(left)
