# cython: binding=True
"""The reveal on the two grids that a program keeps: its mines, and its open cells."""

import sys

from libc.stdint cimport uint64_t

from fastmines.errors import WrongType, WrongValue

from ..base.arguments cimport Cell, check_inside, is_inside, parse_cell
from ..base.marks cimport BOOLEAN
from ..base.status cimport OK, no_memory
from ..bits.words cimport lowest_bit
from .callers_grid cimport (
    LAYOUT,
    OPENED,
    VALUE_ARRAY,
    CallersGrid,
    begin_grid,
    end_grid,
    measure_grid,
)
from .changes cimport COUNT, Returns, parse_returns, report_nothing, report_plan
from .clicks cimport Click, begin_click, note_read, plan_in_python
from .edits cimport Edit, begin_edit, check_writable, end_edit, keep_edit, write_plan
from .flood cimport Patch, Plan, Surface, discard, shows_number
from .misnaming cimport check_no_mines, check_open_cell
from .reading cimport (
    ALL_TRUE,
    COUNTS,
    check_labels,
    labels_for,
    look_for,
    look_for_mines,
    look_for_truth,
    read_patch,
)
from .twins cimport check_distinct
from .wanted cimport POSITIVE_NUMBERS, ZEROS


cdef struct Pair:
    Click click
    bint is_first_read
    bint may_be_counts      # no mine was named, and no 1 has yet proved to be one
    uint64_t found_mines    # not 0 once a read past the first has found one
    uint64_t found_closed   # not 0 if the first read found one
    CallersGrid layout, opened


cdef int check_first_mine(Pair* pair, const Patch* patch, const uint64_t* mines) except -1:
    """If a 1 is really a count, the true mine lies beside it, and reading that raises."""
    cdef Py_ssize_t at, row, col
    cdef uint64_t rows_with_mines = 0
    cdef uint64_t unused[3]
    cdef Patch around
    for at in range(patch.rows):
        rows_with_mines |= <uint64_t>(mines[at] != 0) << at
    if not rows_with_mines:
        return 0
    at = lowest_bit(rows_with_mines)
    row, col = patch.row + at, patch.col + lowest_bit(mines[at])
    # At a side, the patch moves inwards, because strips of three are the quickest to read.
    around.cols = <int>min(3, pair.layout.cols)
    around.col = max(0, min(col - 1, pair.layout.cols - 3))
    around.row = max(row - 1, 0)
    around.rows = <int>(min(row + 2, pair.layout.rows) - around.row)
    pair.may_be_counts = False
    return read_patch(&pair.layout, &around, unused)


cdef bint read_pair(Surface* surface, const Patch* patch, uint64_t* mines,
                    uint64_t* hidden) except False:
    cdef Pair* pair = <Pair*>surface
    cdef Patch strip = Patch(pair.click.cell.row, patch.col, 1, patch.cols)
    cdef Py_ssize_t at
    note_read(&pair.click, patch)
    read_patch(&pair.layout, patch, mines)
    if pair.is_first_read:      # the 3x3 around the click, of which only the click can be opened
        at, pair.is_first_read = strip.row - patch.row, False
        read_patch(&pair.opened, &strip, hidden + at)
        pair.found_mines, pair.found_closed = 0, hidden[at]
        hidden[at] &= ~mines[at]
    else:
        read_patch(&pair.opened, patch, hidden)
        for at in range(patch.rows):
            hidden[at] &= ~mines[at]
            pair.found_mines |= mines[at]
    if pair.may_be_counts:
        check_first_mine(pair, patch, mines)
    return True


cdef tuple expected_in_layout(const Pair* pair, tuple labels):
    """What a layout with no mines may hold beside counts."""
    if labels is ALL_TRUE:
        return ()
    expected = () if labels is COUNTS else labels
    if pair.layout.source == pair.opened.source:
        return (<object>pair.opened.marks[0].value, *expected)
    return expected


cdef inline int check_marks(Pair* pair, Plan* plan, bint opens, object mine,
                            tuple labels) except -1:
    """A click finds a closed cell and a mine, as a rule. If not, a mark may be wrongly named."""
    if not pair.found_closed:
        # An array's type has vouched for the form of its mark.
        if labels is not ALL_TRUE and pair.opened.form != VALUE_ARRAY:
            check_open_cell(&pair.opened, pair.click.cell)
    elif opens and mine is not None and not (shows_number(plan) or pair.found_mines):
        check_no_mines(&pair.layout, plan, mine, expected_in_layout(pair, labels))
    return 0


cdef inline object open_cells(CallersGrid* opened, Plan* plan, tuple labels, Returns returns):
    cdef Edit edit
    cdef Py_ssize_t count
    begin_edit(&edit, opened, labels)
    try:
        count = write_plan(&edit, plan)
        answer = count if returns == COUNT else report_plan(plan, returns)
        keep_edit(&edit)
    finally:
        end_edit(&edit)
    return answer


cdef inline object flood_pair(Pair* pair, Cell cell, object mine, tuple labels, Returns returns):
    cdef Plan plan
    begin_click(&pair.click, &pair.layout, cell, read_pair)
    pair.is_first_read = True
    pair.may_be_counts = mine is None and pair.layout.cell_type.kind != BOOLEAN
    cdef bint opens = plan_in_python(&plan, &pair.click) == OK
    try:
        check_distinct(&pair.opened, pair.click.first_read, pair.click.last_read)
        check_marks(pair, &plan, opens, mine, labels)
        if opens:
            return open_cells(&pair.opened, &plan, labels, returns)
    finally:
        discard(&plan)
    return report_nothing(returns)


def flood(layout, opened, cell, mine=None, hidden=None, labels=None, *, returns="cells"):
    """Open a cell on a program's own two grids, in place, and return the cells opened.

    Each grid is a list of rows or a 2-D array. Mines are the 1s of `layout`, or its equals of
    `mine`, which may be a set of values. `opened` is a mask, which is set to true; or its equals of
    `hidden` are the closed cells, and each gets its count, or `labels[count]`. `returns` is "cells"
    for a list, "array" for an (n, 2) array, or "count". After an error the grids are as they were.
    """
    cdef Returns wanted = parse_returns(returns)
    cdef Pair pair
    cdef Cell click
    cdef object answer = None
    parse_cell(cell, &click)
    begin_grid(&pair.layout, LAYOUT)
    begin_grid(&pair.opened, OPENED)
    try:
        measure_grid(&pair.layout, layout)
        measure_grid(&pair.opened, opened)
        if pair.layout.rows != pair.opened.rows or pair.layout.cols != pair.opened.cols:
            raise WrongValue(
                f"layout is {pair.layout.rows}x{pair.layout.cols}, "
                f"but opened is {pair.opened.rows}x{pair.opened.cols}"
            )
        if not is_inside(click, pair.layout.rows, pair.layout.cols):
            check_inside(cell, click, pair.layout.rows, pair.layout.cols)
        if mine is None:
            look_for_truth(&pair.layout, True, ZEROS)
        else:
            _mines = look_for_mines(&pair.layout, mine)     # the grid only borrows them
        if hidden is not None:
            _hidden = look_for(&pair.opened, hidden)
            written = labels_for(&pair.opened, labels)
            if layout is opened and mine is not None:
                check_labels(&pair.layout, written)
        elif labels is None:
            look_for_truth(&pair.opened, False, POSITIVE_NUMBERS)
            written = ALL_TRUE
        else:
            raise WrongType("labels needs hidden, the value of a closed cell, which cannot be "
                            "None: without it, opened is a mask and is set to true")
        check_writable(&pair.opened)
        answer = flood_pair(&pair, click, mine, written, wanted)
    finally:
        end_grid(&pair.layout)
        end_grid(&pair.opened)
        # An except clause would save the thread's state at every click, at a twentieth of its time.
        if answer is None and isinstance(sys.exception(), MemoryError):
            raise no_memory("this click; the grids are unchanged") from None
    return answer
