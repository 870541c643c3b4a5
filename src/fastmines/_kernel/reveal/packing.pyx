"""Copies of a caller's board or layout with a byte for each cell, and the way back.

Each `pack_` function returns a bytearray, with its rows and columns.
"""

from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_Resize
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from fastmines.errors import WrongValue

from ..base.arguments cimport Cell, check_inside, foreign_byte
from ..base.memory cimport Memory, readable
from ..base.status cimport no_memory
from ..bits.lanes cimport bytes_of_bits
from .callers_grid cimport (
    COPIED,
    CallersGrid,
    begin_grid,
    cell_at,
    end_grid,
    measure_grid,
    next_patch,
)
from .flood cimport MOST_BLOCK_ROWS, Patch
from .letters cimport (
    ANY_MARK,
    BLANK,
    DIGIT_ZERO,
    HIDDEN_EMPTY,
    are_letters,
    first_stray,
    is_mine,
    last_letter,
)
from .reading cimport look_for_truth, read_patch
from .spelling cimport read_letters
from .wanted cimport ZEROS


ctypedef int (*Packer)(CallersGrid* grid, uint8_t* cells) except -1


cdef bytearray bytes_for(const CallersGrid* grid):
    """Left unset: zeroing them would take as long as filling them."""
    packed = bytearray()
    try:
        PyByteArray_Resize(packed, <object>grid.rows * grid.cols)
    except (MemoryError, OverflowError):
        raise no_memory(f"a copy of the {grid.rows}x{grid.cols} board") from None
    return packed


cdef tuple pack(object source, Packer fill):
    cdef CallersGrid grid
    begin_grid(&grid, COPIED)
    try:
        measure_grid(&grid, source)
        check_inside(None, Cell(0, 0), grid.rows, grid.cols)
        packed = bytes_for(&grid)
        fill(&grid, <uint8_t*>PyByteArray_AS_STRING(packed))
    finally:
        end_grid(&grid)
    return packed, grid.rows, grid.cols


cdef int read_all_letters(CallersGrid* grid, uint8_t* letters, uint8_t last) except -1:
    cdef Py_ssize_t row
    for row in range(grid.rows):
        read_letters(grid, row, 0, grid.cols, letters + row * grid.cols, last)
    return 0


cdef int fill_letters(CallersGrid* grid, uint8_t* letters) except -1:
    return read_all_letters(grid, letters, last_letter(False))


cdef inline uint8_t is_binary(uint8_t letter) noexcept:
    return <uint8_t>(letter - DIGIT_ZERO) <= 1


cdef inline uint8_t is_empty(uint8_t letter) noexcept:
    return (letter == HIDDEN_EMPTY) | (letter == BLANK)


cdef object unclear_layout(const CallersGrid* grid, const uint8_t* letters):
    """Names the first cell that suits neither alphabet, or else the first digit."""
    cdef Py_ssize_t at, culprit = 0
    for at in range(grid.rows * grid.cols):
        if not (is_empty(letters[at]) or is_binary(letters[at])):
            culprit = at
            break
        if is_empty(letters[culprit]):
            culprit = at
    row, col = divmod(culprit, grid.cols)
    return WrongValue(
        f"cell ({row}, {col}) is {str(cell_at(grid, row, col))!r}, and no cell is 'M' or 'X': "
        "write a layout as 0 and 1, or a board with 'M' for its mines"
    )


cdef int fill_mines_of_letters(CallersGrid* grid, uint8_t* cells) except -1:
    cdef Py_ssize_t at, size = grid.rows * grid.cols
    cdef uint8_t has_mine = False, all_binary = True, all_empty = True
    read_all_letters(grid, cells, ANY_MARK)
    for at in range(size):
        has_mine |= is_mine(cells[at])
        all_binary &= is_binary(cells[at])
        all_empty &= is_empty(cells[at])
    # Any other letter would be a number with no mine beside it, or may stand for a mine.
    if not (has_mine or all_binary or all_empty):
        raise unclear_layout(grid, cells)
    if all_binary:
        for at in range(size):
            cells[at] -= DIGIT_ZERO
    else:
        for at in range(size):
            cells[at] = is_mine(cells[at])
    return 0


cdef int fill_mines_of_numbers(CallersGrid* grid, uint8_t* cells) except -1:
    cdef Patch patch = Patch(0, 0, 0, 0)
    cdef uint64_t mines[MOST_BLOCK_ROWS]
    cdef uint8_t strip[64]
    cdef int row
    look_for_truth(grid, True, ZEROS)
    while next_patch(grid, &patch):
        read_patch(grid, &patch, mines)
        for row in range(patch.rows):
            bytes_of_bits(mines[row], 1, strip)
            memcpy(cells + (patch.row + row) * grid.cols + patch.col, strip, patch.cols)
    return 0


def pack_board(board):
    return pack(board, fill_letters)


def pack_letter_layout(board):
    """1 at the mines of a board, or of a layout in the digits '0' and '1'."""
    return pack(board, fill_mines_of_letters)


def pack_number_layout(layout):
    return pack(layout, fill_mines_of_numbers)


def unpack_board(packed, Py_ssize_t rows, Py_ssize_t cols, bint is_signed):
    """Return the bytes of a board as lists of one-character strings."""
    cdef Memory memory = readable(packed, rows * cols)
    cdef Py_ssize_t at
    check_inside(None, Cell(0, 0), rows, cols)
    if not are_letters(memory.data, rows * cols, last_letter(is_signed)):
        at = first_stray(memory.data, rows * cols, last_letter(is_signed))
        raise foreign_byte(memory.data[at], is_signed, at // cols, at % cols)
    try:
        return [list((<char*>memory.data + at * cols)[:cols].decode("latin-1"))
                for at in range(rows)]
    except MemoryError:
        raise no_memory(f"a {rows}x{cols} board as lists") from None
