# Labels written into a grid of objects, with notes by which they can be taken back.

from cpython.object cimport PyObject
from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport free

from .callers_grid cimport CallersGrid


cdef extern from "Python.h":
    void retain "Py_INCREF"(PyObject* item)
    void release "Py_DECREF"(PyObject* item)

cdef enum:
    FEW_NOTES = 128

# Some of the 64 cells from (row, col) on, which all held one object before they were written.
cdef struct Note:
    Py_ssize_t row, col
    uint64_t cells
    PyObject* old           # owned

# Start it with `begin_journal`, and end it with `end_journal`.
cdef struct Journal:
    Note* notes             # `few`, until they outgrow it
    Py_ssize_t count, room
    Note few[FEW_NOTES]


# For each bit i of `cells`, writes labels[counts[i]] to the cell (row, col + i).
cdef int write_objects(Journal* journal, CallersGrid* grid, Py_ssize_t row, Py_ssize_t col,
                       uint64_t cells, const uint8_t* counts, PyObject** labels) except -1
cdef int restore_objects(const Journal* journal, const CallersGrid* grid) except -1


cdef inline void begin_journal(Journal* journal) noexcept:
    journal.notes, journal.count, journal.room = journal.few, 0, FEW_NOTES


cdef inline void end_journal(Journal* journal) noexcept:
    cdef Py_ssize_t at
    for at in range(journal.count):
        release(journal.notes[at].old)
    if journal.notes != journal.few:
        free(journal.notes)
