# The ways to choose among the chords that the sweep has passed, less those that others beat.

from libc.stdint cimport int32_t, int64_t, uint64_t

from ..base.memory cimport Arena, Growable
from ..base.status cimport Status
from ..base.stopping cimport Stop
from .front cimport Front, ChordStep


cdef struct ChordPlan:
    uint64_t coupons
    uint64_t choices        # a bit for each of the latest chords: whether it is made
    int32_t earlier         # where the choices before those are kept
    int32_t clicks          # of its game, if no later chord is made
    # Its groups that can still grow, each as a set of ports. An opening is always in one.
    int32_t first_group, group_count

cdef struct Layer:
    int64_t count
    Growable* plans
    Growable* groups

cdef struct Plans:
    Layer kept, grown
    Growable* ranks
    Growable* offers
    int64_t work            # done so far, in comparisons of two plans
    int64_t most            # to keep; past that, only the most promising are


cdef int make_plans(Plans* plans, Arena arena) except -1
# Start with the one plan that makes no chord.
cdef Status begin_plans(Plans* plans, int64_t bbbv) noexcept nogil
# Follow each plan by making a chord, and by leaving it out. The front has moved past it.
cdef Status extend_plans(Plans* plans, const Front* front, ChordStep step,
                         Stop* stop) noexcept nogil


cdef inline ChordPlan* plans_of(const Layer* layer) noexcept nogil:
    return <ChordPlan*>layer.plans.data


cdef inline uint64_t* groups_of(const Layer* layer, const ChordPlan* plan) noexcept nogil:
    return <uint64_t*>layer.groups.data + plan.first_group
