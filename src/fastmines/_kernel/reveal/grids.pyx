"""The reveal on the two grids that a program keeps: its mines, and its open cells."""

from cpython.buffer cimport (
    PyBUF_RECORDS_RO,
    PyBuffer_Release,
    PyObject_CheckBuffer,
    PyObject_GetBuffer,
)
from cpython.object cimport PyObject
from cpython.sequence cimport PySequence_Check
from libc.math cimport NAN, fabs, floor
from libc.stdint cimport uint64_t

from ..base.arguments cimport Cell, check_inside, parse_cell, twin_rows
from ..base.status cimport BAD_INPUT, OK, OUT_OF_MEMORY, Status, no_memory
from ..bits.words cimport bit, low_bits
from .changes cimport Change, Changes, begin_changes, changed_cells, end_changes, note_plan
from .flood cimport Patch, Plan, Surface, discard, plan_click
from .values cimport (
    ANYTHING,
    BOOLEAN,
    FLOATING,
    NO_ARRAY,
    POSITIVE_NUMBERS,
    SIGNED,
    UNSIGNED,
    ZEROS,
    Others,
    Wanted,
    match_items,
    match_objects,
    may_be_other,
    store_item,
)


# The flood is nogil code, but this module calls it, and is called back, with the GIL held.
cdef extern from "Python.h" nogil:
    bint PY_LITTLE_ENDIAN
    bint PyList_CheckExact(PyObject* item)
    bint PyTuple_CheckExact(PyObject* item)
    Py_ssize_t PySequence_Fast_GET_SIZE(PyObject* sequence)
    PyObject** PySequence_Fast_ITEMS(PyObject* sequence)
    Py_ssize_t Py_REFCNT(PyObject* item)

cdef struct Grid:
    PyObject* source
    bint is_layout          # else it is `opened`
    Py_ssize_t rows, cols
    bint is_array           # it is indexed as [row, col], and not a row at a time
    int item_type           # unless NO_ARRAY, it is read through `buffer`
    bint has_buffer
    Py_buffer buffer
    Wanted wanted           # the mines, or the closed cells

cdef struct Pair:
    Surface surface
    Grid layout, opened
    Py_ssize_t first_read, last_read    # rows
    PyObject* errors        # a list, for what is raised within a callback of the flood


cdef inline str name_of(const Grid* grid):
    return "layout" if grid.is_layout else "opened"


cdef bint is_number(object item) except -1:
    return not isinstance(item, (str, bytes)) and hasattr(item, "__float__")


cdef inline bint is_plain_sequence(PyObject* item) noexcept nogil:
    return PyList_CheckExact(item) or PyTuple_CheckExact(item)


cdef inline int item_type_of(const Py_buffer* buffer) noexcept:
    cdef const char* code = buffer.format
    code += code[0] in b"@=" or code[0] == (c"<" if PY_LITTLE_ENDIAN else c">")
    if not (code[0] and not code[1] and buffer.strides):
        return NO_ARRAY
    if code[0] == c"?":
        return BOOLEAN
    if code[0] in b"BHILQN":
        return UNSIGNED + <int>buffer.itemsize
    if code[0] in b"bhilqn":
        return SIGNED + <int>buffer.itemsize
    return FLOATING + <int>buffer.itemsize if code[0] in b"fd" else NO_ARRAY


cdef int measure_grid(Grid* grid, object source) except -1:
    grid.source, grid.item_type, grid.is_array = <PyObject*>source, NO_ARRAY, False
    if not is_plain_sequence(grid.source):
        if PyObject_CheckBuffer(source):
            try:
                PyObject_GetBuffer(source, &grid.buffer, PyBUF_RECORDS_RO)
                grid.has_buffer = True
            except (BufferError, ValueError):   # no buffer can describe some of NumPy's types
                pass
        if grid.has_buffer and grid.buffer.ndim == 2:
            grid.item_type = item_type_of(&grid.buffer)
        grid.is_array = grid.item_type != NO_ARRAY or hasattr(source, "shape")
        if not grid.is_array and (isinstance(source, (str, bytes)) or not PySequence_Check(source)):
            raise TypeError(
                f"{name_of(grid)} is a list of rows or a 2-D array, not {type(source).__name__}"
            )
    if grid.item_type != NO_ARRAY:
        grid.rows, grid.cols = grid.buffer.shape[0], grid.buffer.shape[1]
    elif not grid.is_array:
        grid.rows = len(source)
        grid.cols = len(checked_row(grid, 0)) if grid.rows else 0
    elif len(source.shape) == 2:
        grid.rows, grid.cols = source.shape
    else:
        raise ValueError(f"{name_of(grid)} has the shape {source.shape}, not (rows, cols)")
    return 0


cdef inline object checked_row(const Grid* grid, Py_ssize_t row):
    cells = (<object>grid.source)[row]
    if type(cells) is list:
        return cells
    if not PySequence_Check(cells):
        raise TypeError(f"row {row} of {name_of(grid)} is {cells!r:.40}, not a list of cells")
    if not (grid.is_layout or hasattr(cells, "__setitem__")):
        raise TypeError(
            f"row {row} of opened is a {type(cells).__name__}, which cannot change in place: "
            "use [list(row) for row in opened]"
        )
    return cells


cdef inline bint can_hold(int item_type, double number) noexcept:
    cdef bint is_signed = item_type & SIGNED != 0
    cdef int bits = 1 if item_type == BOOLEAN else 8 * (item_type & 15) - is_signed
    cdef double most = low_bits(bits)
    return item_type > FLOATING or -(most + 1) * is_signed <= floor(number) == number <= most


cdef int look_for(Grid* grid, object value, Others others) except -1:
    cdef Wanted* wanted = &grid.wanted
    wanted[0] = Wanted(<PyObject*>value, type(value) is str, type(value) is str, NAN, False, others)
    if type(value) is int or is_number(value):
        wanted.number = value
        wanted.finds_nan = wanted.number != wanted.number
        wanted.is_plain = not fabs(wanted.number) >= 2.0 ** 53
    elif grid.item_type != NO_ARRAY:
        raise TypeError(f"{name_of(grid)} is an array of numbers, so no cell is {value!r:.40}")
    if others == ANYTHING and grid.item_type != NO_ARRAY and not can_hold(grid.item_type,
                                                                          wanted.number):
        raise ValueError(f"the item type of {name_of(grid)} cannot hold {value!r:.40}")
    return 0


cdef inline bint read_in_place(const Grid* grid, Py_ssize_t row, Py_ssize_t col, int count,
                               uint64_t* matches) noexcept nogil:
    cdef const Py_buffer* buffer = &grid.buffer
    cdef PyObject* cells
    if not grid.wanted.is_plain:
        return False
    if grid.item_type != NO_ARRAY:
        return match_items(&grid.wanted, grid.item_type, address_of(grid, row, col),
                           buffer.strides[1], count, matches)
    if not (is_plain_sequence(grid.source) and row < PySequence_Fast_GET_SIZE(grid.source)):
        return False
    cells = PySequence_Fast_ITEMS(grid.source)[row]
    return ((PyList_CheckExact(cells) or grid.is_layout and PyTuple_CheckExact(cells))
            and PySequence_Fast_GET_SIZE(cells) == grid.cols
            and match_objects(&grid.wanted, PySequence_Fast_ITEMS(cells) + col, count, matches))


cdef inline char* address_of(const Grid* grid, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    return <char*>grid.buffer.buf + row * grid.buffer.strides[0] + col * grid.buffer.strides[1]


cdef bint is_wanted(const Grid* grid, object item, Py_ssize_t row, Py_ssize_t col) except -1:
    if item != item if grid.wanted.finds_nan else item == <object>grid.wanted.value:
        return True
    if grid.wanted.others == ANYTHING:
        if isinstance(item, str) and item.strip() == str(<object>grid.wanted.value):
            raise TypeError(
                f"cell ({row}, {col}) of {name_of(grid)} is {str(item)!r}, which is text: "
                f"pass {'mine' if grid.is_layout else 'hidden'}={str(item)!r}"
            )
        return False
    if is_number(item) and may_be_other(grid.wanted.others, item):
        return False
    shown = str(item) if is_number(item) else repr(item)
    raise (ValueError if is_number(item) else TypeError)(
        f"cell ({row}, {col}) of {name_of(grid)} is {shown:.40}"
        + (", not 0 or 1: name the value of a mine, as in mine=-1" if grid.is_layout else
           ", not true or false: name the value of a closed cell, as in hidden=-1")
    )


cdef bint read_by_methods(Pair* pair, const Grid* grid, Py_ssize_t row, Py_ssize_t col, int count,
                          uint64_t* matches) noexcept with gil:
    """Any access may run the caller's code, which may change the grids, so nothing is borrowed."""
    cdef int at
    try:
        cells = <object>grid.source if grid.is_array else checked_row(grid, row)
        if not grid.is_array and len(cells) != grid.cols:
            raise ValueError(
                f"row {row} of {name_of(grid)} has {len(cells)} cells, but row 0 has {grid.cols}"
            )
        matches[0] = 0
        for at in range(count):
            item = cells[row, col + at] if grid.is_array else cells[col + at]
            matches[0] |= bit(at) * is_wanted(grid, item, row, col + at)
    except BaseException as error:
        (<list>pair.errors).append(error)
        return False
    return True


cdef bint read_pair(Surface* surface, const Patch* patch, uint64_t* mines,
                    uint64_t* hidden) noexcept nogil:
    cdef Pair* pair = <Pair*>surface
    cdef Py_ssize_t at, row, col = patch.col
    cdef int count = patch.cols
    pair.first_read = min(pair.first_read, patch.row)
    pair.last_read = max(pair.last_read, patch.row + patch.rows - 1)
    for at in range(patch.rows):
        row = patch.row + at
        if not ((read_in_place(&pair.layout, row, col, count, mines + at)
                 or read_by_methods(pair, &pair.layout, row, col, count, mines + at))
                and (read_in_place(&pair.opened, row, col, count, hidden + at)
                     or read_by_methods(pair, &pair.opened, row, col, count, hidden + at))):
            return False
        hidden[at] &= ~mines[at]
    return True


cdef int check_writable(const Grid* opened, bint takes_numbers) except -1:
    cdef const Py_buffer* buffer = &opened.buffer
    if takes_numbers and opened.wanted.number in (0, 1, 2, 3, 4, 5, 6, 7, 8):
        raise ValueError(
            f"hidden is {<object>opened.wanted.value!r}, which an open cell may show too: "
            "use another value, such as -1, or leave it out for a mask"
        )
    if opened.has_buffer and opened.is_array and buffer.readonly:
        raise ValueError("opened is read-only, and flood works in place: pass a copy")
    if opened.item_type != NO_ARRAY and (opened.rows > 1 and not buffer.strides[0]
                                         or opened.cols > 1 and not buffer.strides[1]):
        raise ValueError("opened is broadcast, so its cells share memory: pass a copy")
    return 0


cdef int check_distinct(const Grid* opened, Py_ssize_t first, Py_ssize_t last) except -1:
    cdef Py_ssize_t row, shared = 0
    if is_plain_sequence(opened.source) and last < PySequence_Fast_GET_SIZE(opened.source):
        for row in range(first, last + 1):
            shared += Py_REFCNT(PySequence_Fast_ITEMS(opened.source)[row]) > 1
        if shared < 2:
            return 0
    seen = {}
    for row in range(first, last + 1):
        cells = (<object>opened.source)[row]
        twin, _ = seen.setdefault(id(cells), (row, cells))
        if twin != row:
            raise twin_rows(twin, row)
    return 0


cdef inline object replace(const Grid* grid, const Change* change, object value):
    """Returns the old value."""
    cells = <object>grid.source if grid.is_array else (<object>grid.source)[change.row]
    if grid.is_array:
        old, cells[change.row, change.col] = cells[change.row, change.col], value
    else:
        old, cells[change.col] = cells[change.col], value
    return old


cdef int write_changes(const Grid* opened, const Changes* changes, bint takes_numbers) except -1:
    """Makes all of them or none."""
    cdef const Change* change
    cdef Py_ssize_t at, made = 0
    if opened.item_type != NO_ARRAY:
        for at in range(changes.count):
            change = &changes.items[at]
            store_item(opened.item_type, address_of(opened, change.row, change.col),
                       change.number if takes_numbers else 1)
        return 0
    cdef list olds = [None] * changes.count
    try:
        for at in range(changes.count):
            change = &changes.items[at]
            olds[at] = replace(opened, change, <object>change.number if takes_numbers else True)
            made += 1
    except BaseException:
        for at in range(made - 1, -1, -1):
            replace(opened, &changes.items[at], olds[at])
        raise
    return 0


cdef list flood_pair(Pair* pair, Cell cell, bint takes_numbers, Changes* changes):
    cdef list cells = []
    cdef Plan plan
    cdef Status status
    pair.surface = Surface(pair.layout.rows, pair.layout.cols, read_pair, NULL)
    pair.first_read = pair.last_read = cell.row
    pair.errors = <PyObject*>cells
    status = plan_click(&plan, &pair.surface, cell.row, cell.col)
    if status == OK:
        status = note_plan(changes, &plan)
        discard(&plan)
    if status == BAD_INPUT and cells:
        raise cells.pop()
    if status in (OUT_OF_MEMORY, BAD_INPUT):
        raise MemoryError
    if not pair.opened.is_array:
        check_distinct(&pair.opened, pair.first_read, pair.last_read)
    if status == OK:
        cells = changed_cells(changes)
        write_changes(&pair.opened, changes, takes_numbers)
    return cells


def flood(layout, opened, cell, *, mine=None, hidden=None):
    """Open a cell on a program's own two grids, in place, and return the cells opened.

    Each grid is a list of rows or a 2-D array. Mines are the 1s of `layout`, or its equals of
    `mine`. `opened` is a mask, which is set to true; or its equals of `hidden` are the closed
    cells, and each gets its count. After an error the grids are as they were.
    """
    cdef Pair pair
    cdef Changes changes
    cdef Cell click
    parse_cell(cell, &click)
    pair.layout.has_buffer = pair.opened.has_buffer = False
    pair.layout.is_layout, pair.opened.is_layout = True, False
    begin_changes(&changes, False)
    try:
        measure_grid(&pair.layout, layout)
        measure_grid(&pair.opened, opened)
        if pair.layout.rows != pair.opened.rows or pair.layout.cols != pair.opened.cols:
            raise ValueError(
                f"layout is {pair.layout.rows}x{pair.layout.cols}, "
                f"but opened is {pair.opened.rows}x{pair.opened.cols}"
            )
        check_inside(cell, click, pair.layout.rows, pair.layout.cols)
        look_for(&pair.layout, 1 if mine is None else mine, ZEROS if mine is None else ANYTHING)
        look_for(&pair.opened, 0 if hidden is None else hidden,
                 POSITIVE_NUMBERS if hidden is None else ANYTHING)
        check_writable(&pair.opened, hidden is not None)
        return flood_pair(&pair, click, hidden is not None, &changes)
    except MemoryError:
        raise no_memory("this click; the grids are unchanged") from None
    finally:
        end_changes(&changes)
        if pair.layout.has_buffer:
            PyBuffer_Release(&pair.layout.buffer)
        if pair.opened.has_buffer:
            PyBuffer_Release(&pair.opened.buffer)
