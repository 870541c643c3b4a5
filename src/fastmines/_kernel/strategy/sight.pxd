# What the networks see of a guess: the board around it, the position as a whole, and its outlooks.

from libc.stdint cimport int64_t

from ..solver.position cimport Solver
from .outlook cimport OWN_TERMS, TERM_COUNT, Outlook


cdef enum:
    RADIUS = 3
    SIDE = 2 * RADIUS + 1
    PATCH = SIDE * SIDE

# A row of floats. Each cell of the patch shows in just one of its three arrays.
cdef struct Sight:
    float walls[<int>PATCH]     # cells that can tell nothing: off the board, mined or spent
    float numbers[<int>PATCH]   # open cells beside an unknown one
    float risks[<int>PATCH]     # those of unknown cells, less the density
    float log_cells, density, log_frontier, interior_risk
    float terms[<int>TERM_COUNT]                # by lines of one cell
    float changes[<int>TERM_COUNT - <int>OWN_TERMS]     # in those, by longer lines, or else 0


# The solver must hold a tidy position. The patch is turned so that its unknown cells lean one way,
# which makes mirror images look alike.
cdef void look_at(const Solver* solver, int64_t cell, const Outlook* first, const Outlook* further,
                  Sight* sight) noexcept nogil
