# Planes: sets of cells on a board of any size, one bit a cell.
#
# Cell (row, col) is bit `row * pitch + col`. A row has at least one spare bit, and a plane has
# spare words at both ends. These stay zero, so a cell's neighbours are read without edge tests.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from ..base.memory cimport Arena
from .words cimport bit, bits_from, count_bits, lowest_bit, nth_bit


# The size of a tile, which is the least that a plane holds.
cdef enum:
    TILE_ROWS = 16
    TILE_COLS = 32
    TILE_WORDS = 8

cdef enum:
    CENTRE = 1 << 4     # of a block of nine
    TURNS = 8           # the ways to flip and transpose a board

cdef struct Grid:
    int64_t rows, cols
    int64_t pitch       # the least multiple of 32 above cols
    int64_t words       # in a plane; at least a tile's
    bint is_tile        # a plane is exactly one tile
    uint64_t* board     # the plane of all cells


cdef int make_grid(Grid* grid, Arena arena, int64_t rows, int64_t cols) except -1
cdef uint64_t* make_plane(const Grid* grid, Arena arena) except NULL
# The cells whose byte, in a row-major array, is `wanted`.
cdef void plane_of_bytes(const Grid* grid, const uint8_t* cells, uint8_t wanted,
                         uint64_t* plane) noexcept nogil
cdef void plane_of_layout(const Grid* grid, const uint8_t* layout, uint64_t* plane) noexcept nogil
cdef void layout_of_plane(const Grid* grid, const uint64_t* plane, uint8_t* layout) noexcept nogil


cdef inline bint has_cell(const uint64_t* plane, int64_t cell) noexcept nogil:
    return (plane[cell >> 6] >> (cell & 63)) & 1


cdef inline void add_cell(uint64_t* plane, int64_t cell) noexcept nogil:
    plane[cell >> 6] |= bit(cell & 63)


cdef inline void remove_cell(uint64_t* plane, int64_t cell) noexcept nogil:
    plane[cell >> 6] &= ~bit(cell & 63)


cdef inline int64_t flat_index(const Grid* grid, int64_t cell) noexcept nogil:
    return cell // grid.pitch * grid.cols + cell % grid.pitch


cdef inline int64_t cell_of_flat(const Grid* grid, int64_t index) noexcept nogil:
    return index // grid.cols * grid.pitch + index % grid.cols


cdef inline int64_t turned(const Grid* grid, int64_t cell, int turn) noexcept nogil:
    """A cell's flat index on a turned board.

    The bits of `turn` flip the rows, flip the columns, and swap the two.
    """
    cdef int64_t row = cell // grid.pitch, col = cell % grid.pitch
    row = grid.rows - 1 - row if turn & 1 else row
    col = grid.cols - 1 - col if turn & 2 else col
    return col * grid.rows + row if turn & 4 else row * grid.cols + col


cdef inline int64_t count_plane(const Grid* grid, const uint64_t* plane) noexcept nogil:
    cdef int64_t word, count = 0
    for word in range(TILE_WORDS):      # apart, so that it is unrolled
        count += count_bits(plane[word])
    for word in range(TILE_WORDS, grid.words):
        count += count_bits(plane[word])
    return count


cdef inline int64_t nth_cell(const uint64_t* plane, int64_t skipped) noexcept nogil:
    """A cell of the plane, after skipping some in row-major order. There must be enough."""
    cdef int64_t word = 0
    while count_bits(plane[word]) <= skipped:
        skipped -= count_bits(plane[word])
        word += 1
    return word * 64 + nth_bit(plane[word], <int>skipped)


cdef inline int64_t next_cell(const Grid* grid, const uint64_t* plane, int64_t cell) noexcept nogil:
    """The plane's first cell after `cell`, which may be -1. Gives -1 if there is none."""
    cdef int64_t word = (cell + 1) >> 6
    cdef uint64_t cells = plane[word] & -bit((cell + 1) & 63)
    while not cells:
        word += 1
        if word >= grid.words:
            return -1
        cells = plane[word]
    return word * 64 + lowest_bit(cells)


cdef inline uint64_t taller_word(const Grid* grid, const uint64_t* plane,
                                 int64_t word) noexcept nogil:
    """A word of the plane, with the cells above and below its own. It may be a spare one.

    A row starts at a whole byte, so `bits_from` gives all 64 bits.
    """
    return (plane[word] | bits_from(plane, 64 * word - grid.pitch)
            | bits_from(plane, 64 * word + grid.pitch))


cdef inline unsigned int block_of_nine(const Grid* grid, const uint64_t* plane,
                                       int64_t cell) noexcept nogil:
    """The plane in the 3x3 around a cell, as nine bits in row-major order."""
    return <unsigned int>((bits_from(plane, cell - grid.pitch - 1) & 7)
                          | ((bits_from(plane, cell - 1) & 7) << 3)
                          | ((bits_from(plane, cell + grid.pitch - 1) & 7) << 6))


cdef inline int64_t first_of_nine(const Grid* grid, int64_t cell,
                                  unsigned int block) noexcept nogil:
    """The cell that the lowest bit of a non-empty 3x3 block stands for."""
    cdef int position = lowest_bit(block)
    cdef int row = (position * 11) >> 5   # position // 3, up to 8
    return cell + (row - 1) * (grid.pitch - 3) + position - 4


cdef inline int64_t neighbour(int64_t cell, int64_t stride, int step) noexcept nogil:
    """One of the nine around a cell, line by line, in an array that has a border."""
    return cell + (step // 3 - 1) * stride + step % 3 - 1
