# cython: binding=True
"""The counts of neighbouring mines, written into the grid that a program keeps its mines in."""

from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport uint64_t

from fastmines.errors import WrongValue

from ..base.arguments cimport Cell, check_inside
from ..base.memory cimport Arena
from ..base.status cimport no_memory
from ..bits.words cimport bit, low_bits
from .callers_grid cimport GRID, CallersGrid, begin_grid, end_grid, measure_grid, next_patch
from .edits cimport Edit, begin_edit, check_writable, end_edit, keep_edit, save_grid, write_patch
from .flood cimport MOST_BLOCK_ROWS, WORD_CELLS, Patch
from .misnaming cimport check_no_mines
from .reading cimport COUNTS, labels_for, look_for_mines, read_patch
from .twins cimport check_distinct


cdef inline uint64_t* mines_of(const CallersGrid* grid, uint64_t* mines, Patch patch) noexcept:
    """Each column of patches has a mask for each row, and an empty one at both ends."""
    return mines + patch.col // WORD_CELLS * (grid.rows + 2) + 1 + patch.row


cdef bint read_mines(CallersGrid* grid, uint64_t* mines) except -1:
    """Returns whether there is any."""
    cdef Patch patch = Patch(0, 0, 0, 0)
    cdef uint64_t* masks
    cdef uint64_t found = 0
    cdef int row
    while next_patch(grid, &patch):
        masks = mines_of(grid, mines, patch)
        read_patch(grid, &patch, masks)
        for row in range(patch.rows):
            found |= masks[row]
    return found != 0


cdef inline uint64_t inner_columns(const CallersGrid* grid, Patch patch) noexcept:
    """Those whose neighbours all lie in the patch. The patches beside it write the others."""
    cdef uint64_t columns = low_bits(patch.cols)
    if patch.col > 0:
        columns ^= bit(0)
    if patch.col + patch.cols < grid.cols:
        columns ^= bit(patch.cols - 1)
    return columns


cdef int write_counts(CallersGrid* grid, uint64_t* mines, tuple labels) except -1:
    cdef Patch patch = Patch(0, 0, 0, 0)
    cdef uint64_t safe[MOST_BLOCK_ROWS]
    cdef uint64_t* masks
    cdef int row
    cdef Edit edit
    begin_edit(&edit, grid, labels)
    try:
        save_grid(&edit)
        while next_patch(grid, &patch):
            masks = mines_of(grid, mines, patch)
            for row in range(patch.rows):
                safe[row] = ~masks[row] & inner_columns(grid, patch)
            write_patch(&edit, &patch, safe, masks)
        keep_edit(&edit)
    finally:
        end_edit(&edit)
    return 0


cdef int fill_grid(CallersGrid* grid, object mine, tuple labels) except -1:
    cdef Arena arena = Arena.__new__(Arena, "counting")
    if grid.rows > PY_SSIZE_T_MAX // 32 // grid.cols:   # a grid can claim any size
        raise MemoryError
    cdef uint64_t* mines = <uint64_t*>arena.take((grid.cols // WORD_CELLS + 1) * (grid.rows + 2),
                                                 sizeof(uint64_t))
    if not read_mines(grid, mines):
        if mine is None:
            raise WrongValue("mine is None, and no cell is: name the mine's value, as in mine=-1")
        check_no_mines(grid, NULL, mine, () if labels is COUNTS else labels)
    check_distinct(grid, 0, grid.rows - 1)
    return write_counts(grid, mines, labels)


def fill_counts(grid, mine, labels=None):
    """Give each cell that is no mine its count of neighbouring mines, in place.

    The grid is a list of rows or a 2-D array, and is returned. Its mines are the equals of `mine`,
    or of any value in it if that is a set, list or tuple. With `labels`, such as " 12345678", a
    cell gets `labels[count]`. After an error the grid is as it was.
    """
    cdef CallersGrid cells
    begin_grid(&cells, GRID)
    try:
        measure_grid(&cells, grid)
        check_inside(None, Cell(0, 0), cells.rows, cells.cols)
        check_writable(&cells)
        _marks = look_for_mines(&cells, mine)   # the grid only borrows them
        fill_grid(&cells, mine, labels_for(&cells, labels))
    except MemoryError:
        raise no_memory("the counts; the grid is unchanged") from None
    finally:
        end_grid(&cells)
    return grid
