"""Each unknown cell's chance of a mine, by counting the paths through a frontier's graph.

For each node and each count of mines placed on the way to it, `behind` holds the ways to get there
and `ahead` the ways to finish the whole board from there. An edge's share is their product.
"""

from math import comb

from libc.stdint cimport INT32_MAX, int32_t, int64_t
from libc.string cimport memset

from ..base.memory cimport Arena, reserve
from ..base.status cimport BROKEN_TOTAL, OK, OUT_OF_MEMORY, STOPPED, Status
from ..base.stopping cimport Stop, should_stop
from .census cimport UNDECIDED, Census, Position, chance_of, fill_interior
from .frontier cimport Edge, Frontier, Step
from .weights cimport Huge, Weight, as_huge, assign, plus, scaled, times


cdef enum:
    # Budgets. No-guess layouts depend on these, so they are frozen.
    MOST_BYTES = 1 << 28    # of weights
    MOST_PRODUCTS = 1 << 28

CHOOSE[:] = [comb(n, k) for n in range(9) for k in range(9)]


cdef int make_counts(Counts* counts, Arena arena, int64_t cells) except -1:
    counts.ranges, counts.weights = arena.growable(), arena.growable()
    counts.rules, counts.beliefs = arena.growable(), arena.growable()
    counts.factors = <int32_t*>arena.take_unset(2 * cells + 2, sizeof(int32_t))
    return 0


cdef inline int64_t length_of(Range counts) noexcept nogil:
    return max(<int64_t>counts.high - counts.low + 1, 0)


cdef inline Range range_of(const Counts* counts, int32_t factor) noexcept nogil:
    return (<Range*>counts.ranges.data)[counts.factors[factor]]


cdef inline int64_t find_ranges(Counts* counts, const Frontier* frontier) noexcept nogil:
    """Also pairs the components up into a tree of products. Returns the work of counting."""
    cdef Range* ranges = <Range*>counts.ranges.data
    cdef const Edge* edges = <Edge*>frontier.edges.data
    cdef int32_t at, node = frontier.node_count, count = frontier.component_count
    cdef int64_t work = 0, offset = 0
    cdef Range source, other
    cdef Range* target
    for at in range(node):
        ranges[at].low, ranges[at].high = INT32_MAX, -1
    for at in range(count):
        ranges[frontier.components[at].first_node] = Range(0, 0, 0)
        counts.factors[at] = frontier.components[at].last_node
    for at in range(frontier.steps[0].first_edge if count else 0, frontier.edge_count):
        source, target = ranges[edges[at].source], &ranges[edges[at].target]
        target.low = min(target.low, source.low + edges[at].mines)
        target.high = max(target.high, source.high + edges[at].mines)
        work += length_of(source)
    if not counts.shift:
        for at in range(node):
            ranges[at] = Range(0, 0, 0)
        work = frontier.edge_count
    if count == 0:      # the empty product
        ranges[node], counts.factors[0] = Range(0, 0, 0), node
        node, count = node + 1, 1
    for at in range(frontier.component_count - 1):
        source, other = range_of(counts, 2 * at), range_of(counts, 2 * at + 1)
        ranges[node] = Range(source.low + other.low, source.high + other.high, 0)
        counts.factors[count] = node
        node, count = node + 1, count + 1
        work += length_of(source) * length_of(other)
    for at in range(node):
        ranges[at].offset = offset - ranges[at].low
        offset += length_of(ranges[at])
    counts.factor_count, counts.weight_count = count, offset
    return work


cdef inline bint pass_forward(const Counts* counts, const Frontier* frontier, Weight* behind,
                              Stop* stop) noexcept nogil:
    cdef const Range* ranges = <Range*>counts.ranges.data
    cdef const Edge* edges = <Edge*>frontier.edges.data
    cdef const Step* step
    cdef Range source
    cdef int64_t at, edge, count, target
    cdef double ways
    for at in range(frontier.component_count):
        assign(&behind[ranges[frontier.components[at].first_node].offset], 1)
    for at in range(frontier.step_count):
        step = &frontier.steps[at]
        for edge in range(step.first_edge, step.stop_edge):
            source = ranges[edges[edge].source]
            ways = counts.ways[9 * step.size + edges[edge].mines]
            target = ranges[edges[edge].target].offset + edges[edge].mines * counts.shift
            for count in range(source.low, source.high + 1):
                behind[target + count] = plus(behind[target + count],
                                              scaled(behind[source.offset + count], ways))
        if Weight is Huge and should_stop(stop, step.stop_edge - step.first_edge):
            return False
    return True


cdef inline bint pass_backward(const Counts* counts, Frontier* frontier, const Weight* behind,
                               Weight* ahead, Stop* stop) noexcept nogil:
    cdef const Range* ranges = <Range*>counts.ranges.data
    cdef const Edge* edges = <Edge*>frontier.edges.data
    cdef Step* step
    cdef Range source
    cdef int64_t at, edge, count, target
    cdef double ways
    cdef Weight onward, share, mined, clear
    for at in range(frontier.step_count - 1, -1, -1):
        step = &frontier.steps[at]
        assign(&mined, 0)
        assign(&clear, 0)
        for edge in range(step.first_edge, step.stop_edge):
            source = ranges[edges[edge].source]
            ways = counts.ways[9 * step.size + edges[edge].mines]
            target = ranges[edges[edge].target].offset + edges[edge].mines * counts.shift
            assign(&share, 0)
            for count in range(source.low, source.high + 1):
                onward = scaled(<Weight>ahead[target + count], ways)
                ahead[source.offset + count] = plus(ahead[source.offset + count], onward)
                share = plus(share, times(<Weight>behind[source.offset + count], onward))
            mined = plus(mined, scaled(share, edges[edge].mines))
            clear = plus(clear, scaled(share, step.size - edges[edge].mines))
        if step.size:
            step.chance = chance_of(mined, clear, &step.verdict)
        if Weight is Huge and should_stop(stop, step.stop_edge - step.first_edge):
            return False
    return True


cdef inline bint convolve(const Counts* counts, int32_t pair, Weight* behind, Weight* ahead,
                          Stop* stop) noexcept nogil:
    """Multiply a pair of factors; or, given `ahead`, hand their product's weights back to them."""
    cdef Range left = range_of(counts, 2 * pair), right = range_of(counts, 2 * pair + 1)
    cdef int32_t components = (counts.factor_count + 1) // 2
    cdef int64_t product = range_of(counts, components + pair).offset, i, j, a, b
    for i in range(left.low, left.high + 1):
        for j in range(right.low, right.high + 1):
            a, b = left.offset + i, right.offset + j
            if ahead:
                ahead[a] = plus(ahead[a], times(behind[b], ahead[product + i + j]))
                ahead[b] = plus(ahead[b], times(behind[a], ahead[product + i + j]))
            else:
                behind[product + i + j] = plus(behind[product + i + j], times(behind[a], behind[b]))
        if Weight is Huge and should_stop(stop, length_of(right) // 8):
            return False
    return True


cdef Status count_paths(const Counts* counts, Census* census, Frontier* frontier, int64_t mines,
                        double odds, Weight* behind, Stop* stop) noexcept nogil:
    cdef Weight* ahead = behind + counts.weight_count
    cdef Range whole = range_of(counts, counts.factor_count - 1)
    cdef int64_t first = whole.offset + whole.low
    cdef int32_t pair, pairs = frontier.component_count - 1
    memset(behind, 0, 2 * counts.weight_count * sizeof(Weight))
    if pairs < 0:
        assign(&behind[first], 1)
    if not pass_forward(counts, frontier, behind, stop):
        return STOPPED
    for pair in range(pairs):
        if not convolve(counts, pair, behind, <Weight*>NULL, stop):
            return STOPPED
    if odds:
        assign(&ahead[first], 1)
        census.weight, census.fewest_inside, census.odds = as_huge(behind[first]), 0, odds
        census.interior_chance = chance_of(odds, <double>1, &census.interior_verdict)
    elif not fill_interior(census, mines, whole.low, whole.high, behind + first, ahead + first):
        return BROKEN_TOTAL
    for pair in range(pairs - 1, -1, -1):
        if not convolve(counts, pair, behind, ahead, stop):
            return STOPPED
    return OK if pass_backward(counts, frontier, behind, ahead, stop) else STOPPED


cdef Status weigh_at_odds(Counts* counts, Census* census, Frontier* frontier, double odds,
                          Stop* stop) noexcept nogil:
    cdef double power = 1
    cdef int mines, size
    if counts.shift:
        counts.shift = 0
        find_ranges(counts, frontier)
    for mines in range(9):
        for size in range(9):
            counts.ways_at_odds[9 * size + mines] = CHOOSE[9 * size + mines] * power
        power *= odds
    counts.ways, counts.is_huge = &counts.ways_at_odds[0], True
    if not reserve(counts.weights, 2 * sizeof(Huge) * counts.weight_count):
        return OUT_OF_MEMORY
    return count_paths(counts, census, frontier, 0, odds, <Huge*>counts.weights.data, stop)


cdef Status count_layouts(Counts* counts, Census* census, Frontier* frontier,
                          const Position* position, Stop* stop) noexcept nogil:
    cdef int64_t mines = position.mines, cell_bits = 1
    cdef Range whole
    if not reserve(counts.ranges,
                   (frontier.node_count + frontier.component_count + 1) * sizeof(Range)):
        return OUT_OF_MEMORY
    counts.shift, counts.ways = not position.odds, &CHOOSE[0]
    census.work = find_ranges(counts, frontier)
    census.interior = position.cells - frontier.member_count
    if position.odds:   # the work is then in step with the walk's, so it needs no budget
        counts.counted, census.exact = True, not frontier.relaxed
        return weigh_at_odds(counts, census, frontier, position.odds, stop)
    whole = range_of(counts, counts.factor_count - 1)
    if not whole.low <= mines <= whole.high + census.interior:
        return BROKEN_TOTAL
    while census.interior >> cell_bits:
        cell_bits += 1
    counts.is_huge = (min(position.cells, frontier.member_count + length_of(whole) * cell_bits)
                      >= DOUBLE_BITS)
    cdef size_t weight_size = sizeof(Huge) if counts.is_huge else sizeof(double)
    cdef size_t size = 2 * counts.weight_count * weight_size
    counts.counted = census.work <= MOST_PRODUCTS and size <= MOST_BYTES
    census.exact = counts.counted and not frontier.relaxed
    if not counts.counted:
        census.interior_verdict = UNDECIDED
        return OK
    if not reserve(counts.weights, size):
        return OUT_OF_MEMORY
    if counts.is_huge:
        return count_paths(counts, census, frontier, mines, 0, <Huge*>counts.weights.data, stop)
    return count_paths(counts, census, frontier, mines, 0, <double*>counts.weights.data, stop)
