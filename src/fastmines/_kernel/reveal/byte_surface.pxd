# Reading and writing the rows of a patch of bytes, for the surfaces that are built on one.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from ..bits.lanes cimport (
    LANE_COUNT,
    Lanes,
    lanes_add,
    lanes_equal,
    lanes_from_bits,
    lanes_load,
    lanes_of,
    lanes_select,
    lanes_store,
    lanes_subtract,
)
from ..bits.words cimport lowest_bit, prefetch, without_lowest
from .flood cimport NEAR_REACH, WORD_CELLS, Patch, Surface
from .numbers cimport Numbers, number_at, numbers_of


cdef enum:
    # Patches run down the board, where the CPU does not foresee the bytes to their right.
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


cdef inline Lanes append_digit(Lanes numbers, uint64_t digits) noexcept nogil:
    # A set lane is -1, so subtracting it adds one.
    return lanes_subtract(lanes_add(numbers, numbers), lanes_from_bits(digits))


cdef inline void show_vector(uint8_t* cells, uint64_t opened, Numbers numbers, int at,
                             uint8_t blank, uint8_t zero) noexcept nogil:
    cdef Lanes shown = lanes_of(0)
    if (numbers.fours | numbers.eights) & opened:
        shown = append_digit(append_digit(shown, numbers.eights >> at), numbers.fours >> at)
    shown = append_digit(append_digit(shown, numbers.twos >> at), numbers.ones >> at)
    shown = lanes_select(lanes_equal(shown, lanes_of(0)), lanes_of(blank),
                         lanes_add(shown, lanes_of(zero)))
    lanes_store(cells + at,
                lanes_select(lanes_from_bits(opened >> at), shown, lanes_load(cells + at)))


cdef inline void show_numbers(ByteGrid grid, uint8_t* cells, Patch patch, const uint64_t* opened,
                              const uint64_t* mines, uint8_t blank, uint8_t zero) noexcept nogil:
    """Write `blank` for a number of 0, and `zero + n` for a number n, to the opened cells."""
    cdef Py_ssize_t row, offset
    cdef Numbers numbers
    cdef uint64_t left
    cdef int vector, number
    for row in range(patch.rows):
        left = opened[row]
        if not left:
            continue
        numbers, offset = numbers_of(mines + row), offset_of(&grid, patch.row + row, patch.col)
        if patch.cols > 3 and fits_vectors(&grid, offset, patch.cols):
            prefetch(cells, offset + NEXT_PATCH)
            for vector in range(64 // LANE_COUNT):
                if vector * LANE_COUNT < patch.cols:
                    show_vector(cells + offset, left, numbers, vector * LANE_COUNT, blank, zero)
            continue
        while left:
            number = number_at(numbers, lowest_bit(left))
            cells[offset + lowest_bit(left) * grid.col_step] = zero + number if number else blank
            left = without_lowest(left)
