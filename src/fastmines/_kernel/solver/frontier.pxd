# The ways to put mines on the frontier, the unknown cells beside numbers, as a layered graph.
#
# Cells that touch the same numbers form a group, and each step of the graph gives one group a
# count of mines. A node is what the partly served numbers still need, so equal needs share a node.
# Each path through a component is one way to satisfy all its numbers.

from libc.stdint cimport int32_t, int64_t, uint8_t

from ..base.memory cimport Arena, Growable
from ..base.status cimport Status
from ..base.stopping cimport Stop
from ..bits.planes cimport Grid
from .census cimport Position, Verdict


cdef struct Step:
    int32_t first_member, size      # its group, within `members`
    int32_t first_edge, stop_edge   # only edges that lie on a whole path
    Verdict verdict
    double chance                   # of a mine in each member; set by counting

cdef struct Edge:
    int32_t source, target, mines

cdef struct Component:
    int32_t first_node, last_node   # where its paths start and end
    int32_t stop_step               # its steps follow those of the one before

# A frontier cell.
cdef struct Spot:
    int32_t clues[8]    # ascending, then zeros, so that equal sets compare equal
    int32_t cell, clue_count
    int32_t step        # or -1 if it has none

# The progress of a clue during the walk.
cdef struct ClueTally:
    int32_t spots[8]
    int32_t spot_count
    int32_t left        # spots without a step
    int32_t slot        # where a node keeps its need

cdef struct Frontier:
    Step* steps
    Component* components
    int32_t* members                # cells, group by group
    Growable* edges
    int32_t step_count, component_count, member_count, node_count, edge_count
    # Set if the budget made the walk drop some numbers. Every true layout is still a path, so
    # verdicts hold, but there are false paths too, so chances are estimates.
    bint relaxed
    int32_t widest                  # the most nodes in a layer
    int32_t culprit                 # after BROKEN_CLUE, the cell of a number involved

    Spot* spots
    int32_t spot_count
    int32_t* spot_at                # by cell; may be stale, so check the spot's own cell
    ClueTally* tallies
    Growable* needs[2]              # of the nodes in this layer and the next
    Growable* seen                  # a hash table of the next layer's nodes
    # The nodes of all earlier walks. An entry in `seen` is a node's number plus this, so that old
    # entries are too low to match, and the table is never cleared.
    int64_t nodes_before
    Growable* alive
    Growable* routes                # these two are the scratch of `sweep_frontier`
    Growable* swept_clues

cdef enum:
    # Budgets, as the most nodes in a layer. No-guess layouts depend on these, so they are frozen.
    QUICK_WIDTH = 1 << 8
    FULL_WIDTH = 1 << 16
    MOST_BEGUN = 52     # partly served clues: a node has slots for these, and for one step's eight


cdef int make_frontier(Frontier* frontier, Arena arena, const Grid* grid) except -1
# `turns` is NULL unless the walk is planned. The clues are then finished in the order in which they
# come, each with its spots sorted for its turn.
cdef Status walk_frontier(Frontier* frontier, const Position* position, int32_t most_width,
                          const int32_t* turns, Stop* stop) noexcept nogil
# Put a clue's spots in the row-major order of the board so turned.
cdef void sort_spots(Frontier* frontier, const Grid* grid, int32_t clue, int turn) noexcept nogil
# After a walk: add the components of another graph, except those whose members are marked in
# `is_left_out`. Their cells get no spots, so `step_of` does not know them.
cdef Status copy_components(Frontier* frontier, const Frontier* original,
                            const uint8_t* is_left_out) noexcept nogil


cdef inline int32_t step_of(const Frontier* frontier, int64_t cell) noexcept nogil:
    """The step that an unknown cell belongs to, or -1 if it lies in the interior."""
    cdef int32_t spot = frontier.spot_at[cell]
    if spot < frontier.spot_count and frontier.spots[spot].cell == cell:
        return frontier.spots[spot].step
    return -1


cdef inline int32_t first_step_of(const Frontier* frontier, int32_t component) noexcept nogil:
    return frontier.components[component - 1].stop_step if component else 0


cdef inline int32_t stop_member_of(const Frontier* frontier, int32_t component) noexcept nogil:
    """A component's members follow those of the one before, and end here."""
    cdef const Step* last = &frontier.steps[frontier.components[component].stop_step - 1]
    return last.first_member + last.size
