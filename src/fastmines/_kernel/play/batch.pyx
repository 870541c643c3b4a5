"""Many games in step, in arrays with a game along the first axis."""

from libc.stdint cimport int8_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastmines.errors import WrongIndex

from ..base.memory cimport Arena, Memory, readable, writable
from ..base.rng cimport longer_trail
from ..base.status cimport OK, OUT_OF_MEMORY, Status, check_memory
from ..base.stopping cimport Stop, StopFlag, own_or_watching
from ..base.views cimport HIDDEN, PLAYING
from ..bits.planes cimport layout_of_plane
from ..bits.words cimport prefetch
from .dealer cimport Dealer, number_of
from .moves cimport Field, open_cell, shape_field, standing_of


cdef enum:
    NOT_DEALT = -1
    AHEAD = 4   # a move's cells are fetched into the cache this many games before its turn


cdef inline int64_t next_cell(const BatchTurn* turn, int64_t area, int64_t at,
                              int64_t after) noexcept nogil:
    """The cell that game `at` opens after `after`, or first for -1. Gives -1 at the end."""
    cdef const uint8_t* mask
    cdef int64_t cell
    if turn.cells:
        return turn.cells[at] if after < 0 else -1
    mask = turn.masks + at * area
    for cell in range(after + 1, area):
        if mask[cell]:
            return cell
    return -1


cdef class Games:
    def __cinit__(self, Dealer dealer not None, int64_t size, layouts, views, status, indices):
        self.dealer, self.size, self.area = dealer, size, dealer.grid.rows * dealer.grid.cols
        self.layouts = writable(layouts, size * self.area)
        self.views = writable(views, size * self.area)
        self.status, self.indices = writable(status, size), writable(indices, size * 8)
        self.arena = Arena("the batch")
        self.safe_left = <int64_t*>self.arena.take(size, sizeof(int64_t))

    cdef void cover(self, int64_t slot, int64_t index) noexcept nogil:
        (<int64_t*>self.indices.data)[slot], self.status.data[slot] = index, PLAYING
        memset(self.views.data + slot * self.area, HIDDEN, self.area)
        memset(self.layouts.data + slot * self.area, 0, self.area)
        self.safe_left[slot] = NOT_DEALT

    def restart(self, slots, int64_t count, int64_t index, fresh):
        """Give some slots consecutive layout numbers, and the `fresh` layouts unless None."""
        cdef Memory chosen = readable(slots, count * 8)
        cdef Memory dealt = None if fresh is None else readable(fresh, count * self.area)
        cdef int64_t at, slot, area = self.area
        with nogil:
            for at in range(count):
                slot = (<int64_t*>chosen.data)[at]
                self.cover(slot, index + at)
                if dealt is not None:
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

    def keep_trails(self, trails):
        """Have each click that opens something lengthen its game's item of a uint64 array."""
        self.trails = writable(trails, self.size * 8)

    def outside_board(self, move, int64_t slot):
        cdef int64_t game = number_of(self.dealer, (<int64_t*>self.indices.data)[slot])
        return WrongIndex(
            f"move {move} for game {game} (slot {slot}) is outside the board: "
            f"flat indices run from 0 to {self.area - 1}"
        )

    cdef int check_cells(self, const BatchTurn* turn) except -1:
        cdef int64_t at
        for at in range(turn.count if turn.cells else 0):
            if not 0 <= turn.cells[at] < self.area:
                raise self.outside_board(turn.cells[at], turn.slots[at])
        return 0

    cdef Status deal_first_moves(self, const BatchTurn* turn, Stop* stop) noexcept nogil:
        """Deal for all the games that start in this turn, or for none."""
        cdef int64_t at, slot, cell, cols = self.dealer.grid.cols
        cdef Status status = OK
        for at in range(turn.count):
            slot = turn.slots[at]
            cell = next_cell(turn, self.area, at, -1) if self.safe_left[slot] == NOT_DEALT else -1
            if cell >= 0:
                self.dealer.deck.start_row, self.dealer.deck.start_col = cell // cols, cell % cols
                if self.seeds:
                    self.dealer.seed = self.seeds[slot]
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

    cdef Status open_cells(self, const BatchTurn* turn, int64_t* opened) noexcept nogil:
        """A move that runs out of memory is left out, and the others are made all the same."""
        cdef int64_t at, slot, cell, row
        cdef uint64_t* trails = NULL if self.trails is None else <uint64_t*>self.trails.data
        cdef Status status = OK
        cdef Field field
        shape_field(&field, self.dealer.grid.rows, self.dealer.grid.cols)
        for at in range(turn.count):
            if turn.cells and at + AHEAD < turn.count:
                cell = turn.slots[at + AHEAD] * self.area + turn.cells[at + AHEAD]
                prefetch(self.views.data, cell)
                prefetch(self.layouts.data, cell - field.cols)
                prefetch(self.layouts.data, cell + field.cols)
            slot, opened[at] = turn.slots[at], 0
            cell = next_cell(turn, self.area, at, -1) if self.status.data[slot] == PLAYING else -1
            if cell < 0:
                continue
            if self.safe_left[slot] == NOT_DEALT:
                self.safe_left[slot] = self.area - self.dealer.deck.mines
            # Vectors may run on into later games, whose bytes they leave as they were.
            field.grid.size = (self.size - slot) * self.area
            field.layout = self.layouts.data + slot * self.area
            field.view = <int8_t*>self.views.data + slot * self.area
            field.safe_left, field.exploded = self.safe_left[slot], False
            while cell >= 0 and standing_of(&field) == PLAYING:
                if trails and field.view[cell] == HIDDEN:
                    trails[slot] = longer_trail(trails[slot], cell)
                row = <uint32_t>cell // <uint32_t>field.cols
                if open_cell(&field, row, cell - row * field.cols) == OUT_OF_MEMORY:
                    status = OUT_OF_MEMORY
                cell = next_cell(turn, self.area, at, cell)
            opened[at] = self.safe_left[slot] - field.safe_left
            self.safe_left[slot], self.status.data[slot] = field.safe_left, standing_of(&field)
        return status

    cdef int play_turn(self, const BatchTurn* turn, int64_t* opened) except -1:
        cdef StopFlag flag = own_or_watching(None)
        cdef Status dealing, moving = OK
        with nogil:
            dealing = self.deal_first_moves(turn, &flag.stop)
            if dealing == OK:
                moving = self.open_cells(turn, opened)
        self.dealer.check(dealing, flag)
        return check_memory(moving, "some moves, which were left out")

    def step(self, slots, int64_t count, moves, bint as_masks, out):
        """Move in some slots. No other thread may change the moves meanwhile."""
        cdef Memory chosen = readable(slots, count * 8), opened = writable(out, count * 8)
        cdef Memory wanted = readable(moves, count * (self.area if as_masks else 8))
        cdef const int64_t* cells = NULL if as_masks else <int64_t*>wanted.data
        cdef BatchTurn turn = BatchTurn(<int64_t*>chosen.data, count, cells, wanted.data)
        self.check_cells(&turn)
        self.play_turn(&turn, <int64_t*>opened.data)
