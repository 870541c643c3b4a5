"""Which cells of a caller's grid hold a mark.

Cells are read in place where `values` can, and else through the grid's own methods. Only the second
way raises, so each fault is diagnosed once.
"""

from cpython.object cimport PyObject
from libc.math cimport NAN, fabs, isinf
from libc.stdint cimport uint64_t

from fastmines.errors import WrongType, WrongValue

from ..base.holds cimport Hold, let_go
from ..base.marks cimport (
    BYTES,
    OBJECTS,
    TEXT,
    CellType,
    as_cell,
    as_labels,
    digit_of,
    fits_as_it_is,
    is_number,
    is_several,
)
from ..base.objects cimport is_small_integer, small_integer
from ..bits.words cimport bit
from .callers_grid cimport (
    COPIED,
    GRID,
    LAYOUT,
    OPENED,
    ROWS,
    VALUE_ARRAY,
    WORK_BY_METHODS,
    CallersGrid,
    add_work,
    address_of,
    cell_type_in,
    cells_of,
    hold_cells,
    name_of,
    next_patch,
)
from .flood cimport MOST_BLOCK_ROWS, Patch
from .values cimport (
    Strided,
    Three,
    judge_object,
    match_array,
    match_objects,
    match_three,
    may_be_other,
)
from .wanted cimport ANYTHING, MOST_MARKS, Wanted, want


COUNTS, ALL_TRUE = tuple(range(9)), (True,)
ZERO, ONE = 0, 1


cdef str option_of(const CallersGrid* grid):
    return "hidden" if grid.role == OPENED else "mine"


cdef str shown(object item):
    if is_number(item):
        return f"{item!s:.40}"
    return f"{str.__str__(item) if isinstance(item, str) else item!r:.40}"


cdef inline bint has_typed_rows(const CallersGrid* grid) noexcept:
    if grid.form != ROWS:
        return False
    cdef Hold hold
    cdef bint has_objects = hold_cells(&hold, grid, 0) != NULL
    let_go(&hold)
    return not has_objects


cdef object fitted_to_rows(CallersGrid* grid, object mark):
    """Rows that have a type nearly always share it, so the others are asked only on a refusal."""
    cdef CellType other
    grid.cell_type = cell_type_in((<object>grid.source)[0])
    try:
        return as_cell(grid.cell_type, mark, name_of(grid))
    except (TypeError, ValueError):
        for row in range(grid.rows):
            other = cell_type_in((<object>grid.source)[row])
            if other.kind != grid.cell_type.kind or other.size != grid.cell_type.size:
                grid.cell_type = CellType(OBJECTS, 0)
                return mark
        raise


cdef inline object fitted(CallersGrid* grid, object mark):
    if has_typed_rows(grid):
        return fitted_to_rows(grid, mark)
    if fits_as_it_is(grid.cell_type, <PyObject*>mark):
        return mark
    return as_cell(grid.cell_type, mark, name_of(grid))


cdef int want_value(Wanted* wanted, const CallersGrid* grid, object value) except -1:
    want(wanted, <PyObject*>value, NAN, False, ANYTHING)
    if is_small_integer(wanted.value):
        wanted.number, wanted.is_plain = small_integer(wanted.value), True
    elif grid.form == VALUE_ARRAY and grid.cell_type.kind in (TEXT, BYTES):
        wanted.number, wanted.is_plain = ord(value) if value else 0, True
    elif type(value) is str:
        wanted.is_text = wanted.is_plain = True
    elif value is None or is_several(value):    # equal to no number and no string
        wanted.is_plain = True
    elif is_number(value):
        if not (isinstance(value, int) and value.bit_length() > 53):
            wanted.number = value
            wanted.finds_nan = wanted.number != wanted.number
            wanted.is_plain = isinf(wanted.number) or not fabs(wanted.number) >= 2.0 ** 53
    return 0


cdef object look_for(CallersGrid* grid, object mark):
    grid.mark_count = 1
    mark = fitted(grid, mark)
    if is_small_integer(<PyObject*>mark):   # the usual mark, spared a call
        want(grid.marks, <PyObject*>mark, small_integer(<PyObject*>mark), True, ANYTHING)
    else:
        want_value(grid.marks, grid, mark)
    return mark


cdef bint holds_mark(CallersGrid* grid) except -1:
    cdef uint64_t matches[MOST_BLOCK_ROWS]
    cdef Patch patch = Patch(0, 0, 0, 0)
    cdef int row
    while next_patch(grid, &patch):
        read_patch(grid, &patch, matches)
        for row in range(patch.rows):
            if matches[row]:
                return True
    return False


cdef bint is_one_value(CallersGrid* grid, object mine, tuple parts) except -1:
    """Whether the mines are a tuple such as (255, 0, 0), whose parts other cells would equal."""
    if isinstance(mine, (set, frozenset)):
        return False
    for part in parts:
        if is_number(part) and part in COUNTS:
            look_for(grid, mine)
            return holds_mark(grid)
    return False


cdef list look_for_several(CallersGrid* grid, object mine):
    cdef tuple parts = tuple(mine)
    if not 0 < len(parts) <= MOST_MARKS:
        raise WrongValue(f"mine may name 1 to {<int>MOST_MARKS} values, not {len(parts)}")
    cdef list marks = [fitted(grid, part) for part in parts]
    if grid.cell_type.kind == OBJECTS:      # where a cell may itself be a tuple
        marks = [mine] if is_one_value(grid, mine, parts) else [*marks, mine]
    cdef int at
    grid.mark_count = <int>len(marks)
    for at in range(grid.mark_count):
        want_value(&grid.marks[at], grid, marks[at])
    return marks


cdef inline bint is_wanted(const Wanted* wanted, object item) except -1:
    mark = <object>wanted.value
    if item is mark:
        return True
    if (isinstance(mark, (tuple, list)) or type(mark) is range) and is_number(item):
        return False    # one of NumPy's numbers would answer for each part
    return item != item if wanted.finds_nan else item == mark


cdef inline bint looks_like(const CallersGrid* grid, const Wanted* wanted, object label) except -1:
    cdef int verdict = -1
    # A grid of counts is made to be printed, where a mine of "1" would pass for a count of 1.
    if grid.role == GRID and 0 <= digit_of(<object>wanted.value) == digit_of(label):
        return True
    if wanted.is_plain and grid.cell_type.kind not in (TEXT, BYTES):
        verdict = judge_object(wanted, <PyObject*>label)
    return is_wanted(wanted, label) if verdict < 0 else verdict


cdef int check_labels(const CallersGrid* grid, tuple labels) except -1:
    cdef int at, count
    for at in range(grid.mark_count):
        for count in range(9):
            if looks_like(grid, &grid.marks[at], labels[count]):
                raise WrongValue(
                    f"{option_of(grid)} is {<object>grid.marks[at].value!r:.40}, which a cell with "
                    f"a count of {count} would show too: use other labels, or a value such as -1"
                    + (", or leave it out for a mask" if grid.role == OPENED else "")
                )
    return 0


cdef tuple labels_for(const CallersGrid* grid, object labels):
    if labels is None and grid.cell_type.kind not in (TEXT, BYTES):
        if 0 <= grid.marks[0].number <= 8 or grid.role == GRID:
            check_labels(grid, COUNTS)
        return COUNTS
    labels = as_labels(grid.cell_type, "012345678" if labels is None else labels, name_of(grid))
    check_labels(grid, labels)
    return labels


cdef object bad_truth(const CallersGrid* grid, object item, Py_ssize_t row, Py_ssize_t col):
    if grid.role == COPIED:
        return WrongValue(f"a layout holds only 0 and 1, but ({row}, {col}) is {shown(item)}")
    found = f"cell ({row}, {col}) of {name_of(grid)} is {shown(item)}"
    if item is None:
        return WrongType(
            f"{found}, but mine=None asks for 0 and 1: name the value of a mine, as in mine=-1, "
            "or mine={None} if that is None" if grid.role == LAYOUT else
            f"{found}, but hidden=None asks for a mask of true and false: "
            "fill the grid with another value, such as -1, and pass hidden=-1"
        )
    return (WrongValue if is_number(item) else WrongType)(
        f"{found}, not 0 or 1: name the value of a mine, as in mine=-1" if grid.role == LAYOUT else
        f"{found}, not true or false: name the value of a closed cell, as in hidden=-1"
    )


cdef inline int judge_item(const Wanted* wanted, object item) except -2:
    """1 if it is the mark, 0 if it is another value, and -1 if no cell may hold it."""
    cdef double number
    if wanted.others == ANYTHING:
        return is_wanted(wanted, item)
    if not is_number(item):
        return 1 if is_wanted(wanted, item) else -1
    number = max(-2, min(item, 2)) if isinstance(item, int) else item   # which may be huge
    return 1 if number == wanted.number else may_be_other(wanted.others, number) - 1


cdef int read_by_methods(CallersGrid* grid, const Wanted* wanted, Py_ssize_t row, Py_ssize_t col,
                         int count, uint64_t* matches) except -1:
    """Any access may run the caller's code, which may change the grid, so nothing is borrowed."""
    cdef int at, verdict
    cells = cells_of(grid, row)
    matches[0] = 0
    for at in range(count):
        item = cells[col + at] if grid.form == ROWS else cells[row, col + at]
        verdict = judge_item(wanted, item)
        if verdict < 0:
            raise bad_truth(grid, item, row, col + at)
        matches[0] |= bit(at) * verdict
    return add_work(grid, WORK_BY_METHODS * count)


cdef inline Strided strided(const CallersGrid* grid, const Patch* patch) noexcept:
    return Strided(address_of(grid, patch.row, patch.col), grid.row_step, grid.col_step, patch.rows)


cdef int read_any_width(CallersGrid* grid, const Wanted* wanted, const Patch* patch,
                        uint64_t* matches) except -1:
    cdef PyObject** cells
    cdef Py_ssize_t at
    cdef Hold hold
    cdef bint is_read
    add_work(grid, patch.rows * patch.cols)
    if grid.form == VALUE_ARRAY and wanted.is_plain:
        if match_array(wanted, grid.cell_type, strided(grid, patch), patch.cols, matches):
            return 0
    for at in range(patch.rows):
        cells = hold_cells(&hold, grid, patch.row + at)
        is_read = (cells and wanted.is_plain
                   and match_objects(wanted, cells + patch.col, patch.cols, matches + at))
        let_go(&hold)
        if not is_read:
            read_by_methods(grid, wanted, patch.row + at, patch.col, patch.cols, matches + at)
    return 0


cdef bint match_three_wide(const CallersGrid* grid, const Wanted* wanted, const Patch* patch,
                           uint64_t* matches) noexcept:
    cdef PyObject** cells
    cdef Py_ssize_t at
    cdef Hold hold
    cdef bint is_read
    if grid.form == VALUE_ARRAY:
        return match_array(wanted, grid.cell_type, strided(grid, patch), <Three>3, matches)
    for at in range(patch.rows):
        cells = hold_cells(&hold, grid, patch.row + at)
        is_read = cells and match_three(wanted, cells + patch.col, matches + at)
        let_go(&hold)
        if not is_read:
            return False
    return True


cdef int read_several(CallersGrid* grid, const Patch* patch, uint64_t* matches) except -1:
    cdef uint64_t more[MOST_BLOCK_ROWS + 2]
    cdef int at, row
    read_equals(grid, grid.marks, patch, matches)
    for at in range(1, grid.mark_count):
        read_equals(grid, &grid.marks[at], patch, more)
        for row in range(patch.rows):
            matches[row] |= more[row]
    return 0
