"""The guesses that were made in openings, which recur from game to game."""

from libc.stdint cimport int64_t, uint64_t

from ..base.rng cimport scrambled
from ..bits.planes cimport Grid
from ..solver.position cimport Solver, hash_of


cdef enum:
    # A position is an opening with up to so many cells decided.
    OPENING_CELLS = 16
    # The low bits of a key give its place in the table, and the cell is stored in their stead.
    PLACE_BITS = 16
    PLACE_MASK = (1 << PLACE_BITS) - 1

# Shared by all threads with no lock, as an entry is one word that holds its own key.
ctypedef volatile uint64_t Entry
cdef Entry ENTRIES[1 << PLACE_BITS]


cdef bint is_opening(const Solver* solver) noexcept nogil:
    cdef const Grid* grid = solver.position.grid
    cdef int64_t decided = grid.rows * grid.cols - solver.position.cells
    return decided <= OPENING_CELLS and 64 * grid.words <= PLACE_MASK


cdef uint64_t key_of_opening(const Solver* solver, int strategy) noexcept nogil:
    return scrambled(hash_of(solver) + strategy) if is_opening(solver) else 0


cdef int64_t recall_guess(uint64_t key) noexcept nogil:
    cdef uint64_t entry = ENTRIES[key & PLACE_MASK]
    return <int64_t>(entry & PLACE_MASK) if entry >> PLACE_BITS == key >> PLACE_BITS else -1


cdef void remember_guess(uint64_t key, int64_t cell) noexcept nogil:
    ENTRIES[key & PLACE_MASK] = ((key >> PLACE_BITS) << PLACE_BITS) | cell
