# A simulated game, and the deductions that can be made for a whole tile at once.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from ..base.memory cimport Arena
from ..base.stopping cimport Stop
from ..bits.planes cimport Grid


cdef struct Table:
    const Grid* grid
    uint64_t* mines
    uint64_t* unknown       # neither open nor proved to be a mine
    # The windows in which something has changed since the rules last ran there.
    int64_t down, across
    int64_t* awake
    int64_t awake_count
    uint8_t* is_awake
    # NULL, or where the next cell that stops being unknown is noted. Those noted before it prove
    # it, unless it was a guess.
    int64_t* journal
    # NULL if a cell is open as soon as it is proved safe. Else a player opens those, with this
    # function, and only the numbers in `opened` prove anything.
    void (*open_proved)(Table* table, Stop* stop) noexcept nogil
    uint64_t* opened

cdef struct Left:
    int64_t cells, mines    # among the unknown cells


cdef int make_table(Table* table, Arena arena, const Grid* grid) except -1
cdef void cover_all(Table* table) noexcept nogil
# Open a safe cell, or mark a mine as proved.
cdef void uncover(Table* table, int64_t cell) noexcept nogil
# Apply the single-number rules, and perhaps the pair rule, until they prove no more.
cdef void deduce(Table* table, bint use_pairs, Stop* stop) noexcept nogil
# The same, with all that is proved safe opened.
cdef Left settle(Table* table, bint use_pairs, Stop* stop) noexcept nogil
