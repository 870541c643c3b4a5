"""The count of mines among each cell's eight neighbours."""

from libc.stdint cimport uint8_t

from ..base.memory cimport Memory, readable, writable
from ..bits.lanes cimport (
    LANE_COUNT,
    Lanes,
    lanes_add,
    lanes_and,
    lanes_equal,
    lanes_load,
    lanes_of,
    lanes_or,
    lanes_store,
    lanes_to_bits,
)


# A row and the rows around it. Where one is missing, the row itself stands in and is masked out.
cdef struct Band:
    const uint8_t* above
    const uint8_t* level
    const uint8_t* below
    uint8_t above_mask, below_mask


cdef inline uint8_t column_sum(const Band* band, Py_ssize_t col) noexcept nogil:
    return ((band.above[col] & band.above_mask) + band.level[col]
            + (band.below[col] & band.below_mask))


cdef inline uint8_t count_cells(const Band* band, uint8_t* counts, Py_ssize_t start,
                                Py_ssize_t stop, Py_ssize_t cols) noexcept nogil:
    """Count one cell at a time. Returns the OR of the layout's bytes."""
    cdef uint8_t left = column_sum(band, start - 1) if start else 0
    cdef uint8_t middle = column_sum(band, start), right, seen = 0
    cdef Py_ssize_t col
    for col in range(start, stop):
        right = column_sum(band, col + 1) if col + 1 < cols else 0
        seen |= band.level[col]
        counts[col] = left + middle + right - band.level[col]
        left, middle = middle, right
    return seen


cdef inline Lanes both_sides(const uint8_t* cells) noexcept nogil:
    return lanes_add(lanes_load(cells - 1), lanes_load(cells + 1))


cdef inline Lanes masked_three(const uint8_t* cells, uint8_t mask) noexcept nogil:
    return lanes_and(lanes_add(both_sides(cells), lanes_load(cells)), lanes_of(mask))


cdef inline Lanes count_vector(const Band* band, uint8_t* counts, Py_ssize_t col) noexcept nogil:
    cdef Lanes outer = lanes_add(masked_three(band.above + col, band.above_mask),
                                 masked_three(band.below + col, band.below_mask))
    lanes_store(counts + col, lanes_add(outer, both_sides(band.level + col)))
    return lanes_load(band.level + col)


cdef bint count_row(Band band, uint8_t* counts, Py_ssize_t cols) noexcept nogil:
    """Returns whether every byte of the row was 0 or 1."""
    cdef Py_ssize_t last = cols - 1 - LANE_COUNT
    cdef Py_ssize_t col = LANE_COUNT - <Py_ssize_t>(<size_t>counts % LANE_COUNT)
    cdef Lanes seen
    if last < 1:
        return count_cells(&band, counts, 0, cols, cols) <= 1
    # The vectors at both ends overlap the others, so that those can be stored aligned.
    seen = count_vector(&band, counts, 1)
    while col < last:
        seen = lanes_or(seen, count_vector(&band, counts, col))
        col += LANE_COUNT
    seen = lanes_or(seen, count_vector(&band, counts, last))
    seen = lanes_or(seen, lanes_of(count_cells(&band, counts, 0, 1, cols)
                                   | count_cells(&band, counts, cols - 1, cols, cols) | 1))
    return lanes_to_bits(lanes_equal(seen, lanes_of(1))) == lanes_to_bits(lanes_of(0xff))


def count_neighbours(stack, out, Py_ssize_t layouts, Py_ssize_t rows, Py_ssize_t cols):
    """Fill `out`, and return whether it is right: that needs every byte to be 0 or 1."""
    cdef Memory mines = readable(stack, layouts * rows * cols)
    cdef Memory counts = writable(out, layouts * rows * cols)
    cdef Py_ssize_t layout, row, at
    cdef const uint8_t* level
    cdef bint clean = True, has_above, has_below
    if rows == 0 or cols == 0:
        return True
    with nogil:
        for layout in range(layouts):
            for row in range(rows):
                at = (layout * rows + row) * cols
                level, has_above, has_below = mines.data + at, row > 0, row + 1 < rows
                clean &= count_row(Band(level - cols * has_above, level, level + cols * has_below,
                                        0xff * has_above, 0xff * has_below),
                                   counts.data + at, cols)
    return clean
