# What a trial's position offers: its safe cells, and its two safest guesses.

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy

from ..bits.planes cimport Grid, block_of_nine, remove_cell
from ..bits.squares cimport nine_at, one_at, square_of
from ..solver.census cimport SAFE, Census, Proved
from ..solver.position cimport Solver, is_clearly_below
from .trials cimport Trials


cdef enum:
    INSIDE = -1     # stands for the best cell of the interior

cdef struct Options:
    int64_t safe_inside     # the interior's cells, if they are safe
    int32_t safe_count      # those of the frontier, which are in the trials' `safe_cells`
    int64_t cells[2]        # the two safest guesses
    double risks[2]         # theirs, or 1 where there is no such guess


cdef inline bint is_safer(int64_t cell, double risk, int64_t other, double its_risk) noexcept nogil:
    """A tie goes to the first cell, so that the order of a census decides nothing."""
    if is_clearly_below(its_risk, risk):
        return False
    return cell < other or is_clearly_below(risk, its_risk)


cdef inline const uint64_t* find_undecided(Solver* solver) noexcept nogil:
    """Fills the solver's `spare` with the unknown cells that have no verdict on the frontier."""
    cdef Proved proved
    memcpy(solver.spare, solver.position.unknown, solver.position.grid.words * sizeof(uint64_t))
    for proved in solver.census.proved[:solver.census.proved_count]:
        remove_cell(solver.spare, proved.cell)
    return solver.spare


cdef inline bint is_plainly_silent(const Solver* solver, const uint64_t* undecided,
                                   int64_t cell) noexcept nogil:
    """Whether a frontier cell's undecided neighbours are none, or those of a number beside it."""
    cdef const Grid* grid = solver.position.grid
    cdef uint64_t square = square_of(grid, undecided, cell) & ~one_at(0, 0), own = nine_at(0, 0)
    cdef uint32_t alike = 0     # the cells around it that have the same undecided neighbours
    cdef int at
    for at in range(9):
        alike |= (not square & (own ^ nine_at(at // 3 - 1, at % 3 - 1))) << at
    return not square & own or alike & block_of_nine(grid, solver.position.opened, cell)


cdef inline void add_guess(Options* options, int64_t cell, double risk) noexcept nogil:
    """For a cell that is safer than the second one so far."""
    if is_safer(cell, risk, options.cells[0], options.risks[0]):
        options.cells[1], options.risks[1] = options.cells[0], options.risks[0]
        options.cells[0], options.risks[0] = cell, risk
    else:
        options.cells[1], options.risks[1] = cell, risk


cdef inline double second_lowest(const Options* options) noexcept nogil:
    """Of the risks of all the cells so far, the safe ones too."""
    cdef int64_t safe = options.safe_inside + options.safe_count
    return 0 if safe > 1 else options.risks[0] if safe else options.risks[1]


cdef inline Options options_after(Trials* trials, const uint64_t* undecided,
                                  bint risks_only) noexcept nogil:
    """After `count_trial`. With `undecided`, cells that are plainly silent are left out.

    With `risks_only`, it is sure to find just the two lowest risks, of safe cells or guesses.
    """
    cdef const Census* census = &trials.solver.census
    cdef int32_t spot, cell, at
    cdef Options options
    options.safe_inside = options.safe_count = 0
    options.cells[0] = options.cells[1] = INSIDE
    options.risks[0] = options.risks[1] = 1
    if census.interior_verdict == SAFE:
        options.safe_inside = census.interior
    else:
        for at in range(min(census.interior, 2)):
            options.risks[at] = census.interior_chance
    cdef double risk, bar = second_lowest(&options)
    for spot in range(census.size):
        cell, risk = census.cells[spot], census.chances[spot]
        if risks_only:
            if risk >= bar:
                continue
        elif not is_safer(cell, risk, options.cells[1], options.risks[1]):
            continue
        if undecided and is_plainly_silent(&trials.solver, undecided, cell):
            continue
        if risk > 0:
            add_guess(&options, cell, risk)
        else:
            trials.safe_cells[options.safe_count] = cell
            options.safe_count += 1
        bar = second_lowest(&options)
        if risks_only and not bar:
            break
    return options
