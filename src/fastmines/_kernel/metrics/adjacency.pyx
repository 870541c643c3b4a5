"""The count of mines among each cell's eight neighbours.

Rows and small layouts are not told apart: all are one run of bytes, so that vectors are full at any
width. Periodic masks drop the neighbours that would wrap around an edge.
"""

from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

from ..base.memory cimport Arena, Layouts, Memory, readable_layouts, writable
from ..bits.lanes cimport (
    LANE_COUNT,
    Lanes,
    lanes_add,
    lanes_after,
    lanes_and,
    lanes_before,
    lanes_load,
    lanes_min,
    lanes_of,
    lanes_store,
    lanes_subtract,
)


cdef enum:
    # A stack of layouts up to this size is one run. A larger layout is a run of its own, and so
    # needs no mask for its top and bottom rows.
    MOST_STACKED_CELLS = 1 << 14

# 0 in the first bytes of each period, and 0xff in the others.
cdef struct Mask:
    const uint8_t* bytes
    Py_ssize_t period       # a vector or more

cdef struct Run:
    const uint8_t* mines
    uint8_t* counts
    Py_ssize_t size, cols
    Mask has_left           # a cell has a right neighbour if the next one has a left one
    Mask has_above          # and a neighbour below if the cell a row on has one above

# The vector at `at`, and what is carried from one to the next.
cdef struct Cursor:
    Py_ssize_t at
    Py_ssize_t across, down     # in the masks; `down` is a vector ahead
    Lanes own                   # its mines
    Lanes previous, columns     # the sums over three rows, for the vector before and for this one


cdef Mask make_mask(Arena arena, Py_ssize_t period, Py_ssize_t zeros) except *:
    cdef Py_ssize_t at = 0, whole = (LANE_COUNT + period - 1) // period * period
    cdef Py_ssize_t size = whole + zeros + LANE_COUNT
    cdef uint8_t* bytes = <uint8_t*>memset(arena.take_unset(size, 1), 0xff, size)
    while at < size:
        memset(bytes + at, 0, min(zeros, size - at))
        at += period
    return Mask(bytes, whole)


cdef inline Py_ssize_t advanced(Mask mask, Py_ssize_t phase) noexcept nogil:
    return phase + LANE_COUNT - mask.period if phase + LANE_COUNT >= mask.period else (
        phase + LANE_COUNT)


cdef inline Lanes mines_at(const Run* run, Py_ssize_t at, bint near_end) noexcept nogil:
    """A bool array that is a view of other bytes can hold any value for True."""
    cdef uint8_t spare[LANE_COUNT]
    cdef Py_ssize_t first = max(at, 0), stop = min(at + LANE_COUNT, run.size)
    if not near_end or stop - first == LANE_COUNT:
        return lanes_min(lanes_load(run.mines + at), lanes_of(1))
    if stop <= first:
        return lanes_of(0)
    memset(spare, 0, LANE_COUNT)
    memcpy(&spare[first - at], run.mines + first, stop - first)
    return lanes_min(lanes_load(spare), lanes_of(1))


cdef inline Lanes next_counts(const Run* run, Cursor* cursor, bint is_stack,
                              bint near_end) noexcept nogil:
    cdef Py_ssize_t ahead = cursor.at + LANE_COUNT
    cdef Lanes own = mines_at(run, ahead, near_end), columns, left, right, counts
    cdef Lanes above = mines_at(run, ahead - run.cols, near_end)
    cdef Lanes below = mines_at(run, ahead + run.cols, near_end)
    if is_stack:
        above = lanes_and(above, lanes_load(run.has_above.bytes + cursor.down))
        below = lanes_and(below, lanes_load(run.has_above.bytes + cursor.down + run.cols))
        cursor.down = advanced(run.has_above, cursor.down)
    columns = lanes_add(own, lanes_add(above, below))
    left = lanes_and(lanes_before(cursor.previous, cursor.columns),
                     lanes_load(run.has_left.bytes + cursor.across))
    right = lanes_and(lanes_after(cursor.columns, columns),
                      lanes_load(run.has_left.bytes + cursor.across + 1))
    counts = lanes_add(lanes_add(left, right), lanes_subtract(cursor.columns, cursor.own))
    cursor.at, cursor.across = ahead, advanced(run.has_left, cursor.across)
    cursor.own, cursor.previous, cursor.columns = own, cursor.columns, columns
    return counts


cdef void count_near_end(const Run* run, Cursor* cursor, Py_ssize_t stop) noexcept nogil:
    cdef uint8_t spare[LANE_COUNT]
    cdef Py_ssize_t at, first, count
    cdef Lanes counts
    while cursor.at < stop:
        at, first = cursor.at, max(cursor.at, 0)
        count = min(at + LANE_COUNT, run.size) - first
        counts = next_counts(run, cursor, run.has_above.bytes != NULL, True)
        lanes_store(run.counts + at if count == LANE_COUNT else spare, counts)
        if 0 < count < LANE_COUNT:
            memcpy(run.counts + first, &spare[first - at], count)


cdef inline Cursor count_inside(Run run, Cursor cursor, bint is_stack) noexcept nogil:
    cdef uint8_t* target
    while cursor.at + 2 * LANE_COUNT + run.cols <= run.size:
        target = run.counts + cursor.at
        lanes_store(target, next_counts(&run, &cursor, is_stack, False))
    return cursor


cdef void count_run(const Run* run) noexcept nogil:
    cdef Cursor cursor
    # The cursor starts before the run, so that its sums are ready at the first cell, and at an
    # address that aligns the stores.
    cdef Py_ssize_t skipped = <size_t>run.counts % LANE_COUNT
    cursor.at, cursor.own = -skipped - LANE_COUNT, lanes_of(0)
    cursor.previous = cursor.columns = cursor.own
    cursor.across = (2 * run.has_left.period + cursor.at) % run.has_left.period
    cursor.down = run.has_above.period - skipped if skipped else 0
    count_near_end(run, &cursor, min(run.cols, run.size))
    if run.has_above.bytes:
        cursor = count_inside(run[0], cursor, True)
    else:
        cursor = count_inside(run[0], cursor, False)
    count_near_end(run, &cursor, run.size)


def count_neighbours(stack, out):
    """Fill `out`, which shares no memory with the stack."""
    cdef Layouts layouts = readable_layouts(stack)
    cdef Memory counts = writable(out, layouts.buffer.len)
    cdef Py_ssize_t _, area = layouts.rows * layouts.cols
    cdef Arena arena = Arena("counting")
    cdef Run run
    if not layouts.buffer.len:
        return
    run.mines, run.counts, run.size, run.cols = layouts.data, counts.data, area, layouts.cols
    run.has_left, run.has_above = make_mask(arena, layouts.cols, 1), Mask(NULL, LANE_COUNT)
    if layouts.count > 1 and area <= MOST_STACKED_CELLS:
        run.size, run.has_above = layouts.buffer.len, make_mask(arena, area, layouts.cols)
        with nogil:
            count_run(&run)
        return
    with nogil:
        for _ in range(layouts.count):
            count_run(&run)
            run.mines, run.counts = run.mines + area, run.counts + area
