"""Openings, islands and 3BV.

A blank is a cell away from all mines, and a lonely cell a safe one away from all blanks.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t

from ..base.memory cimport Arena, Layouts, Memory, readable_layouts, writable
from ..base.stopping cimport Stop, StopFlag, own_or_watching, should_stop
from ..bits.planes cimport Grid, make_grid, make_plane, plane_of_layout
from ..bits.tile cimport Tile, around, count_cells, either, load_tile, without
from .groups cimport (
    count_groups,
    count_half,
    count_tile_groups,
    from_left,
    from_right,
    make_sheet,
    make_sheets,
    three_rows,
)


cdef int make_ruler(Ruler* ruler, Arena arena, const Grid* grid) except -1:
    ruler.grid = grid
    if not grid.is_tile:
        make_sheets(&ruler.sheets, arena, grid)
        ruler.board = make_sheet(&ruler.sheets, arena)
        ruler.blanks = make_sheet(&ruler.sheets, arena)
        ruler.lonely = make_sheet(&ruler.sheets, arena)
        copy_to_sheet(grid.board, grid.words, ruler.board)
    return 0


cdef inline void copy_to_sheet(const uint64_t* plane, int64_t words,
                               uint32_t* sheet) noexcept nogil:
    cdef int64_t word
    for word in range(words):
        sheet[2 * word], sheet[2 * word + 1] = <uint32_t>plane[word], plane[word] >> 32


cdef inline uint32_t near(const uint32_t* half, int64_t pitch) noexcept nogil:
    cdef uint32_t level = three_rows(half, pitch)
    return (level | from_left(three_rows(half - 1, pitch), level)
            | from_right(level, three_rows(half + 1, pitch)))


cdef Metrics measure_sheets(Ruler ruler, const uint64_t* mines, Stop* stop) noexcept nogil:
    cdef int64_t at, openings, singles = 0, pitch = ruler.sheets.pitch
    cdef uint32_t* mined = ruler.sheets.spare
    copy_to_sheet(mines, ruler.grid.words, mined)
    for at in range(ruler.sheets.halves):
        ruler.blanks[at] = ruler.board[at] & ~near(mined + at, pitch)
    for at in range(ruler.sheets.halves):
        ruler.lonely[at] = ruler.board[at] & ~(mined[at] | near(ruler.blanks + at, pitch))
    for at in range(ruler.sheets.halves):
        singles += count_half(ruler.lonely[at])
    openings = count_groups(&ruler.sheets, ruler.blanks, stop)
    return Metrics(openings + singles, openings, count_groups(&ruler.sheets, ruler.lonely, stop))


cdef inline Metrics measure_tile(Tile board, Tile mines) noexcept nogil:
    cdef Tile blanks = without(board, around(mines))
    cdef Tile lonely = without(board, either(mines, around(blanks)))
    cdef int openings = count_tile_groups(blanks)
    return Metrics(openings + count_cells(lonely), openings, count_tile_groups(lonely))


cdef Metrics measure_plane(Ruler* ruler, const uint64_t* mines, Stop* stop) noexcept nogil:
    if ruler.grid.is_tile:
        return measure_tile(load_tile(ruler.grid.board), load_tile(mines))
    return measure_sheets(ruler[0], mines, stop)


cdef int measure_each(Layouts layouts, Metrics* metrics) except -1:
    cdef StopFlag flag = own_or_watching(None)
    cdef Arena arena = Arena("measuring")
    cdef Grid grid
    cdef Ruler ruler
    cdef Py_ssize_t at
    make_grid(&grid, arena, layouts.rows, layouts.cols)
    make_ruler(&ruler, arena, &grid)
    cdef uint64_t* mines = make_plane(&grid, arena)
    with nogil:
        for at in range(layouts.count):
            if should_stop(&flag.stop, grid.words):
                break
            plane_of_layout(&grid, layouts.data + at * grid.rows * grid.cols, mines)
            metrics[at] = measure_plane(&ruler, mines, &flag.stop)
    return flag.check()


def measure_layout(layout):
    """Return the 3BV, openings and islands."""
    cdef Layouts layouts = readable_layouts(layout)
    cdef Metrics metrics
    if layouts.count != 1:
        raise ValueError("expected one layout")
    measure_each(layouts, &metrics)
    return metrics.bbbv, metrics.openings, metrics.islands


def measure_stack(stack, out):
    """Fill `out`, an int64 array of (count, 3), with each layout's 3BV, openings and islands."""
    cdef Layouts layouts = readable_layouts(stack)
    cdef Memory metrics = writable(out, layouts.count * sizeof(Metrics))
    measure_each(layouts, <Metrics*>metrics.data)
