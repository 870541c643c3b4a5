# A layout's 3BV units: its openings, and its lonely numbers.
#
# The arrays are column-major with a border, so that their order is the one that breaks ZiNi's ties.

from libc.stdint cimport int32_t, int64_t, uint8_t

from ..base.memory cimport Arena
from ..base.stopping cimport Stop, should_stop


# What a cell is. All but DONE are closed.
cdef enum:
    DONE = 0        # open, flagged, or off the board
    MINE = 1
    SHORE = 2       # a number beside an opening
    BLANK = 4
    LONELY = 8      # a number that is a 3BV unit of its own

cdef enum:
    # A byte holds a cell's premium plus a base. That of mines and the border is so low that they
    # are never chosen.
    SAFE_BASE = 128
    OTHER_BASE = 32
    # Loops over single cells ask whether to stop once in this many.
    STRETCH = 1 << 14

cdef struct Units:
    int64_t rows, cols, stride, size
    uint8_t* kinds
    uint8_t* marks          # scratch for sums
    uint8_t* premiums       # what a chord at each cell would save; it has zeroed margins
    int32_t* starts         # for a blank cell, where its opening starts in `members`
    int32_t* members        # each opening's cells and shore, then -1; the first entry is unused
    int32_t* waiting


cdef int make_units(Units* units, Arena arena, int64_t rows, int64_t cols) except -1
# Find the units of a layout, with every cell closed. A stop leaves that unfinished.
cdef void lay_out(Units* units, const uint8_t* layout, Stop* stop) noexcept nogil


cdef inline void solve_opening(Units* units, int64_t blank, Stop* stop) noexcept nogil:
    cdef const int32_t* member = units.members + units.starts[blank]
    cdef uint8_t* kinds = units.kinds
    cdef uint8_t* premiums = units.premiums
    cdef int64_t cell = member[0], done = 0
    while cell >= 0:
        # The opening no longer counts for this cell's premium. But a cell that was closed also
        # stops costing a click, so only one that was open already is worse off.
        premiums[cell] -= kinds[cell] == DONE
        kinds[cell] = DONE
        done += 1
        cell = member[done]
        if done % STRETCH == 0 and should_stop(stop, STRETCH):
            return
