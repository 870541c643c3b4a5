"""Checks that a mark which a read did not find was not wrongly named.

A mine that is named "x" for "X" equals no cell, so the mines would be opened or overwritten. A mark
is questioned only when the cells that were read lack it and look suspect. Only then does a click
search the rest of the grid, up to the first cell that holds the mark, and with none it is refused.
"""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from fastmines.errors import WrongType, WrongValue

from ..base.arguments cimport Cell
from ..base.marks cimport CHARACTER_CODES, digit_of, is_count, is_meant_by
from ..bits.words cimport bit, low_bits, lowest_bit
from .callers_grid cimport OPENED, CallersGrid, cell_at, name_of, next_patch
from .flood cimport MOST_BLOCK_ROWS, Patch, Plan, Stroke, next_stroke
from .reading cimport holds_mark, option_of, read_equals, shown, want_value
from .wanted cimport Wanted


cdef bint is_in_other_form(const CallersGrid* grid, object item, object mark) except -1:
    if grid.role == OPENED and type(item) is int and digit_of(item) >= 0:
        return False    # a count that an earlier click wrote
    if grid.cell_type.kind == CHARACTER_CODES and type(item) is int:
        return min(item, mark) <= 9 and abs(item - mark) == ord("0")    # a digit and its code
    return is_meant_by(item, mark)


cdef bint is_mark_in_other_form(const CallersGrid* grid, object item) except -1:
    cdef int at
    for at in range(grid.mark_count):
        if is_in_other_form(grid, item, <object>grid.marks[at].value):
            return True
    return False


cdef object wrong_form(const CallersGrid* grid, object mark, object item, Cell cell):
    option = option_of(grid)
    if callable(mark) and not isinstance(mark, type):
        return WrongType(f"{option} is the value that a cell equals, not a function")
    found = f"cell ({cell.row}, {cell.col}) of {name_of(grid)} is {shown(item)}"
    if isinstance(item, (list, tuple)):
        return WrongType(f"{found}, which does not equal {option}={mark!r:.40}: "
                         "pass one grid, with one value in each cell")
    verb = "is text and does not equal" if isinstance(item, str) else "does not equal"
    remedy = f"name what a cell holds, as in {option}={shown(item)}"
    if grid.role != OPENED:
        remedy += ", or give a set of all the values that mines have"
    return WrongType(f"{found}, which {verb} {option}={mark!r:.40}: {remedy}")


cdef class Survey:
    """The distinct values of some patches that hold no mine, until they give cause for doubt."""

    cdef CallersGrid* grid
    cdef object mine
    cdef tuple expected
    cdef list values, cells     # each value, and where it was first met
    cdef bint has_stray         # one of them is neither a count nor expected
    cdef object doubt           # the error to raise if the rest of the grid has no mine either

    cdef int meet(self, object value, Cell cell) except -1:
        self.values.append(value)
        self.cells.append((cell.row, cell.col))
        self.has_stray |= not self.is_expected(value)
        if is_mark_in_other_form(self.grid, value):
            self.doubt = wrong_form(self.grid, self.mine, value, cell)
        elif self.has_stray and len(self.values) > 1:
            self.doubt = WrongValue(
                f"no cell of {name_of(self.grid)} equals mine={self.mine!r:.40}, yet its cells "
                f"differ, as {shown(self.values[0])} at {self.cells[0]} and {shown(value)} at "
                f"{self.cells[-1]} do: name the value that its mines have"
            )
        return 0

    cdef bint is_expected(self, object value) except -1:
        if is_count(value):
            return True
        for other in self.expected:
            if value is other or value == other or (value != value and other != other):
                return True
        return False

    cdef int strike_out(self, object value, const Patch* patch, uint64_t* unknown) except -1:
        """Clear its equals in `unknown`. Returns the first row with a cell left, or the end."""
        cdef uint64_t equals[MOST_BLOCK_ROWS]
        cdef Wanted wanted
        cdef int row, first = patch.rows
        want_value(&wanted, self.grid, value)
        read_equals(self.grid, &wanted, patch, equals)
        for row in range(patch.rows - 1, -1, -1):
            unknown[row] &= ~equals[row]
            first = row if unknown[row] else first
        return first

    cdef int look_at(self, const Patch* patch) except -1:
        cdef uint64_t unknown[MOST_BLOCK_ROWS]
        cdef int row, struck = 0
        cdef Cell cell
        for row in range(patch.rows):
            unknown[row] = low_bits(patch.cols)
        row = 0
        while row < patch.rows and self.doubt is None:
            if struck == len(self.values):
                cell = Cell(patch.row + row, patch.col + lowest_bit(unknown[row]))
                self.meet(cell_at(self.grid, cell.row, cell.col), cell)
                unknown[row] ^= bit(cell.col - patch.col)   # it may not equal even itself
            if self.doubt is None:
                row = self.strike_out(self.values[struck], patch, unknown)
            struck += 1
        return 0


cdef int check_no_mines(CallersGrid* grid, Plan* plan, object mine, tuple expected) except -1:
    cdef Survey survey = Survey.__new__(Survey)
    cdef Stroke stroke
    survey.grid, survey.mine, survey.expected = grid, mine, expected
    survey.values, survey.cells = [], []
    memset(&stroke, 0, sizeof(stroke))
    while survey.doubt is None and (
        next_stroke(plan, &stroke) if plan else next_patch(grid, &stroke.patch)
    ):
        survey.look_at(&stroke.patch)
    if survey.doubt is not None and not (plan and holds_mark(grid)):
        doubt, survey.doubt = survey.doubt, None
        raise doubt
    return 0


cdef int check_open_cell(CallersGrid* grid, Cell cell) except -1:
    item = cell_at(grid, cell.row, cell.col)
    if is_mark_in_other_form(grid, item) and not holds_mark(grid):
        raise wrong_form(grid, <object>grid.marks[0].value, item, cell)
    return 0
