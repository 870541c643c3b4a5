"""Boards as Python sequences of any kind. All that is wrong with a board is diagnosed here.

Any access may run the caller's code, which may change the board, so nothing is borrowed from it.
"""

from cpython.bytearray cimport PyByteArray_AS_STRING
from cpython.sequence cimport PySequence_Check
from cpython.unicode cimport PyUnicode_GET_LENGTH, PyUnicode_READ_CHAR
from libc.stdint cimport uint8_t, uint64_t

from ..base.arguments cimport Cell, check_inside, foreign_byte, foreign_letter, twin_rows
from ..base.memory cimport Memory, readable
from ..base.status cimport HITS_MINE, OK, OUT_OF_MEMORY, Status, no_memory
from ..bits.words cimport bit
from .flood cimport Patch, Plan, Surface, paint, plan_click
from .letters cimport (
    EXPLODED_MINE,
    FIRST_VIEW_BYTE,
    HIDDEN_EMPTY,
    HIDDEN_MINE,
    is_foreign,
    is_foreign_byte,
    is_mine,
    letter_for,
)
from .numbers cimport number_at, numbers_of


cdef Py_ssize_t letter_of(object cell, Py_ssize_t row, Py_ssize_t col) except -1:
    cdef Py_ssize_t letter
    if not isinstance(cell, str):
        raise TypeError(
            f"cell ({row}, {col}) is {cell!r:.40}, not a string: "
            "use one-character strings such as 'E' and 'M', or call flood"
        )
    if PyUnicode_GET_LENGTH(cell) != 1:
        raise ValueError(
            f"cell ({row}, {col}) is {cell!r:.40}: use one character a cell, such as 'E' or 'M'"
        )
    letter = PyUnicode_READ_CHAR(cell, 0)
    if is_foreign(letter):
        raise foreign_letter(letter, row, col)
    return letter


cdef Py_ssize_t row_length(object cells, Py_ssize_t row) except -1:
    if not PySequence_Check(cells):
        raise TypeError(f"row {row} is {cells!r:.40}: a board is a list of lists of letters")
    return len(cells)


cdef Cell shape_of(object board) except *:
    if isinstance(board, (str, bytes)) or not PySequence_Check(board):
        raise TypeError(f"a board is a list of rows, not {type(board).__name__}")
    cdef Py_ssize_t rows = len(board)
    return Cell(rows, row_length(board[0], 0) if rows else 0)


cdef object row_of(object board, Py_ssize_t row, Py_ssize_t cols):
    cells = board[row]
    if row_length(cells, row) != cols:
        raise ValueError(
            f"row {row} has {len(cells)} cells, but row 0 has {cols}: make all rows the same length"
        )
    return cells


cdef struct EditSurface:
    Surface surface
    void* edit


cdef class Edit:
    """The changes of one click, gathered first so that they are made all or not at all."""

    cdef object board
    cdef Py_ssize_t cols
    cdef dict rows          # by number
    cdef dict numbers       # by the id of the row
    cdef list changes       # (row object, col, old cell, new letter)
    cdef object error       # raised within a callback of the flood

    def __cinit__(self, board, cols):
        self.board, self.cols = board, cols
        self.rows, self.numbers, self.changes = {}, {}, []

    cdef object row(self, Py_ssize_t row):
        if row in self.rows:
            return self.rows[row]
        cells = row_of(self.board, row, self.cols)
        if not hasattr(cells, "__setitem__"):
            raise TypeError(
                f"row {row} is a {type(cells).__name__}, which cannot change in place: "
                "use [list(row) for row in board]"
            )
        twin = self.numbers.setdefault(id(cells), row)
        if twin != row:
            raise twin_rows(min(twin, row), max(twin, row))
        self.rows[row] = cells
        return cells

    cdef int add(self, Py_ssize_t row, Py_ssize_t col, Py_UCS4 letter) except -1:
        cells = self.rows[row]
        self.changes.append((cells, col, cells[col], chr(letter)))
        return 0

    cdef int commit(self) except -1:
        cdef Py_ssize_t made = 0
        if self.error is not None:
            error, self.error = self.error, None
            raise error
        try:
            for cells, col, _, letter in self.changes:
                cells[col] = letter
                made += 1
        except BaseException:
            while made:
                made -= 1
                cells, col, old, _ = self.changes[made]
                cells[col] = old
            raise
        return 0


cdef bint read_cells(Surface* surface, const Patch* patch, uint64_t* mines,
                     uint64_t* hidden) noexcept with gil:
    cdef Edit edit = <Edit>(<EditSurface*>surface).edit
    cdef Py_ssize_t row, at, letter
    try:
        for row in range(patch.rows):
            cells = edit.row(patch.row + row)
            mines[row] = hidden[row] = 0
            for at in range(patch.cols):
                letter = letter_of(cells[patch.col + at], patch.row + row, patch.col + at)
                if letter == HIDDEN_EMPTY:
                    hidden[row] |= bit(at)
                elif is_mine(letter):
                    mines[row] |= bit(at)
    except BaseException as error:
        edit.error = error
    return edit.error is None


cdef void note_changes(Surface* surface, const Patch* patch, const uint64_t* opened,
                       const uint64_t* mines) noexcept with gil:
    cdef Edit edit = <Edit>(<EditSurface*>surface).edit
    cdef int row, at
    try:
        for row in range(patch.rows):
            for at in range(patch.cols):
                if opened[row] & bit(at) and edit.error is None:
                    edit.add(patch.row + row, patch.col + at,
                             letter_for(number_at(numbers_of(mines + row), at)))
    except BaseException as error:
        edit.error = error


cdef int update_sequences(object board, object click, Cell cell) except -1:
    cdef Cell shape = shape_of(board)
    check_inside(click, cell, shape.row, shape.col)
    cdef Edit edit = Edit(board, shape.col)
    cdef EditSurface target = EditSurface(
        Surface(shape.row, shape.col, read_cells, note_changes), <void*>edit
    )
    cdef Plan plan
    cdef Status status = plan_click(&plan, &target.surface, cell.row, cell.col)
    if status == OK:
        paint(&plan)
    elif status == HITS_MINE:
        if letter_of(edit.row(cell.row)[cell.col], cell.row, cell.col) == HIDDEN_MINE:
            edit.add(cell.row, cell.col, EXPLODED_MINE)
    if status == OUT_OF_MEMORY or isinstance(edit.error, MemoryError):
        edit.changes.clear()
        raise no_memory("this click; the board is unchanged")
    return edit.commit()


def pack_board(board):
    """Return a board's letters as a bytearray, with its rows and columns."""
    return pack(board, False)


def pack_marks_alike(board):
    """As `pack_board`, but a mark that no byte stands for becomes '?'."""
    return pack(board, True)


cdef tuple pack(object board, bint any_marks):
    cdef Cell shape = shape_of(board)
    cdef Py_ssize_t row, col, letter
    cdef uint8_t* target
    check_inside(None, Cell(0, 0), shape.row, shape.col)
    try:
        packed = bytearray(<object>shape.row * shape.col)
    except MemoryError:
        raise no_memory(f"a copy of the {shape.row}x{shape.col} board") from None
    target = <uint8_t*>PyByteArray_AS_STRING(packed)
    for row in range(shape.row):
        cells = row_of(board, row, shape.col)
        for col in range(shape.col):
            letter = letter_of(cells[col], row, col)
            if letter >= FIRST_VIEW_BYTE and any_marks:
                letter = c"?"
            elif letter >= FIRST_VIEW_BYTE:
                raise ValueError(
                    f"cell ({row}, {col}) is {chr(letter)!r}, which does not fit in a byte: "
                    "use a Latin-1 mark up to 'ü', such as 'F'"
                )
            target[row * shape.col + col] = <uint8_t>letter
    return packed, shape.row, shape.col


def unpack_board(packed, Py_ssize_t rows, Py_ssize_t cols, bint is_signed):
    """Return the bytes of a board as lists of one-character strings."""
    cdef Memory memory = readable(packed, rows * cols)
    cdef Py_ssize_t at
    check_inside(None, Cell(0, 0), rows, cols)
    for at in range(rows * cols):
        if is_foreign_byte(memory.data[at], is_signed):
            raise foreign_byte(memory.data[at], is_signed, at // cols, at % cols)
    try:
        return [list((<char*>memory.data + at * cols)[:cols].decode("latin-1"))
                for at in range(rows)]
    except MemoryError:
        raise no_memory(f"a {rows}x{cols} board as lists") from None
