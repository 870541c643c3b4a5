# Each unknown cell's chance of a mine, by counting the layouts that have the right total.

from libc.stdint cimport int32_t, int64_t

from ..base.memory cimport Arena, Growable
from ..base.status cimport Status
from ..base.stopping cimport Stop
from .frontier cimport Frontier, Position, Verdict
from .weights cimport Huge


cdef enum:
    # A double is used while every weight is sure to lie within 2 ** -this to 2 ** this.
    DOUBLE_BITS = 1000

# The counts of mines that a node can be reached with, and where its weights are.
cdef struct Range:
    int32_t low, high
    int64_t offset      # of the weight for a count of 0, which need not exist

cdef struct Census:
    # The interior is the unknown cells that are in no step. They all share one chance.
    int64_t interior
    double interior_chance
    Verdict interior_verdict
    bint counted    # the frontier's graph, which may lack some numbers, was within the budget
    bint exact
    int64_t work    # the products that an exact count takes
    # If exact, there are `weight * choose(interior, fewest_inside)` layouts.
    Huge weight
    int64_t fewest_inside

    Growable* ranges        # for each node, and then for each product of components
    Growable* weights       # the ways to get to each node and count, and then the ways on from it
    int64_t weight_count    # of either kind
    int32_t* factors        # the nodes that are multiplied in pairs; the last is the whole
    Growable* rules         # these two are the scratch of an estimate
    Growable* beliefs


cdef double[81] CHOOSE      # the ways to put k mines in n cells, at 9 * n + k


cdef int make_census(Census* census, Arena arena, int64_t cells) except -1
# Sets the chance and verdict of every step, and of the interior. Only verdicts give 0 or 1.
# Unless the census is exact, only the verdicts hold, and `estimate_chances` gives the rest.
cdef Status count_layouts(Census* census, Frontier* frontier, const Position* position,
                          Stop* stop) noexcept nogil
# After `count_layouts`: set each step's chance as if every cell had these odds of a mine, whatever
# the total.
cdef Status weigh_at_odds(Census* census, Frontier* frontier, double odds,
                          Stop* stop) noexcept nogil
# The layouts that an exact census has counted.
cdef Huge layouts_in(const Census* census) noexcept nogil
