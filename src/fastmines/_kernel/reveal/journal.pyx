"""Labels written into a grid of objects, with notes by which they can be taken back.

A flood's cells nearly all held the same object, so the notes are few, and dropping them leaves no
time in which a Ctrl-C could come too late for an undo.
"""

from cpython.object cimport PyObject
from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport realloc
from libc.string cimport memcpy

from ..base.holds cimport Hold, drop_references, let_go
from ..bits.words cimport bit, count_bits, lowest_bit, without_lowest
from .callers_grid cimport ROWS, WORK_BY_METHODS, CallersGrid, add_work, hold_cells


cdef int add_room(Journal* journal) except -1:
    cdef bint is_first = journal.notes == journal.few
    cdef Note* larger = <Note*>realloc(NULL if is_first else journal.notes,
                                       2 * journal.room * sizeof(Note))
    if not larger:
        raise MemoryError
    if is_first:
        memcpy(larger, journal.few, journal.count * sizeof(Note))
    journal.notes, journal.room = larger, 2 * journal.room
    return 0


cdef inline void add_note(Journal* journal, Note note) noexcept:
    journal.notes[journal.count] = note
    journal.count += 1


cdef inline void write_in_place(Journal* journal, Py_ssize_t row, Py_ssize_t col, uint64_t cells,
                                const uint8_t* counts, PyObject** labels,
                                PyObject** first) noexcept:
    """Each note takes over the references of all its cells."""
    cdef PyObject* old
    cdef PyObject* label
    cdef uint64_t left
    while cells:
        left, old = cells, first[lowest_bit(cells)]
        while left and first[lowest_bit(left)] == old:
            label = labels[counts[lowest_bit(left)]]
            retain(label)
            first[lowest_bit(left)] = label
            left = without_lowest(left)
        add_note(journal, Note(row, col, cells ^ left, old))
        cells = left


cdef int write_by_methods(Journal* journal, CallersGrid* grid, Py_ssize_t row, Py_ssize_t col,
                          uint64_t cells, const uint8_t* counts, PyObject** labels) except -1:
    cdef object index
    cdef int at
    target = (<object>grid.source)[row] if grid.form == ROWS else <object>grid.source
    while cells:
        at, cells = lowest_bit(cells), without_lowest(cells)
        index = col + at
        index = index if grid.form == ROWS else (row, index)
        old = target[index]
        retain(<PyObject*>old)
        add_note(journal, Note(row, col, bit(at), <PyObject*>old))
        target[index] = <object>labels[counts[at]]
        add_work(grid, WORK_BY_METHODS)
    return 0


cdef int write_objects(Journal* journal, CallersGrid* grid, Py_ssize_t row, Py_ssize_t col,
                       uint64_t cells, const uint8_t* counts, PyObject** labels) except -1:
    cdef Py_ssize_t at, earlier = journal.count
    cdef Hold hold
    if earlier + 64 > journal.room:
        add_room(journal)
    cdef PyObject** objects = hold_cells(&hold, grid, row)
    if objects:
        write_in_place(journal, row, col, cells, counts, labels, objects + col)
    let_go(&hold)
    if not objects:
        return write_by_methods(journal, grid, row, col, cells, counts, labels)
    for at in range(earlier, journal.count):    # one reference is enough for each
        drop_references(journal.notes[at].old, count_bits(journal.notes[at].cells) - 1)
    return 0


cdef inline int restore_object(const CallersGrid* grid, Py_ssize_t row, Py_ssize_t col,
                               PyObject* old) except -1:
    cdef Hold hold
    cdef PyObject** objects = hold_cells(&hold, grid, row)
    cdef PyObject* label = NULL
    if objects:
        retain(old)
        label, objects[col] = objects[col], old
    let_go(&hold)
    if objects:
        release(label)
        return 0
    try:
        if grid.form == ROWS:
            (<object>grid.source)[row][col] = <object>old
        else:
            (<object>grid.source)[row, col] = <object>old
    except Exception:
        pass    # as a rule, this is the cell that refused its label, and so is unchanged
    return 0


cdef int restore_objects(const Journal* journal, const CallersGrid* grid) except -1:
    cdef Py_ssize_t at
    cdef Note note
    for at in range(journal.count - 1, -1, -1):
        note = journal.notes[at]
        while note.cells:
            restore_object(grid, note.row, note.col + lowest_bit(note.cells), note.old)
            note.cells = without_lowest(note.cells)
    return 0
