"""Labels written into a caller's grid, all or none."""

from cpython.object cimport PyObject
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from fastmines.errors import WrongValue

from ..base.marks cimport FLOATING, CellType
from .array_paint cimport paint_array
from .byte_surface cimport ByteGrid, show_numbers
from .callers_grid cimport (
    VALUE_ARRAY,
    CallersGrid,
    PySequence_Fast_ITEMS,
    add_work,
    address_of,
    name_of,
)
from .cell_bits cimport Palette, bits_of_float, bits_of_value, load_bits, store_bits
from .flood cimport MOST_BLOCK_ROWS, Patch, Plan, Stroke, next_stroke, number_shown, shows_number
from .journal cimport begin_journal, restore_objects, write_objects
from .reading cimport ALL_TRUE, COUNTS


cdef extern from "pages.h":
    void* allocate_large(size_t size)

# What a flat palette has in place of a patch's counts.
cdef uint8_t NO_COUNTS[MOST_BLOCK_ROWS * 64]
memset(NO_COUNTS, 0, sizeof(NO_COUNTS))


cdef object unwritable(const CallersGrid* grid):
    if grid.is_read_only:
        return WrongValue(
            f"{name_of(grid)} is read-only, so it cannot change in place: pass a copy"
        )
    return WrongValue(f"{name_of(grid)} is broadcast, so its cells share memory: pass a copy")


cdef inline int fill_palette(Palette* palette, CellType cell_type, tuple labels) except -1:
    cdef int count
    palette.is_rising = not palette.is_flat and cell_type.kind != FLOATING
    if labels is ALL_TRUE and cell_type.kind != FLOATING:
        palette.bits[0] = 1
        return 0
    if labels is COUNTS:
        for count in range(9):
            palette.bits[count] = count
        for count in range(9 if cell_type.kind == FLOATING else 0):
            palette.bits[count] = bits_of_float(count, cell_type.size)
        return 0
    for count in range(len(labels)):
        palette.bits[count] = bits_of_value(cell_type, labels[count])
        if count > 1 and palette.bits[count] != palette.bits[count - 1] + 1:
            palette.is_rising = False
    return 0


cdef int begin_edit(Edit* edit, CallersGrid* grid, tuple labels) except -1:
    edit.grid, edit.labels = grid, PySequence_Fast_ITEMS(<PyObject*>labels)
    edit.is_kept, edit.plan, edit.copy = False, NULL, NULL
    edit.palette.is_flat = len(labels) == 1
    begin_journal(&edit.journal)
    if grid.form == VALUE_ARRAY:
        fill_palette(&edit.palette, grid.cell_type, labels)
    return 0


cdef inline void count_patch(const Patch* patch, const uint64_t* opened, const uint64_t* mines,
                             uint8_t* counts) noexcept:
    """Gives the opened cells their counts, in rows of 64 bytes."""
    cdef ByteGrid rows
    rows.size, rows.row_step, rows.col_step = MOST_BLOCK_ROWS * 64, 64, 1
    show_numbers(rows, counts, Patch(0, 0, patch.rows, patch.cols), opened, mines, 0, 0)


cdef int write_patch(Edit* edit, const Patch* patch, const uint64_t* opened,
                     const uint64_t* mines) except -1:
    cdef uint8_t worked_out[MOST_BLOCK_ROWS * 64]
    cdef const uint8_t* counts = NO_COUNTS
    cdef int row
    if not edit.palette.is_flat:
        count_patch(patch, opened, mines, worked_out)
        counts = worked_out
    if edit.grid.form == VALUE_ARRAY:
        paint_array(edit.grid, patch[0], opened, counts, &edit.palette)
    else:
        for row in range(patch.rows):
            if opened[row]:
                write_objects(&edit.journal, edit.grid, patch.row + row, patch.col, opened[row],
                              counts + 64 * row, edit.labels)
    return add_work(edit.grid, patch.rows * 64)


cdef inline int write_number(Edit* edit, const Plan* plan) except -1:
    """Most clicks open one cell, which is spared all that a patch needs."""
    cdef CallersGrid* grid = edit.grid
    cdef uint8_t count = 0 if edit.palette.is_flat else number_shown(plan)
    if grid.form != VALUE_ARRAY:
        return write_objects(&edit.journal, grid, plan.row, plan.col, 1, &count, edit.labels)
    store_bits(address_of(grid, plan.row, plan.col), grid.cell_type.size, edit.palette.bits[count])
    return 0


cdef Py_ssize_t write_plan(Edit* edit, Plan* plan) except -1:
    cdef const CallersGrid* grid = edit.grid
    cdef Py_ssize_t opened = 0
    cdef Stroke stroke
    if grid.form == VALUE_ARRAY:    # each cell that opens equals the one that was clicked
        edit.plan = plan
        edit.closed = load_bits(address_of(grid, plan.row, plan.col), grid.cell_type.size)
    if shows_number(plan):
        write_number(edit, plan)
        return 1
    stroke.next_block = 0
    while next_stroke(plan, &stroke):
        write_patch(edit, &stroke.patch, stroke.opened, stroke.mines)
        opened += stroke.count
    return opened


cdef void close_again(const Edit* edit) noexcept:
    cdef Palette closed
    cdef Stroke stroke
    closed.bits[0], closed.is_flat, closed.is_rising = edit.closed, True, False
    stroke.next_block = 0
    while next_stroke(edit.plan, &stroke):
        paint_array(edit.grid, stroke.patch, stroke.opened, NO_COUNTS, &closed)


cdef void exchange_with_copy(const Edit* edit, bint restores) noexcept:
    """Copy the array in the order of its memory: a line at a time, or else a cell at a time."""
    cdef const CallersGrid* grid = edit.grid
    cdef Py_ssize_t lines = grid.rows, line_step = grid.row_step
    cdef Py_ssize_t length = grid.cols, step = grid.col_step
    cdef Py_ssize_t line, at, size = grid.cell_type.size
    cdef char* saved = edit.copy
    cdef char* cells
    if abs(line_step) < abs(step):
        lines, line_step, length, step = length, step, lines, line_step
    if step == size:
        length, size = 1, length * size
    for line in range(lines):
        for at in range(length):
            cells = grid.data + line * line_step + at * step
            memcpy(cells if restores else saved, saved if restores else cells, size)
            saved += size


cdef int save_grid(Edit* edit) except -1:
    cdef const CallersGrid* grid = edit.grid
    if grid.form == VALUE_ARRAY:
        edit.copy = <char*>allocate_large(grid.rows * grid.cols * grid.cell_type.size)
        if not edit.copy:
            raise MemoryError
        exchange_with_copy(edit, False)
    return 0


cdef int undo_edit(Edit* edit) except -1:
    if edit.copy:
        exchange_with_copy(edit, True)
    elif edit.plan:
        close_again(edit)
    return restore_objects(&edit.journal, edit.grid)
