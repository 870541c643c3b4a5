"""Greedy ZiNi: the clicks, flags and chords of a player who always takes the best premium.

The arrays are column-major with a border, so that their order is the order that breaks ties.
"""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memset

from ..base.memory cimport Arena, Memory, readable, writable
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
from ..bits.words cimport count_bits, lowest_bit, without_lowest
from .max_tree cimport Tournament, first_highest, make_tournament, replay


# What a cell is. All but DONE are closed.
cdef enum:
    DONE = 0        # open, flagged, or off the board
    MINE = 1
    SHORE = 2       # a number beside an opening
    BLANK = 4
    LONELY = 8      # a number that is a 3BV unit of its own

cdef enum:
    # Premiums are stored plus one of these. The second is so low that its cell is never chosen.
    SAFE_BASE = 128
    OTHER_BASE = 32

cdef struct Player:
    int64_t stride, size
    int64_t steps[9]        # from a cell to those of its 3x3
    uint8_t* kinds
    uint8_t* marks          # scratch for sums
    uint8_t* premiums
    Tournament best
    int64_t* starts         # for a blank cell, where its opening starts in `members`
    int64_t* members        # each opening's cells and shore, then -1; the first entry is unused
    int64_t* waiting


cdef inline Lanes sum_of_nine(const Player* player, const uint8_t* values) noexcept nogil:
    cdef Lanes total = lanes_of(0)
    cdef int step
    for step in range(9):
        total = lanes_add(total, lanes_load(values + player.steps[step]))
    return total


cdef inline Lanes is_zero(Lanes values) noexcept nogil:
    return lanes_equal(values, lanes_of(0))


cdef void classify(Player* player) noexcept nogil:
    """From `marks` at the mines and `kinds` of MINE or SHORE. Premiums omit the openings."""
    cdef int64_t vector, at, vectors = (player.size + LANE_COUNT - 1) // LANE_COUNT
    cdef Lanes kind, safe, mines, lonely
    for vector in range(vectors):
        at = vector * LANE_COUNT
        kind, mines = lanes_load(player.kinds + at), sum_of_nine(player, player.marks + at)
        safe = lanes_equal(kind, lanes_of(SHORE))
        lanes_store(player.kinds + at,
                    lanes_select(lanes_and(safe, is_zero(mines)), lanes_of(BLANK), kind))
        lanes_store(player.premiums + at, lanes_subtract(
            lanes_select(safe, lanes_of(SAFE_BASE - 2), lanes_of(OTHER_BASE)), mines))
    mark_kind(player, BLANK, vectors)
    for vector in range(vectors):
        at = vector * LANE_COUNT
        kind = lanes_load(player.kinds + at)
        lonely = lanes_and(lanes_equal(kind, lanes_of(SHORE)),
                           is_zero(sum_of_nine(player, player.marks + at)))
        lanes_store(player.kinds + at, lanes_select(lonely, lanes_of(LONELY), kind))
    mark_kind(player, LONELY, vectors)
    for vector in range(vectors):
        at = vector * LANE_COUNT
        lanes_store(player.premiums + at, lanes_add(lanes_load(player.premiums + at),
                                                    sum_of_nine(player, player.marks + at)))


cdef inline void mark_kind(Player* player, uint8_t kind, int64_t vectors) noexcept nogil:
    cdef int64_t vector
    for vector in range(vectors):
        lanes_store(player.marks + vector * LANE_COUNT, lanes_and(
            lanes_equal(lanes_load(player.kinds + vector * LANE_COUNT), lanes_of(kind)), lanes_of(1)
        ))


cdef inline unsigned int nine_of(const Player* player, int64_t cell, uint8_t kinds) noexcept nogil:
    """Which cells of a 3x3 are of some kinds, as bits that index `steps`."""
    cdef unsigned int found = 0
    cdef int step
    for step in range(9):
        found |= (player.kinds[cell + player.steps[step]] & kinds != 0) << step
    return found


cdef int64_t list_opening(Player* player, int64_t seed, int64_t start) noexcept nogil:
    """List an opening at `start`, add it to its members' premiums, and return the list's end."""
    cdef int64_t* members = player.members
    cdef int64_t* starts = player.starts
    cdef int64_t* waiting = player.waiting
    cdef int64_t end = start + 1, depth = 1, cell, other
    cdef int step
    cdef bint is_new
    members[start] = waiting[0] = seed
    starts[seed] = start
    while depth:
        depth -= 1
        cell = waiting[depth]
        for step in range(9):   # no branch here: it would be a coin toss
            other = cell + player.steps[step]
            is_new = starts[other] != start
            starts[other], members[end], waiting[depth] = start, other, other
            end += is_new
            depth += is_new & (player.kinds[other] == BLANK)
    for other in range(start, end):
        player.premiums[members[other]] += 1
    members[end] = -1
    return end + 1


cdef inline void add_around(Player* player, int64_t cell, int change) noexcept nogil:
    cdef uint8_t* left = player.premiums + cell - player.stride
    cdef uint8_t* middle = player.premiums + cell
    cdef uint8_t* right = player.premiums + cell + player.stride
    cdef int row
    for row in range(-1, 2):
        left[row] += change
        middle[row] += change
        right[row] += change


cdef void solve_opening(Player* player, int64_t blank) noexcept nogil:
    cdef const int64_t* member = player.members + player.starts[blank]
    cdef uint8_t* kinds = player.kinds
    cdef uint8_t* premiums = player.premiums
    cdef int64_t cell = member[0]
    while cell >= 0:
        # It loses a unit, which a closed cell makes up for by opening.
        premiums[cell] -= kinds[cell] == DONE
        kinds[cell] = DONE
        member += 1
        cell = member[0]


cdef inline void open_or_flag(Player* player, int64_t cell) noexcept nogil:
    cdef uint8_t kind = player.kinds[cell]
    if kind == BLANK:
        solve_opening(player, cell)
        return
    player.kinds[cell] = DONE
    player.premiums[cell] += kind != DONE
    add_around(player, cell, (kind == MINE) - (kind == LONELY))


cdef inline void replay_around(Player* player, int64_t cell) noexcept nogil:
    """A move raises premiums up to two cells away."""
    cdef int64_t col, middle
    if player.stride < 64:
        replay(&player.best, max(cell - 2 * player.stride - 2, 0),
               min(cell + 2 * player.stride + 2, player.size - 1))
        return
    for col in range(-2, 3):
        middle = cell + col * player.stride
        replay(&player.best, max(middle - 2, 0), min(middle + 2, player.size - 1))


cdef int64_t play(Player* player, Stop* stop) noexcept nogil:
    cdef int64_t cell, unit = 0, actions = 0
    cdef unsigned int closed
    while not should_stop(stop, 4):
        cell = first_highest(&player.best, SAFE_BASE)
        if cell >= 0:
            actions += (player.kinds[cell] != DONE) + count_bits(nine_of(player, cell, MINE)) + 1
            closed = nine_of(player, cell, 0xff)
        else:
            while unit < player.size and not player.kinds[unit] & (BLANK | LONELY):
                unit += 1
            if unit == player.size:
                break
            cell, closed = unit, 1 << 4
            actions += 1
        while closed:
            open_or_flag(player, cell + player.steps[lowest_bit(closed)])
            closed = without_lowest(closed)
        replay_around(player, cell)
    return actions


cdef int64_t zini_of(Player* player, const uint8_t* layout, int64_t rows, int64_t cols,
                     Stop* stop) noexcept nogil:
    cdef int64_t row, col, cell, end = 1
    cdef uint8_t* kinds = player.kinds
    cdef uint8_t* column
    cdef uint64_t blanks
    for col in range(cols):
        column = kinds + (col + 1) * player.stride + 1
        for row in range(rows):
            column[row] = SHORE - (layout[row * cols + col] != 0)
    mark_kind(player, MINE, (player.size + LANE_COUNT - 1) // LANE_COUNT)
    classify(player)
    memset(player.starts, 0, player.size * sizeof(int64_t))
    for col in range(0, player.size, 64):
        blanks = match_bytes(kinds + col, 64, BLANK)
        while blanks:
            cell = col + lowest_bit(blanks)
            if not player.starts[cell]:
                end = list_opening(player, cell, end)
            blanks = without_lowest(blanks)
    replay(&player.best, 0, player.size - 1)
    return play(player, stop)


cdef int make_player(Player* player, Arena arena, int64_t rows, int64_t cols) except -1:
    cdef int64_t spare = rows + 128
    cdef int step
    player.stride, player.size = rows + 2, (rows + 2) * (cols + 2)
    for step in range(9):
        player.steps[step] = (step // 3 - 1) * player.stride + step % 3 - 1
    make_tournament(&player.best, arena, player.size)
    player.premiums = player.best.levels[0]
    player.kinds = <uint8_t*>arena.take(player.size + 64, 1)
    player.marks = <uint8_t*>arena.take(player.size + 2 * spare, 1) + spare
    player.starts = <int64_t*>arena.take(player.size, sizeof(int64_t))
    # A cell borders two openings at most, and at most every other cell starts one.
    player.members = <int64_t*>arena.take(3 * player.size, sizeof(int64_t))
    player.waiting = <int64_t*>arena.take(player.size, sizeof(int64_t))
    return 0


def zini_stack(stack, out, Py_ssize_t count, Py_ssize_t rows, Py_ssize_t cols):
    """Fill `out`, an int64 array, with each layout's greedy ZiNi."""
    cdef Memory layouts = readable(stack, count * rows * cols)
    cdef Memory results = writable(out, count * sizeof(int64_t))
    cdef StopFlag flag = own_or_watching(None)
    cdef Arena arena = Arena("ZiNi")
    cdef Player player
    cdef Py_ssize_t at
    make_player(&player, arena, rows, cols)
    with nogil:
        for at in range(count):
            if should_stop(&flag.stop, player.size // 4):
                break
            (<int64_t*>results.data)[at] = zini_of(&player, layouts.data + at * rows * cols, rows,
                                                   cols, &flag.stop)
    flag.check()
