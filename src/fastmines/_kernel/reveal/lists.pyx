# cython: binding=True
"""The reveal on plain lists of plain strings, worked on where they lie.

None of the caller's code can run here, so items are borrowed. At anything unusual, right or wrong,
the click is abandoned before it has changed a cell, and `boards` takes it over.
"""

from cpython.object cimport PyObject
from libc.stdint cimport uint64_t

from ..base.arguments cimport Cell, is_inside, parse_cell
from ..base.holds cimport HAS_GIL
from ..base.status cimport HITS_MINE, NO_CHANGE, OK, Status
from ..bits.lanes cimport match_pointers
from ..bits.numbers cimport Numbers, not_blank, number_at, numbers_of
from ..bits.words cimport bit, low_bits, lowest_bit, without_lowest
from .boards cimport update_any_board
from .flood cimport Patch, Plan, Surface, discard, paint, plan_click
from .letters cimport (
    EXPLODED_MINE,
    HIDDEN_EMPTY,
    HIDDEN_MINE,
    as_byte,
    is_foreign,
    is_mine,
    letter_for,
    shows_count,
)
from .twins cimport find_twins


# The flood is nogil code, but this module calls it, and is called back, with the GIL held.
cdef extern from "Python.h" nogil:
    bint PyList_CheckExact(PyObject* item)
    bint PyTuple_CheckExact(PyObject* item)
    bint PyUnicode_CheckExact(PyObject* item)
    Py_ssize_t PySequence_Fast_GET_SIZE(PyObject* sequence)
    PyObject** PySequence_Fast_ITEMS(PyObject* sequence)
    Py_ssize_t PyUnicode_GET_LENGTH(PyObject* text)
    Py_UCS4 PyUnicode_READ_CHAR(PyObject* text, Py_ssize_t index)
    void Py_INCREF(PyObject* item)
    void Py_DECREF(PyObject* item)

# CPython shares its one-character strings, so nearly every cell is one of these very objects.
cdef tuple STRINGS = tuple([chr(code) for code in range(128)])
cdef PyObject** strings = PySequence_Fast_ITEMS(<PyObject*>STRINGS)

cdef struct ListRows:
    Surface surface
    PyObject** rows
    Py_ssize_t first_read, last_read    # rows


cdef inline bint read_row(PyObject** cells, int count, uint64_t* mines,
                          uint64_t* hidden) noexcept nogil:
    cdef uint64_t empty = match_pointers(<void**>cells, count, strings[<int>HIDDEN_EMPTY])
    cdef uint64_t mined = match_pointers(<void**>cells, count, strings[<int>HIDDEN_MINE])
    cdef uint64_t others = low_bits(count) & ~(empty | mined)
    cdef Py_UCS4 letter
    cdef int at
    while others:
        at = lowest_bit(others)
        if not PyUnicode_CheckExact(cells[at]) or PyUnicode_GET_LENGTH(cells[at]) != 1:
            return False
        letter, others = PyUnicode_READ_CHAR(cells[at], 0), without_lowest(others)
        if shows_count(letter):
            continue
        if letter == HIDDEN_EMPTY:
            empty |= bit(at)
        elif is_mine(as_byte(letter)):
            mined |= bit(at)
        elif is_foreign(as_byte(letter)):
            return False
    mines[0], hidden[0] = mined, empty
    return True


cdef bint read_lists(Surface* surface, const Patch* patch, uint64_t* mines,
                     uint64_t* hidden) noexcept nogil:
    cdef ListRows* lists = <ListRows*>surface
    cdef PyObject* line
    cdef Py_ssize_t row
    lists.first_read = min(lists.first_read, patch.row)
    lists.last_read = max(lists.last_read, patch.row + patch.rows - 1)
    for row in range(patch.rows):
        line = lists.rows[patch.row + row]
        if not (PyList_CheckExact(line) and PySequence_Fast_GET_SIZE(line) == surface.cols
                and read_row(PySequence_Fast_ITEMS(line) + patch.col, patch.cols, mines + row,
                             hidden + row)):
            return False
    return True


cdef inline void replace(PyObject** cell, PyObject* letter) noexcept nogil:
    cdef PyObject* old = cell[0]
    Py_INCREF(letter)
    cell[0] = letter
    Py_DECREF(old)


cdef inline void write_row(PyObject** cells, uint64_t opened, Numbers numbers) noexcept nogil:
    cdef PyObject* blank = strings[letter_for(0)]
    cdef uint64_t blanks = opened & ~not_blank(numbers), digits = opened ^ blanks
    cdef int at
    while blanks:
        replace(&cells[lowest_bit(blanks)], blank)
        blanks = without_lowest(blanks)
    while digits:
        at = lowest_bit(digits)
        replace(&cells[at], strings[letter_for(number_at(numbers, at))])
        digits = without_lowest(digits)


cdef void write_lists(Surface* surface, const Patch* patch, const uint64_t* opened,
                      const uint64_t* mines) noexcept nogil:
    cdef Py_ssize_t row
    for row in range(patch.rows):
        if opened[row]:
            write_row(PySequence_Fast_ITEMS((<ListRows*>surface).rows[patch.row + row]) + patch.col,
                      opened[row], numbers_of(mines + row))


cdef inline bint update_lists(PyObject* board, Cell cell) noexcept:
    """Make the click and return True, or change nothing and return False."""
    cdef ListRows lists
    cdef Plan plan
    cdef Status status
    cdef PyObject** clicked
    cdef Py_ssize_t twins[2]
    if not (PyList_CheckExact(board) or PyTuple_CheckExact(board)):
        return False
    lists.rows = PySequence_Fast_ITEMS(board)
    if PySequence_Fast_GET_SIZE(board) == 0 or not PyList_CheckExact(lists.rows[0]):
        return False
    lists.surface = Surface(PySequence_Fast_GET_SIZE(board),
                            PySequence_Fast_GET_SIZE(lists.rows[0]), read_lists, write_lists)
    if not is_inside(cell, lists.surface.rows, lists.surface.cols):
        return False
    lists.first_read = lists.last_read = cell.row
    status = plan_click(&plan, &lists.surface, cell.row, cell.col)
    if find_twins(lists.rows + lists.first_read, lists.last_read - lists.first_read + 1,
                  twins) != OK:
        discard(&plan)
        return False
    if status == OK:
        paint(&plan)
    elif status == HITS_MINE:
        clicked = PySequence_Fast_ITEMS(lists.rows[cell.row]) + cell.col
        replace(clicked, strings[<int>EXPLODED_MINE])
    return status in (OK, HITS_MINE, NO_CHANGE)


def update_board(board, click):
    """Click on a board of one-character strings, in place, and return the same board.

    A mine ('M') becomes 'X'. An empty cell ('E') shows its count of neighbouring mines, or becomes
    'B' and reveals its neighbours in turn. After an error the board is as it was.
    """
    cdef Cell cell
    parse_cell(click, &cell)
    # Only the GIL keeps every row as it is from the plan to the paint.
    if not (HAS_GIL and update_lists(<PyObject*>board, cell)):
        update_any_board(board, click, cell)
    return board


class Solution:
    """A drop-in for the class of the same name in the classic reveal problem."""

    __module__ = "fastmines"    # so that its pickles name no private module

    def updateBoard(self, board, click):
        """Click on the board in place and return it, as `update_board` does."""
        return update_board(board, click)
