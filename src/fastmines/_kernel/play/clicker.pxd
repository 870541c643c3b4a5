# A player who opens what is proved with as few clicks as it can, by flags and chords.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from ..base.memory cimport Arena
from ..base.status cimport Status
from ..clicks.critic cimport Critic, Weights
from ..clicks.scene cimport Scene
from ..metrics.max_tree cimport MaxTree
from ..solver.position cimport Solver
from .tile_rules cimport Table


cdef enum ClickKind:
    OPEN
    FLAG
    CHORD

cdef struct Clicker:
    Table table             # first, so that the table leads to its player
    Solver* solver
    Scene scene
    Critic critic
    uint8_t* merits         # by spot: 0, or how good its move is
    MaxTree best
    int64_t* proved         # the table's journal
    int64_t* heard          # the first cell in it that the scene does not know of
    int32_t* blanks         # those whose neighbours are still to open
    bint has_news           # a cell has opened that may prove another
    Status status           # of the solver, when the player itself has asked it
    int64_t clicks
    int64_t* log            # NULL, or where each click is noted: its flat index * 3, and its kind
    int64_t* shown          # NULL, or where the next cell that opens is noted
    # NULL, or a function that may put another move in the place of the best.
    int64_t (*steer)(Clicker* clicker, int64_t best) noexcept nogil


# It plays the layouts of `dealt`, on a table of its own.
cdef int make_clicker(Clicker* clicker, Arena arena, const Table* dealt, Solver* solver,
                      const Weights* weights) except -1
# Start a game, with the cells of a plane closed, or all cells if that is NULL.
cdef void sit_down(Clicker* clicker, const uint64_t* closed) noexcept nogil
# The start or a guess, which may be a mine. The cell -1 is no click.
cdef void click_unproved(Clicker* clicker, int64_t cell) noexcept nogil
