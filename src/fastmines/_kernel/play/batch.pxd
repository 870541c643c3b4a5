# Many games in step, in arrays with a game along the first axis.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from ..base.memory cimport Arena, Memory
from ..base.status cimport Status
from ..base.stopping cimport Stop
from .dealer cimport Dealer


# The moves of some games: a flat index on the board for each, or else a mask.
cdef struct BatchTurn:
    const int64_t* slots
    int64_t count
    const int64_t* cells
    const uint8_t* masks


# The caller lets one thread in at a time.
cdef class Games:
    cdef Dealer dealer
    cdef Memory layouts, views, status, indices
    cdef Memory trails          # or None
    cdef Arena arena
    cdef int64_t size, area
    cdef int64_t* safe_left     # or NOT_DEALT
    cdef const uint64_t* seeds  # if not NULL, each game's own, in place of the dealer's

    # Cover a game, and give it a layout number. The layout is dealt at its first move.
    cdef void cover(self, int64_t slot, int64_t index) noexcept nogil
    cdef int check_cells(self, const BatchTurn* turn) except -1
    cdef Status deal_first_moves(self, const BatchTurn* turn, Stop* stop) noexcept nogil
    cdef Status open_cells(self, const BatchTurn* turn, int64_t* opened) noexcept nogil
    # Fills `opened` with the safe cells that each move opened.
    cdef int play_turn(self, const BatchTurn* turn, int64_t* opened) except -1
