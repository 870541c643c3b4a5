"""Many games in step, in arrays with a game along the first axis."""

from libc.stdint cimport int8_t, int64_t, uint8_t
from libc.string cimport memcpy, memset

from ..base.memory cimport Arena, Memory, readable, writable
from ..base.status cimport OK, OUT_OF_MEMORY, Status, check_memory
from ..base.stopping cimport Stop, StopFlag, own_or_watching
from ..base.views cimport HIDDEN, PLAYING
from ..bits.planes cimport layout_of_plane
from .dealer cimport Dealer
from .moves cimport Field, open_cell, shape_field, standing_of


cdef enum:
    NOT_DEALT = -1

# The moves of some games: a flat index for each, or else a mask.
cdef struct Turn:
    const int64_t* slots
    int64_t count
    const int64_t* cells
    const uint8_t* masks


cdef class Games:
    """The caller checks slots and cells, and lets one thread in at a time."""

    cdef Dealer dealer
    cdef Memory layouts, views, status, indices
    cdef Arena arena
    cdef int64_t size, area
    cdef int64_t* safe_left     # or NOT_DEALT

    def __cinit__(self, Dealer dealer not None, int64_t size, layouts, views, status, indices):
        self.dealer, self.size, self.area = dealer, size, dealer.grid.rows * dealer.grid.cols
        self.layouts = writable(layouts, size * self.area)
        self.views = writable(views, size * self.area)
        self.status, self.indices = writable(status, size), writable(indices, size * 8)
        self.arena = Arena("the batch")
        self.safe_left = <int64_t*>self.arena.take(size, sizeof(int64_t))

    def restart(self, slots, int64_t count, int64_t index, fresh):
        """Give some slots consecutive layout numbers, and the `fresh` layouts unless None."""
        cdef Memory chosen = readable(slots, count * 8)
        cdef Memory dealt = None if fresh is None else readable(fresh, count * self.area)
        cdef int64_t at, slot, area = self.area
        with nogil:
            for at in range(count):
                slot = (<int64_t*>chosen.data)[at]
                (<int64_t*>self.indices.data)[slot], self.status.data[slot] = index + at, PLAYING
                memset(self.views.data + slot * area, HIDDEN, area)
                if dealt is None:
                    memset(self.layouts.data + slot * area, 0, area)
                    self.safe_left[slot] = NOT_DEALT
                else:
                    memcpy(self.layouts.data + slot * area, dealt.data + at * area, area)
                    self.safe_left[slot] = area - self.dealer.deck.mines

    def load(self, layouts, views, status, indices):
        """Take the state of other games. One with nothing open has not been dealt."""
        cdef Memory own, source
        cdef int64_t slot, cell, shown, opened
        for own, values in [(self.layouts, layouts), (self.views, views), (self.status, status),
                            (self.indices, indices)]:
            source = readable(values, own.buffer.len)
            memcpy(own.data, source.data, own.buffer.len)
        for slot in range(self.size):
            shown = opened = 0
            for cell in range(slot * self.area, (slot + 1) * self.area):
                shown += <int8_t>self.views.data[cell] != HIDDEN
                opened += <int8_t>self.views.data[cell] >= 0
            self.safe_left[slot] = (self.area - self.dealer.deck.mines - opened if shown
                                    else NOT_DEALT)

    cdef inline int64_t next_cell(self, const Turn* turn, int64_t at, int64_t after) noexcept nogil:
        """A game's next cell to open after another, which may be -1; or -1 if there is none."""
        cdef const uint8_t* mask
        cdef int64_t cell
        if turn.cells:
            return turn.cells[at] if after < 0 else -1
        mask = turn.masks + at * self.area
        for cell in range(after + 1, self.area):
            if mask[cell]:
                return cell
        return -1

    cdef Status deal_first_moves(self, const Turn* turn, Stop* stop) noexcept nogil:
        """Deal for all the games that start in this turn, or for none."""
        cdef int64_t at, slot, cell, cols = self.dealer.grid.cols
        cdef Status status = OK
        for at in range(turn.count):
            slot = turn.slots[at]
            cell = self.next_cell(turn, at, -1) if self.safe_left[slot] == NOT_DEALT else -1
            if cell >= 0:
                self.dealer.deck.start_row, self.dealer.deck.start_col = cell // cols, cell % cols
                status = self.dealer.deal((<int64_t*>self.indices.data)[slot], stop)
                if status != OK:
                    break
                layout_of_plane(&self.dealer.grid, self.dealer.table.mines,
                                self.layouts.data + slot * self.area)
        if status != OK:
            for slot in range(self.size):
                if self.safe_left[slot] == NOT_DEALT:
                    memset(self.layouts.data + slot * self.area, 0, self.area)
        return status

    cdef Status open_cells(self, const Turn* turn, int64_t* opened) noexcept nogil:
        """A move that runs out of memory is left out, and the others are made all the same."""
        cdef int64_t at, slot, cell
        cdef Status status = OK
        cdef Field field
        shape_field(&field, self.dealer.grid.rows, self.dealer.grid.cols)
        for at in range(turn.count):
            slot, opened[at] = turn.slots[at], 0
            cell = self.next_cell(turn, at, -1) if self.status.data[slot] == PLAYING else -1
            if cell < 0:
                continue
            if self.safe_left[slot] == NOT_DEALT:
                self.safe_left[slot] = self.area - self.dealer.deck.mines
            field.layout = self.layouts.data + slot * self.area
            field.view = <int8_t*>self.views.data + slot * self.area
            field.safe_left, field.exploded = self.safe_left[slot], False
            while cell >= 0 and standing_of(&field) == PLAYING:
                if open_cell(&field, cell // field.cols, cell % field.cols) == OUT_OF_MEMORY:
                    status = OUT_OF_MEMORY
                cell = self.next_cell(turn, at, cell)
            opened[at] = self.safe_left[slot] - field.safe_left
            self.safe_left[slot], self.status.data[slot] = field.safe_left, standing_of(&field)
        return status

    def step(self, slots, int64_t count, moves, bint as_masks, out):
        """Move in some slots, and fill `out` with the safe cells that each opened."""
        cdef Memory chosen = readable(slots, count * 8), opened = writable(out, count * 8)
        cdef Memory wanted = readable(moves, count * (self.area if as_masks else 8))
        cdef const int64_t* cells = NULL if as_masks else <int64_t*>wanted.data
        cdef Turn turn = Turn(<int64_t*>chosen.data, count, cells, wanted.data)
        cdef StopFlag flag = own_or_watching(None)
        cdef Status dealing, moving = OK
        with nogil:
            dealing = self.deal_first_moves(&turn, &flag.stop)
            if dealing == OK:
                moving = self.open_cells(&turn, <int64_t*>opened.data)
        self.dealer.check(dealing, flag)
        check_memory(moving, "some moves, which were left out")
