# The cells that some clicks open, gathered for callers that want them listed.

from ..base.status cimport Status
from .flood cimport Plan, Surface


cdef enum:
    FEW_CHANGES = 64

cdef struct Change:
    Py_ssize_t row, col
    int number

# Start it with `begin_changes`, and end it with `end_changes`.
cdef struct Changes:
    Surface surface         # what is painted on it is noted
    bint turned             # the plan's rows are the board's columns
    Status status
    Change* items           # `few`, until they outgrow it
    Py_ssize_t count, room
    Change few[FEW_CHANGES]


cdef void begin_changes(Changes* changes, bint turned) noexcept nogil
cdef void end_changes(Changes* changes) noexcept nogil
# These two return OK or OUT_OF_MEMORY. A plan can still be painted afterwards.
cdef Status note_plan(Changes* changes, Plan* plan) noexcept nogil
cdef Status note_cell(Changes* changes, Py_ssize_t row, Py_ssize_t col) noexcept nogil
# Puts the items in row-major order, and returns their cells.
cdef list changed_cells(Changes* changes)
