# Labels written into a caller's grid, all or none.

from cpython.exc cimport PyErr_CheckSignals
from cpython.object cimport PyObject
from libc.stdint cimport uint64_t
from libc.stdlib cimport free

from .callers_grid cimport OBJECT_ARRAY, VALUE_ARRAY, CallersGrid
from .cell_bits cimport Palette
from .flood cimport Patch, Plan
from .journal cimport Journal, end_journal


# Start it with `begin_edit`, and end it with `end_edit`.
cdef struct Edit:
    CallersGrid* grid
    PyObject** labels       # borrowed
    Palette palette
    bint is_kept
    # A VALUE_ARRAY is restored by writing the plan's cells again as `closed`, or else from a copy.
    Plan* plan
    uint64_t closed
    char* copy
    Journal journal         # for any other grid


# Takes a label for each count, as `labels_for` gives them, or a single one for all.
cdef int begin_edit(Edit* edit, CallersGrid* grid, tuple labels) except -1
# Writes a click, and returns the number of cells. The plan must last until the edit ends.
cdef Py_ssize_t write_plan(Edit* edit, Plan* plan) except -1
# An edit that writes no plan calls this, and then `write_patch` as `Surface.write` is called.
cdef int save_grid(Edit* edit) except -1
cdef int write_patch(Edit* edit, const Patch* patch, const uint64_t* opened,
                     const uint64_t* mines) except -1
# The rare halves of the inline functions below.
cdef int undo_edit(Edit* edit) except -1
cdef object unwritable(const CallersGrid* grid)


cdef inline int check_writable(const CallersGrid* grid) except -1:
    if grid.is_read_only or (grid.form in (VALUE_ARRAY, OBJECT_ARRAY) and (
        (grid.rows > 1 and not grid.row_step) or (grid.cols > 1 and not grid.col_step)
    )):
        raise unwritable(grid)
    return 0


cdef inline int keep_edit(Edit* edit) except -1:
    """Raises instead if Ctrl-C has come in the meantime."""
    PyErr_CheckSignals()
    edit.is_kept = True
    return 0


cdef inline int end_edit(Edit* edit) except -1:
    """Undoes it, unless it was kept."""
    try:
        if not edit.is_kept:
            undo_edit(edit)
    finally:
        end_journal(&edit.journal)
        if edit.copy:
            free(edit.copy)
    return 0
