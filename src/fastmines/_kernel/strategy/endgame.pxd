# The move that wins the most layouts, found by listing them all and searching.

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t

from ..base.memory cimport Arena, Growable
from ..base.status cimport Status
from ..solver.position cimport Solver


cdef enum:
    ENDGAME_CELLS = 64

# What is known of a set of layouts.
cdef struct Memo:
    uint64_t key
    uint64_t generation     # of the search that wrote it
    uint16_t wins
    uint8_t is_exact        # else `wins` is an upper bound

# How far a search goes.
cdef struct Reach:
    int layouts
    int64_t work            # in layouts looked at
    int width               # the safest cells that are tried at each move

cdef struct Endgame:
    int64_t cells[ENDGAME_CELLS]
    uint64_t neighbours[ENDGAME_CELLS]  # as masks of indices into `cells`
    int cell_count, layout_count
    int most_layouts        # that there is room for, whatever a reach allows
    uint8_t* shown          # for each layout, 64 bytes: 0 at a mine, else 1 + the mines around
    uint16_t* sets          # lists of layouts, one for each depth of the search
    Memo* memos
    uint64_t generation
    Growable* limits
    int64_t work_left       # a search that leaves none has given no true answer
    int width
    int best                # an index into `cells`
    double win_chance


cdef int make_endgame(Endgame* endgame, Arena arena, int most_layouts) except -1
# Takes an exactly solved position with no safe cell, and lists its layouts. OVER_BUDGET if there
# are too many, or all cells are mines.
cdef Status list_endgame(Endgame* endgame, Solver* solver, Reach reach) noexcept nogil
# After `list_endgame`: the chance to win by opening a cell; if not above `to_beat`, a bound on it.
cdef double win_chance_at(Endgame* endgame, int64_t cell, double to_beat) noexcept nogil
# Lists the layouts, and sets `cell` to the best one and `win_chance`. OVER_BUDGET also if the work
# runs out.
cdef Status search_endgame(Endgame* endgame, Solver* solver, Reach reach,
                           int64_t* cell) noexcept nogil
