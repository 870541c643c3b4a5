"""What the networks see of a guess: the board around it, the whole position, and its outlooks."""

from libc.math cimport log
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memset

from ..bits.planes cimport Grid
from ..bits.words cimport bits_from, low_bits, widened
from ..solver.position cimport Solver, chance_at
from .outlook cimport OWN_TERMS, TERM_COUNT, Outlook


cdef enum:
    # The rows that are read have a margin, to tell which numbers are beside an unknown cell.
    REACH = RADIUS + 1
    # Larger positions look like these, as the networks were fitted to none.
    MOST_CELLS = 720
    MOST_FRONTIER = 80

# How far a step down the board, and one across it, move in the patch.
cdef struct Steps:
    int down, across


cdef inline uint64_t row_around(const Grid* grid, const uint64_t* plane, int64_t row,
                                int64_t col) noexcept nogil:
    """The cells of a row within reach of a column. Those off the board are clear."""
    cdef int64_t left = max(col - REACH, 0), stop = min(col + REACH + 1, grid.cols)
    if not 0 <= row < grid.rows:
        return 0
    cdef uint64_t cells = bits_from(plane, row * grid.pitch + left) & low_bits(stop - left)
    return cells << (left - col + REACH)


cdef inline int has_place(uint64_t row, int across) noexcept nogil:
    return (row >> (across + REACH)) & 1


cdef inline Steps steps_for(const uint64_t* unknown) noexcept nogil:
    """Turn the patch by where its unknown cells lie. A ring counts four times the next one out."""
    cdef int down, across, weight, lean_down = 0, lean_across = 0
    for down in range(-RADIUS, RADIUS + 1):
        for across in range(-RADIUS, RADIUS + 1):
            weight = has_place(unknown[down], across) << 2 * (RADIUS - max(abs(down), abs(across)))
            lean_down += weight * down
            lean_across += weight * across
    cdef Steps steps = Steps(-1 if lean_down < 0 else 1, -1 if lean_across < 0 else 1)
    if abs(lean_down) > abs(lean_across):
        steps.across *= SIDE
    else:
        steps.down *= SIDE
    return steps


cdef inline void look_around(const Solver* solver, int64_t cell, double density,
                             Sight* sight) noexcept nogil:
    cdef const Grid* grid = solver.position.grid
    cdef int64_t row = cell // grid.pitch, col = cell % grid.pitch
    cdef uint64_t rows[2 * <int>REACH + 1]
    cdef uint64_t* unknown = rows + <int>REACH
    cdef uint64_t numbers
    cdef int down, across, place
    for down in range(-REACH, REACH + 1):
        unknown[down] = row_around(grid, solver.position.unknown, row + down, col)
    cdef Steps steps = steps_for(unknown)
    for down in range(-RADIUS, RADIUS + 1):
        numbers = (row_around(grid, solver.position.opened, row + down, col)
                   & widened(unknown[down - 1] | unknown[down] | unknown[down + 1]))
        for across in range(-RADIUS, RADIUS + 1):
            place = PATCH // 2 + down * steps.down + across * steps.across
            sight.numbers[place] = has_place(numbers, across)
            sight.walls[place] = has_place(~(numbers | unknown[down]), across)
            if has_place(unknown[down], across):
                sight.risks[place] = chance_at(solver, cell + down * grid.pitch + across) - density


cdef void look_at(const Solver* solver, int64_t cell, const Outlook* first, const Outlook* further,
                  Sight* sight) noexcept nogil:
    cdef double density = solver.position.mines / <double>solver.position.cells
    cdef int term
    memset(sight, 0, sizeof(Sight))
    look_around(solver, cell, density, sight)
    sight.log_cells, sight.density = log(min(solver.position.cells, <int64_t>MOST_CELLS)), density
    sight.log_frontier = log(1 + min(solver.census.size, <int>MOST_FRONTIER))
    sight.interior_risk = solver.census.interior_chance if solver.census.interior else density
    for term in range(<int>TERM_COUNT):
        sight.terms[term] = first.terms[term]
    for term in range(<int>OWN_TERMS, <int>TERM_COUNT):
        sight.changes[term - OWN_TERMS] = further.terms[term] - first.terms[term]
