# The guesses that were made in openings, which recur from game to game.

from libc.stdint cimport int64_t, uint64_t

from ..solver.census cimport Position


cdef enum:
    # A position is an opening with up to so many cells decided.
    OPENING_CELLS = 16
    # The low bits of a key give its place in the table, and the cell is stored in their stead.
    PLACE_BITS = 16
    PLACE_MASK = (1 << PLACE_BITS) - 1

# One strategy's look into the table.
cdef struct Recall:
    int strategy
    uint64_t key    # of the last position, or 0 if that was no opening
    int64_t cell    # its guess, or -1 if none is remembered


# Returns whether the position's guess is remembered.
cdef bint recall_guess(Recall* recall, const Position* position) noexcept nogil
# For the last position, if it was an opening. The count behind the guess must have been exact.
cdef void remember_guess(const Recall* recall, int64_t cell) noexcept nogil


cdef inline bint is_opening(const Position* position) noexcept nogil:
    cdef int64_t decided = position.grid.rows * position.grid.cols - position.cells
    return decided <= OPENING_CELLS and 64 * position.grid.words <= PLACE_MASK
