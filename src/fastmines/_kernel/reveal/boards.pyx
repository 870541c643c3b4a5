"""The reveal on a board of any form."""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from ..base.arguments cimport Cell, check_inside
from ..base.status cimport HITS_MINE, OK, Status, no_memory
from ..bits.lanes cimport match_bytes
from ..bits.words cimport low_bits
from .callers_grid cimport BOARD, CallersGrid, begin_grid, end_grid, measure_grid
from .clicks cimport Click, begin_click, note_read, plan_in_python
from .edits cimport Edit, begin_edit, check_writable, end_edit, keep_edit, write_plan
from .flood cimport Patch, Plan, Surface, discard
from .letters cimport ANY_MARK, EXPLODED_MINE, HIDDEN_EMPTY, HIDDEN_MINE, letter_for
from .spelling cimport read_letters
from .twins cimport check_distinct


cdef tuple NUMBERS = tuple([chr(letter_for(count)) for count in range(9)])
cdef tuple EXPLOSION = (chr(EXPLODED_MINE),)

cdef struct Board:
    Click click
    CallersGrid grid


cdef bint read_board(Surface* surface, const Patch* patch, uint64_t* mines,
                     uint64_t* hidden) except False:
    cdef Board* board = <Board*>surface
    cdef uint64_t inside = low_bits(patch.cols)
    cdef uint8_t letters[64]
    cdef int row
    note_read(&board.click, patch)
    memset(letters, 0, sizeof(letters))
    for row in range(patch.rows):
        read_letters(&board.grid, patch.row + row, patch.col, patch.cols, letters, ANY_MARK)
        hidden[row] = inside & match_bytes(letters, patch.cols, HIDDEN_EMPTY)
        mines[row] = inside & (match_bytes(letters, patch.cols, HIDDEN_MINE)
                               | match_bytes(letters, patch.cols, EXPLODED_MINE))
    return True


cdef int write_click(CallersGrid* grid, Plan* plan, tuple labels) except -1:
    cdef Edit edit
    begin_edit(&edit, grid, labels)
    try:
        write_plan(&edit, plan)
        keep_edit(&edit)
    finally:
        end_edit(&edit)
    return 0


cdef int click_board(Board* board, Cell cell) except -1:
    cdef Plan plan
    cdef uint8_t clicked
    begin_click(&board.click, &board.grid, cell, read_board)
    cdef Status status = plan_in_python(&plan, &board.click)
    try:
        check_distinct(&board.grid, board.click.first_read, board.click.last_read)
        if status == OK:
            write_click(&board.grid, &plan, NUMBERS)
        elif status == HITS_MINE:
            read_letters(&board.grid, cell.row, cell.col, 1, &clicked, ANY_MARK)
            if clicked == HIDDEN_MINE:
                write_click(&board.grid, &plan, EXPLOSION)
    finally:
        discard(&plan)
    return 0


cdef int update_any_board(object source, object click, Cell cell) except -1:
    cdef Board board
    begin_grid(&board.grid, BOARD)
    try:
        measure_grid(&board.grid, source)
        check_inside(click, cell, board.grid.rows, board.grid.cols)
        check_writable(&board.grid)
        click_board(&board, cell)
    except MemoryError:
        raise no_memory("this click; the board is unchanged") from None
    finally:
        end_grid(&board.grid)
    return 0
