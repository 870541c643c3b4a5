# What the solver is asked, and what it answers, whichever way it counts.

from libc.float cimport DBL_EPSILON, DBL_MIN
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from ..base.memory cimport Arena
from ..base.rng cimport scrambled
from ..bits.planes cimport Grid
from .weights cimport Huge, Weight, as_huge, assign, is_zero, plus, ratio, scaled, times


# An open number with unknown neighbours.
cdef struct Clue:
    int32_t cell
    int32_t need        # mines among those neighbours, from 0 to 8
    uint32_t hidden     # those neighbours, as a block of nine

# All that a player knows.
cdef struct Position:
    const Grid* grid
    uint64_t* unknown       # closed, and not yet proved safe or mined
    uint64_t* opened        # at least the open cells that are beside an unknown one
    int64_t cells, mines    # among the unknown cells
    # 0 if there is a total. Otherwise `mines` means nothing, and a layout weighs this for each of
    # its mines. It must lie within 1e-30 to 1e30.
    double odds
    Clue* clues
    int32_t clue_count

cdef enum Verdict:
    UNDECIDED
    SAFE
    MINED

cdef struct Proved:
    int32_t cell
    Verdict verdict

# The frontier is the unknown cells beside numbers, and the interior is the others.
cdef struct Census:
    bint exact
    # A spot is a frontier cell's place in `cells` and `chances`.
    int32_t size
    int32_t* cells
    double* chances         # of a mine; only a proof gives 0 or 1
    int32_t* spot_codes     # by cell: its spot inverted, so that fresh memory says -1, for none
    Proved* proved          # the frontier cells that have a verdict
    int32_t proved_count

    int64_t interior        # how many cells; they share one chance
    double interior_chance
    Verdict interior_verdict

    # If exact, the layouts weigh `weight * choose(interior, fewest_inside)` in all. With no total
    # it is `weight * (1 + odds) ** interior`.
    Huge weight
    int64_t fewest_inside
    double odds             # as the position's
    int64_t work            # the products that an exact count takes
    double* bins            # scratch for `equalise_chances` and `safest_cell`


cdef int make_census(Census* census, Arena arena, const Grid* grid) except -1
# The layouts that an exact census has counted; with no total, their weight.
cdef Huge layouts_in(const Census* census) noexcept nogil
# Chances that differ only by rounding become the same float.
cdef void equalise_chances(Census* census) noexcept nogil


cdef inline uint64_t key_of_position(const Position* position) noexcept nogil:
    """A hash of one with a total, and of the size of its board. A sum needs no part to wait."""
    cdef const Grid* grid = position.grid
    cdef uint64_t key = scrambled((grid.rows << 42) | (grid.cols << 21) | position.mines)
    cdef int64_t at
    for at in range(grid.words):
        key += scrambled(position.unknown[at] + (at + 1) * 0x9e3779b97f4a7c15ULL)
    for at in range(position.clue_count):
        key += scrambled(~((<uint64_t>position.clues[at].cell << 4) | position.clues[at].need))
    return key


cdef inline void clear_spots(Census* census) noexcept nogil:
    cdef int32_t cell
    for cell in census.cells[:census.size]:
        census.spot_codes[cell] = 0
    census.size = 0


cdef inline int32_t spot_of(const Census* census, int64_t cell) noexcept nogil:
    """An unknown cell's spot, or -1 if it lies in the interior."""
    return ~census.spot_codes[cell]


cdef inline double below_one() noexcept nogil:
    """The highest chance that is no proof."""
    return 1 - DBL_EPSILON / 2


cdef inline double chance_of(Weight mined, Weight clear, Verdict* verdict) noexcept nogil:
    """From the weights of the layouts with a mine and without. Rounding never fakes a proof."""
    if is_zero(mined) or is_zero(clear):
        verdict[0] = SAFE if is_zero(mined) else MINED
        return verdict[0] == MINED
    verdict[0] = UNDECIDED
    return min(max(ratio(mined, plus(mined, clear)), DBL_MIN), below_one())


cdef inline bint fill_interior(Census* census, int64_t mines, int64_t low, int64_t high,
                               const Weight* behind, Weight* ahead) noexcept nogil:
    """Set the census's weight and interior. Returns False if no layout has the right total.

    `behind` has the ways to put `low` to `high` mines on the frontier. For each count that can be
    completed, `ahead` gets the ways to put the other mines inside.
    """
    cdef int64_t inside, at
    cdef Weight ways, share, total, mined, clear
    assign(&ways, 1)
    assign(&total, 0)
    mined = clear = total
    census.fewest_inside, census.odds = max(mines - high, 0), 0
    for inside in range(census.fewest_inside, min(mines - low, census.interior) + 1):
        at = mines - inside - low
        ahead[at], share = ways, times(<Weight>behind[at], ways)
        total, mined = plus(total, share), plus(mined, scaled(share, inside))
        clear = plus(clear, scaled(share, census.interior - inside))
        ways = scaled(ways, <double>(census.interior - inside) / (inside + 1))
    census.weight = as_huge(total)
    census.interior_chance = chance_of(mined, clear, &census.interior_verdict)
    return not is_zero(total)
