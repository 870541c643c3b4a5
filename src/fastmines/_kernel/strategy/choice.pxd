# The built-in strategies, and the guess that each one makes.

from libc.stdint cimport int64_t

from ..base.memory cimport Arena
from ..base.status cimport Status
from ..base.stopping cimport Stop
from ..bits.planes cimport Grid
from ..solver.position cimport Solver
from .deep cimport Deep
from .endgame cimport Reach
from .lookahead cimport Appraisal, Guess, Lookahead


# What the strategies work in. It is zeroed at first, and each part is made when it is needed.
cdef struct Scratch:
    bint has_lookahead, has_deep
    Lookahead lookahead
    Deep deep

ctypedef int (*Prepare)(Scratch* scratch, Arena arena, const Grid* grid) except -1
# After `guess_perfectly`: improves on `guess`, which is the safest cell, by a score.
ctypedef Status (*Improve)(Scratch* scratch, Solver* solver, Guess* guess) noexcept nogil
# After that: values any cell that may be safe, and the guess, by that score.
ctypedef Status (*Appraise)(Scratch* scratch, Solver* solver, int64_t cell, int64_t guess,
                            Appraisal* appraisal) noexcept nogil

# How a strategy guesses better than by safety alone.
cdef struct Method:
    const Reach* reach  # of its full search
    Prepare prepare
    Improve improve
    Appraise appraise

cdef struct Strategy:
    int number          # its place in the table
    bint uses_solver    # if not, it opens what single numbers prove, and guesses at random
    bint wants_tidy     # positions in which no proved cell is left unknown
    bint saves_clicks   # it flags and chords, and counts its clicks
    const Method* method    # NULL if it takes the safest cell

# A strategy, with scratch that is ready for it.
cdef struct Chooser:
    Strategy strategy
    Scratch* scratch


# These make their part of the scratch, unless it is there.
cdef int prepare_lookahead(Scratch* scratch, Arena arena, const Grid* grid) except -1
cdef int prepare_deep(Scratch* scratch, Arena arena, const Grid* grid) except -1

cdef int make_chooser(Chooser* chooser, str name, Scratch* scratch, Arena arena,
                      const Grid* grid) except -1
# The solver must hold a solved position with no safe cell. The scratch keeps what was weighed.
cdef Status choose_move(const Chooser* chooser, Solver* solver, Guess* guess,
                        Stop* stop) noexcept nogil
# The cell of `choose_move`, which may come from memory.
cdef Status choose_cell(const Chooser* chooser, Solver* solver, int64_t* cell,
                        Stop* stop) noexcept nogil
