# A click on a caller's grid, whose reads run Python code and so may raise.

from libc.stdint cimport uint64_t

from ..base.arguments cimport Cell
from ..base.status cimport BAD_INPUT, OUT_OF_MEMORY, Status
from .callers_grid cimport CallersGrid
from .flood cimport Patch, Plan, Surface, plan_click


# The flood is nogil code, but it is called, and calls back, with the GIL held. So a read that
# raises makes it give up, and the error is still set when it returns.
ctypedef bint (*PythonReader)(Surface*, const Patch*, uint64_t*, uint64_t*) except False
ctypedef bint (*FloodReader)(Surface*, const Patch*, uint64_t*, uint64_t*) noexcept nogil

# Each kind embeds this as its first field.
cdef struct Click:
    Surface surface
    Cell cell
    Py_ssize_t first_read, last_read    # rows


cdef inline void begin_click(Click* click, const CallersGrid* grid, Cell cell,
                             PythonReader read) noexcept:
    click.surface = Surface(grid.rows, grid.cols, <FloodReader><void*>read, NULL)
    click.cell, click.first_read, click.last_read = cell, cell.row, cell.row


cdef inline void note_read(Click* click, const Patch* patch) noexcept:
    click.first_read = min(click.first_read, patch.row)
    click.last_read = max(click.last_read, patch.row + patch.rows - 1)


cdef inline Status plan_in_python(Plan* plan, Click* click) except BAD_INPUT:
    cdef Status status = plan_click(plan, &click.surface, click.cell.row, click.cell.col)
    if status == OUT_OF_MEMORY:
        raise MemoryError
    return status
