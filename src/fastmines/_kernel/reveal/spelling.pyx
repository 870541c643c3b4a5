"""The letters of a caller's board, as bytes.

They are copied from where they lie if that can be done, and else read through the board's own
methods. Only the second way raises, so each fault is diagnosed once.
"""

from cpython.object cimport PyObject
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastmines.errors import WrongType, WrongValue

from ..base.arguments cimport foreign_letter
from ..base.holds cimport Hold, let_go
from ..base.marks cimport TEXT
from ..bits.lanes cimport match_pointers
from ..bits.words cimport low_bits, lowest_bit, without_lowest
from .callers_grid cimport (
    ROWS,
    VALUE_ARRAY,
    WORK_BY_METHODS,
    CallersGrid,
    add_work,
    address_of,
    cell_at,
    cells_of,
    hold_cells,
)
from .cell_bits cimport Bits, load
from .letters cimport HIDDEN_EMPTY, are_letters, as_byte, is_foreign


cdef extern from "Python.h":
    bint PyUnicode_CheckExact(PyObject* item)
    Py_ssize_t PyUnicode_GET_LENGTH(PyObject* text)
    int PyUnicode_KIND(PyObject* text)
    void* PyUnicode_DATA(PyObject* text)
    Py_UCS4 PyUnicode_READ_CHAR(PyObject* text, Py_ssize_t index)

# CPython shares its one-character strings, so most cells are this very object.
cdef str EMPTY = chr(HIDDEN_EMPTY)


cdef inline void copy_codes(const char* first, Py_ssize_t step, Py_ssize_t count, uint8_t* letters,
                            Bits kind) noexcept:
    cdef Py_ssize_t at
    if step == sizeof(Bits):    # a loop of its own, which takes a vector at a time
        for at in range(count):
            letters[at] = as_byte(<uint32_t>load(first + at * sizeof(Bits), kind))
    else:
        for at in range(count):
            letters[at] = as_byte(<uint32_t>load(first + at * step, kind))


cdef bint copy_text(object text, Py_ssize_t col, Py_ssize_t count, uint8_t* letters) noexcept:
    cdef int size = PyUnicode_KIND(<PyObject*>text)
    if col + count > PyUnicode_GET_LENGTH(<PyObject*>text):     # a subclass can claim any length
        return False
    cdef const char* first = <char*>PyUnicode_DATA(<PyObject*>text) + col * size
    if size == 1:
        memcpy(letters, first, count)
    elif size == 2:
        copy_codes(first, 2, count, letters, <uint16_t>0)
    else:
        copy_codes(first, 4, count, letters, <uint32_t>0)
    return True


cdef inline bint copy_objects(PyObject** cells, Py_ssize_t count, uint8_t* letters) noexcept:
    cdef Py_ssize_t first, at
    cdef uint64_t others
    cdef int width
    memset(letters, HIDDEN_EMPTY, count)
    for first in range(0, count, 64):
        width = <int>min(64, count - first)
        others = low_bits(width) & ~match_pointers(<void**>cells + first, width, <void*>EMPTY)
        while others:
            at, others = first + lowest_bit(others), without_lowest(others)
            if not PyUnicode_CheckExact(cells[at]) or PyUnicode_GET_LENGTH(cells[at]) != 1:
                return False
            letters[at] = as_byte(PyUnicode_READ_CHAR(cells[at], 0))
    return True


cdef inline bint copy_letters(const CallersGrid* grid, Py_ssize_t row, Py_ssize_t col,
                              Py_ssize_t count, uint8_t* letters) except -1:
    if grid.form == VALUE_ARRAY:
        if grid.cell_type.kind == TEXT:
            copy_codes(address_of(grid, row, col), grid.col_step, count, letters, <uint32_t>0)
        return grid.cell_type.kind == TEXT
    cdef Hold hold
    cdef PyObject** objects = hold_cells(&hold, grid, row)
    cdef bint is_copied = objects and copy_objects(objects + col, count, letters)
    let_go(&hold)
    if objects:
        return is_copied
    cells = cells_of(grid, row)
    return isinstance(cells, str) and copy_text(cells, col, count, letters)


cdef int letter_of(object cell, Py_ssize_t row, Py_ssize_t col, uint8_t last) except -1:
    if not isinstance(cell, str):
        raise WrongType(
            f"cell ({row}, {col}) is {cell!r:.40}, not a string: "
            "use one-character strings such as 'E' and 'M', or call flood"
        )
    if PyUnicode_GET_LENGTH(<PyObject*>cell) != 1:
        raise WrongValue(
            f"cell ({row}, {col}) is {cell!r:.40}: use one character a cell, such as 'E' or 'M'"
        )
    cdef uint8_t letter = as_byte(PyUnicode_READ_CHAR(<PyObject*>cell, 0))
    if is_foreign(letter):
        raise foreign_letter(letter, row, col)
    if letter > last:
        raise WrongValue(
            f"cell ({row}, {col}) is {str.__str__(cell)!r}, which does not fit in a byte: "
            f"use a Latin-1 mark up to {chr(last)!r}, such as 'F'"
        )
    return letter


cdef int read_by_methods(CallersGrid* grid, Py_ssize_t row, Py_ssize_t col, Py_ssize_t count,
                         uint8_t* letters, uint8_t last) except -1:
    """Any access may run the caller's code, which may change the board, so nothing is borrowed."""
    cdef Py_ssize_t at
    cells = cells_of(grid, row)
    for at in range(col, col + count):
        cell = cells[at] if grid.form == ROWS else cell_at(grid, row, at)
        letters[at - col] = <uint8_t>letter_of(cell, row, at, last)
    return add_work(grid, WORK_BY_METHODS * count)


cdef int read_letters(CallersGrid* grid, Py_ssize_t row, Py_ssize_t col, Py_ssize_t count,
                      uint8_t* letters, uint8_t last) except -1:
    if not (copy_letters(grid, row, col, count, letters) and are_letters(letters, count, last)):
        read_by_methods(grid, row, col, count, letters, last)
    return add_work(grid, count)
