"""Each unknown cell's chance of a mine, by counting the layouts that have the right total.

For each node and each count of mines placed on the way to it, `behind` holds the ways to get there
and `ahead` the ways to finish the whole board from there. An edge's share is their product.
"""

from math import comb

from libc.float cimport DBL_EPSILON, DBL_MIN
from libc.stdint cimport INT32_MAX, int32_t, int64_t
from libc.string cimport memset

from ..base.memory cimport Arena, reserve
from ..base.status cimport BROKEN_TOTAL, OK, OUT_OF_MEMORY, STOPPED, Status
from ..base.stopping cimport Stop, should_stop
from .frontier cimport MINED, SAFE, UNDECIDED, Edge, Frontier, Position, Step, Verdict
from .weights cimport Huge, Weight, as_huge, assign, is_zero, plus, ratio, scaled, times


cdef enum:
    # Budgets. No-guess layouts depend on these, so they are frozen.
    MOST_WEIGHTS = 1 << 23
    MOST_PRODUCTS = 1 << 28

# The passes over the graph, for exact counting and for estimates.
cdef struct Passes:
    const Frontier* frontier
    const Range* ranges
    int32_t factor_count
    int64_t weight_count
    int shift           # of the count, for each mine: 0 in an estimate, which keeps no counts
    const double* ways  # the weight of k mines in a group of n, at 9 * n + k

CHOOSE[:] = [comb(n, k) for n in range(9) for k in range(9)]


cdef int make_census(Census* census, Arena arena, int64_t cells) except -1:
    census.ranges, census.weights = arena.growable(), arena.growable()
    census.rules, census.beliefs = arena.growable(), arena.growable()
    census.factors = <int32_t*>arena.take_unset(2 * cells + 2, sizeof(int32_t))
    return 0


cdef inline int64_t length_of(Range counts) noexcept nogil:
    return max(<int64_t>counts.high - counts.low + 1, 0)


cdef inline int64_t find_ranges(Census* census, Passes* passes) noexcept nogil:
    """Also pairs the components up into a tree of products. Returns the work of counting."""
    cdef const Frontier* frontier = passes.frontier
    cdef Range* ranges = <Range*>census.ranges.data
    cdef const Edge* edges = <Edge*>frontier.edges.data
    cdef int32_t at, node = frontier.node_count, count = frontier.component_count
    cdef int64_t work = 0, offset = 0
    cdef Range source, other
    cdef Range* target
    for at in range(node):
        ranges[at].low, ranges[at].high = INT32_MAX, -1
    for at in range(count):
        ranges[frontier.components[at].first_node] = Range(0, 0, 0)
        census.factors[at] = frontier.components[at].last_node
    for at in range(frontier.steps[0].first_edge if count else 0, frontier.edge_count):
        source, target = ranges[edges[at].source], &ranges[edges[at].target]
        target.low = min(target.low, source.low + edges[at].mines)
        target.high = max(target.high, source.high + edges[at].mines)
        work += length_of(source)
    if count == 0:      # the empty product
        ranges[node], census.factors[0] = Range(0, 0, 0), node
        node, count = node + 1, 1
    for at in range(frontier.component_count - 1):
        source, other = ranges[census.factors[2 * at]], ranges[census.factors[2 * at + 1]]
        ranges[node] = Range(source.low + other.low, source.high + other.high, 0)
        census.factors[count] = node
        node, count = node + 1, count + 1
        work += length_of(source) * length_of(other)
    for at in range(node):
        ranges[at].offset = offset - ranges[at].low
        offset += length_of(ranges[at])
    passes.ranges, passes.factor_count, passes.weight_count = ranges, count, offset
    return work


cdef inline bint pass_forward(const Passes* passes, Weight* behind, Stop* stop) noexcept nogil:
    cdef const Frontier* frontier = passes.frontier
    cdef const Edge* edges = <Edge*>frontier.edges.data
    cdef const Step* step
    cdef Range source
    cdef int64_t at, edge, count, target
    cdef double ways
    for at in range(frontier.component_count):
        assign(&behind[passes.ranges[frontier.components[at].first_node].offset], 1)
    for at in range(frontier.step_count):
        step = &frontier.steps[at]
        for edge in range(step.first_edge, step.stop_edge):
            source = passes.ranges[edges[edge].source]
            ways = passes.ways[9 * step.size + edges[edge].mines]
            target = passes.ranges[edges[edge].target].offset + edges[edge].mines * passes.shift
            for count in range(source.low, source.high + 1):
                behind[target + count] = plus(behind[target + count],
                                              scaled(behind[source.offset + count], ways))
        if Weight is Huge and should_stop(stop, step.stop_edge - step.first_edge):
            return False
    return True


cdef inline bint pass_backward(const Passes* passes, const Weight* behind, Weight* ahead,
                               Stop* stop) noexcept nogil:
    cdef const Frontier* frontier = passes.frontier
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
            source = passes.ranges[edges[edge].source]
            ways = passes.ways[9 * step.size + edges[edge].mines]
            target = passes.ranges[edges[edge].target].offset + edges[edge].mines * passes.shift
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


cdef inline double chance_of(Weight mined, Weight clear, Verdict* verdict) noexcept nogil:
    if is_zero(mined) or is_zero(clear):
        verdict[0] = SAFE if is_zero(mined) else MINED
        return verdict[0] == MINED
    verdict[0] = UNDECIDED
    return min(max(ratio(mined, plus(mined, clear)), DBL_MIN), 1 - DBL_EPSILON / 2)


cdef inline bint convolve(const Census* census, const Passes* passes, int32_t pair, Weight* behind,
                          Weight* ahead, Stop* stop) noexcept nogil:
    """Multiply a pair of factors; or, given `ahead`, hand their product's weights back to them."""
    cdef Range left = passes.ranges[census.factors[2 * pair]]
    cdef Range right = passes.ranges[census.factors[2 * pair + 1]]
    cdef int32_t node = census.factors[passes.frontier.component_count + pair]
    cdef int64_t product = passes.ranges[node].offset, i, j, a, b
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


cdef inline bint fill_interior(Census* census, Range whole, int64_t mines, const Weight* behind,
                               Weight* ahead) noexcept nogil:
    """Weigh each frontier count by the ways to put the other mines inside. False if none fits."""
    cdef int64_t inside, at
    cdef Weight ways, share, total, mined, clear
    assign(&ways, 1)
    assign(&total, 0)
    mined = clear = total
    census.fewest_inside = max(mines - whole.high, 0)
    for inside in range(census.fewest_inside, min(mines - whole.low, census.interior) + 1):
        at = whole.offset + mines - inside
        ahead[at], share = ways, times(<Weight>behind[at], ways)
        total, mined = plus(total, share), plus(mined, scaled(share, inside))
        clear = plus(clear, scaled(share, census.interior - inside))
        ways = scaled(ways, <double>(census.interior - inside) / (inside + 1))
    census.weight = as_huge(total)
    census.interior_chance = chance_of(mined, clear, &census.interior_verdict)
    return not is_zero(total)


cdef Status count_exactly(Census* census, const Passes* passes, int64_t mines, Weight* behind,
                          Stop* stop) noexcept nogil:
    cdef Weight* ahead = behind + passes.weight_count
    cdef Range whole = passes.ranges[census.factors[passes.factor_count - 1]]
    cdef int32_t pair, pairs = passes.frontier.component_count - 1
    memset(behind, 0, 2 * passes.weight_count * sizeof(Weight))
    if pairs < 0:
        assign(&behind[whole.offset], 1)
    if not pass_forward(passes, behind, stop):
        return STOPPED
    for pair in range(pairs):
        if not convolve(census, passes, pair, behind, <Weight*>NULL, stop):
            return STOPPED
    if not fill_interior(census, whole, mines, behind, ahead):
        return BROKEN_TOTAL
    for pair in range(pairs - 1, -1, -1):
        if not convolve(census, passes, pair, behind, ahead, stop):
            return STOPPED
    return OK if pass_backward(passes, behind, ahead, stop) else STOPPED


cdef Status weigh_at_odds(Census* census, Frontier* frontier, double odds,
                          Stop* stop) noexcept nogil:
    cdef Range* ranges = <Range*>census.ranges.data
    cdef double ways[81]
    cdef Passes passes = Passes(frontier, ranges, 0, 0, 0, &ways[0])
    cdef double power = 1
    cdef int at, size
    if not reserve(census.weights, 2 * frontier.node_count * sizeof(Huge)):
        return OUT_OF_MEMORY
    cdef Huge* behind = <Huge*>census.weights.data
    cdef Huge* ahead = behind + frontier.node_count
    for at in range(frontier.node_count):
        ranges[at] = Range(0, 0, at)
    for at in range(9):
        for size in range(9):
            ways[9 * size + at] = CHOOSE[9 * size + at] * power
        power *= odds
    memset(behind, 0, 2 * frontier.node_count * sizeof(Huge))
    for at in range(frontier.component_count):
        assign(&ahead[frontier.components[at].last_node], 1)
    if pass_forward(&passes, behind, stop) and pass_backward(&passes, behind, ahead, stop):
        return OK
    return STOPPED


cdef Status count_layouts(Census* census, Frontier* frontier, const Position* position,
                          Stop* stop) noexcept nogil:
    cdef Passes passes = Passes(frontier, NULL, 0, 0, 1, &CHOOSE[0])
    cdef Range whole
    cdef int64_t cell_bits = 1
    if not reserve(census.ranges,
                   (frontier.node_count + frontier.component_count + 1) * sizeof(Range)):
        return OUT_OF_MEMORY
    census.work = find_ranges(census, &passes)
    census.weight_count = passes.weight_count
    whole = passes.ranges[census.factors[passes.factor_count - 1]]
    census.interior = position.cells - frontier.member_count
    if not whole.low <= position.mines <= whole.high + census.interior:
        return BROKEN_TOTAL
    census.counted = census.work <= MOST_PRODUCTS and passes.weight_count <= MOST_WEIGHTS
    census.exact = census.counted and not frontier.relaxed
    if not census.counted:
        census.interior_verdict = UNDECIDED
        return OK
    if not reserve(census.weights, 2 * sizeof(Huge) * passes.weight_count):
        return OUT_OF_MEMORY
    while census.interior >> cell_bits:
        cell_bits += 1
    if min(position.cells, frontier.member_count + length_of(whole) * cell_bits) < DOUBLE_BITS:
        return count_exactly(census, &passes, position.mines, <double*>census.weights.data, stop)
    return count_exactly(census, &passes, position.mines, <Huge*>census.weights.data, stop)


cdef Huge layouts_in(const Census* census) noexcept nogil:
    cdef Huge layouts = census.weight
    cdef int64_t mines
    for mines in range(census.fewest_inside):
        layouts = scaled(layouts, <double>(census.interior - mines) / (mines + 1))
    return layouts
