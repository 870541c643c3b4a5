# A mark is the value by which a caller's grid shows a mine or a closed cell, and a label the value
# by which it shows a count. Here they are fitted to the type of the grid's cells.

from cpython.object cimport PyObject
from libc.stdint cimport int64_t

from .objects cimport has_float_method, is_small_integer, small_integer


# What a grid's cells can hold.
cdef enum Kind:
    OBJECTS             # any value
    BOOLEAN
    UNSIGNED
    SIGNED
    FLOATING
    TEXT                # strings of a limited length, at four bytes a character
    BYTES
    CHARACTER_CODES     # a row that is `bytes` or a `bytearray`

cdef struct CellType:
    Kind kind
    Py_ssize_t size     # in bytes


# From a type code of the buffer protocol.
cdef CellType cell_type_of(char code, Py_ssize_t size) noexcept
# The value as a cell of this type gives it back. Raises if there can be no such cell.
cdef object as_cell(CellType cell_type, object value, str grid_name)
# The nine labels as cells of this type.
cdef tuple as_labels(CellType cell_type, object labels, str grid_name)
# Whether a cell seems to be what the caller meant by a mark that equals no cell, as 9 is by "9".
cdef bint is_meant_by(object cell, object mark) except -1
# Whether it is 0 to 8, as a number of any type or as text. True and False are no counts.
cdef bint is_count(object value) except -1


cdef inline bint is_number(object value) noexcept:
    return has_float_method(value) and not isinstance(value, (str, bytes))


cdef inline bint is_several(object mark) noexcept:
    """Subclasses, such as named tuples, are left out: they are some program's kind of cell."""
    cdef type kind = type(mark)
    return kind is set or kind is tuple or kind is list or kind is frozenset


cdef inline int digit_of(object value) except -2:
    """The count that a plain integer or string shows when it is printed, or -1."""
    cdef Py_ssize_t digit = -1
    if type(value) is int and is_small_integer(<PyObject*>value):
        digit = small_integer(<PyObject*>value)
    elif type(value) is str and len(<str>value) == 1:
        digit = <int>(<Py_UCS4>(<str>value)[0]) - c"0"
    return <int>digit if 0 <= digit <= 8 else -1


cdef inline bint fits_as_it_is(CellType cell_type, PyObject* value) noexcept:
    """A quick test for the usual marks, which spares a click the call of `as_cell`."""
    cdef int64_t number
    if cell_type.kind == OBJECTS:
        return True
    if not is_small_integer(value):
        return cell_type.kind == FLOATING and cell_type.size == 8 and type(<object>value) is float
    number = small_integer(value)
    if cell_type.kind == FLOATING:
        return -2048 <= number <= 2048      # which even a float16 holds exactly
    if cell_type.kind == SIGNED:
        return (number >> (8 * cell_type.size - 1)) in (0, -1)
    if cell_type.kind in (UNSIGNED, CHARACTER_CODES):
        return number >= 0 and (cell_type.size == 8 or not number >> (8 * cell_type.size))
    return cell_type.kind == BOOLEAN and number in (0, 1)
