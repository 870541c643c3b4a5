# The move that wins the most layouts, found by listing them all and searching.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from ..base.memory cimport Arena
from ..base.status cimport Status
from ..base.stopping cimport Stop
from ..bits.planes cimport TURNS
from ..solver.position cimport Solver
from .listing cimport LISTED_CELLS, Listing


# What is known of a set of layouts.
cdef struct Memo:
    uint64_t key
    int32_t wins
    uint16_t generation     # of the search that wrote it
    uint8_t worth           # grows with the work that it saves
    uint8_t is_exact        # else `wins` is an upper bound

# A set of layouts in which a guess is due, and that has yet to be searched.
cdef struct PendingPart:
    uint32_t* layouts
    int32_t count
    int32_t bound           # on its wins
    uint64_t key

# How far a search goes.
cdef struct Reach:
    int layouts
    int64_t work            # in layouts looked at
    int width               # the safest cells that are tried at each move

cdef struct Endgame:
    Listing listing
    int most_layouts        # that there is room for, whatever a reach allows
    uint32_t* layouts       # every set is a stretch of this list, which is sorted in place
    uint64_t* spare         # two words for each layout
    PendingPart* parts      # a stack
    int32_t part_count
    Memo* memos
    uint64_t memo_mask
    uint16_t generation
    # A set's key weighs each cell by these. There is a column for each symmetry of the position.
    uint64_t weights[LISTED_CELLS][TURNS]
    int symmetry_count
    Stop* stop              # or NULL
    int64_t work_left       # a search that leaves none has given no true answer
    int width
    int best                # an index into the listing's cells


# `memos` is a power of two.
cdef int make_endgame(Endgame* endgame, Arena arena, int most_layouts, int64_t memos=*) except -1
# Takes an exactly solved position, and lists its layouts, with the cells of `safe` as for
# `list_layouts`. OVER_BUDGET if there are too many, or all cells are mines.
cdef Status list_endgame(Endgame* endgame, Solver* solver, Reach reach,
                         const uint64_t* safe=*) noexcept nogil
# Before a full search: say that the position looks the same if each listed cell moves to its image.
cdef void add_symmetry(Endgame* endgame, const int* images) noexcept nogil
# After `list_endgame`: the chance to win by opening a cell; if not above `to_beat`, a bound on it.
cdef double win_chance_at(Endgame* endgame, int64_t cell, double to_beat) noexcept nogil
# After `list_endgame`: the chance to win with the best move, which goes to `best`.
cdef double win_chance(Endgame* endgame) noexcept nogil
# Takes a position with no safe cell. Lists the layouts, and sets `cell` to the best one and
# `chance` to its chance to win. OVER_BUDGET also if the work runs out.
cdef Status search_endgame(Endgame* endgame, Solver* solver, Reach reach, int64_t* cell,
                           double* chance) noexcept nogil
