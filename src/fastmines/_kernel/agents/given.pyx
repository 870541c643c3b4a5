"""A dealer of the caller's own layouts."""

from libc.stdint cimport int64_t

from ..base.memory cimport Layouts, Memory, readable, readable_layouts
from ..base.status cimport BAD_INPUT, OK, STOPPED, Status
from ..base.stopping cimport Stop, should_stop
from ..bits.planes cimport make_plane, plane_of_layout
from ..play.dealer cimport Dealer


cdef class GivenDealer(Dealer):
    cdef Layouts layouts
    cdef Memory starts, given_numbers
    cdef int64_t count

    def give(self, stack, starts, numbers):
        """Each layout has a number, and a start as a flat index, or -1 for none."""
        cdef Layouts layouts = readable_layouts(stack)
        if layouts.rows != self.grid.rows or layouts.cols != self.grid.cols:
            raise ValueError("the layouts do not have the dealer's size")
        self.starts = readable(starts, layouts.count * sizeof(int64_t))
        self.given_numbers = readable(numbers, layouts.count * sizeof(int64_t))
        self.numbers = <int64_t*>self.given_numbers.data
        self.layouts, self.count = layouts, layouts.count

    def start_from(self, closed):
        """Have games start with only the cells of a mask closed."""
        cdef Memory mask = readable(closed, self.grid.rows * self.grid.cols)
        self.closed = make_plane(&self.grid, self.arena)
        plane_of_layout(&self.grid, mask.data, self.closed)

    cdef Status deal(self, int64_t index, Stop* stop) noexcept nogil:
        cdef int64_t cols = self.grid.cols, start
        if not 0 <= index < self.count:
            return BAD_INPUT
        start = (<int64_t*>self.starts.data)[index]
        self.deck.start_row = max(start, 0) // cols
        self.deck.start_col = start - self.deck.start_row * cols
        plane_of_layout(&self.grid, self.layouts.data + index * self.grid.rows * cols,
                        self.table.mines)
        return STOPPED if should_stop(stop, self.grid.words) else OK
