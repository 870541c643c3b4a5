"""The cells that a move opens, gathered for callers that want them listed."""

from cpython.list cimport PyList_New, PyList_SET_ITEM
from cpython.object cimport PyObject
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_GET_ITEM
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy

from ..base.memory cimport Memory, writable
from ..base.status cimport OK, OUT_OF_MEMORY, Status
from ..base.stopping cimport pause
from ..bits.words cimport count_bits, lowest_bit, without_lowest
from .flood cimport Plan, shows_number, visit_strips


cdef extern from "Python.h":
    void PyObject_GC_Track(void* item)
    void PyObject_GC_UnTrack(void* item)

cdef enum:
    SHARED_NUMBERS = 1 << 13
    STRIPS_BETWEEN_PAUSES = 1 << 12

cdef dict RETURNS = {"cells": CELLS, "count": COUNT, "array": ARRAY}
# Shared integers make a huge list a third smaller, and that much quicker to make and to drop.
cdef tuple NUMBERS = tuple(range(SHARED_NUMBERS))


cdef Returns parse_other_returns(object returns) except UNKNOWN:
    if type(returns) is not str or returns not in RETURNS:
        from fastmines._core.checks import one_of   # only here, as it loads `typing`

        returns = one_of(returns, "returns", RETURNS)
    return RETURNS[returns]


cdef bint add_room(Changes* changes) noexcept nogil:
    cdef Strip* larger = NULL
    if changes.status == OK:
        larger = <Strip*>malloc(4 * changes.room * sizeof(Strip))
    if not larger:
        changes.status = OUT_OF_MEMORY
        return False
    memcpy(larger, changes.strips, changes.count * sizeof(Strip))
    end_changes(changes)
    changes.strips, changes.room = larger, 4 * changes.room
    return True


cdef inline void add_strip(Changes* changes, Strip strip, int cell_count) noexcept nogil:
    if changes.count < changes.room or add_room(changes):
        changes.strips[changes.count] = strip
        changes.count += 1
        changes.cell_count += cell_count


cdef void note_strip(void* context, Py_ssize_t row, Py_ssize_t col, uint64_t cells) noexcept nogil:
    cdef Changes* changes = <Changes*>context
    cdef Py_ssize_t at
    if not changes.may_need_sorting:
        add_strip(changes, Strip(row, col, cells), count_bits(cells))
        return
    while cells:
        at, cells = col + lowest_bit(cells), without_lowest(cells)
        add_strip(changes, Strip(at, row, 1) if changes.turned else Strip(row, at, 1), 1)


cdef Status note_plan(Changes* changes, Plan* plan) noexcept nogil:
    visit_strips(plan, note_strip, changes)
    return changes.status


cdef Status note_cell(Changes* changes, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    add_strip(changes, Strip(row, col, 1), 1)
    return changes.status


cdef inline bint is_row_major(const Strip* strips, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t at
    for at in range(1, count):
        if strips[at].row < strips[at - 1].row + (strips[at].col < strips[at - 1].col):
            return False
    return True


cdef inline Py_ssize_t place_of(const Strip* strip, bint by_row) noexcept nogil:
    return strip.row if by_row else strip.col


cdef bint sort_by(const Strip* strips, Py_ssize_t count, bint by_row, Strip* out) noexcept nogil:
    """A counting sort. The cells touch, so they span few places. False if memory ran out."""
    cdef Py_ssize_t at, first = place_of(strips, by_row), last = first
    for at in range(count):
        first = min(first, place_of(&strips[at], by_row))
        last = max(last, place_of(&strips[at], by_row))
    cdef Py_ssize_t* starts = <Py_ssize_t*>calloc(last - first + 2, sizeof(Py_ssize_t))
    if not starts:
        return False
    for at in range(count):
        starts[place_of(&strips[at], by_row) - first + 1] += 1
    for at in range(last - first):
        starts[at + 1] += starts[at]
    for at in range(count):
        out[starts[place_of(&strips[at], by_row) - first]] = strips[at]
        starts[place_of(&strips[at], by_row) - first] += 1
    free(starts)
    return True


cdef bint sort_changes(Changes* changes) noexcept nogil:
    cdef Strip* spare = <Strip*>malloc(changes.count * sizeof(Strip))
    cdef bint done = (spare and sort_by(changes.strips, changes.count, False, spare)
                      and sort_by(spare, changes.count, True, changes.strips))
    free(spare)
    return done


cdef inline object as_number(Py_ssize_t place):
    if place < SHARED_NUMBERS:
        return <object><PyObject*>PyTuple_GET_ITEM(NUMBERS, place)
    return place


cdef list as_list(const Changes* changes):
    cdef list cells = PyList_New(changes.cell_count)
    cdef Py_ssize_t at, filled = 0
    cdef Strip strip
    # Untracked while it has gaps. Pairs of integers are in no cycle, so they stay untracked.
    PyObject_GC_UnTrack(<void*>cells)
    for at in range(changes.count):
        strip = changes.strips[at]
        row = as_number(strip.row)
        while strip.cells:
            cell = (row, as_number(strip.col + lowest_bit(strip.cells)))
            PyObject_GC_UnTrack(<void*>cell)
            Py_INCREF(cell)
            PyList_SET_ITEM(cells, filled, cell)
            filled, strip.cells = filled + 1, without_lowest(strip.cells)
        if (at + 1) % STRIPS_BETWEEN_PAUSES == 0:
            pause()
    PyObject_GC_Track(<void*>cells)
    return cells


cdef object as_array(const Changes* changes):
    import numpy    # only here, so that lists need none

    cells = numpy.empty((changes.cell_count, 2), numpy.int64)
    cdef Memory memory = writable(cells, changes.cell_count * 2 * sizeof(int64_t))
    cdef int64_t* cell = <int64_t*>memory.data
    cdef Py_ssize_t at
    cdef Strip strip
    for at in range(changes.count):
        strip = changes.strips[at]
        while strip.cells:
            cell[0], cell[1] = strip.row, strip.col + lowest_bit(strip.cells)
            cell, strip.cells = cell + 2, without_lowest(strip.cells)
    return cells


cdef object report_changes(Changes* changes, Returns returns):
    if changes.status != OK:
        raise MemoryError
    if returns == COUNT:
        return changes.cell_count
    if changes.may_need_sorting and not is_row_major(changes.strips, changes.count):
        if not sort_changes(changes):
            raise MemoryError
    return as_list(changes) if returns == CELLS else as_array(changes)


cdef object report_plan(Plan* plan, Returns returns):
    cdef Changes changes
    if returns == CELLS and shows_number(plan):     # as for most clicks
        return [(as_number(plan.row), as_number(plan.col))]
    begin_changes(&changes, False, True)
    try:
        note_plan(&changes, plan)
        return report_changes(&changes, returns)
    finally:
        end_changes(&changes)


cdef object report_nothing(Returns returns):
    cdef Changes changes
    begin_changes(&changes, False, True)
    return [] if returns == CELLS else report_changes(&changes, returns)


def no_changes(returns):
    """What a move that changes nothing returns."""
    return report_nothing(parse_returns(returns))
