"""Greedy ZiNi: the clicks, flags and chords of a player who always takes the best premium."""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memset

from ..base.memory cimport Arena, Layouts, Memory, readable_layouts, writable
from ..base.stopping cimport Stop, StopFlag, own_or_watching, should_stop
from ..bits.lanes cimport match_bytes
from ..bits.words cimport load_eight, lowest_bit, store_eight, without_lowest
from .max_tree cimport MaxTree, first_highest, make_max_tree, refresh
from .units cimport (
    BLANK,
    DONE,
    LONELY,
    MINE,
    SAFE_BASE,
    SHORE,
    Units,
    lay_out,
    make_units,
    solve_opening,
)


cdef enum:
    # A 1 in each of the bytes of a word that hold three cells of a column.
    THREE_CELLS = 0x010101


cdef inline uint64_t of_kind(uint64_t kinds, int kind) noexcept nogil:
    """A 1 in each of the first three bytes that holds this kind, which is a single bit."""
    return (kinds // kind) & THREE_CELLS


cdef inline int open_and_flag(Units* units, int64_t cell, bint chord,
                              Stop* stop) noexcept nogil:
    """Finish a cell, or its whole 3x3 a column at a time. Returns the number of flags."""
    cdef int64_t stride = units.stride, col
    cdef uint8_t* kinds = units.kinds + cell - 1
    cdef uint8_t* premiums = units.premiums + cell - 2
    cdef uint64_t rows = 0xffffff if chord else 0xff00, column, flags = 0, blanks = 0, around
    cdef uint64_t gains[5]
    for col in range(-chord, chord + 1):
        blanks |= of_kind(load_eight(kinds + col * stride) & rows, BLANK) << (1 + col)
    while blanks:
        col = lowest_bit(blanks) % 8 - 1
        if kinds[col * stride + lowest_bit(blanks) // 8]:
            solve_opening(units, cell + col * stride + lowest_bit(blanks) // 8 - 1, stop)
        blanks = without_lowest(blanks)
    memset(gains, 0, sizeof(gains))
    for col in range(-chord, chord + 1):
        column = load_eight(kinds + col * stride)
        store_eight(kinds + col * stride, column & ~rows)
        column &= rows
        flags += of_kind(column, MINE)
        # A new flag raises its neighbours' premiums by 1, and an opened lonely cell lowers them.
        # Eight premiums change in one addition. None leaves the range of its byte, so borrows
        # between the bytes cancel out. The product spreads each byte over three rows.
        around = (of_kind(column, MINE) - of_kind(column, LONELY)) * THREE_CELLS
        gains[col + 1] += around
        gains[col + 2] += around + ((of_kind(column, SHORE) | of_kind(column, LONELY)) << 8)
        gains[col + 3] += around
    for col in range(-1 - chord, 2 + chord):
        store_eight(premiums + col * stride, load_eight(premiums + col * stride) + gains[col + 2])
    return ((flags * THREE_CELLS) >> 16) & 0xff     # the sum of the three bytes


cdef inline void refresh_around(const Units* units, MaxTree* best, int64_t cell) noexcept nogil:
    """A move raises premiums up to two cells away."""
    cdef int64_t col, middle
    if units.stride < 64:
        refresh(best, max(cell - 2 * units.stride - 2, 0),
                min(cell + 2 * units.stride + 2, units.size - 1))
        return
    for col in range(-2, 3):
        middle = cell + col * units.stride
        refresh(best, max(middle - 2, 0), min(middle + 2, units.size - 1))


cdef inline int64_t next_unit(const Units* units, int64_t cell) noexcept nogil:
    """The first unsolved unit from a cell on, or a place past the end."""
    cdef uint64_t found
    while cell < units.size:
        found = match_bytes(units.kinds + cell, 32, BLANK)
        found |= match_bytes(units.kinds + cell, 32, LONELY)
        if found:
            return cell + lowest_bit(found)
        cell += 32
    return cell


cdef int64_t play(Units* units, MaxTree* best, Stop* stop) noexcept nogil:
    cdef int64_t cell, unit = 0, actions = 0
    refresh(best, 0, units.size - 1)
    while not should_stop(stop, 8):
        cell = first_highest(best, SAFE_BASE)
        if cell >= 0:
            actions += 1 + (units.kinds[cell] != DONE)
            actions += open_and_flag(units, cell, True, stop)
        else:
            unit = next_unit(units, unit)
            if unit >= units.size:
                break
            cell = unit
            actions += 1 + open_and_flag(units, cell, False, stop)
        refresh_around(units, best, cell)
    return actions


def zini_stack(stack, out):
    """Fill `out`, an int64 array, with each layout's greedy ZiNi."""
    cdef Layouts layouts = readable_layouts(stack)
    cdef Memory results = writable(out, layouts.count * sizeof(int64_t))
    cdef StopFlag flag = own_or_watching(None)
    cdef Arena arena = Arena("ZiNi")
    cdef Py_ssize_t at, rows = layouts.rows, cols = layouts.cols
    cdef Units units
    cdef MaxTree best
    make_units(&units, arena, rows, cols)
    make_max_tree(&best, arena, units.premiums, units.size)
    with nogil:
        for at in range(layouts.count):
            lay_out(&units, layouts.data + at * rows * cols, &flag.stop)
            if flag.stop.requested:
                break
            (<int64_t*>results.data)[at] = play(&units, &best, &flag.stop)
    flag.check()
