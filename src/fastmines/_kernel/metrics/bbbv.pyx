"""Openings, islands and 3BV."""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from ..base.memory cimport Arena, Memory, readable, writable
from ..base.stopping cimport StopFlag, own_or_watching, should_stop
from ..bits.planes cimport Grid, count_plane, make_grid, make_plane, plane_of_layout
from ..bits.tile cimport (
    TILE_WORDS,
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
from ..bits.windows cimport (
    Window,
    flip_window,
    inner_cells,
    read_window,
    window_at,
    windows_across,
    windows_down,
)
from ..bits.words cimport bits_from, low_bits, lowest_bit, without_lowest


cdef enum:
    MARGIN = 2      # whether a cell touches an opening depends on mines two cells away

cdef struct Terrain:
    Tile blanks, lonely


cdef int make_ruler(Ruler* ruler, Arena arena, const Grid* grid) except -1:
    ruler.grid = grid
    ruler.blanks, ruler.lonely = make_plane(grid, arena), make_plane(grid, arena)
    ruler.runs = <Run*>arena.take(2 * most_runs(grid), sizeof(Run))
    return 0


cdef inline Terrain terrain_of(Tile board, Tile mines) noexcept nogil:
    cdef Terrain terrain
    terrain.blanks = without(board, around(mines))
    terrain.lonely = without(board, either(mines, around(terrain.blanks)))
    return terrain


cdef Metrics measure_plane(Ruler* ruler, const uint64_t* mines) noexcept nogil:
    cdef const Grid* grid = ruler.grid
    cdef Terrain terrain
    cdef int64_t openings
    if grid.is_tile:
        terrain = terrain_of(load_tile(grid.board), load_tile(mines))
        openings = count_tile_groups(terrain.blanks)
        return Metrics(openings + count_cells(terrain.lonely), openings,
                       count_tile_groups(terrain.lonely))
    map_terrain(ruler, mines)
    openings = count_groups(ruler, ruler.blanks)
    return Metrics(openings + count_plane(grid, ruler.lonely), openings,
                   count_groups(ruler, ruler.lonely))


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


cdef void map_terrain(Ruler* ruler, const uint64_t* mines) noexcept nogil:
    cdef const Grid* grid = ruler.grid
    cdef int64_t down, across
    cdef Window window
    cdef Terrain terrain
    cdef Tile inner
    memset(ruler.blanks, 0, grid.words * sizeof(uint64_t))
    memset(ruler.lonely, 0, grid.words * sizeof(uint64_t))
    for down in range(windows_down(grid, MARGIN)):
        for across in range(windows_across(grid, MARGIN)):
            window = window_at(down, across, MARGIN)
            inner = inner_cells(grid, window)
            terrain = terrain_of(read_window(grid, grid.board, window),
                                 read_window(grid, mines, window))
            flip_window(grid, ruler.blanks, window, both(terrain.blanks, inner))
            flip_window(grid, ruler.lonely, window, both(terrain.lonely, inner))


cdef inline int64_t most_runs(const Grid* grid) noexcept nogil:
    return grid.cols // 2 + 2


cdef inline int64_t list_runs(const Grid* grid, const uint64_t* plane, int64_t row,
                              Run* runs) noexcept nogil:
    cdef int64_t col, started = 0, stopped = 0
    cdef uint64_t shifted, firsts, stops
    for col in range(0, grid.pitch, 32):
        shifted = bits_from(plane, row * grid.pitch + col - 1)
        firsts = shifted >> 1 & ~shifted & low_bits(32)
        stops = ~(shifted >> 1) & shifted & low_bits(32)
        while firsts:
            runs[started].first = col + lowest_bit(firsts)
            started += 1
            firsts = without_lowest(firsts)
        while stops:
            runs[stopped].stop = col + lowest_bit(stops)
            stopped += 1
            stops = without_lowest(stops)
    return started


cdef inline int64_t root_of(Run* runs, int64_t run) noexcept nogil:
    while runs[run].parent != run:
        runs[run].parent = runs[runs[run].parent].parent
        run = runs[run].parent
    return run


cdef int64_t count_groups(Ruler* ruler, const uint64_t* plane) noexcept nogil:
    """Sweep down the rows with a union-find over the runs of just two of them."""
    cdef Run* runs = ruler.runs
    cdef int64_t above = 0, level = most_runs(ruler.grid), above_count = 0, count
    cdef int64_t row, upper, lower, upper_root, lower_root, groups = 0
    cdef bint upper_ends_first
    for row in range(ruler.grid.rows):
        count = list_runs(ruler.grid, plane, row, runs + level)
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


def measure_stack(stack, out, Py_ssize_t count, Py_ssize_t rows, Py_ssize_t cols):
    """Fill `out`, an int64 array of (count, 3), with each layout's 3BV, openings and islands."""
    cdef Memory layouts = readable(stack, count * rows * cols)
    cdef Memory metrics = writable(out, count * sizeof(Metrics))
    cdef StopFlag flag = own_or_watching(None)
    cdef Arena arena = Arena("measuring")
    cdef Grid grid
    cdef Ruler ruler
    cdef Py_ssize_t at
    make_grid(&grid, arena, rows, cols)
    make_ruler(&ruler, arena, &grid)
    cdef uint64_t* mines = make_plane(&grid, arena)
    with nogil:
        for at in range(count):
            if should_stop(&flag.stop, grid.words):
                break
            plane_of_layout(&grid, layouts.data + at * rows * cols, mines)
            (<Metrics*>metrics.data)[at] = measure_plane(&ruler, mines)
    flag.check()
