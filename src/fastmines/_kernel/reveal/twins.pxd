# Rows that are one object, as in [[0] * cols] * rows. Writing one would change the other.

from cpython.object cimport PyObject

from ..base.holds cimport Hold, hold_object, let_go
from ..base.status cimport OK, Status
from .callers_grid cimport (
    ROWS,
    CallersGrid,
    PySequence_Fast_GET_SIZE,
    PySequence_Fast_ITEMS,
    is_plain_sequence,
)


cdef extern from "Python.h":
    Py_ssize_t Py_REFCNT(PyObject* item)

# The rare halves of the inline functions below.
cdef Status compare_rows(PyObject** rows, Py_ssize_t count, Py_ssize_t* twins) noexcept
cdef int check_copied_rows(object source, Py_ssize_t first, Py_ssize_t last) except -1


cdef inline Status find_twins(PyObject** rows, Py_ssize_t count, Py_ssize_t* twins) noexcept:
    """OK, OUT_OF_MEMORY, or BAD_INPUT with the places of two. None of the caller's code runs."""
    cdef Py_ssize_t at, shared = 0
    for at in range(count):     # a row with a single reference has no twin
        shared += Py_REFCNT(rows[at]) > 1
    return OK if shared < 2 else compare_rows(rows, count, twins)


cdef inline int check_distinct(const CallersGrid* grid, Py_ssize_t first,
                               Py_ssize_t last) except -1:
    """Raises if two of the rows from `first` to `last` are the same object."""
    cdef Py_ssize_t twins[2]
    cdef bint are_distinct = grid.form != ROWS
    cdef Hold hold
    if is_plain_sequence(grid.source):
        hold_object(&hold, grid.source)
        are_distinct = last < PySequence_Fast_GET_SIZE(grid.source) and find_twins(
            PySequence_Fast_ITEMS(grid.source) + first, last - first + 1, twins
        ) == OK
        let_go(&hold)
    return 0 if are_distinct else check_copied_rows(<object>grid.source, first, last)
