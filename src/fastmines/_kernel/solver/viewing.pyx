"""Between a solver and the arrays that a player has: a view in, and chances out."""

from libc.math cimport NAN
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memchr, memcpy, memset

from ..base.status cimport BAD_INPUT, OK, Status
from ..base.stopping cimport Stop
from ..base.views cimport EXPLODED, FLAG, HIDDEN
from ..bits.lanes cimport (
    LANE_COUNT,
    Lanes,
    lanes_and,
    lanes_equal,
    lanes_load,
    lanes_min,
    lanes_of,
    lanes_to_bits,
    match_bytes,
)
from ..bits.numbers cimport Numbers, numbers_between
from ..bits.planes cimport Grid, has_cell
from ..bits.words cimport bits_from, count_bits, lowest_bit, widened, without_lowest
from .arrangements cimport MOST_SPOTS
from .census cimport Clue, Position, equalise_chances
from .position cimport Solver, solve_view


cdef enum:
    # A view is read in strips of so many cells. Each row of a plane starts a new strip.
    STRIP = 32
    # In a played game, under one cell in so many is a number that still says something.
    CELLS_A_CLUE = 16


cdef inline int64_t words_of(const Grid* grid) noexcept nogil:
    """Those that have cells. A small board's planes are longer, and the rest stays zero."""
    return (grid.rows * grid.pitch + 63) >> 6


cdef inline uint32_t strip_of(const uint64_t* plane, int64_t strip) noexcept nogil:
    return <uint32_t>bits_from(plane, strip * STRIP)


cdef inline uint32_t match_digit(const uint8_t* values, int digit) noexcept nogil:
    """The cells of a strip whose value has a binary digit. Any value above 15 is read as 15."""
    cdef Lanes value, mask = lanes_of(1 << digit)
    cdef uint64_t matches = 0
    cdef int vector
    for vector in range(STRIP // LANE_COUNT):
        value = lanes_min(lanes_load(values + vector * LANE_COUNT), lanes_of(15))
        matches |= lanes_to_bits(lanes_equal(lanes_and(value, mask), mask)) << (vector * LANE_COUNT)
    return <uint32_t>matches


cdef void read_planes(Solver* solver, const int8_t* view, bint trust_flags) noexcept nogil:
    cdef Grid grid = solver.position.grid[0]
    cdef const uint8_t* values = <const uint8_t*>view
    cdef const uint8_t* end = values + grid.rows * grid.cols
    cdef uint8_t spare[2 * STRIP]
    cdef uint64_t board, flags, mined, unknown
    cdef uint64_t pending[7]
    cdef uint64_t* planes[7]
    cdef int64_t word, half, at
    planes[0], planes[1], planes[2] = solver.mined, solver.position.unknown, solver.position.opened
    memcpy(planes + 3, solver.digits, sizeof(solver.digits))
    memset(spare, 0, sizeof(spare))
    for word in range(words_of(&grid)):
        for at in range(7):
            pending[at] = 0
        for half in range(2):
            if end - values < STRIP:    # the last cells are read from a copy, with room after them
                values, end = <uint8_t*>memcpy(spare, values, end - values), spare + sizeof(spare)
            board = strip_of(grid.board, 2 * word + half)
            flags = match_bytes(values, STRIP, <uint8_t>FLAG)
            mined = board & (match_bytes(values, STRIP, <uint8_t>EXPLODED) | (flags * trust_flags))
            # Another thread may be changing the view, but the planes must not overlap.
            unknown = board & (match_bytes(values, STRIP, <uint8_t>HIDDEN) | flags) & ~mined
            pending[0] |= mined << (half * STRIP)
            pending[1] |= unknown << (half * STRIP)
            pending[2] |= (board ^ mined ^ unknown) << (half * STRIP)
            for at in range(4):
                pending[3 + at] |= <uint64_t>match_digit(values, at) << (half * STRIP)
            values += count_bits(board)
        for at in range(7):
            planes[at][word] = pending[at]


cdef inline uint32_t beside(const Grid* grid, const uint64_t* plane, int64_t strip) noexcept nogil:
    """The cells of a strip that are in a plane, or have a neighbour there."""
    cdef int64_t left = strip * STRIP - 1
    return <uint32_t>(widened(bits_from(plane, left - grid.pitch) | bits_from(plane, left)
                              | bits_from(plane, left + grid.pitch)) >> 1)


cdef inline uint32_t numbers_met(const Solver* solver, const Grid* grid, const uint64_t* plane,
                                 int64_t strip) noexcept nogil:
    """The open cells of a strip whose number is that of their neighbours in a plane."""
    cdef int64_t left = strip * STRIP - 1
    cdef Numbers found = numbers_between(bits_from(plane, left - grid.pitch),
                                         bits_from(plane, left),
                                         bits_from(plane, left + grid.pitch))
    return strip_of(solver.position.opened, strip) & ~<uint32_t>(
        (strip_of(solver.digits[0], strip) ^ (found.ones >> 1))
        | (strip_of(solver.digits[1], strip) ^ (found.twos >> 1))
        | (strip_of(solver.digits[2], strip) ^ (found.fours >> 1))
        | (strip_of(solver.digits[3], strip) ^ (found.eights >> 1))
    )


cdef void prove_plain_mines(Solver* solver) noexcept nogil:
    """The neighbours of each number that has just as many closed ones."""
    cdef Grid grid = solver.position.grid[0]
    cdef uint64_t* closed = solver.spare
    cdef uint64_t* full = solver.interior
    cdef uint64_t mines
    cdef int64_t word
    for word in range(words_of(&grid)):
        closed[word] = solver.position.unknown[word] | solver.mined[word]
    for word in range(words_of(&grid)):
        full[word] = (numbers_met(solver, &grid, closed, 2 * word)
                      | (<uint64_t>numbers_met(solver, &grid, closed, 2 * word + 1) << STRIP))
    for word in range(words_of(&grid)):
        mines = (beside(&grid, full, 2 * word)
                 | (<uint64_t>beside(&grid, full, 2 * word + 1) << STRIP))
        solver.mined[word] |= solver.position.unknown[word] & mines
        solver.position.unknown[word] &= ~mines


cdef bint list_numbers(Solver* solver, int64_t most) noexcept nogil:
    """Make clues of the numbers that still say something. False if one is bad, or there are more
    than `most`."""
    cdef Position* position = &solver.position
    cdef Grid grid = position.grid[0]
    cdef Clue* clue = position.clues
    cdef int64_t strip, digit, cell
    cdef uint32_t cells
    for strip in range(2 * words_of(&grid)):
        cells = strip_of(position.opened, strip)
        if cells:
            cells &= (beside(&grid, position.unknown, strip)
                      | ~numbers_met(solver, &grid, solver.mined, strip))
        while cells:
            cell, cells = strip * STRIP + lowest_bit(cells), without_lowest(cells)
            clue[0] = Clue(<int32_t>cell, 0, 0b111_111_111)   # `solve_view` narrows it down
            for digit in range(4):
                clue.need |= has_cell(solver.digits[digit], cell) << digit
            if clue.need > 8 or clue - position.clues == most:
                return False
            clue += 1
    position.clue_count = <int32_t>(clue - position.clues)
    return True


cdef Status read_and_solve(Solver* solver, const int8_t* view, bint trust_flags, int64_t mines,
                           bint tidy, Stop* stop) noexcept nogil:
    """Most of a view's numbers are spent once the plain mines are known, and need no clue.

    An estimate or a culprit depends on the route to it, so those never come by this short cut. It
    is not tried on a view that is full of clues, which is likely to need the long way too.
    """
    cdef const Grid* grid = solver.position.grid
    cdef int64_t most_clues = max(grid.rows * grid.cols // CELLS_A_CLUE, <int64_t>MOST_SPOTS)
    read_planes(solver, view, trust_flags)
    prove_plain_mines(solver)
    if (list_numbers(solver, most_clues) and solve_view(solver, mines, tidy, stop) == OK
            and solver.census.exact):
        return OK
    read_planes(solver, view, trust_flags)
    if not list_numbers(solver, -1):
        return BAD_INPUT
    return solve_view(solver, mines, tidy, stop)


cdef inline void write_shared_chances(const Solver* solver, double* chances) noexcept nogil:
    """Those of the interior, of proved cells and of open ones, two cells at a time."""
    cdef Grid grid = solver.position.grid[0]
    cdef double by_kind[4]
    cdef double by_pair[16][2]
    cdef int64_t row, first, at, count
    cdef uint64_t safe, low, high   # the two bits of each cell's kind
    by_kind[:] = [NAN, solver.census.interior_chance, 1, 0]
    for at in range(16):
        by_pair[at][0] = by_kind[(at & 1) | ((at >> 1) & 2)]
        by_pair[at][1] = by_kind[((at >> 1) & 1) | ((at >> 2) & 2)]
    for row in range(grid.rows):
        for first in range(0, grid.cols, 32):
            at, count = row * grid.pitch + first, min(grid.cols - first, 32)
            safe = bits_from(solver.safe, at)
            low = bits_from(solver.position.unknown, at) | safe
            high = (bits_from(solver.mined, at) | safe) << 2
            for at in range(count >> 1):
                memcpy(chances + 2 * at, by_pair[(low & 3) | (high & 12)], 2 * sizeof(double))
                low, high = low >> 2, high >> 2
            if count & 1:
                chances[count - 1] = by_pair[(low & 3) | (high & 12)][0]
            chances += count


cdef void write_chances(Solver* solver, const int8_t* view, double* chances) noexcept nogil:
    cdef const Grid* grid = solver.position.grid
    cdef const int8_t* end = view + grid.rows * grid.cols
    cdef const int8_t* exploded = <int8_t*>memchr(view, EXPLODED, end - view)
    cdef uint32_t cell, pitch = <uint32_t>grid.pitch
    cdef int32_t spot
    equalise_chances(&solver.census)
    write_shared_chances(solver, chances)
    for spot in range(solver.census.size):
        cell = solver.census.cells[spot]
        chances[cell // pitch * grid.cols + cell % pitch] = solver.census.chances[spot]
    while exploded:
        chances[exploded - view] = NAN
        exploded = <int8_t*>memchr(exploded + 1, EXPLODED, end - exploded - 1)
