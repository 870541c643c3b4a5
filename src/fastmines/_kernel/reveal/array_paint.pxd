# Labels written into a patch of an array in memory. It cannot fail.

from libc.stdint cimport int8_t, intptr_t, uint8_t, uint16_t, uint32_t, uint64_t

from ..bits.lanes cimport bytes_of_bits
from ..bits.words cimport count_bits, lowest_bit, prefetch, without_lowest
from .callers_grid cimport CallersGrid, address_of
from .cell_bits cimport Bits, Palette, store
from .flood cimport Patch


cdef enum:
    FEWEST_BLENDED = 12     # fewer cells of a row are quicker to write one by one


cdef inline void blend_row(Bits* cells, int cols, uint64_t opened, const uint8_t* counts,
                           const Palette* palette) noexcept:
    """These loops have no branch, so that the compiler takes a vector at a time."""
    cdef Bits blank = <Bits>palette.bits[0], zero = <Bits>(palette.bits[1] - 1), label
    cdef int8_t where[64]
    cdef int at
    bytes_of_bits(opened, 0xff, <uint8_t*>where)
    if palette.is_flat:
        for at in range(cols):
            cells[at] ^= (cells[at] ^ blank) & <Bits>where[at]
    else:
        for at in range(cols):
            label = <Bits>(zero + counts[at]) if counts[at] else blank
            cells[at] ^= (cells[at] ^ label) & <Bits>where[at]


cdef inline void dot_row(char* first, Py_ssize_t step, uint64_t opened, const uint8_t* counts,
                         const Palette* palette, Bits _) noexcept:
    cdef bint is_flat = palette.is_flat
    cdef int at
    while opened:
        at, opened = lowest_bit(opened), without_lowest(opened)
        store(first + at * step, <Bits>palette.bits[0 if is_flat else counts[at]])


cdef inline void paint_typed(const CallersGrid* grid, Patch patch, const uint64_t* opened,
                             const uint8_t* counts, const Palette* palette, Bits kind) noexcept:
    cdef char* first = address_of(grid, patch.row, patch.col)
    cdef Py_ssize_t row, row_step = grid.row_step, col_step = grid.col_step
    cdef bint may_blend = ((palette.is_flat or palette.is_rising) and col_step == sizeof(Bits)
                           and (<intptr_t>first | row_step) % sizeof(Bits) == 0)
    for row in range(patch.rows):
        if not may_blend or count_bits(opened[row]) < FEWEST_BLENDED:
            dot_row(first, col_step, opened[row], counts, palette, kind)
        elif patch.cols == 64:      # nearly all of a large grid, and unrolled
            prefetch(first, 128 * sizeof(Bits))
            blend_row(<Bits*>first, 64, opened[row], counts, palette)
        else:
            blend_row(<Bits*>first, patch.cols, opened[row], counts, palette)
        first, counts = first + row_step, counts + 64


cdef inline void paint_array(const CallersGrid* grid, Patch patch, const uint64_t* opened,
                             const uint8_t* counts, const Palette* palette) noexcept:
    """`counts` has 64 bytes for each row."""
    if grid.cell_type.size == 8:
        paint_typed(grid, patch, opened, counts, palette, <uint64_t>0)
    elif grid.cell_type.size == 4:
        paint_typed(grid, patch, opened, counts, palette, <uint32_t>0)
    elif grid.cell_type.size == 2:
        paint_typed(grid, patch, opened, counts, palette, <uint16_t>0)
    else:
        paint_typed(grid, patch, opened, counts, palette, <uint8_t>0)
