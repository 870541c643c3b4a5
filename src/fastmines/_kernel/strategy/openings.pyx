"""The guesses that were made in openings, which recur from game to game."""

from libc.stdint cimport int64_t, uint64_t

from ..base.rng cimport scrambled
from ..solver.census cimport Position, key_of_position


# Shared by all threads with no lock, as an entry is one word that holds its own key.
ctypedef volatile uint64_t Entry
cdef Entry ENTRIES[1 << PLACE_BITS]


cdef bint recall_guess(Recall* recall, const Position* position) noexcept nogil:
    recall.key, recall.cell = 0, -1
    if not is_opening(position):
        return False
    recall.key = scrambled(key_of_position(position) + recall.strategy)
    cdef uint64_t entry = ENTRIES[recall.key & PLACE_MASK]
    if entry >> PLACE_BITS == recall.key >> PLACE_BITS:
        recall.cell = entry & PLACE_MASK
    return recall.cell >= 0


cdef void remember_guess(const Recall* recall, int64_t cell) noexcept nogil:
    if recall.key and cell >= 0:
        ENTRIES[recall.key & PLACE_MASK] = ((recall.key >> PLACE_BITS) << PLACE_BITS) | cell
