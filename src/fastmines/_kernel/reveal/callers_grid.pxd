# A grid that a program keeps, of any form: its shape, its type, and where its cells lie.

from cpython.object cimport PyObject
from libc.stdint cimport uint8_t

from ..base.holds cimport Hold, hold_item, hold_object, let_go
from ..base.marks cimport OBJECTS, CellType
from ..base.objects cimport ARRAY_WRITEABLE, Array
from .flood cimport MOST_BLOCK_ROWS, WORD_CELLS, Patch
from .wanted cimport MOST_MARKS, Wanted


cdef extern from "Python.h" nogil:
    bint PyList_CheckExact(PyObject* item)
    bint PyTuple_CheckExact(PyObject* item)
    Py_ssize_t PySequence_Fast_GET_SIZE(PyObject* sequence)
    PyObject** PySequence_Fast_ITEMS(PyObject* sequence)

cdef enum:
    # Work is counted in cells that are handled in place. This much takes some milliseconds.
    WORK_BETWEEN_PAUSES = 1 << 19
    WORK_BY_METHODS = 16

# Which argument a grid is.
cdef enum Role:
    COPIED      # a board or a layout that is turned into an array
    LAYOUT      # of `flood`
    # These are written.
    OPENED      # of `flood`
    GRID        # of `fill_counts`
    BOARD       # of `update_board`

cdef enum Form:
    ROWS            # indexed a row at a time
    PAIRS           # indexed as [row, col]
    # These two are PAIRS whose cells can also be reached in memory.
    VALUE_ARRAY
    OBJECT_ARRAY    # each row is contiguous

# Start it with `begin_grid`, and end it with `end_grid`. The objects in it are borrowed.
cdef struct CallersGrid:
    PyObject* source
    Role role
    Form form
    CellType cell_type
    Py_ssize_t rows, cols
    char* data
    Py_ssize_t row_step, col_step   # in bytes
    bint is_read_only
    bint has_buffer
    Py_buffer buffer
    Py_ssize_t work         # since the last pause
    int mark_count
    Wanted marks[MOST_MARKS + 1]    # of the mines, or of the closed cells


# NumPy's array type once it has been met, and the cell type of each of its codes for numbers.
cdef PyObject* ndarray
cdef CellType ndarray_types[256]

cdef str name_of(const CallersGrid* grid)
# What to index for a row's cells: by [col] in a grid of ROWS, and else by [row, col]. Raises if
# the row is no sequence, has the wrong length, or must change and cannot.
cdef object cells_of(const CallersGrid* grid, Py_ssize_t row)
cdef object cell_at(const CallersGrid* grid, Py_ssize_t row, Py_ssize_t col)
cdef CellType cell_type_in(object cells) except *
# Lets other threads and signal handlers run. They may change the grid, or raise.
cdef int pause_work(CallersGrid* grid) except -1
# The rare halves of the inline functions below.
cdef int measure_other(CallersGrid* grid, object source) except -1
cdef void release_buffer(CallersGrid* grid) noexcept


cdef inline void begin_grid(CallersGrid* grid, Role role) noexcept:
    grid.role, grid.has_buffer, grid.is_read_only, grid.work = role, False, False, 0


cdef inline void lay_out(CallersGrid* grid, Form form, void* data, const Py_ssize_t* shape,
                         const Py_ssize_t* strides) noexcept:
    grid.form, grid.data = form, <char*>data
    grid.rows, grid.cols, grid.row_step, grid.col_step = shape[0], shape[1], strides[0], strides[1]


cdef inline bint is_ndarray(object source) noexcept:
    return <PyObject*>(<PyObject*>source).ob_type == ndarray


cdef inline bint measure_lists(CallersGrid* grid) noexcept:
    cdef Hold hold
    cdef PyObject* first = hold_item(&hold, grid.source, 0)
    cdef bint has_lists = first and PyList_CheckExact(first)
    if has_lists:
        grid.rows = PySequence_Fast_GET_SIZE(grid.source)
        grid.cols = PySequence_Fast_GET_SIZE(first)
    let_go(&hold)
    return has_lists


cdef inline int measure_grid(CallersGrid* grid, object source) except -1:
    cdef const Array* array = <Array*><PyObject*>source
    grid.source, grid.form, grid.cell_type = <PyObject*>source, ROWS, CellType(OBJECTS, 0)
    if is_plain_sequence(grid.source):
        if measure_lists(grid):
            return 0
    elif is_ndarray(source) and array.ndim == 2 and array.dtype.byte_order in b"=|":
        if ndarray_types[<uint8_t>array.dtype.code].kind != OBJECTS:
            grid.cell_type = ndarray_types[<uint8_t>array.dtype.code]
            lay_out(grid, VALUE_ARRAY, array.data, array.shape, array.strides)
            grid.is_read_only = not array.flags & ARRAY_WRITEABLE
            return 0
    return measure_other(grid, source)


cdef inline void end_grid(CallersGrid* grid) noexcept:
    if grid.has_buffer:
        release_buffer(grid)


cdef inline int add_work(CallersGrid* grid, Py_ssize_t work) except -1:
    grid.work += work
    return pause_work(grid) if grid.work > WORK_BETWEEN_PAUSES else 0


cdef inline bint is_plain_sequence(PyObject* item) noexcept:
    return PyList_CheckExact(item) or PyTuple_CheckExact(item)


cdef inline char* address_of(const CallersGrid* grid, Py_ssize_t row, Py_ssize_t col) noexcept:
    return grid.data + row * grid.row_step + col * grid.col_step


cdef inline bint is_written(const CallersGrid* grid) noexcept:
    return grid.role >= OPENED


cdef inline PyObject** hold_cells(Hold* hold, const CallersGrid* grid, Py_ssize_t row) noexcept:
    """A row's objects where they lie, or NULL. Either way, follow it with `let_go`."""
    cdef PyObject* cells
    if not is_plain_sequence(grid.source):
        hold_object(hold, grid.source)
        return <PyObject**>address_of(grid, row, 0) if grid.form == OBJECT_ARRAY else NULL
    cells = hold_item(hold, grid.source, row)
    if not cells or not (PyList_CheckExact(cells)
                         or (PyTuple_CheckExact(cells) and not is_written(grid))):
        return NULL
    return PySequence_Fast_ITEMS(cells) if PySequence_Fast_GET_SIZE(cells) == grid.cols else NULL


cdef inline bint next_patch(const CallersGrid* grid, Patch* patch) noexcept:
    """Cover a grid, starting from Patch(0, 0, 0, 0). Patches side by side share two columns."""
    if patch.rows and patch.col + patch.cols < grid.cols:
        patch.col += WORD_CELLS
    else:
        patch.row, patch.col = patch.row + patch.rows, 0
    patch.rows = <int>min(MOST_BLOCK_ROWS, grid.rows - patch.row)
    patch.cols = <int>min(WORD_CELLS + 2, grid.cols - patch.col)
    return patch.rows > 0
