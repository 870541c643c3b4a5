"""Greedy ZiNi: the clicks, flags and chords of a player who always takes the best premium.

The arrays are column-major with a border, so that their order is the order that breaks ties.
"""

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memset

from fastmines.errors import WrongValue

from ..base.arguments cimport Cell, check_inside
from ..base.memory cimport Arena, Layouts, Memory, readable, readable_layouts, writable
from ..base.stopping cimport Stop, StopFlag, own_or_watching, should_stop
from ..bits.lanes cimport (
    LANE_COUNT,
    Lanes,
    lanes_add,
    lanes_and,
    lanes_equal,
    lanes_load,
    lanes_of,
    lanes_select,
    lanes_store,
    lanes_subtract,
    match_bytes,
)
from ..bits.words cimport load_eight, lowest_bit, store_eight, without_lowest
from .max_tree cimport MaxTree, first_highest, make_max_tree, refresh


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
    # Places in `members` have 32 bits, and it has three for each cell.
    MOST_CELLS = 1 << 29
    # A layout is transposed in bands of this many rows, which stay in the cache.
    BAND_ROWS = 64
    # A 1 in each of the bytes of a word that hold three cells of a column.
    THREE_CELLS = 0x010101
    # Loops over single cells ask whether to stop once in this many.
    STRETCH = 1 << 14

cdef struct Clicker:
    int64_t stride, size
    uint8_t* kinds
    uint8_t* marks          # scratch for sums
    uint8_t* premiums
    MaxTree best
    int32_t* starts         # for a blank cell, where its opening starts in `members`
    int32_t* members        # each opening's cells and shore, then -1; the first entry is unused
    int32_t* waiting


cdef inline Lanes sum_of_nine(const uint8_t* values, int64_t stride) noexcept nogil:
    cdef Lanes total = lanes_of(0)
    cdef int step
    for step in range(9):
        total = lanes_add(total, lanes_load(values + (step // 3 - 1) * stride + step % 3 - 1))
    return total


cdef inline Lanes is_zero(Lanes values) noexcept nogil:
    return lanes_equal(values, lanes_of(0))


cdef void classify(Clicker* clicker, Stop* stop) noexcept nogil:
    """Tell the kinds of safe cell apart, and set the premiums but for what openings add.

    On entry `marks` is 1 at the mines, and every safe cell's kind is SHORE.
    """
    cdef int64_t vector, at, vectors = (clicker.size + LANE_COUNT - 1) // LANE_COUNT
    cdef int64_t stride = clicker.stride
    cdef Lanes kind, safe, mines, lonely
    for vector in range(vectors):
        at = vector * LANE_COUNT
        kind, mines = lanes_load(clicker.kinds + at), sum_of_nine(clicker.marks + at, stride)
        safe = lanes_equal(kind, lanes_of(SHORE))
        lanes_store(clicker.kinds + at,
                    lanes_select(lanes_and(safe, is_zero(mines)), lanes_of(BLANK), kind))
        lanes_store(clicker.premiums + at, lanes_subtract(
            lanes_select(safe, lanes_of(SAFE_BASE - 2), lanes_of(OTHER_BASE)), mines))
    if should_stop(stop, vectors):
        return
    mark_kind(clicker, BLANK, vectors)
    for vector in range(vectors):
        at = vector * LANE_COUNT
        kind = lanes_load(clicker.kinds + at)
        lonely = lanes_and(lanes_equal(kind, lanes_of(SHORE)),
                           is_zero(sum_of_nine(clicker.marks + at, stride)))
        lanes_store(clicker.kinds + at, lanes_select(lonely, lanes_of(LONELY), kind))
    if should_stop(stop, vectors):
        return
    mark_kind(clicker, LONELY, vectors)
    for vector in range(vectors):
        at = vector * LANE_COUNT
        lanes_store(clicker.premiums + at, lanes_add(lanes_load(clicker.premiums + at),
                                                     sum_of_nine(clicker.marks + at, stride)))


cdef inline void mark_kind(Clicker* clicker, uint8_t kind, int64_t vectors) noexcept nogil:
    cdef int64_t vector
    for vector in range(vectors):
        lanes_store(clicker.marks + vector * LANE_COUNT, lanes_and(
            lanes_equal(lanes_load(clicker.kinds + vector * LANE_COUNT), lanes_of(kind)),
            lanes_of(1)
        ))


cdef int64_t list_opening(Clicker* clicker, int32_t seed, int32_t start, Stop* stop) noexcept nogil:
    """List an opening at `start`, add it to its members' premiums, and return the list's end."""
    cdef int32_t* members = clicker.members
    cdef int32_t* starts = clicker.starts
    cdef int32_t* waiting = clicker.waiting
    cdef const uint8_t* kinds = clicker.kinds
    cdef uint8_t* premiums = clicker.premiums
    cdef int64_t stride = clicker.stride, end = start + 1, depth = 1, cell, other
    cdef int step
    cdef bint is_new
    members[start] = waiting[0] = seed
    starts[seed] = start
    while depth and not should_stop(stop, 4):
        depth -= 1
        cell = waiting[depth]
        for step in range(9):   # without branches, which the CPU could not predict
            if step != 4:
                other = cell + (step // 3 - 1) * stride + step % 3 - 1
                is_new = starts[other] != start
                starts[other], members[end], waiting[depth] = start, <int32_t>other, <int32_t>other
                end += is_new
                depth += is_new & (kinds[other] == BLANK)
    while start < end and not should_stop(stop, min(end - start, STRETCH)):
        for other in range(start, min(start + STRETCH, end)):
            premiums[members[other]] += 1
        start += STRETCH
    members[end] = -1
    return end + 1


cdef inline void solve_opening(Clicker* clicker, int64_t blank, Stop* stop) noexcept nogil:
    cdef const int32_t* member = clicker.members + clicker.starts[blank]
    cdef uint8_t* kinds = clicker.kinds
    cdef uint8_t* premiums = clicker.premiums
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


cdef inline uint64_t of_kind(uint64_t kinds, int kind) noexcept nogil:
    """A 1 in each of the first three bytes that holds this kind, which is a single bit."""
    return (kinds // kind) & THREE_CELLS


cdef inline int open_and_flag(Clicker* clicker, int64_t cell, bint chord,
                              Stop* stop) noexcept nogil:
    """Finish a cell, or its whole 3x3 a column at a time. Returns the number of flags."""
    cdef int64_t stride = clicker.stride, col
    cdef uint8_t* kinds = clicker.kinds + cell - 1
    cdef uint8_t* premiums = clicker.premiums + cell - 2
    cdef uint64_t rows = 0xffffff if chord else 0xff00, column, flags = 0, blanks = 0, around
    cdef uint64_t gains[5]
    for col in range(-chord, chord + 1):
        blanks |= of_kind(load_eight(kinds + col * stride) & rows, BLANK) << (1 + col)
    while blanks:
        col = lowest_bit(blanks) % 8 - 1
        if kinds[col * stride + lowest_bit(blanks) // 8]:
            solve_opening(clicker, cell + col * stride + lowest_bit(blanks) // 8 - 1, stop)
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


cdef inline void refresh_around(Clicker* clicker, int64_t cell) noexcept nogil:
    """A move raises premiums up to two cells away."""
    cdef int64_t col, middle
    if clicker.stride < 64:
        refresh(&clicker.best, max(cell - 2 * clicker.stride - 2, 0),
                min(cell + 2 * clicker.stride + 2, clicker.size - 1))
        return
    for col in range(-2, 3):
        middle = cell + col * clicker.stride
        refresh(&clicker.best, max(middle - 2, 0), min(middle + 2, clicker.size - 1))


cdef inline int64_t next_unit(const Clicker* clicker, int64_t cell) noexcept nogil:
    """The first unsolved unit from a cell on, or a place past the end."""
    cdef uint64_t units
    while cell < clicker.size:
        units = match_bytes(clicker.kinds + cell, 32, BLANK)
        units |= match_bytes(clicker.kinds + cell, 32, LONELY)
        if units:
            return cell + lowest_bit(units)
        cell += 32
    return cell


cdef int64_t play(Clicker* clicker, Stop* stop) noexcept nogil:
    cdef int64_t cell, unit = 0, actions = 0
    refresh(&clicker.best, 0, clicker.size - 1)
    while not should_stop(stop, 8):
        cell = first_highest(&clicker.best, SAFE_BASE)
        if cell >= 0:
            actions += 1 + (clicker.kinds[cell] != DONE)
            actions += open_and_flag(clicker, cell, True, stop)
        else:
            unit = next_unit(clicker, unit)
            if unit >= clicker.size:
                break
            cell = unit
            actions += 1 + open_and_flag(clicker, cell, False, stop)
        refresh_around(clicker, cell)
    return actions


cdef void lay_out(Clicker* clicker, const uint8_t* layout, int64_t rows, int64_t cols,
                  Stop* stop) noexcept nogil:
    """Find the 3BV units of a layout, with every cell closed. A stop leaves that unfinished."""
    cdef int64_t band, row, col, cell, end = 1
    cdef uint8_t* kinds = clicker.kinds
    cdef uint8_t* column
    cdef uint64_t blanks
    for band in range((rows + BAND_ROWS - 1) // BAND_ROWS):
        if should_stop(stop, 4 * cols):
            return
        for col in range(cols):
            column = kinds + (col + 1) * clicker.stride + 1
            for row in range(band * BAND_ROWS, min((band + 1) * BAND_ROWS, rows)):
                # MINE for any byte but 0, and else SHORE, with no branch.
                column[row] = SHORE - ((layout[row * cols + col] + 255) >> 8)
    mark_kind(clicker, MINE, (clicker.size + LANE_COUNT - 1) // LANE_COUNT)
    if should_stop(stop, clicker.size // LANE_COUNT):
        return
    classify(clicker, stop)
    for band in range((clicker.size + STRETCH - 1) // STRETCH):
        cell = band * STRETCH
        if should_stop(stop, min(clicker.size - cell, STRETCH)):
            return
        memset(clicker.starts + cell, 0, min(clicker.size - cell, STRETCH) * sizeof(int32_t))
    for col in range(0, clicker.size, 64):
        if should_stop(stop, 16):
            return
        blanks = match_bytes(kinds + col, 64, BLANK)
        while blanks:
            cell = col + lowest_bit(blanks)
            if not (clicker.starts[cell] or stop.requested):
                end = list_opening(clicker, <int32_t>cell, <int32_t>end, stop)
            blanks = without_lowest(blanks)


cdef int make_clicker(Clicker* clicker, Arena arena, int64_t rows, int64_t cols) except -1:
    cdef int64_t spare = rows + 128
    check_inside(None, Cell(0, 0), rows, cols)
    clicker.stride, clicker.size = rows + 2, (rows + 2) * (cols + 2)
    if clicker.size > MOST_CELLS:
        raise WrongValue(f"ZiNi takes {<int>MOST_CELLS} cells with a border, not {rows}x{cols}")
    make_max_tree(&clicker.best, arena, clicker.size, clicker.stride + 8)
    clicker.premiums = clicker.best.levels[0]
    clicker.kinds = <uint8_t*>arena.take(clicker.size + 64, 1)
    clicker.marks = <uint8_t*>arena.take(clicker.size + 2 * spare, 1) + spare
    clicker.starts = <int32_t*>arena.take_unset(clicker.size, sizeof(int32_t))
    # A cell borders two openings at most, and at most every other cell starts one.
    clicker.members = <int32_t*>arena.take_unset(3 * clicker.size, sizeof(int32_t))
    clicker.waiting = <int32_t*>arena.take_unset(clicker.size, sizeof(int32_t))
    return 0


def zini_stack(stack, out):
    """Fill `out`, an int64 array, with each layout's greedy ZiNi."""
    cdef Layouts layouts = readable_layouts(stack)
    cdef Memory results = writable(out, layouts.count * sizeof(int64_t))
    cdef StopFlag flag = own_or_watching(None)
    cdef Arena arena = Arena("ZiNi")
    cdef Py_ssize_t at, rows = layouts.rows, cols = layouts.cols
    cdef Clicker clicker
    make_clicker(&clicker, arena, rows, cols)
    with nogil:
        for at in range(layouts.count):
            lay_out(&clicker, layouts.data + at * rows * cols, rows, cols, &flag.stop)
            if flag.stop.requested:
                break
            (<int64_t*>results.data)[at] = play(&clicker, &flag.stop)
    flag.check()


def count_unsolved(layout, view):
    """The 3BV units of a layout that a view has left: an opening is one while a blank is closed."""
    cdef Layouts layouts = readable_layouts(layout)
    cdef int64_t row, col, cell, rows = layouts.rows, cols = layouts.cols, unsolved = 0
    cdef Memory shown = readable(view, rows * cols)
    cdef StopFlag flag = own_or_watching(None)
    cdef Arena arena = Arena("3BV")
    cdef Clicker clicker
    make_clicker(&clicker, arena, rows, cols)
    with nogil:
        lay_out(&clicker, layouts.data, rows, cols, &flag.stop)
    flag.check()
    for row in range(rows):
        for col in range(cols):
            cell = (col + 1) * clicker.stride + row + 1
            if <int8_t>shown.data[row * cols + col] < 0 and clicker.kinds[cell] in (BLANK, LONELY):
                unsolved += 1
                if clicker.kinds[cell] == BLANK:
                    solve_opening(&clicker, cell, &flag.stop)
    flag.check()
    return unsolved
