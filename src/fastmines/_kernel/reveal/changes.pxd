# The cells that a move opens, gathered for callers that want them listed.

from libc.stdint cimport uint64_t
from libc.stdlib cimport free

from ..base.status cimport OK, Status
from .flood cimport Plan


cdef enum:
    FEW_STRIPS = 64

# The values of `returns=`.
cdef enum Returns:
    CELLS
    COUNT
    ARRAY
    UNKNOWN     # with an error set

# Some of the 64 cells from (row, col) on.
cdef struct Strip:
    Py_ssize_t row, col
    uint64_t cells

# Start it with `begin_changes`, and end it with `end_changes`.
cdef struct Changes:
    bint turned             # a plan's rows are the board's columns
    bint may_need_sorting   # so each strip is a single cell
    Status status
    Py_ssize_t cell_count
    Strip* strips           # `few`, until they outgrow it
    Py_ssize_t count, room
    Strip few[FEW_STRIPS]


# These two return OK or OUT_OF_MEMORY. A plan can still be painted afterwards.
cdef Status note_plan(Changes* changes, Plan* plan) noexcept nogil
cdef Status note_cell(Changes* changes, Py_ssize_t row, Py_ssize_t col) noexcept nogil
# What the caller asked for. Cells come in row-major order.
cdef object report_changes(Changes* changes, Returns returns)
# The same for a plan on a grid that is not turned, and for no change.
cdef object report_plan(Plan* plan, Returns returns)
cdef object report_nothing(Returns returns)
# The rare half of `parse_returns`.
cdef Returns parse_other_returns(object returns) except UNKNOWN


cdef inline Returns parse_returns(object returns) except UNKNOWN:
    return CELLS if returns is "cells" else parse_other_returns(returns)


cdef inline void begin_changes(Changes* changes, bint turned, bint has_one_plan) noexcept nogil:
    changes.turned, changes.may_need_sorting = turned, turned or not has_one_plan
    changes.status, changes.cell_count = OK, 0
    changes.strips, changes.count, changes.room = changes.few, 0, FEW_STRIPS


cdef inline void end_changes(Changes* changes) noexcept nogil:
    if changes.strips != changes.few:
        free(changes.strips)
