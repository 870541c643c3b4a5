"""The part of a cell's risk that is a 50/50 which no number can settle.

Take two cells side by side with one mine, or a 2x2 square with two mines on a diagonal. A neighbour
tells the two arrangements apart only if it touches just one cell. If all such neighbours are mines
or off the board, half of those layouts are lost however the game is played. Scores forgive
most of that risk. That is a rule of thumb: `forced_guess` has the cases in which it is a theorem.
"""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from ..base.status cimport OK, OVER_BUDGET, Status
from ..bits.planes cimport Grid, add_cell, has_cell
from ..bits.squares cimport first_of_square, nine_at, one_at, square_of
from ..bits.words cimport count_bits, without_lowest
from ..solver.position cimport Solver, chance_at, is_clearly_below, risk_of
from .trials cimport Trials, begin_trial, count_trial, suppose


cdef enum:
    # A pattern that needs more unknown cells to be mines is too unlikely to be worth a count.
    MOST_SUPPOSED = 2

# A stake leaves out a pattern whose chance, guessed from those of its cells, is below this.
cdef double LEAST_CHANCE = 0.003

# These are squares around the cell in question, which is one of the pattern's mines.
cdef struct Pattern:
    uint64_t mined, safe
    uint64_t tellers    # the neighbours that could tell it from the other arrangement

cdef struct Site:
    int64_t cell
    uint64_t unknown, opened


cdef Pattern pattern_towards(int down, int across) noexcept nogil:
    """The pair with a neighbour, or the square with a diagonal one."""
    cdef uint64_t mined = one_at(0, 0), safe = one_at(down, across)
    cdef uint64_t tellers = nine_at(0, 0) ^ nine_at(down, across)
    if down and across:
        mined, safe = mined | safe, one_at(down, 0) | one_at(0, across)
        tellers ^= nine_at(down, 0) ^ nine_at(0, across)
    return Pattern(mined, safe, tellers)


# The first three lie down and to the right, so over all cells they give each pair or square once.
cdef Pattern[8] PATTERNS = [
    pattern_towards(down, across)
    for down, across in [(0, 1), (1, 0), (1, 1), (0, -1), (-1, 0), (1, -1), (-1, 1), (-1, -1)]
]


cdef inline Site site_of(const Solver* base, int64_t cell) noexcept nogil:
    return Site(cell, square_of(base.position.grid, base.position.unknown, cell),
                square_of(base.position.grid, base.position.opened, cell))


cdef inline bint fits(Pattern pattern, Site site) noexcept nogil:
    return not ((pattern.mined | pattern.safe) & ~site.unknown) | (pattern.tellers & site.opened)


cdef inline uint64_t other_mines(Pattern pattern, Site site) noexcept nogil:
    """The unknown cells that a pattern needs to be mines, besides the cell in question."""
    return (pattern.mined | (pattern.tellers & site.unknown)) ^ one_at(0, 0)


cdef inline double lowest_chance(const Solver* base, int64_t cell, uint64_t square) noexcept nogil:
    cdef double lowest = 1
    while square:
        lowest = min(lowest, chance_at(base, first_of_square(base.position.grid, cell, square)))
        square = without_lowest(square)
    return lowest


cdef Status count_pattern(Trials* trials, Pattern pattern, Site site,
                          double* chance) noexcept nogil:
    """If the chance is above 0, the trial then holds the position with the pattern in place."""
    cdef uint64_t cells = other_mines(pattern, site) | one_at(0, 0) | pattern.safe
    begin_trial(trials)
    while cells:
        suppose(trials, first_of_square(trials.base.position.grid, site.cell, cells),
                not cells & -cells & pattern.safe)
        cells = without_lowest(cells)
    cdef Status status = count_trial(trials, 0, chance)
    return OK if status == OVER_BUDGET else status  # one that is too tangled is overlooked


cdef Status find_shared_risk(Trials* trials, int64_t cell, double least,
                             double* risk) noexcept nogil:
    cdef Site site = site_of(trials.base, cell)
    cdef Pattern pattern
    cdef Status status
    cdef double chance
    risk[0] = 0
    for pattern in PATTERNS:
        if not fits(pattern, site) or count_bits(other_mines(pattern, site)) > MOST_SUPPOSED:
            continue
        # The safe cells are mines in the other arrangement, which is just as likely.
        chance = lowest_chance(trials.base, cell, other_mines(pattern, site) | pattern.safe)
        if not is_clearly_below(chance, least):
            status = count_pattern(trials, pattern, site, &chance)
            if status != OK:
                return status
            risk[0] = max(risk[0], chance)
    return OK


cdef inline bint seems_likely(const Solver* base, Pattern pattern, Site site) noexcept nogil:
    cdef uint64_t mines = other_mines(pattern, site)
    cdef double chance = lowest_chance(base, site.cell, pattern.safe | one_at(0, 0))
    while mines:
        chance *= chance_at(base, first_of_square(base.position.grid, site.cell, mines))
        if chance < LEAST_CHANCE:
            return False
        mines = without_lowest(mines)
    return True


cdef inline bint has_part(const Grid* grid, Pattern pattern, Site site,
                          int64_t cell) noexcept nogil:
    cdef uint64_t cells = pattern.mined | pattern.safe
    while cells and first_of_square(grid, site.cell, cells) != cell:
        cells = without_lowest(cells)
    return cells != 0


cdef Status add_stakes(Trials* trials, int64_t cell, Stake* stakes, int count) noexcept nogil:
    """For the patterns that start at a cell."""
    cdef const Solver* base = trials.base
    cdef Site site = site_of(base, cell)
    cdef double risk, chance
    cdef Pattern pattern
    cdef Status status
    cdef Stake* stake
    for pattern in PATTERNS[:3]:
        if not (fits(pattern, site) and seems_likely(base, pattern, site)):
            continue
        status = count_pattern(trials, pattern, site, &chance)
        if status != OK:
            return status
        for stake in stakes[:count if chance else 0]:
            if has_part(base.position.grid, pattern, site, stake.cell):
                stake.shared += chance
            else:
                risk = risk_of(&trials.solver, stake.cell)
                stake.spared += chance * (risk - chance_at(base, stake.cell))
    return OK


cdef Status find_stakes(Trials* trials, Stake* stakes, int count, int64_t most_work) noexcept nogil:
    cdef const Grid* grid = trials.base.position.grid
    cdef uint64_t* seen = trials.solver.spare
    cdef Status status
    cdef int64_t cell
    cdef int at, row, col, top, left
    memset(seen, 0, grid.words * sizeof(uint64_t))
    for at in range(count):
        if trials.work > most_work:
            break
        # A pattern that a cell has a part in starts at most two before it, or one after.
        top, left = stakes[at].cell // grid.pitch - 2, stakes[at].cell % grid.pitch - 2
        for row in range(max(top, 0), min(top + 4, grid.rows)):
            for col in range(max(left, 0), min(left + 4, grid.cols)):
                cell = row * grid.pitch + col
                if has_cell(trials.base.position.unknown, cell) and not has_cell(seen, cell):
                    add_cell(seen, cell)
                    status = add_stakes(trials, cell, stakes, count)
                    if status != OK:
                        return status
    return OK
