# Changes a layout until proof clears it. docs/internals/dealing.md specifies the method, which
# must never change: so it has rules of its own, and owes nothing to the solver.

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from ..base.memory cimport Arena
from ..base.rng cimport Stream
from ..base.stopping cimport Stop
from ..bits.planes cimport Grid


# Open cells, first in and first out. It holds each at most once.
cdef struct Queue:
    int32_t* ring
    uint64_t* members       # a plane
    int64_t head, count, capacity

# The mines that one number proved at once.
cdef struct Group:
    int32_t number
    uint32_t block          # of nine, around the number

cdef struct Repairer:
    const Grid* grid
    uint64_t* mines
    uint64_t* unknown       # neither open nor proved to be a mine
    uint64_t* opened
    int64_t total           # of mines on the board
    int64_t left[2]         # the unknown cells that are safe, and that are mined
    Queue singles, pairs, stuck     # the numbers that wait for each treatment
    # Two stacks in one array: `walls` from its start, and `buried`, which are known to touch no
    # unknown cell, from its end.
    Group* groups
    int64_t walls, buried
    Stream stream


cdef int make_repairer(Repairer* repairer, Arena arena, const Grid* grid,
                       uint64_t* mines) except -1
# The mines must leave an opening at `start`. False at a dead end, or if it was stopped.
cdef bint repair(Repairer* repairer, int64_t start, Stream stream, Stop* stop) noexcept nogil
