"""The ways to choose among the chords that the sweep has passed, less those that others beat.

One plan beats another if it is ahead by at least all that the other's coupons and groups could
still save over its own, whichever later chords are made.
"""

from libc.stdint cimport INT32_MAX, INT64_MAX, int32_t, int64_t, uint64_t
from libc.string cimport memset

from ..base.memory cimport Arena, reserve
from ..base.status cimport OK, OUT_OF_MEMORY, STOPPED, Status
from ..base.stopping cimport Stop, should_stop
from ..bits.words cimport bit, count_bits, lowest_bit, without_lowest
from .front cimport Front, ChordStep


cdef enum:
    # The work of making a plan, and of a close look at two, in quick comparisons.
    WORK_OF_PLAN = 100
    WORK_OF_LOOK = 50
    # Plans are sorted by rank, in which a click counts as much as this many coupons and ports.
    RANK_OF_CLICK = 8
    RANKS = 1024

# All that a plan could stand in for, for a quick comparison.
cdef struct Offer:
    uint64_t coupons, ports
    int32_t clicks


cdef int make_plans(Plans* plans, Arena arena) except -1:
    plans.kept = Layer(0, arena.growable(), arena.growable())
    plans.grown = Layer(0, arena.growable(), arena.growable())
    plans.ranks, plans.offers = arena.growable(), arena.growable()
    return 0


cdef Status begin_plans(Plans* plans, int64_t bbbv) noexcept nogil:
    if not reserve(plans.kept.plans, sizeof(ChordPlan)):
        return OUT_OF_MEMORY
    plans_of(&plans.kept)[0] = ChordPlan(0, 0, -1, <int32_t>bbbv, 0, 0)
    plans.kept.count, plans.work, plans.most = 1, 0, INT64_MAX
    return OK


cdef inline void add_group(ChordPlan* plan, uint64_t* groups, uint64_t ports,
                           const Front* front) noexcept nogil:
    """With its openings' shores, so that equal groups look equal. One with no port is finished."""
    cdef uint64_t openings = ports & front.openings
    while openings:
        ports |= front.links[lowest_bit(openings)]
        openings = without_lowest(openings)
    groups[plan.group_count] = ports
    plan.group_count += ports != 0


cdef inline ChordPlan without_chord(ChordPlan plan, const uint64_t* old, uint64_t* new,
                                    const Front* front, const ChordStep* step) noexcept nogil:
    cdef uint64_t group, openings = step.new_openings & ~step.passed_ports
    cdef int count = plan.group_count
    plan.coupons = (plan.coupons | step.new_lonely) & ~step.passed_coupons
    plan.choices, plan.group_count = 2 * plan.choices, 0
    for group in old[:count]:
        add_group(&plan, new, group & ~step.passed_ports, front)
    while openings:
        add_group(&plan, new, openings & -openings, front)
        openings = without_lowest(openings)
    return plan


cdef inline ChordPlan with_chord(ChordPlan plan, const uint64_t* old, uint64_t* new,
                                 const Front* front, const ChordStep* step) noexcept nogil:
    """It costs a click, its flags, and one to open its group. Each group that it joins saves 1."""
    cdef uint64_t group, joined = step.reach | step.joins
    cdef int count = plan.group_count
    plan.clicks += 2 + count_bits(step.mines & ~plan.coupons) - count_bits(step.new_openings)
    plan.clicks -= count_bits(step.lonely & (plan.coupons | step.new_lonely))
    plan.coupons = (plan.coupons | step.mines) & ~(step.lonely | step.passed_coupons)
    plan.choices, plan.group_count = 2 * plan.choices + 1, 0
    for group in old[:count]:
        if group & step.joins:
            joined |= group
            plan.clicks -= 1
        else:
            add_group(&plan, new, group, front)
    add_group(&plan, new, joined & ~step.passed_ports, front)
    return plan


cdef Status grow(Plans* plans, const Front* front, const ChordStep* step) noexcept nogil:
    cdef int64_t at, used = 0, count = 2 * plans.kept.count
    cdef const ChordPlan* parent
    cdef ChordPlan* plan
    cdef uint64_t* new
    if not reserve(plans.grown.plans, count * sizeof(ChordPlan)):
        return OUT_OF_MEMORY
    for at in range(count):
        parent, plan = plans_of(&plans.kept) + at // 2, plans_of(&plans.grown) + at
        if not reserve(plans.grown.groups, (used + parent.group_count + 2) * sizeof(uint64_t)):
            return OUT_OF_MEMORY
        new = <uint64_t*>plans.grown.groups.data + used
        if at % 2:
            plan[0] = with_chord(parent[0], groups_of(&plans.kept, parent), new, front, step)
        else:
            plan[0] = without_chord(parent[0], groups_of(&plans.kept, parent), new, front, step)
        plan.first_group = <int32_t>used
        used += plan.group_count
    plans.grown.count = count
    # The plans that are kept leave their groups where they are.
    plans.kept.groups, plans.grown.groups = plans.grown.groups, plans.kept.groups
    return OK


cdef inline uint64_t ports_of(const Layer* layer, const ChordPlan* plan) noexcept nogil:
    cdef uint64_t group, ports = 0
    for group in groups_of(layer, plan)[:plan.group_count]:
        ports |= group
    return ports


cdef inline Offer offer_of(const Layer* layer, const ChordPlan* plan,
                           const Front* front) noexcept nogil:
    cdef Offer offer = Offer(0, ports_of(layer, plan), plan.clicks)
    cdef uint64_t coupons = plan.coupons
    while coupons:
        offer.coupons |= front.weaker[lowest_bit(coupons)]
        offer.ports |= front.users[lowest_bit(coupons)]
        coupons = without_lowest(coupons)
    return offer


cdef inline int loss_of_ports(const Front* front, uint64_t ports, uint64_t* spare) noexcept nogil:
    """The most that a group could save at some ports, less what `spare` coupons make up for.

    Chords at ports that are all linked are one group already, so together they save one click.
    """
    cdef uint64_t linked, coupons
    cdef int port, loss = 0
    while ports:
        linked, coupons = ports, spare[0]
        while linked:
            port = lowest_bit(linked)
            ports ^= bit(port)
            linked &= front.links[port]
            coupons &= front.uses[port]
        spare[0] ^= coupons & -coupons
        loss += coupons == 0
    return loss


cdef inline bint beats(const Layer* layer, const ChordPlan* plan, const ChordPlan* other,
                       const Front* front) noexcept nogil:
    """Match each of the other's coupons and groups with one of the plan's, or pay for it."""
    cdef uint64_t missing = other.coupons & ~plan.coupons, spare = plan.coupons & ~other.coupons
    cdef uint64_t group, found, match, matched = 0
    cdef const uint64_t* groups = groups_of(layer, plan)
    cdef int at, most, shared, lead = other.clicks - plan.clicks
    while missing:
        found = spare & front.stronger[lowest_bit(missing)]
        spare ^= found & -found
        lead -= found == 0
        missing = without_lowest(missing)
    for group in groups_of(layer, other)[:other.group_count]:
        if lead < 0:
            return False
        most, match, found = 0, 0, 0
        # `matched` has 64 bits. To pass a group over can only keep a plan that could go.
        for at in range(min(plan.group_count, 64)):
            # To stand in for a second group costs a click, as those two could still join.
            shared = count_bits(group & groups[at]) - <int>((matched >> at) & 1)
            if shared > most:
                most, match, found = shared, bit(at), groups[at]
        lead -= (matched & match != 0) + loss_of_ports(front, group & ~found, &spare)
        matched |= match
    return lead >= 0


cdef inline bint is_beaten(Plans* plans, const ChordPlan* plan, const Front* front) noexcept nogil:
    """By a plan that is kept. The latest are the most like it, so they are tried first."""
    cdef const Offer* offers = <Offer*>plans.offers.data
    cdef uint64_t coupons = plan.coupons, ports = ports_of(&plans.kept, plan)
    cdef int64_t at = plans.kept.count, looks = 0
    cdef int32_t clicks = plan.clicks
    cdef bint found = False
    while at and not found:
        at -= 1
        # No more than `beats` would charge: a click for each coupon that nothing stands in for,
        # and one if any port is left.
        if (offers[at].clicks + count_bits(coupons & ~offers[at].coupons)
                + (ports & ~offers[at].ports != 0) <= clicks):
            looks += 1
            found = beats(&plans.kept, plans_of(&plans.kept) + at, plan, front)
    plans.work += WORK_OF_PLAN + WORK_OF_LOOK * looks + plans.kept.count - at
    return found


cdef inline int64_t rank_of(const Layer* layer, const ChordPlan* plan) noexcept nogil:
    """Lower for a plan that may beat more."""
    cdef int64_t rank = <int64_t>RANK_OF_CLICK * plan.clicks - 2 * count_bits(plan.coupons)
    cdef uint64_t group
    for group in groups_of(layer, plan)[:plan.group_count]:
        rank -= count_bits(group)
    return rank


cdef const int32_t* sort_by_rank(Plans* plans) noexcept nogil:
    """The indices of the grown plans, by a counting sort. Ranks past its table are its last."""
    cdef int64_t at, count = plans.grown.count
    cdef int32_t* ranks = <int32_t*>plans.ranks.data
    cdef int32_t* indices = ranks + count
    cdef int32_t starts[RANKS + 1]
    cdef int32_t least = INT32_MAX, span = 0
    for at in range(count):
        ranks[at] = <int32_t>rank_of(&plans.kept, plans_of(&plans.grown) + at)
        least = min(least, ranks[at])
    for at in range(count):
        ranks[at] = min(ranks[at] - least, RANKS - 1)
        span = max(span, ranks[at] + 1)
    memset(starts, 0, (span + 1) * sizeof(int32_t))
    for at in range(count):
        starts[ranks[at] + 1] += 1
    for at in range(span):
        starts[at + 1] += starts[at]
    for at in range(count):
        indices[starts[ranks[at]]] = <int32_t>at
        starts[ranks[at]] += 1
    return indices


cdef Status extend_plans(Plans* plans, const Front* front, ChordStep step,
                         Stop* stop) noexcept nogil:
    cdef int64_t count = 2 * plans.kept.count
    cdef int32_t at
    cdef const ChordPlan* plan
    if not (grow(plans, front, &step) == OK and reserve(plans.kept.plans, count * sizeof(ChordPlan))
            and reserve(plans.ranks, 2 * count * sizeof(int32_t))
            and reserve(plans.offers, count * sizeof(Offer))):
        return OUT_OF_MEMORY
    plans.kept.count = 0
    for at in sort_by_rank(plans)[:count]:
        plan = plans_of(&plans.grown) + at
        if should_stop(stop, 4 + plans.kept.count // 16):
            return STOPPED
        if is_beaten(plans, plan, front):
            continue
        plans_of(&plans.kept)[plans.kept.count] = plan[0]
        (<Offer*>plans.offers.data)[plans.kept.count] = offer_of(&plans.kept, plan, front)
        plans.kept.count += 1
        if plans.kept.count == plans.most:
            break
    return OK
