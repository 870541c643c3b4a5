# cython: binding=True
"""The reveal on a byte buffer of board letters."""

from cpython.buffer cimport (
    PyBUF_FULL_RO,
    PyBuffer_IsContiguous,
    PyBuffer_Release,
    PyObject_CheckBuffer,
    PyObject_GetBuffer,
)
from libc.stdint cimport uint8_t, uint64_t

from fastmines.errors import WrongType, WrongValue

from ..base.arguments cimport Cell, check_inside, foreign_byte, parse_cell
from ..base.status cimport BAD_INPUT, HITS_MINE, OK, OVER_BUDGET, Status, check_memory
from ..bits.lanes cimport match_bytes
from ..bits.words cimport low_bits, lowest_bit, prefetch, without_lowest
from .byte_surface cimport NEXT_PATCH, ByteGrid, offset_of, shape_grid, show_numbers, strip_bytes
from .flood cimport NEAR_REACH, Patch, Plan, Surface, paint, plan_click, plan_within
from .letters cimport (
    BLANK,
    DIGIT_ZERO,
    EXPLODED_MINE,
    HIDDEN_EMPTY,
    HIDDEN_MINE,
    are_letters,
    last_letter,
    shows_count,
)


cdef struct Letters:
    ByteGrid grid
    uint8_t* cells
    bint is_signed
    Py_ssize_t foreign      # the offset of the byte that made a read fail


cdef bint check_strip(Letters* letters, const uint8_t* strip, Py_ssize_t offset, int count,
                      uint64_t others) noexcept nogil:
    """`others` are the cells that may be strays."""
    cdef uint8_t last = last_letter(letters.is_signed)
    cdef int at
    if count == 64 and are_letters(strip, 64, last):
        return True
    while others:
        at, others = lowest_bit(others), without_lowest(others)
        if not (shows_count(strip[at]) or are_letters(strip + at, 1, last)):
            letters.foreign = offset + at * letters.grid.col_step
            return False
    return True


cdef inline bint read_strip(Letters* letters, const uint8_t* strip, Py_ssize_t offset, int count,
                            uint64_t* mines, uint64_t* hidden) noexcept nogil:
    cdef uint64_t inside = low_bits(count), empty = match_bytes(strip, count, HIDDEN_EMPTY)
    cdef uint64_t mined = match_bytes(strip, count, HIDDEN_MINE), others = inside & ~(empty | mined)
    if others:
        mined |= match_bytes(strip, count, EXPLODED_MINE)
        others &= ~match_bytes(strip, count, BLANK)
    mines[0], hidden[0] = mined & inside, empty & inside
    return not others or check_strip(letters, strip, offset, count, others)


cdef bint read_letters(Surface* surface, const Patch* patch, uint64_t* mines,
                       uint64_t* hidden) noexcept nogil:
    cdef Letters* letters = <Letters*>surface
    cdef ByteGrid grid = letters.grid
    cdef Py_ssize_t row, rows = patch.rows, offset = offset_of(&grid, patch.row, patch.col)
    cdef const uint8_t* cells = letters.cells
    cdef int count = patch.cols
    cdef uint8_t spare[64]
    if count == 64 and grid.col_step == 1:  # nearly all of a large flood, so it has its own loop
        for row in range(rows):
            prefetch(cells, offset + NEXT_PATCH)
            if not read_strip(letters, cells + offset, offset, 64, mines + row, hidden + row):
                return False
            offset += grid.row_step
        return True
    for row in range(rows):
        if not read_strip(letters, strip_bytes(&grid, cells, offset, count, spare), offset, count,
                          mines + row, hidden + row):
            return False
        offset += grid.row_step
    return True


cdef void write_letters(Surface* surface, const Patch* patch, const uint64_t* opened,
                        const uint64_t* mines) noexcept nogil:
    cdef Letters* letters = <Letters*>surface
    show_numbers(letters.grid, letters.cells, patch[0], opened, mines, BLANK, DIGIT_ZERO)


cdef Py_ssize_t reveal_letters(const Py_buffer* buffer, Cell click) except -1:
    cdef Py_ssize_t rows = buffer.shape[0], cols = buffer.shape[1]
    cdef uint8_t* cells = <uint8_t*>buffer.buf
    cdef uint8_t* clicked = cells + click.row * cols + click.col
    cdef Py_ssize_t opened = 0
    cdef Letters letters
    cdef Plan plan
    cdef Surface* surface = &letters.grid.surface
    cdef Status status
    shape_grid(&letters.grid, rows, cols)
    letters.cells, surface.read, surface.write = cells, read_letters, write_letters
    letters.is_signed = type_code(buffer) == c"b"
    if letters.grid.turned:
        click = Cell(click.col, click.row)

    # A small opening is over sooner than the GIL could change hands.
    status = plan_within(&plan, surface, click.row, click.col, NEAR_REACH)
    if status == OK:
        return paint(&plan)
    if status == OVER_BUDGET:
        with nogil:
            status = plan_click(&plan, surface, click.row, click.col)
            if status == OK:
                opened = paint(&plan)

    if status == BAD_INPUT:
        raise foreign_byte(cells[letters.foreign], letters.is_signed, letters.foreign // cols,
                           letters.foreign % cols)
    check_memory(status, "this click; the cells are unchanged")
    if status == HITS_MINE and clicked[0] == HIDDEN_MINE:
        clicked[0] = EXPLODED_MINE
        return 1
    return opened


cdef inline char type_code(const Py_buffer* buffer) noexcept:
    cdef const char* code = buffer.format
    while code and code[0] and code[1]:
        code += 1
    return code[0] if code else c"B"


cdef int check_buffer(Py_buffer* buffer) except -1:
    cdef const char* code = buffer.format
    if buffer.itemsize != 1 or type_code(buffer) not in b"Bbcs":
        raise WrongType(
            f"cells must be one byte each (uint8, int8 or S1), "
            f"not format {code.decode() if code else 'B'!r}: "
            "make them with to_cells(board), or call flood for grids of numbers"
        )
    if buffer.ndim != 2:
        raise WrongValue(f"cells must have 2 dimensions, not {buffer.ndim}: use (rows, cols)")
    if buffer.readonly:
        raise WrongValue("cells are read-only, and reveal works in place: pass cells.copy()")
    if not PyBuffer_IsContiguous(buffer, b"C"):
        raise WrongValue(
            "cells are not C-contiguous, and reveal works in place: "
            "pass numpy.ascontiguousarray(cells)"
        )
    return 0


def reveal(cells, click):
    """Click on a writable 2-D byte buffer of board letters, in place.

    Returns the number of cells that changed. After an error the cells are as they were.
    """
    cdef Py_buffer buffer
    cdef Cell cell
    if not PyObject_CheckBuffer(cells):
        raise WrongType(
            f"cells must be a 2-D byte buffer, not {type(cells).__name__}: "
            "convert with to_cells(board), or call update_board"
        )
    parse_cell(click, &cell)
    PyObject_GetBuffer(cells, &buffer, PyBUF_FULL_RO)
    try:
        check_buffer(&buffer)
        check_inside(click, cell, buffer.shape[0], buffer.shape[1])
        return reveal_letters(&buffer, cell)
    finally:
        PyBuffer_Release(&buffer)
