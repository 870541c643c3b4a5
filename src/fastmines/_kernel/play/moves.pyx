"""The moves of a game, on its view and layout."""

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint64_t

from ..base.arguments cimport Cell, check_inside, parse_cell
from ..base.memory cimport Memory, readable, writable
from ..base.status cimport OK, OUT_OF_MEMORY, Status, check_memory, no_memory
from ..base.views cimport EXPLODED, FLAG, HIDDEN, PLAYING
from ..bits.lanes cimport match_bytes
from ..bits.words cimport low_bits, lowest_bit, without_lowest
from ..reveal.byte_surface cimport offset_of, shape_grid, show_numbers, strip_bytes
from ..reveal.changes cimport (
    COUNT,
    Changes,
    Returns,
    Strip,
    begin_changes,
    end_changes,
    note_cell,
    note_plan,
    parse_returns,
    report_changes,
    report_nothing,
)
from ..reveal.flood cimport Patch, Plan, Surface, discard, paint, plan_click


cdef bint read_field(Surface* surface, const Patch* patch, uint64_t* mines,
                     uint64_t* hidden) noexcept nogil:
    cdef Field* field = <Field*>surface
    cdef Py_ssize_t row, offset = offset_of(&field.grid, patch.row, patch.col)
    cdef int count = patch.cols
    cdef uint8_t spare[64]
    cdef uint64_t safe
    for row in range(patch.rows):
        safe = match_bytes(strip_bytes(&field.grid, field.layout, offset, count, spare), count, 0)
        mines[row] = ~safe & low_bits(count)
        hidden[row] = safe & low_bits(count) & match_bytes(
            strip_bytes(&field.grid, <uint8_t*>field.view, offset, count, spare), count,
            <uint8_t>HIDDEN
        )
        offset += field.grid.row_step
    return True


cdef void write_field(Surface* surface, const Patch* patch, const uint64_t* opened,
                      const uint64_t* mines) noexcept nogil:
    cdef Field* field = <Field*>surface
    show_numbers(field.grid, <uint8_t*>field.view, patch[0], opened, mines, 0, 0)


cdef void shape_field(Field* field, int64_t rows, int64_t cols) noexcept nogil:
    shape_grid(&field.grid, rows, cols)
    field.grid.surface.read, field.grid.surface.write = read_field, write_field
    field.rows, field.cols, field.changes = rows, cols, NULL


cdef inline int mines_around(const Field* field, int64_t row, int64_t col) noexcept nogil:
    """A safe cell's count. Edges are masked, as random moves would make branches unpredictable."""
    cdef const uint8_t* cell = field.layout + row * field.cols + col
    cdef int left = col > 0, right = col + 1 < field.cols, down, is_there, mines = 0
    cdef const uint8_t* middle
    for down in range(-1, 2):
        is_there = <uint64_t>(row + down) < <uint64_t>field.rows
        middle = cell + is_there * down * field.cols
        mines += is_there * ((middle[-left] != 0) * left + (middle[0] != 0)
                             + (middle[right] != 0) * right)
    return mines


cdef Status open_cell(Field* field, int64_t row, int64_t col) noexcept nogil:
    cdef int64_t cell = row * field.cols + col
    cdef int8_t shown
    if field.view[cell] != HIDDEN:
        return OK
    shown = EXPLODED if field.layout[cell] else mines_around(field, row, col)
    if shown == 0:
        return open_blank(field, row, col)
    if field.changes and note_cell(field.changes, row, col) != OK:
        return OUT_OF_MEMORY
    field.view[cell] = shown
    field.exploded |= shown == EXPLODED
    field.safe_left -= shown != EXPLODED
    return OK


cdef Status open_blank(Field* field, int64_t row, int64_t col) noexcept nogil:
    cdef Plan plan
    cdef Status status
    if field.grid.turned:
        row, col = col, row
    status = plan_click(&plan, &field.grid.surface, row, col)
    if status == OK and field.changes and note_plan(field.changes, &plan) != OK:
        discard(&plan)
        return OUT_OF_MEMORY
    if status == OK:
        field.safe_left -= paint(&plan)
    return status


cdef Status chord_cell(Field* field, int64_t row, int64_t col) noexcept nogil:
    cdef int64_t top = max(row - 1, 0), bottom = min(row + 2, field.rows)
    cdef int64_t left = max(col - 1, 0), right = min(col + 2, field.cols)
    cdef int number = field.view[row * field.cols + col], flags = 0
    for row in range(top, bottom):
        for col in range(left, right):
            flags += field.view[row * field.cols + col] == FLAG
    if number == flags:
        for row in range(top, bottom):
            for col in range(left, right):
                if open_cell(field, row, col) == OUT_OF_MEMORY:
                    return OUT_OF_MEMORY
    return OK


cdef void hide_again(Field* field, const Changes* changes) noexcept nogil:
    cdef Py_ssize_t at
    cdef Strip strip
    for at in range(changes.count):
        strip = changes.strips[at]
        while strip.cells:
            field.view[strip.row * field.cols + strip.col + lowest_bit(strip.cells)] = HIDDEN
            strip.cells = without_lowest(strip.cells)


cdef void fill_changed(int32_t* grid, int64_t cols, const Changes* changes,
                       int32_t value) noexcept nogil:
    cdef Strip strip
    for strip in changes.strips[:changes.count]:
        while strip.cells:
            grid[strip.row * cols + strip.col + lowest_bit(strip.cells)] = value
            strip.cells = without_lowest(strip.cells)


cdef class Moves:
    """Makes one game's moves in its arrays, each with the game's lock held."""

    cdef Field field
    cdef Memory layout, view
    cdef object acquire, release    # of the lock; from here they take half the time of a `with`

    def __cinit__(self, layout, view, Py_ssize_t rows, Py_ssize_t cols, int64_t safe_left,
                  bint exploded, lock):
        self.acquire, self.release = lock.acquire, lock.release
        self.layout, self.view = readable(layout, rows * cols), writable(view, rows * cols)
        shape_field(&self.field, rows, cols)
        self.field.layout, self.field.view = self.layout.data, <int8_t*>self.view.data
        self.field.safe_left, self.field.exploded = safe_left, exploded

    @property
    def status(self):
        return standing_of(&self.field)

    cdef Cell checked(self, object cell) except *:
        cdef Cell parsed
        parse_cell(cell, &parsed)
        check_inside(cell, parsed, self.field.rows, self.field.cols)
        return parsed

    cdef int64_t reveal_unlisted(self, Cell click) except -1:
        """It is one plan, which fails before it writes, so nothing need be noted."""
        cdef Field* field = &self.field
        cdef int64_t safe_left = field.safe_left
        if open_cell(field, click.row, click.col) == OUT_OF_MEMORY:
            raise no_memory("this move; the game is unchanged")
        return safe_left - field.safe_left + field.exploded

    def move(self, cell, bint chord, returns, /):
        """Reveal or chord, and report the cells that changed."""
        cdef Returns wanted = parse_returns(returns)
        cdef Cell click = self.checked(cell)
        self.acquire()
        try:
            return self.make_move(click, chord, wanted)
        finally:
            self.release()

    cdef object make_move(self, Cell click, bint chord, Returns wanted):
        cdef Field* field = &self.field
        cdef int64_t safe_left = field.safe_left
        cdef Changes changes
        cdef Status status
        if standing_of(field) != PLAYING:
            return report_nothing(wanted)
        if wanted == COUNT and not chord:
            return self.reveal_unlisted(click)
        begin_changes(&changes, field.grid.turned, not chord)
        field.changes = &changes
        status = (chord_cell if chord else open_cell)(field, click.row, click.col)
        field.changes = NULL
        try:
            check_memory(status, "this move")
            return report_changes(&changes, wanted)
        except BaseException as error:
            hide_again(field, &changes)
            field.safe_left, field.exploded = safe_left, False
            if isinstance(error, MemoryError):
                raise no_memory("this move; the game is unchanged") from None
            raise
        finally:
            end_changes(&changes)

    def reveal_in_turn(self, clicks, Py_ssize_t count, opened_by):
        """Reveal the flat indices of an int64 array, in a game that no other thread has yet.

        Those that open something move to the array's front, and their count is returned. In
        `opened_by`, an int32 grid, each cell that opens gets the new place of its click.
        """
        cdef Field* field = &self.field
        cdef int64_t area = field.rows * field.cols, cell
        cdef Memory given = writable(clicks, count * 8), places = writable(opened_by, area * 4)
        cdef int64_t* cells = <int64_t*>given.data
        cdef int32_t made = 0
        cdef Changes changes
        cdef Status status
        for cell in cells[:count]:
            if standing_of(field) != PLAYING or field.view[cell] != HIDDEN:
                continue
            begin_changes(&changes, field.grid.turned, True)
            field.changes = &changes
            status = open_cell(field, cell // field.cols, cell % field.cols)
            field.changes = NULL
            fill_changed(<int32_t*>places.data, field.cols, &changes, made)
            end_changes(&changes)
            check_memory(status, "this move")
            cells[made] = cell
            made += 1
        return made

    def on_copy(self, view, lock):
        """The same game, on a copy of its view."""
        return Moves.__new__(Moves, <object>self.layout.buffer.obj, view, self.field.rows,
                             self.field.cols, self.field.safe_left, self.field.exploded, lock)
