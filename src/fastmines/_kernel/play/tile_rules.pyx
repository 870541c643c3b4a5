"""Deductions for a whole tile at once.

They read the hidden mines, but only to save counting: each condition is shown below to be the same
as one on the numbers that a player sees.
"""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from ..base.memory cimport Arena
from ..base.stopping cimport Stop, should_stop
from ..bits.planes cimport TILE_COLS, TILE_ROWS, TILE_WORDS, Grid, has_cell, make_plane, remove_cell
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
    store_tile,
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
from ..bits.words cimport count_bits, low_bits, lowest_bit, without_lowest


cdef enum:
    MARGIN = 1
    INNER_ROWS = TILE_ROWS - 2 * MARGIN
    INNER_COLS = TILE_COLS - 2 * MARGIN


cdef inline Tile by_single_numbers(Tile numbers, Tile mined, Tile safe) noexcept nogil:
    """The cells that one number decides, given the unknown cells that are mined and safe.

    A number needs no more mines exactly when its unknown neighbours are all safe, and needs all of
    them exactly when none is. So it decides them unless it touches both kinds.
    """
    return around(without(numbers, both(around(mined), around(safe))))


cdef inline Tile by_pairs(Tile numbers, Tile mined, Tile safe) noexcept nogil:
    """The cells that two numbers side by side decide: the three beyond each end of the pair.

    The numbers differ by the mines at one end less those at the other. That equals the unknown
    cells at the first end exactly when all of those are mines, and the other end has none.
    """
    cdef Tile has_mine = taller(mined), has_safe = taller(safe), mixed, pairs, decided
    mixed = both(either(east(has_safe), west(west(has_mine))),
                 either(east(has_mine), west(west(has_safe))))
    pairs = without(both(numbers, west(numbers)), mixed)
    decided = taller(either(west(pairs), east(east(pairs))))

    has_mine, has_safe = wider(mined), wider(safe)
    mixed = both(either(south(has_safe), north(north(has_mine))),
                 either(south(has_mine), north(north(has_safe))))
    pairs = without(both(numbers, north(numbers)), mixed)
    return either(decided, wider(either(north(pairs), south(south(pairs)))))


cdef inline Tile two_west(Tile cells) noexcept nogil:
    return west(either(cells, west(cells)))


cdef inline Tile two_east(Tile cells) noexcept nogil:
    return east(either(cells, east(cells)))


cdef inline Tile two_north(Tile cells) noexcept nogil:
    return north(either(cells, north(cells)))


cdef inline Tile two_south(Tile cells) noexcept nogil:
    return south(either(cells, south(cells)))


cdef inline Tile by_pairs_apart(Tile numbers, Tile mined, Tile safe) noexcept nogil:
    """The same for two numbers with a cell between them, whose ends have six cells each."""
    cdef Tile has_mine = taller(mined), has_safe = taller(safe), mixed, middles, decided
    mixed = both(either(two_east(has_safe), two_west(has_mine)),
                 either(two_east(has_mine), two_west(has_safe)))
    middles = without(both(east(numbers), west(numbers)), mixed)
    decided = taller(either(two_west(middles), two_east(middles)))

    has_mine, has_safe = wider(mined), wider(safe)
    mixed = both(either(two_south(has_safe), two_north(has_mine)),
                 either(two_south(has_mine), two_north(has_safe)))
    middles = without(both(south(numbers), north(numbers)), mixed)
    return either(decided, wider(either(two_north(middles), two_south(middles))))


cdef inline Tile apply_rules(Tile inner, Tile mines, Tile unknown, bint use_pairs,
                             bint once) noexcept nogil:
    """The cells that are left unknown when the rules decide no more, or after one round."""
    cdef Tile safe_inner = without(inner, mines), numbers, mined, safe, decided
    while True:
        while not once:     # single numbers are cheaper, so they get an extra turn, or every turn
            decided = both(unknown, by_single_numbers(
                without(safe_inner, unknown), both(unknown, mines), without(unknown, mines)
            ))
            unknown = without(unknown, decided)
            if use_pairs:
                break
            if is_empty(decided):
                return unknown
        numbers = without(safe_inner, unknown)
        mined, safe = both(unknown, mines), without(unknown, mines)
        decided = by_single_numbers(numbers, mined, safe)
        if use_pairs:
            decided = either(decided, by_pairs(numbers, mined, safe))
        if is_empty(both(decided, unknown)) or once:
            return without(unknown, decided)
        unknown = without(unknown, decided)


cdef inline void note(Table* table, int64_t cell) noexcept nogil:
    table.journal[0] = cell
    table.journal += 1


cdef void note_all(Table* table, Window window, Tile cells) noexcept nogil:
    cdef uint64_t words[TILE_WORDS]
    cdef int64_t word, at
    store_tile(words, cells)
    for word in range(TILE_WORDS):
        while words[word]:
            at, words[word] = 64 * word + lowest_bit(words[word]), without_lowest(words[word])
            note(table,
                 (window.top + at // TILE_COLS) * table.grid.pitch + window.left + at % TILE_COLS)


cdef inline Tile still_unknown(Table* table, Window window, Tile inner, Tile mines, Tile unknown,
                               bint use_pairs) noexcept nogil:
    """A journal takes the rules a round at a time.

    They have one caller and make no call, so that their tiles stay in registers.
    """
    cdef Tile left, decided
    while True:
        left = apply_rules(inner, mines, unknown, use_pairs, table.journal != NULL)
        decided = without(unknown, left)
        if not table.journal or is_empty(decided):
            if not use_pairs:
                return left
            # This one seldom helps, so it comes last.
            decided = both(left, by_pairs_apart(without(inner, either(mines, left)),
                                                both(left, mines), without(left, mines)))
            if is_empty(decided):
                return left
        if table.journal:
            note_all(table, window, decided)
        unknown = without(left, decided)


cdef int make_table(Table* table, Arena arena, const Grid* grid) except -1:
    table.grid, table.mines, table.unknown = grid, make_plane(grid, arena), make_plane(grid, arena)
    table.down, table.across = windows_down(grid, MARGIN), windows_across(grid, MARGIN)
    table.awake = <int64_t*>arena.take(table.down * table.across, sizeof(int64_t))
    table.is_awake = <uint8_t*>arena.take(table.down * table.across, 1)
    table.awake_count, table.journal, table.open_proved, table.opened = 0, NULL, NULL, grid.board
    return 0


cdef void cover_all(Table* table) noexcept nogil:
    memcpy(table.unknown, table.grid.board, table.grid.words * sizeof(uint64_t))
    while table.awake_count:
        next_awake(table)


cdef inline Window next_awake(Table* table) noexcept nogil:
    table.awake_count -= 1
    cdef int64_t at = table.awake[table.awake_count]
    table.is_awake[at] = False
    return window_at(at // table.across, at % table.across, MARGIN)


cdef void wake(Table* table, int64_t top, int64_t bottom, int64_t left,
               int64_t right) noexcept nogil:
    """Wake every window that shows part of a box of cells."""
    cdef int64_t down, across, at
    for down in range(max(top - MARGIN, 0) // INNER_ROWS,
                      min((bottom + MARGIN) // INNER_ROWS + 1, table.down)):
        for across in range(max(left - MARGIN, 0) // INNER_COLS,
                            min((right + MARGIN) // INNER_COLS + 1, table.across)):
            at = down * table.across + across
            if not table.is_awake[at]:
                table.is_awake[at], table.awake[table.awake_count] = True, at
                table.awake_count += 1


cdef void uncover(Table* table, int64_t cell) noexcept nogil:
    cdef int64_t row, col
    if table.journal and has_cell(table.unknown, cell):
        note(table, cell)
    remove_cell(table.unknown, cell)
    if not table.grid.is_tile:
        row, col = cell // table.grid.pitch, cell % table.grid.pitch
        wake(table, row, row, col, col)


cdef inline void wake_others(Table* table, Window window, Tile changed) noexcept nogil:
    """Wake the windows that share changed cells: two rows or columns along each edge."""
    cdef uint64_t words[TILE_WORDS]
    cdef uint64_t cols = 0
    cdef int64_t word, top = window.top + 2 * MARGIN, left = window.left + 2 * MARGIN
    cdef int64_t own = top // INNER_ROWS * table.across + left // INNER_COLS
    store_tile(words, changed)
    for word in range(TILE_WORDS):
        cols |= words[word] | (words[word] >> TILE_COLS)
    cols &= low_bits(TILE_COLS)
    table.is_awake[own] = True      # it has just settled
    wake(table, top - (words[0] != 0), top + INNER_ROWS * (words[TILE_WORDS - 1] != 0),
         left - (cols & 3 != 0), left + INNER_COLS * (cols >> INNER_COLS != 0))
    table.is_awake[own] = False


cdef void deduce_in_windows(Table* table, bint use_pairs, Stop* stop) noexcept nogil:
    cdef const Grid* grid = table.grid
    cdef Window window
    cdef Tile inner, unknown, decided
    while table.awake_count and not should_stop(stop, 16):
        window = next_awake(table)
        inner = inner_cells(grid, window)
        if table.open_proved:
            inner = both(inner, read_window(grid, table.opened, window))
        unknown = read_window(grid, table.unknown, window)
        decided = without(unknown, still_unknown(
            table, window, inner, read_window(grid, table.mines, window), unknown, use_pairs
        ))
        if not is_empty(decided):
            flip_window(grid, table.unknown, window, decided)
            wake_others(table, window, decided)


cdef Left deduce_in_tile(Table* table, bint use_pairs) noexcept nogil:
    cdef Tile mines = load_tile(table.mines)
    cdef Tile unknown = still_unknown(table, Window(0, 0, 0), load_tile(table.opened), mines,
                                      load_tile(table.unknown), use_pairs)
    store_tile(table.unknown, unknown)
    return Left(count_cells(unknown), count_cells(both(unknown, mines)))


cdef void deduce(Table* table, bint use_pairs, Stop* stop) noexcept nogil:
    if table.grid.is_tile:
        deduce_in_tile(table, use_pairs)
    else:
        deduce_in_windows(table, use_pairs, stop)


cdef Left count_left(const Table* table) noexcept nogil:
    cdef Left left = Left(0, 0)
    cdef int64_t word
    for word in range(table.grid.words):
        left.cells += count_bits(table.unknown[word])
        left.mines += count_bits(table.unknown[word] & table.mines[word])
    return left


cdef Left settle(Table* table, bint use_pairs, Stop* stop) noexcept nogil:
    if table.open_proved:
        table.open_proved(table, stop)
    elif table.grid.is_tile:
        return deduce_in_tile(table, use_pairs)
    else:
        deduce_in_windows(table, use_pairs, stop)
    return count_left(table)
