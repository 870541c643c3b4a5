"""A layout's 3BV units: its openings, and its lonely numbers."""

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memset

from fastmines.errors import WrongValue

from ..base.arguments cimport Cell, check_inside
from ..base.memory cimport Arena, Layouts, Memory, readable, readable_layouts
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
from ..bits.planes cimport neighbour
from ..bits.words cimport lowest_bit, without_lowest


cdef enum:
    # Places in `members` have 32 bits, and it has three for each cell.
    MOST_CELLS = 1 << 29
    # A layout is transposed in bands of this many rows, which stay in the cache.
    BAND_ROWS = 64


cdef inline Lanes sum_of_nine(const uint8_t* values, int64_t stride) noexcept nogil:
    cdef Lanes total = lanes_of(0)
    cdef int step
    for step in range(9):
        total = lanes_add(total, lanes_load(values + neighbour(0, stride, step)))
    return total


cdef inline Lanes is_zero(Lanes values) noexcept nogil:
    return lanes_equal(values, lanes_of(0))


cdef void classify(Units* units, Stop* stop) noexcept nogil:
    """Tell the kinds of safe cell apart, and set the premiums but for what openings add.

    On entry `marks` is 1 at the mines, and every safe cell's kind is SHORE.
    """
    cdef int64_t vector, at, vectors = (units.size + LANE_COUNT - 1) // LANE_COUNT
    cdef int64_t stride = units.stride
    cdef Lanes kind, safe, mines, lonely
    for vector in range(vectors):
        at = vector * LANE_COUNT
        kind, mines = lanes_load(units.kinds + at), sum_of_nine(units.marks + at, stride)
        safe = lanes_equal(kind, lanes_of(SHORE))
        lanes_store(units.kinds + at,
                    lanes_select(lanes_and(safe, is_zero(mines)), lanes_of(BLANK), kind))
        lanes_store(units.premiums + at, lanes_subtract(
            lanes_select(safe, lanes_of(SAFE_BASE - 2), lanes_of(OTHER_BASE)), mines))
    if should_stop(stop, vectors):
        return
    mark_kind(units, BLANK, vectors)
    for vector in range(vectors):
        at = vector * LANE_COUNT
        kind = lanes_load(units.kinds + at)
        lonely = lanes_and(lanes_equal(kind, lanes_of(SHORE)),
                           is_zero(sum_of_nine(units.marks + at, stride)))
        lanes_store(units.kinds + at, lanes_select(lonely, lanes_of(LONELY), kind))
    if should_stop(stop, vectors):
        return
    mark_kind(units, LONELY, vectors)
    for vector in range(vectors):
        at = vector * LANE_COUNT
        lanes_store(units.premiums + at, lanes_add(lanes_load(units.premiums + at),
                                                   sum_of_nine(units.marks + at, stride)))


cdef inline void mark_kind(Units* units, uint8_t kind, int64_t vectors) noexcept nogil:
    cdef int64_t vector
    for vector in range(vectors):
        lanes_store(units.marks + vector * LANE_COUNT, lanes_and(
            lanes_equal(lanes_load(units.kinds + vector * LANE_COUNT), lanes_of(kind)),
            lanes_of(1)
        ))


cdef int64_t list_opening(Units* units, int32_t seed, int32_t start, Stop* stop) noexcept nogil:
    """List an opening at `start`, add it to its members' premiums, and return the list's end."""
    cdef int32_t* members = units.members
    cdef int32_t* starts = units.starts
    cdef int32_t* waiting = units.waiting
    cdef const uint8_t* kinds = units.kinds
    cdef uint8_t* premiums = units.premiums
    cdef int64_t stride = units.stride, end = start + 1, depth = 1, cell, other
    cdef int step
    cdef bint is_new
    members[start] = waiting[0] = seed
    starts[seed] = start
    while depth and not should_stop(stop, 4):
        depth -= 1
        cell = waiting[depth]
        for step in range(9):   # without branches, which the CPU could not predict
            if step != 4:
                other = neighbour(cell, stride, step)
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


cdef void lay_out(Units* units, const uint8_t* layout, Stop* stop) noexcept nogil:
    cdef int64_t band, row, col, cell, end = 1, rows = units.rows, cols = units.cols
    cdef uint8_t* kinds = units.kinds
    cdef uint8_t* column
    cdef uint64_t blanks
    for band in range((rows + BAND_ROWS - 1) // BAND_ROWS):
        if should_stop(stop, 4 * cols):
            return
        for col in range(cols):
            column = kinds + (col + 1) * units.stride + 1
            for row in range(band * BAND_ROWS, min((band + 1) * BAND_ROWS, rows)):
                # MINE for any byte but 0, and else SHORE, with no branch.
                column[row] = SHORE - ((layout[row * cols + col] + 255) >> 8)
    mark_kind(units, MINE, (units.size + LANE_COUNT - 1) // LANE_COUNT)
    if should_stop(stop, units.size // LANE_COUNT):
        return
    classify(units, stop)
    for band in range((units.size + STRETCH - 1) // STRETCH):
        cell = band * STRETCH
        if should_stop(stop, min(units.size - cell, STRETCH)):
            return
        memset(units.starts + cell, 0, min(units.size - cell, STRETCH) * sizeof(int32_t))
    for col in range(0, units.size, 64):
        if should_stop(stop, 16):
            return
        blanks = match_bytes(kinds + col, 64, BLANK)
        while blanks:
            cell = col + lowest_bit(blanks)
            if not (units.starts[cell] or stop.requested):
                end = list_opening(units, <int32_t>cell, <int32_t>end, stop)
            blanks = without_lowest(blanks)


cdef int make_units(Units* units, Arena arena, int64_t rows, int64_t cols) except -1:
    cdef int64_t spare = rows + 128
    check_inside(None, Cell(0, 0), rows, cols)
    units.rows, units.cols = rows, cols
    units.stride, units.size = rows + 2, (rows + 2) * (cols + 2)
    if units.size > MOST_CELLS:
        raise WrongValue(f"ZiNi takes {<int>MOST_CELLS} cells with a border, not {rows}x{cols}")
    units.premiums = <uint8_t*>arena.take(units.size + 2 * spare, 1) + spare
    units.kinds = <uint8_t*>arena.take(units.size + 64, 1)
    units.marks = <uint8_t*>arena.take(units.size + 2 * spare, 1) + spare
    units.starts = <int32_t*>arena.take_unset(units.size, sizeof(int32_t))
    # A cell borders two openings at most, and at most every other cell starts one.
    units.members = <int32_t*>arena.take_unset(3 * units.size, sizeof(int32_t))
    units.waiting = <int32_t*>arena.take_unset(units.size, sizeof(int32_t))
    return 0


def count_unsolved(layout, view):
    """The 3BV units of a layout that a view has left: an opening is one while a blank is closed."""
    cdef Layouts layouts = readable_layouts(layout)
    cdef int64_t row, col, cell, rows = layouts.rows, cols = layouts.cols, unsolved = 0
    cdef Memory shown = readable(view, rows * cols)
    cdef StopFlag flag = own_or_watching(None)
    cdef Arena arena = Arena("3BV")
    cdef Units units
    make_units(&units, arena, rows, cols)
    with nogil:
        lay_out(&units, layouts.data, &flag.stop)
    flag.check()
    for row in range(rows):
        for col in range(cols):
            cell = (col + 1) * units.stride + row + 1
            if <int8_t>shown.data[row * cols + col] < 0 and units.kinds[cell] in (BLANK, LONELY):
                unsolved += 1
                if units.kinds[cell] == BLANK:
                    solve_opening(&units, cell, &flag.stop)
    flag.check()
    return unsolved
