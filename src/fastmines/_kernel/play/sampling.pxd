# Uniformly random layouts. docs/internals/dealing.md specifies the method, which must never change.

from libc.stdint cimport int64_t, uint64_t

from ..base.rng cimport Stream
from ..bits.planes cimport Grid


cdef struct Deck:
    const Grid* grid
    int64_t mines       # must fit in the cells that the first click leaves free
    int clearance       # around the start: -1 keeps no cell clear, 0 the cell, 1 its 3x3
    int64_t start_row, start_col


# How many cells the first click leaves free for mines.
cdef int64_t free_cells(const Deck* deck) noexcept nogil
cdef void deal_plane(const Deck* deck, Stream stream, uint64_t* mines) noexcept nogil
