# Each unknown cell's chance of a mine, by counting the layouts that have the right total.

from libc.stdint cimport int32_t, int64_t

from ..base.memory cimport Arena, Growable
from ..base.status cimport Status
from ..base.stopping cimport Stop
from .frontier cimport Frontier, Position, Verdict
from .weights cimport Huge


cdef struct Census:
    # The interior is the unknown cells that are in no step. They all share one chance.
    int64_t interior
    double interior_chance
    Verdict interior_verdict
    bint exact
    int64_t work    # the products that an exact count takes
    # If exact, there are `weight * choose(interior, fewest_inside)` layouts.
    Huge weight
    int64_t fewest_inside

    Growable* ranges        # for each node, and then for each product of components
    Growable* weights
    int32_t* factors        # the nodes that are multiplied in pairs; the last is the whole


cdef int make_census(Census* census, Arena arena, int64_t cells) except -1
# Sets the chance and verdict of every step, and of the interior. Only verdicts give 0 or 1.
cdef Status count_layouts(Census* census, Frontier* frontier, const Position* position,
                          Stop* stop) noexcept nogil
