"""Fits a caller's marks and labels to the type of a grid's cells.

A mark that can equal no cell would make every mine look safe. Where the grid has a type, the mark
is converted or refused before a cell is read. In a list, only the cells themselves can tell.
"""

from cpython.number cimport PyIndex_Check
from cpython.object cimport PyObject
from cpython.sequence cimport PySequence_Check
from libc.math cimport isfinite

from fastmines.errors import WrongType, WrongValue


cdef extern from "Python.h":
    int PyFloat_Pack2(double number, char* target, int little_endian) except -1
    double PyFloat_Unpack2(const char* source, int little_endian) except? -1


cdef CellType cell_type_of(char code, Py_ssize_t size) noexcept:
    cdef Kind kind = (
        SIGNED if code in b"bhilqn" else UNSIGNED if code in b"BHILQN"
        else FLOATING if code in b"efdg" else BOOLEAN if code == c"?"
        else TEXT if code in b"uw" else BYTES if code in b"cs" else OBJECTS
    )
    return CellType(kind, size)


cdef inline str decoded(object text):
    if type(text) is str:
        return text
    return text.decode("latin-1") if isinstance(text, bytes) else str.__str__(text)


cdef object as_integer(CellType cell_type, object number):
    cdef bint is_signed = cell_type.kind == SIGNED
    cdef Py_ssize_t bits = 1 if cell_type.kind == BOOLEAN else 8 * cell_type.size - is_signed
    # NumPy's integers are slow to compare, and need not be. An array claims to be an index too.
    if not PyIndex_Check(number) or PySequence_Check(number):
        if number != number or int(number) != number:
            return None
    whole = int(number)
    if fits_as_it_is(cell_type, <PyObject*>whole):
        return whole
    # The bits above the type's own must be copies of its sign.
    return whole if (whole >> bits) in (0, -is_signed) else None


cdef object as_float(CellType cell_type, object number):
    cdef double exact = number, rounded = exact
    cdef char half[2]
    if cell_type.size > 8:
        return number
    if cell_type.size == 4:
        rounded = <float>exact
    elif cell_type.size == 2:
        PyFloat_Pack2(exact, half, True)
        rounded = PyFloat_Unpack2(half, True)
    return rounded if isfinite(rounded) == isfinite(exact) else None


cdef object as_text(CellType cell_type, object value):
    cdef str text = decoded(value)
    cdef Py_ssize_t width = max(1, cell_type.size // (4 if cell_type.kind == TEXT else 1))
    # Past ASCII, only the caller knows which bytes stand for a character.
    if len(text) > width or not (isinstance(value, str) == (cell_type.kind == TEXT)
                                 or text.isascii()):
        return None
    if cell_type.kind == CHARACTER_CODES:
        return ord(text) if text else None
    return text if cell_type.kind == TEXT else text.encode("latin-1")


cdef object as_cell(CellType cell_type, object value, str grid_name):
    cdef bint holds_text = cell_type.kind in (TEXT, BYTES)
    if fits_as_it_is(cell_type, <PyObject*>value):
        return value
    if isinstance(value, (str, bytes)) and (holds_text or cell_type.kind == CHARACTER_CODES):
        cell = as_text(cell_type, value)
    elif holds_text or not is_number(value):
        raise WrongType(f"{grid_name} holds {'text' if holds_text else 'numbers'}, "
                        f"so no cell is {value!r:.40}")
    else:
        try:
            cell = (as_float if cell_type.kind == FLOATING else as_integer)(cell_type, value)
        except OverflowError:
            cell = None
    if cell is None:
        raise WrongValue(f"the item type of {grid_name} cannot hold {value!r:.40}")
    return cell


cdef tuple as_labels(CellType cell_type, object labels, str grid_name):
    if cell_type.kind in (TEXT, BYTES) and isinstance(labels, bytes):
        labels = [labels[count:count + 1] for count in range(len(labels))]
    if not isinstance(labels, (str, tuple, list)):
        try:
            labels = [labels[count] for count in range(len(labels))]
        except (TypeError, KeyError):
            raise WrongType("labels is a sequence of the values for 0 to 8, such as ' 12345678', "
                            f"not {labels!r:.40}") from None
    labels = tuple(labels)
    if len(labels) != 9:
        raise WrongValue(f"labels needs nine values, for 0 to 8, but has {len(labels)}")
    if cell_type.kind == OBJECTS:
        return labels
    return tuple([as_cell(cell_type, label, grid_name) for label in labels])


cdef inline bint is_text(object value) noexcept:
    return isinstance(value, (str, bytes))


cdef bint is_count(object value) except -1:
    if is_text(value):
        return digit_of(decoded(value)) >= 0
    if type(value) is int or not is_number(value):
        return digit_of(value) >= 0
    return digit_of(str(value).removesuffix(".0")) >= 0


cdef inline bint is_enum_member(object value) except -1:
    return type(type(value)) is not type and hasattr(value, "_value_")


cdef inline bint is_collection(object value) except -1:
    return (not (is_text(value) or is_number(value))
            and hasattr(value, "__iter__") and hasattr(value, "__len__"))


cdef bint spells(object text, object number) except -1:
    """Whether the text is the number written out, or the character with that code."""
    cdef str word = decoded(text)
    cdef Py_UCS4 letter
    if len(word) == 1:
        letter = word[0]
        return (letter and number == <int>letter) or (letter.isdecimal() and number == int(word))
    if word.strip() == str(number):
        return True
    try:
        return word.rstrip()[-1:].isdigit() and float(word) == number
    except ValueError:
        return False


cdef bint is_meant_by_one(object cell, object mark) except -1:
    cdef str word, words
    if is_text(cell) and is_text(mark):
        word, words = decoded(cell), decoded(mark)
        word = word if len(word) == 1 else word.strip()
        # One letter of several, as in "MX", is meant too.
        if len(word) == 1:
            return word[0] in words and (word == words or not word[0].isspace())
        return len(word) and word == words.strip()
    if type(cell) is type(mark) or (is_number(cell) and is_number(mark)):
        return False
    if is_text(cell) and is_number(mark):
        return spells(cell, mark)
    if is_text(mark) and is_number(cell):
        return spells(mark, cell)
    if is_enum_member(cell):
        return mark in (cell._value_, cell._name_)
    return is_enum_member(mark) and cell in (mark._value_, mark._name_)


cdef bint is_meant_by(object cell, object mark) except -1:
    if type(cell) is type(mark) or is_enum_member(mark):
        return is_meant_by_one(cell, mark)
    if callable(mark):
        return isinstance(cell, mark) if isinstance(mark, type) else True
    if type(mark) is range:
        return is_number(cell) and mark.start <= cell < mark.stop
    if is_collection(mark):
        for part in mark:
            if cell == part or is_meant_by_one(cell, part):
                return True
    elif isinstance(cell, (list, tuple)):   # a record, or a row of a stack
        for part in cell:
            if (is_text(part) or isinstance(part, (int, float))) and part == mark:
                return True
    return is_meant_by_one(cell, mark)
