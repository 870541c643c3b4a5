"""Checks of the Python arguments that compiled entry points share."""

from cpython.number cimport PyIndex_Check
from cpython.object cimport PyObject
from cpython.sequence cimport PySequence_Check, PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS
from libc.stdint cimport int8_t, uint8_t

from fastmines.errors import WrongIndex, WrongType, WrongValue

from .holds cimport Hold, hold_object, let_go
from .objects cimport is_small_integer, small_integer


cdef extern from "Python.h":
    # With no exception class, a huge integer is clipped, and so fails the range check instead.
    Py_ssize_t PyNumber_AsSsize_t(object number, PyObject* overflow) except? -1


cdef inline bint parse_plain_cell(PyObject* cell, Cell* parsed) noexcept:
    """For a plain list or tuple. False unless it holds two small integers."""
    cdef Hold hold
    hold_object(&hold, cell)
    cdef PyObject** items = PySequence_Fast_ITEMS(<object>cell)
    cdef bint is_plain = (PySequence_Fast_GET_SIZE(<object>cell) == 2
                          and is_small_integer(items[0]) and is_small_integer(items[1]))
    if is_plain:
        parsed[0] = Cell(small_integer(items[0]), small_integer(items[1]))
    let_go(&hold)
    return is_plain


cdef int parse_cell(object cell, Cell* parsed) except -1:
    if (type(cell) is tuple or type(cell) is list) and parse_plain_cell(<PyObject*>cell, parsed):
        return 0
    if isinstance(cell, (str, bytes)) or not PySequence_Check(cell):
        raise WrongType(f"a cell is a (row, col) pair of integers, not {cell!r:.60}")
    if len(cell) != 2:
        raise WrongValue(f"a cell is a (row, col) pair, but {cell!r:.60} has {len(cell)} items")
    row, col = cell[0], cell[1]
    if not (PyIndex_Check(row) and PyIndex_Check(col)):
        raise WrongType(f"a cell's row and column are integers, not {cell!r:.60}")
    parsed.row = PyNumber_AsSsize_t(row, NULL)
    parsed.col = PyNumber_AsSsize_t(col, NULL)
    return 0


cdef int check_inside(object cell, Cell parsed, Py_ssize_t rows, Py_ssize_t cols) except -1:
    if rows == 0 or cols == 0:
        raise WrongValue("the board is empty: it needs at least one row and one column")
    if not is_inside(parsed, rows, cols):
        raise WrongIndex(
            f"cell ({cell[0]}, {cell[1]}) is outside the {rows}x{cols} board: "
            f"rows run from 0 to {rows - 1} and columns from 0 to {cols - 1}"
        )
    return 0


def checked_cell(cell, Py_ssize_t rows, Py_ssize_t cols):
    """Return a cell as a pair of plain integers, or raise if it is not on the board."""
    cdef Cell parsed
    parse_cell(cell, &parsed)
    check_inside(cell, parsed, rows, cols)
    return parsed.row, parsed.col


cdef object foreign_letter(Py_UCS4 letter, Py_ssize_t row, Py_ssize_t col):
    return WrongValue(
        f"cell ({row}, {col}) is {chr(letter)!r}, which is no board letter: "
        "use 'M' for a hidden mine and 'E' for a hidden empty cell, or call flood"
    )


cdef object foreign_byte(uint8_t byte, bint is_signed, Py_ssize_t row, Py_ssize_t col):
    if 0x20 <= byte < 0x7f:
        return foreign_letter(byte, row, col)
    return WrongValue(
        f"cell ({row}, {col}) is {<int8_t>byte if is_signed else <int>byte}, which is no board "
        "letter: for grids of numbers, call flood(layout, opened, cell)"
    )


def bad_view_value(value, row, col):
    return WrongValue(
        f"cell ({row}, {col}) is {value}, but a view holds 0 to 8, "
        "HIDDEN (-1), FLAG (-2) and EXPLODED (-3)"
    )
