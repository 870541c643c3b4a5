"""Guesses that provably lose nothing by being made at once.

It is not enough that no number can settle a 50/50. A player who waits may choose which side of it
to open, and one side's numbers may tell more than the other's. Here are two cases in which they
cannot. Only proved mines are left out of a cell's neighbours.

- Twins. Two cells touch each other, have the same other neighbours, and are never both mines. Every
  win opens one of them. They can trade places in any layout, so that may as well be this one, and
  a cell that every win opens may as well be opened now.
- A whole 50/50. In half of the layouts the cell is a mine, and some other cells go with it. Turning
  them all over gives the other half, and changes neither the total nor any number outside them. So
  one of each two such layouts is lost in any case. If the cells that are safe along with this one
  show all that the others would, it is no loss to choose their side now.
"""

from libc.math cimport fabs
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport llabs

from ..base.status cimport OK, OVER_BUDGET, Status
from ..bits.planes cimport Grid, block_of_nine, first_of_nine
from ..bits.squares cimport first_of_square, nine_at, one_at, square_of
from ..bits.words cimport without_lowest
from ..solver.position cimport Solver, chance_at
from .trials cimport Trials, begin_trial, count_trial, suppose


cdef enum:
    MOST_SWAPPED = 64   # a 50/50 of more cells is overlooked

# These are squares around a cell.
cdef struct Neighbour:
    uint64_t place
    uint64_t unshared   # the cells that touch just one of the two

cdef Neighbour[8] NEIGHBOURS = [
    Neighbour(one_at(down, across), nine_at(0, 0) ^ nine_at(down, across))
    for down in range(-1, 2) for across in range(-1, 2) if down or across
]

# The cells of a 50/50. Those on the guess's side are mines if it is, and the others are then safe.
cdef struct Swap:
    const Solver* base
    int count
    int64_t cells[<int>MOST_SWAPPED]
    int sides[<int>MOST_SWAPPED]    # 1 for the guess's, and -1 for the other


cdef inline bint is_half(double chance) noexcept nogil:
    return fabs(chance - 0.5) < 1e-9


cdef inline uint64_t twins_of(const Solver* base, int64_t cell) noexcept nogil:
    """The unknown cells beside it that have its other neighbours, as a square."""
    cdef const Grid* grid = base.position.grid
    cdef uint64_t unmined = square_of(grid, grid.board, cell) ^ square_of(grid, base.mined, cell)
    cdef uint64_t twins = 0
    cdef Neighbour neighbour
    for neighbour in NEIGHBOURS:
        twins |= 0 if unmined & neighbour.unshared else neighbour.place
    return twins & square_of(grid, base.position.unknown, cell) if twins else 0


cdef inline bint touches(const Swap* swap, int at, int64_t cell) noexcept nogil:
    cdef int64_t distance = llabs(swap.cells[at] - cell)
    return distance == 1 or llabs(distance - swap.base.position.grid.pitch) <= 1


cdef uint32_t outside(const Swap* swap, int64_t centre, uint32_t block) noexcept nogil:
    """The cells of a block of nine that are not in the swap."""
    cdef uint32_t rest = block
    cdef int64_t cell
    cdef int at
    while rest:
        cell = first_of_nine(swap.base.position.grid, centre, rest)
        for at in range(swap.count):
            if swap.cells[at] == cell:
                block ^= rest & -rest
        rest = without_lowest(rest)
    return block


cdef bint gather_swap(Swap* swap, const Trials* trials, int64_t cell) noexcept nogil:
    """The trial has a mine in the cell. False if too many cells go with it."""
    cdef const Solver* base = trials.base
    cdef int64_t spot, other
    cdef double supposed
    swap.base, swap.cells[0], swap.sides[0], swap.count = base, cell, 1, 1
    for spot in range(base.census.size):
        other = base.census.cells[spot]
        if other == cell or not is_half(base.census.chances[spot]):
            continue
        supposed = chance_at(&trials.solver, other)
        if supposed == 0 or supposed == 1:
            if swap.count == MOST_SWAPPED:
                return False
            swap.cells[swap.count], swap.sides[swap.count] = other, 1 if supposed else -1
            swap.count += 1
    return True


cdef bint is_invisible(const Swap* swap) noexcept nogil:
    """Whether the total, and each cell that may show a number, has as many of either side."""
    cdef const Grid* grid = swap.base.position.grid
    cdef int at, other, excess, total = 0
    cdef uint32_t witnesses
    cdef int64_t cell
    for at in range(swap.count):
        cell, total = swap.cells[at], total + swap.sides[at]
        witnesses = outside(swap, cell, block_of_nine(grid, grid.board, cell)
                            ^ block_of_nine(grid, swap.base.mined, cell))
        while witnesses:
            excess = 0
            for other in range(swap.count):
                if touches(swap, other, first_of_nine(grid, cell, witnesses)):
                    excess += swap.sides[other]
            if excess:
                return False
            witnesses = without_lowest(witnesses)
    return total == 0


cdef bint sees_within(const Swap* swap, int at, int other) noexcept nogil:
    """Whether `other` touches each unknown cell outside the swap that `at` does."""
    cdef const Grid* grid = swap.base.position.grid
    cdef int64_t cell = swap.cells[at]
    cdef uint32_t seen = outside(swap, cell, block_of_nine(grid, swap.base.position.unknown, cell))
    while seen and touches(swap, other, first_of_nine(grid, cell, seen)):
        seen = without_lowest(seen)
    return not seen


cdef bint is_told_by_our_side(const Swap* swap, int at) noexcept nogil:
    """Whether a cell's number is known already, or counts the same unknown cells as one of ours."""
    cdef const Grid* grid = swap.base.position.grid
    cdef int64_t cell = swap.cells[at]
    cdef int ours
    for ours in range(swap.count):
        if swap.sides[ours] == 1 and sees_within(swap, at, ours) and sees_within(swap, ours, at):
            return True
    return not outside(swap, cell, block_of_nine(grid, swap.base.position.unknown, cell))


cdef bint is_whole_50_50(const Trials* trials, int64_t cell) noexcept nogil:
    cdef Swap swap
    cdef int at
    if not (gather_swap(&swap, trials, cell) and is_invisible(&swap)):
        return False
    for at in range(swap.count):
        if swap.sides[at] == -1 and not is_told_by_our_side(&swap, at):
            return False
    return True


cdef Status check_if_forced(Trials* trials, int64_t cell, bint* is_forced) noexcept nogil:
    cdef uint64_t twins = twins_of(trials.base, cell)
    cdef bint is_even = is_half(chance_at(trials.base, cell))
    cdef double risk
    is_forced[0] = False
    if not (twins or is_even):
        return OK
    begin_trial(trials)
    suppose(trials, cell, True)
    cdef Status status = count_trial(trials, 0, &risk)
    if status != OK or not risk:
        return OK if status == OVER_BUDGET else status
    while twins and chance_at(&trials.solver,
                              first_of_square(trials.base.position.grid, cell, twins)):
        twins = without_lowest(twins)
    is_forced[0] = twins != 0 or (is_even and is_whole_50_50(trials, cell))
    return OK
