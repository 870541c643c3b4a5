# The guesses that were made in openings, which recur from game to game.

from libc.stdint cimport int64_t, uint64_t

from ..solver.position cimport Solver


cdef bint is_opening(const Solver* solver) noexcept nogil
# Stands for a tidy position and the number of a strategy. It is 0 if the position is no opening.
cdef uint64_t key_of_opening(const Solver* solver, int strategy) noexcept nogil
# The cell that was remembered, or -1.
cdef int64_t recall_guess(uint64_t key) noexcept nogil
cdef void remember_guess(uint64_t key, int64_t cell) noexcept nogil
