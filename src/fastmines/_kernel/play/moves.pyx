"""The moves of a game, on its view and layout."""

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint64_t

from ..base.memory cimport Arena, Memory, readable, writable
from ..base.status cimport OK, OUT_OF_MEMORY, Status, no_memory
from ..base.views cimport EXPLODED, FLAG, HIDDEN, LOST, PLAYING, WON
from ..bits.lanes cimport match_bytes
from ..bits.words cimport low_bits, lowest_bit, without_lowest
from ..reveal.byte_surface cimport offset_of, shape_grid, show_numbers, strip_bytes
from ..reveal.flood cimport Patch, Plan, Surface, paint, plan_click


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
    cdef Py_ssize_t row
    cdef uint64_t cells
    show_numbers(field.grid, <uint8_t*>field.view, patch[0], opened, mines, 0, 0)
    if field.changed:
        for row in range(patch.rows):
            cells = opened[row]
            while cells:
                note_change(field,
                            offset_of(&field.grid, patch.row + row, patch.col + lowest_bit(cells)))
                cells = without_lowest(cells)


cdef inline void note_change(Field* field, int64_t cell) noexcept nogil:
    if field.changed and field.changed_count < field.grid.size:
        field.changed[field.changed_count] = <int32_t>cell
        field.changed_count += 1


cdef void shape_field(Field* field, int64_t rows, int64_t cols) noexcept nogil:
    shape_grid(&field.grid, rows, cols)
    field.grid.surface.read, field.grid.surface.write = read_field, write_field
    field.rows, field.cols, field.changed, field.changed_count = rows, cols, NULL, 0


cdef int8_t standing_of(const Field* field) noexcept nogil:
    return LOST if field.exploded else PLAYING if field.safe_left else WON


cdef Status open_cell(Field* field, int64_t row, int64_t col) noexcept nogil:
    cdef int64_t cell = row * field.cols + col
    cdef Plan plan
    cdef Status status
    if field.view[cell] != HIDDEN:
        return OK
    if field.layout[cell]:
        field.view[cell], field.exploded = EXPLODED, True
        note_change(field, cell)
        return OK
    if field.grid.turned:
        row, col = col, row
    status = plan_click(&plan, &field.grid.surface, row, col)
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


cdef class Moves:
    """Makes one game's moves in its arrays. The GIL is kept, so each move is atomic."""

    cdef Field field
    cdef Memory layout, view
    cdef Arena arena

    def __cinit__(self, layout, view, Py_ssize_t rows, Py_ssize_t cols):
        cdef Py_ssize_t cell
        self.layout, self.view = readable(layout, rows * cols), writable(view, rows * cols)
        self.arena = Arena("the game")
        shape_field(&self.field, rows, cols)
        self.field.layout, self.field.view = self.layout.data, <int8_t*>self.view.data
        self.field.changed = <int32_t*>self.arena.take_unset(rows * cols, sizeof(int32_t))
        for cell in range(rows * cols):
            self.field.safe_left += not self.field.layout[cell] and self.field.view[cell] < 0
            self.field.exploded |= self.field.view[cell] == EXPLODED

    @property
    def status(self):
        return standing_of(&self.field)

    def move(self, Py_ssize_t row, Py_ssize_t col, bint chord):
        """Reveal or chord, and return the cells that changed, in row-major order."""
        cdef Field before = self.field
        cdef Field* field = &self.field
        cdef Py_ssize_t at
        if not (0 <= row < field.rows and 0 <= col < field.cols):
            raise IndexError(f"cell ({row}, {col}) is outside the board")
        if standing_of(field) != PLAYING:
            return []
        field.changed_count = 0
        if (chord_cell(field, row, col) if chord else open_cell(field, row, col)) == OK:
            try:
                cells = sorted([field.changed[at] for at in range(field.changed_count)])
                return [(at // field.cols, at % field.cols) for at in cells]
            except MemoryError:
                pass
        for at in range(field.changed_count):
            field.view[field.changed[at]] = HIDDEN
        self.field = before
        raise no_memory("this move; the game is unchanged")
