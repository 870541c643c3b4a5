# A position with its census, and the safest move in it.

from libc.stdint cimport int64_t, uint64_t

from ..base.memory cimport Arena
from ..base.status cimport Status
from ..base.stopping cimport Stop
from ..bits.planes cimport Grid, has_cell
from .arrangements cimport Lists
from .census cimport Census, Position, spot_of
from .counting cimport Counts
from .frontier cimport Frontier


cdef struct Solver:
    Position position
    Census census
    bint is_listed      # the position is small, and this holds its arrangements
    Lists lists
    bint has_paths      # these two hold the position's graph, and the counts of its paths
    Frontier frontier
    Counts counts
    uint64_t* mined     # the cells that `solve_view` has proved, which are no longer unknown
    uint64_t* safe
    uint64_t* interior  # set by `find_interior`
    uint64_t* spare     # scratch: any call that is given the solver may overwrite it
    uint64_t* digits[4]     # scratch: the numbers of a view, in binary
    uint64_t* corners
    uint64_t* rim


cdef int make_solver(Solver* solver, Arena arena, const Grid* grid) except -1
# The two halves of `solve`. After the first, the census has only what the numbers alone prove.
cdef Status walk(Solver* solver, int most_width, Stop* stop) noexcept nogil
cdef Status count(Solver* solver, Stop* stop) noexcept nogil
# Take the census, within a budget. Unless it is exact, only its verdicts hold.
cdef Status solve(Solver* solver, int most_width, Stop* stop) noexcept nogil
# Solve a position from which nothing has been deduced. Its clues are the open cells, with their
# numbers and closed neighbours; `mined` is the closed cells given as mines; `mines` is the total.
# With `tidy`, no proved cell is left unknown, so equal views end in equal positions.
cdef Status solve_view(Solver* solver, int64_t mines, bint tidy, Stop* stop) noexcept nogil
# For whoever draws or lists the layouts of an exact census, which it leaves as it is.
cdef Status need_paths(Solver* solver) noexcept nogil
cdef void find_interior(Solver* solver) noexcept nogil
# The first interior cell of those with the fewest neighbours, or -1.
cdef int64_t most_sheltered(Solver* solver) noexcept nogil
# After `solve_view`: the first cell that is proved safe, or -1.
cdef int64_t first_safe_cell(Solver* solver) noexcept nogil
# The unknown cell with the lowest chance, or -1 if all are mines.
cdef int64_t safest_cell(Solver* solver) noexcept nogil


cdef inline double chance_at(const Solver* solver, int64_t cell) noexcept nogil:
    """The chance of a mine in an unknown cell."""
    cdef int spot = spot_of(&solver.census, cell)
    return solver.census.chances[spot] if spot >= 0 else solver.census.interior_chance


cdef inline double risk_of(const Solver* solver, int64_t cell) noexcept nogil:
    """That of any closed cell, where `mined` has the proved mines."""
    if has_cell(solver.position.unknown, cell):
        return chance_at(solver, cell)
    return has_cell(solver.mined, cell)


cdef inline bint is_clearly_below(double a, double b) noexcept nogil:
    """Chances that are equal may differ by rounding, which must not decide a move."""
    return a < b * (1 - 1e-9)
