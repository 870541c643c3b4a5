"""Counts the 8-connected groups in a set of cells."""

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memset

from ..base.memory cimport Arena
from ..base.stopping cimport Stop, should_stop
from ..bits.planes cimport TILE_WORDS, Grid
from ..bits.tile cimport (
    Tile,
    around,
    both,
    count_cells,
    east,
    either,
    is_empty,
    load_tile,
    north,
    south,
    taller,
    west,
    wider,
    without,
)
from ..bits.words cimport lowest_bit, without_lowest
from .sheets cimport RowRun, Sheets


cdef enum:
    SHRINKS_A_ROUND = 4
    # Once a round ends fewer than one group in this many halves, a sweep counts the rest sooner.
    HALVES_A_GROUP = 200


cdef inline Tile whole_tile() noexcept nogil:
    cdef uint64_t words[TILE_WORDS]
    memset(words, 0xff, sizeof(words))
    return load_tile(words)


cdef inline Tile holes_in(Tile cells, bint diagonal) noexcept nogil:
    """The other cells that cannot reach the tile's rim, with or without diagonal steps."""
    cdef Tile whole = whole_tile(), others = without(whole, cells), outside, reached
    cdef Tile inside = both(both(north(whole), south(whole)), both(east(whole), west(whole)))
    reached = without(others, inside)
    while True:
        outside = reached
        if diagonal:
            reached = both(around(both(around(outside), others)), others)
        else:
            reached = both(wider(both(taller(outside), others)), others)
            reached = both(wider(both(taller(reached), others)), others)
        if is_empty(without(reached, outside)):
            return without(others, outside)


cdef int count_tile_groups(Tile cells) noexcept nogil:
    """Count groups without visiting each, by Euler's formula.

    Sweep from the north-west: a group starts at each outward corner that faces that way, and at
    each inward one two groups merge or a hole closes. So the difference is groups less holes. The
    holes are counted as groups in turn; they join diagonally only if the groups around do not.
    """
    cdef int groups = 0
    cdef bint diagonal = True
    cdef Tile outward, inward
    while not is_empty(cells):
        outward = without(cells, either(south(cells), east(cells)))
        inward = without(both(south(cells), east(cells)), south(east(cells)))
        if diagonal:
            outward = without(outward, south(east(cells)))
        else:
            inward = both(inward, cells)
        groups += count_cells(outward) - count_cells(inward)
        diagonal = not diagonal
        cells = holes_in(cells, diagonal)
    return groups


cdef inline int64_t most_runs(const Sheets* sheets) noexcept nogil:
    return 16 * sheets.pitch + 1


cdef int make_sheets(Sheets* sheets, Arena arena, const Grid* grid) except -1:
    # Rounding up to whole vectors spares each loop a scalar tail, which is dear on small boards.
    sheets.halves, sheets.pitch = (2 * grid.words + 7) // 8 * 8, grid.pitch // 32
    sheets.spare = make_sheet(sheets, arena)
    sheets.runs = <RowRun*>arena.take_unset(2 * most_runs(sheets), sizeof(RowRun))
    return 0


cdef uint32_t* make_sheet(const Sheets* sheets, Arena arena) except NULL:
    cdef int64_t margin = sheets.pitch + 2
    return <uint32_t*>arena.take(sheets.halves + 2 * margin, sizeof(uint32_t)) + margin


cdef int64_t shrink(const uint32_t* cells, uint32_t* shrunk, int64_t halves,
                    int64_t pitch) noexcept nogil:
    """Levialdi's step, which returns the number of groups that end.

    Every group loses its lower left corners and fills its inward ones. That neither splits nor
    joins any, so a group ends only as a cell with no neighbour.
    """
    cdef uint32_t left, behind, others, ended = 0
    cdef const uint32_t* half
    cdef int64_t at
    for at in range(halves):
        half = cells + at
        left = from_left(half[-1], half[0])
        behind = left | half[pitch] | from_left(half[pitch - 1], half[pitch])
        others = (half[-pitch] | from_left(half[-pitch - 1], half[-pitch])
                  | from_right(three_rows(half, pitch), three_rows(half + 1, pitch)))
        shrunk[at] = (half[0] & behind) | (left & half[pitch])
        ended += count_half(half[0] & ~(behind | others))
    return ended


cdef inline bint is_clear(const uint32_t* cells, int64_t halves) noexcept nogil:
    cdef uint32_t any_cell = 0
    cdef int64_t at
    for at in range(halves):
        any_cell |= cells[at]
    return not any_cell


cdef inline int64_t list_runs(const uint32_t* row, int64_t pitch, RowRun* runs) noexcept nogil:
    cdef int64_t at, started = 0, stopped = 0
    cdef uint64_t left, firsts, stops
    for at in range(pitch):
        left = from_left(row[at - 1], row[at])
        firsts, stops = row[at] & ~left, left & ~row[at]
        while firsts:
            runs[started].first = 32 * at + lowest_bit(firsts)
            started += 1
            firsts = without_lowest(firsts)
        while stops:
            runs[stopped].stop = 32 * at + lowest_bit(stops)
            stopped += 1
            stops = without_lowest(stops)
    return started


cdef inline int64_t root_of(RowRun* runs, int64_t run) noexcept nogil:
    while runs[run].parent != run:
        runs[run].parent = runs[runs[run].parent].parent
        run = runs[run].parent
    return run


cdef int64_t sweep_groups(const Sheets* sheets, const uint32_t* cells, Stop* stop) noexcept nogil:
    """Sweep down the rows with a union-find over the runs of just two of them."""
    cdef RowRun* runs = sheets.runs
    cdef int64_t above = 0, level = most_runs(sheets), above_count = 0, count
    cdef int64_t row, upper, lower, upper_root, lower_root, groups = 0
    cdef bint upper_ends_first
    for row in range(sheets.halves // sheets.pitch):
        count = list_runs(cells + row * sheets.pitch, sheets.pitch, runs + level)
        if count and should_stop(stop, count):
            break
        for lower in range(level, level + count):
            runs[lower].parent = lower
        groups += count
        upper, lower = above, level
        while upper < above + above_count and lower < level + count:
            if runs[upper].first <= runs[lower].stop and runs[lower].first <= runs[upper].stop:
                upper_root, lower_root = root_of(runs, upper), root_of(runs, lower)
                # A run of this row stays the root, so none of them depends on the row above.
                runs[upper_root].parent = lower_root
                groups -= upper_root != lower_root
            upper_ends_first = runs[upper].stop < runs[lower].stop
            upper += upper_ends_first
            lower += 1 - upper_ends_first
        above, level, above_count = level, above, count
    return groups


cdef int64_t count_groups(const Sheets* sheets, uint32_t* cells, Stop* stop) noexcept nogil:
    """Most groups are small, and shrinking ends those far sooner than a sweep could count them."""
    cdef int64_t _, groups = 0, ended = sheets.halves
    while ended * HALVES_A_GROUP >= sheets.halves and not should_stop(stop, sheets.halves // 8):
        ended = 0
        for _ in range(SHRINKS_A_ROUND // 2):
            ended += shrink(cells, sheets.spare, sheets.halves, sheets.pitch)
            ended += shrink(sheets.spare, cells, sheets.halves, sheets.pitch)
        groups += ended
        if is_clear(cells, sheets.halves):
            return groups
    return groups + sweep_groups(sheets, cells, stop)
