"""A grid that a program keeps, of any form: its shape, its type, and where its cells lie."""

import sys

from cpython.buffer cimport (
    PyBUF_RECORDS_RO,
    PyBuffer_Release,
    PyObject_CheckBuffer,
    PyObject_GetBuffer,
)
from cpython.object cimport PyObject
from cpython.sequence cimport PySequence_Check
from libc.string cimport strlen

from fastmines.errors import WrongType, WrongValue

from ..base.holds cimport Hold, let_go
from ..base.marks cimport BYTES, CHARACTER_CODES, OBJECTS, TEXT, CellType, cell_type_of
from ..base.stopping cimport pause
from .cell_bits cimport load_bits, value_of_bits


cdef extern from "Python.h":
    bint PY_LITTLE_ENDIAN

# NumPy's codes for the numbers that C has, with their sizes.
for code, size in {
    "?": 1, "bB": 1, "hH": 2, "iI": sizeof(int), "lL": sizeof(long), "qQ": 8, "f": 4, "d": 8
}.items():
    for letter in code.encode():
        ndarray_types[letter] = cell_type_of(letter, size)


cdef inline bint is_board(const CallersGrid* grid) noexcept:
    return grid.role in (COPIED, BOARD)


cdef str name_of(const CallersGrid* grid):
    if is_board(grid):
        return "board"
    return "layout" if grid.role == LAYOUT else "opened" if grid.role == OPENED else "grid"


cdef str name_of_row(const CallersGrid* grid, Py_ssize_t row):
    return f"row {row}" if is_board(grid) else f"row {row} of {name_of(grid)}"


cdef int pause_work(CallersGrid* grid) except -1:
    grid.work = 0
    return pause()


cdef void release_buffer(CallersGrid* grid) noexcept:
    PyBuffer_Release(&grid.buffer)


cdef int meet_numpy(object source) except -1:
    """Asking an ndarray for its buffer takes longer than a whole click, so it is read directly."""
    global ndarray
    numpy = sys.modules.get("numpy")
    if type(source) is getattr(numpy, "ndarray", None) and numpy.__version__[:2] in ("1.", "2."):
        ndarray = <PyObject*>(<PyObject*>source).ob_type    # which is never freed
    return 0


cdef bint get_buffer(object source, Py_buffer* buffer) except -1:
    try:
        return PyObject_CheckBuffer(source) and not PyObject_GetBuffer(source, buffer,
                                                                       PyBUF_RECORDS_RO)
    except (BufferError, ValueError):   # no buffer can describe some of NumPy's types
        return False


cdef inline char type_code_of(const Py_buffer* buffer) noexcept:
    return c"Z" if buffer.format[0] == c"Z" else buffer.format[strlen(buffer.format) - 1]


cdef inline bint has_plain_values(const Py_buffer* buffer, CellType cell_type) noexcept:
    """Whether each cell is a C number or a single character, in this machine's byte order."""
    if buffer.format[0] in b"<>!" and (buffer.format[0] == c"<") != PY_LITTLE_ENDIAN:
        return False
    if cell_type.kind in (TEXT, BYTES):
        return cell_type.size == (4 if cell_type.kind == TEXT else 1)
    return (cell_type.kind != OBJECTS and type_code_of(buffer) not in b"eg"
            and strlen(buffer.format + (buffer.format[0] in b"@=<>!")) == 1)


cdef bint measure_buffer(CallersGrid* grid, object source) except -1:
    """Whether its cells can be reached in memory."""
    cdef Py_buffer* buffer = &grid.buffer
    grid.has_buffer = get_buffer(source, buffer)
    if not (grid.has_buffer and buffer.ndim == 2):
        return False
    grid.cell_type = cell_type_of(type_code_of(buffer), buffer.itemsize)
    grid.is_read_only = buffer.readonly
    if not buffer.strides:
        return False
    if has_plain_values(buffer, grid.cell_type):
        lay_out(grid, VALUE_ARRAY, buffer.buf, buffer.shape, buffer.strides)
    elif (is_ndarray(source) and type_code_of(buffer) == c"O"
          and buffer.strides[1] == sizeof(PyObject*)):
        lay_out(grid, OBJECT_ARRAY, buffer.buf, buffer.shape, buffer.strides)
    return grid.form != ROWS


cdef CellType cell_type_in(object cells) except *:
    cdef Py_buffer buffer
    cdef CellType cell_type = CellType(OBJECTS, 0)
    if isinstance(cells, str):
        return CellType(TEXT, 4)
    if isinstance(cells, (bytes, bytearray)):
        return CellType(CHARACTER_CODES, 1)
    if get_buffer(cells, &buffer):
        cell_type = cell_type_of(type_code_of(&buffer), buffer.itemsize)
        PyBuffer_Release(&buffer)
    return cell_type


cdef bint is_indexed_by_pairs(const CallersGrid* grid, object source) except -1:
    if isinstance(source, (list, tuple)) or not hasattr(source, "shape"):
        return False
    if is_board(grid):  # which its callers index as [row][col]; it may be a 1-D array of rows
        return hasattr(source, "strides") and len(source.shape) != 1
    return True


cdef int measure_other(CallersGrid* grid, object source) except -1:
    if not ndarray:
        meet_numpy(source)
    if measure_buffer(grid, source):
        return 0
    if is_indexed_by_pairs(grid, source):
        if len(source.shape) != 2:
            raise WrongValue(f"{name_of(grid)} has the shape {source.shape}, not (rows, cols)")
        grid.form, (grid.rows, grid.cols) = PAIRS, source.shape
        return 0
    if isinstance(source, (str, bytes)) or not PySequence_Check(source):
        raise WrongType(
            f"{name_of(grid)} is a list of rows or a 2-D array, not {type(source).__name__}"
        )
    grid.rows = len(source)
    grid.cols = len(checked_row(grid, 0)) if grid.rows else 0
    return 0


cdef object checked_row(const CallersGrid* grid, Py_ssize_t row):
    cells = (<object>grid.source)[row]
    if type(cells) is list:
        return cells
    if not PySequence_Check(cells):
        raise WrongType(f"{name_of_row(grid, row)} is {cells!r:.40}, not a list of cells")
    if is_written(grid) and not hasattr(cells, "__setitem__"):
        maker = "bytearray" if isinstance(cells, bytes) and grid.role != BOARD else "list"
        raise WrongType(
            f"{name_of_row(grid, row)} is a {type(cells).__name__}, which cannot change in "
            f"place: use [{maker}(row) for row in {name_of(grid)}]"
        )
    return cells


cdef object cells_of(const CallersGrid* grid, Py_ssize_t row):
    if grid.form != ROWS:
        return <object>grid.source
    cells = checked_row(grid, row)
    if len(cells) != grid.cols:
        raise WrongValue(
            f"{name_of_row(grid, row)} has {len(cells)} cells, but row 0 has {grid.cols}: "
            "make all rows the same length"
        )
    return cells


cdef object cell_at(const CallersGrid* grid, Py_ssize_t row, Py_ssize_t col):
    if grid.form == VALUE_ARRAY:    # not every buffer can be indexed
        return value_of_bits(grid.cell_type,
                             load_bits(address_of(grid, row, col), grid.cell_type.size))
    cdef Hold hold
    cdef PyObject** objects = hold_cells(&hold, grid, row)
    item = <object>objects[col] if objects else None
    let_go(&hold)
    if objects:
        return item
    cells = cells_of(grid, row)
    return cells[col] if grid.form == ROWS else cells[row, col]
