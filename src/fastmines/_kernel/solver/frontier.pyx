"""Builds the graph of a frontier, and finds the cells that the numbers alone decide."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from ..base.memory cimport Arena, reserve
from ..base.status cimport BROKEN_CLUE, OK, OUT_OF_MEMORY, STOPPED, Status, no_memory
from ..base.stopping cimport Stop, should_stop
from ..bits.planes cimport Grid, first_of_nine, turned
from ..bits.words cimport bit, count_bits, lowest_bit, without_lowest
from .census cimport MINED, SAFE, UNDECIDED, Position


cdef enum:
    # A node packs a need in each slot: four bits, and a guard bit that shows a borrow.
    SLOT_BITS = 5
    WORD_SLOTS = 12
    NODE_WORDS = 5
    SLOTS = NODE_WORDS * WORD_SLOTS
    NOT_STARTED = -1
    FINISHED = -2
    # Past this many edges only narrow layers are allowed, which keeps the rest of the walk linear.
    MOST_EDGES = 1 << 22
    NARROW_WIDTH = 16

cdef struct Needs:
    uint64_t words[NODE_WORDS]

# What one step does to one word of needs.
cdef struct Change:
    uint64_t started    # the needs of the clues that start here
    uint64_t unit       # a 1 in the slot of each clue that the group touches
    uint64_t room       # how many cells each of those has left afterwards

cdef struct Walk:
    uint64_t busy_slots
    int32_t clue_in[SLOTS]
    int words           # in use so far in this component
    int32_t width       # of the current layer, which is the last nodes made
    int side            # which of the frontier's `needs` holds it


cdef int make_frontier(Frontier* frontier, Arena arena, const Grid* grid) except -1:
    cdef int64_t cells = grid.rows * grid.cols + 1
    frontier.steps = <Step*>arena.take_unset(2 * cells, sizeof(Step))
    frontier.components = <Component*>arena.take_unset(cells, sizeof(Component))
    frontier.members = <int32_t*>arena.take_unset(cells, sizeof(int32_t))
    frontier.spots = <Spot*>arena.take_unset(cells, sizeof(Spot))
    frontier.spot_at = <int32_t*>arena.take_sparse(grid.rows * grid.pitch, sizeof(int32_t))
    frontier.tallies = <ClueTally*>arena.take_unset(cells, sizeof(ClueTally))
    frontier.edges, frontier.seen = arena.growable(), arena.growable()
    frontier.needs[0], frontier.needs[1] = arena.growable(), arena.growable()
    frontier.alive = arena.growable()
    frontier.routes, frontier.swept_clues = arena.growable(), arena.growable()
    frontier.nodes_before = frontier.node_count = 0
    if not (reserve(frontier.needs[0], sizeof(Needs))
            and reserve(frontier.needs[1], sizeof(Needs))):
        raise no_memory(arena.purpose)
    return 0


cdef inline bint link_spots(Frontier* frontier, const Position* position) noexcept nogil:
    """List the frontier's cells, and tie them to their clues. False if a clue is broken."""
    cdef Spot* spots = frontier.spots
    cdef int32_t clue, cell, at, known, count = 0
    cdef uint32_t hidden
    cdef ClueTally* tally
    for clue in range(position.clue_count):
        tally, hidden = &frontier.tallies[clue], position.clues[clue].hidden
        tally.spot_count = tally.left = count_bits(hidden)
        tally.slot = NOT_STARTED if hidden else FINISHED
        if position.clues[clue].need > tally.left:
            frontier.culprit = position.clues[clue].cell
            return False
        for at in range(tally.left):
            cell = first_of_nine(position.grid, position.clues[clue].cell, hidden)
            hidden = without_lowest(hidden)
            # The next free spot is always made ready, and kept only if the cell is new.
            memset(&spots[count], 0, sizeof(Spot))
            spots[count].cell, spots[count].step = cell, -1
            known = min(frontier.spot_at[cell], count)
            known = known if spots[known].cell == cell else count
            count += known == count
            frontier.spot_at[cell] = tally.spots[at] = known
            spots[known].clues[spots[known].clue_count] = clue
            spots[known].clue_count += 1
    frontier.spot_count = count
    return True


cdef void sort_spots(Frontier* frontier, const Grid* grid, int32_t clue, int turn) noexcept nogil:
    cdef ClueTally* tally = &frontier.tallies[clue]
    cdef int64_t places[8]
    cdef int at, to
    for at in range(tally.spot_count):
        places[at], to = turned(grid, frontier.spots[tally.spots[at]].cell, turn), at
        while to and places[to] < places[to - 1]:
            places[to - 1], places[to] = places[to], places[to - 1]
            tally.spots[to - 1], tally.spots[to] = tally.spots[to], tally.spots[to - 1]
            to -= 1


cdef inline const Spot* add_group(Frontier* frontier, const ClueTally* tally) noexcept nogil:
    """Start a step with a clue's first free spot and its equals. Returns that spot."""
    cdef int32_t at = 0, first = frontier.member_count, count = first
    cdef const Spot* leader
    cdef Spot* spot
    cdef bint joins
    while frontier.spots[tally.spots[at]].step >= 0:
        at += 1
    leader = &frontier.spots[tally.spots[at]]
    for at in range(at, tally.spot_count):
        spot = &frontier.spots[tally.spots[at]]
        joins = memcmp(spot.clues, leader.clues, sizeof(leader.clues)) == 0
        spot.step = frontier.step_count if joins else spot.step
        frontier.members[count] = spot.cell
        count += joins
    frontier.member_count = count
    start_step(frontier, first)
    return leader


cdef inline void start_step(Frontier* frontier, int32_t first_member) noexcept nogil:
    frontier.steps[frontier.step_count] = Step(
        first_member, frontier.member_count - first_member, frontier.edge_count,
        frontier.edge_count, UNDECIDED, 0
    )
    frontier.step_count += 1


cdef inline void serve_clues(Frontier* frontier, const Position* position, Walk* walk,
                             const Spot* spot, int32_t size, Change* changes) noexcept nogil:
    """Work out a step's change, giving slots to the clues that it starts and freeing others."""
    cdef Needs* layer = <Needs*>frontier.needs[walk.side].data
    cdef uint64_t freed = 0
    cdef int32_t at, clue, node, word, shift
    cdef ClueTally* tally
    for word in range(NODE_WORDS):
        changes[word] = Change(0, 0, 0)
    for at in range(spot.clue_count):
        clue = spot.clues[at]
        tally = &frontier.tallies[clue]
        if tally.slot == FINISHED:
            continue
        if tally.slot == NOT_STARTED:
            tally.slot = lowest_bit(~walk.busy_slots)
            walk.busy_slots |= bit(tally.slot)
            walk.clue_in[tally.slot] = clue
            if tally.slot == walk.words * WORD_SLOTS:
                for node in range(walk.width):
                    layer[node].words[walk.words] = 0
                walk.words += 1
        word = <uint32_t>tally.slot // WORD_SLOTS
        shift = <uint32_t>tally.slot % WORD_SLOTS * SLOT_BITS
        changes[word].started |= (
            <uint64_t>(position.clues[clue].need if tally.left == tally.spot_count else 0) << shift
        )
        tally.left -= size
        changes[word].unit |= bit(shift)
        changes[word].room |= <uint64_t>tally.left << shift
        freed |= <uint64_t>(tally.left == 0) << tally.slot
    walk.busy_slots ^= freed


cdef inline bint place_mines(const Needs* before, const Change* changes, int words, uint64_t mines,
                             Needs* after) noexcept nogil:
    """Lower the needs by some mines. Returns whether each stays between 0 and its cells left.

    All slots are compared at once. Each has its guard bit set before a subtraction, and loses it
    only if it has to borrow, which means that its result is below zero.
    """
    cdef uint64_t guards, lowered, lost = 0
    cdef int word
    for word in range(words):
        guards = changes[word].unit << (SLOT_BITS - 1)
        lowered = (((before.words[word] + changes[word].started) | guards)
                   - mines * changes[word].unit)
        after.words[word] = lowered ^ guards
        lost |= guards & ~(
            lowered & ((changes[word].room | guards) - (lowered & (guards - changes[word].unit)))
        )
    return not lost


cdef inline bint same_needs(const Needs* a, const Needs* b, int words) noexcept nogil:
    cdef uint64_t difference = 0
    cdef int word
    for word in range(words):
        difference |= a.words[word] ^ b.words[word]
    return not difference


cdef inline int32_t next_layer(Frontier* frontier, Walk* walk, const Change* changes, int words,
                               int32_t size, uint64_t hash_mask) noexcept nogil:
    """Follow each count of mines from each node, and return the width of the new layer."""
    cdef const Needs* layer = <Needs*>frontier.needs[walk.side].data
    cdef Needs* made = <Needs*>frontier.needs[1 - walk.side].data
    cdef Edge* edge = <Edge*>frontier.edges.data + frontier.edge_count
    cdef int64_t* seen = <int64_t*>frontier.seen.data
    cdef int32_t first = frontier.node_count, previous = walk.width, width = 0, node, mines, word
    cdef int64_t fresh = frontier.nodes_before + first, found
    cdef uint64_t place
    for node in range(previous):
        for mines in range(size + 1):
            if not place_mines(&layer[node], changes, words, mines, &made[width]):
                continue
            place = 0
            for word in range(words):
                place = (place ^ (place >> 29) ^ made[width].words[word]) * 0x9e3779b97f4a7c15ULL
            place = ((place ^ (place >> 21)) >> 32) & hash_mask
            found = seen[place] - fresh     # its place in the new layer, or negative if it is empty
            while found >= 0 and not same_needs(&made[found], &made[width], words):
                place = (place + 1) & hash_mask
                found = seen[place] - fresh
            if found < 0:
                found, seen[place] = width, fresh + width
                width += 1
            edge[0] = Edge(first - previous + node, first + <int32_t>found, mines)
            edge += 1
    frontier.edge_count = <int32_t>(edge - <Edge*>frontier.edges.data)
    return width


cdef inline Status take_step(Frontier* frontier, const Position* position, Walk* walk,
                             int32_t clue) noexcept nogil:
    cdef const Spot* leader = add_group(frontier, &frontier.tallies[clue])
    cdef Step* step = &frontier.steps[frontier.step_count - 1]
    cdef size_t most_new = <size_t>walk.width * (step.size + 1), hash_size = 128
    cdef Change changes[NODE_WORDS]
    while hash_size < 2 * most_new:
        hash_size *= 2
    if not (reserve(frontier.edges, (frontier.edge_count + most_new) * sizeof(Edge))
            and reserve(frontier.needs[1 - walk.side], most_new * sizeof(Needs))
            and reserve(frontier.seen, hash_size * sizeof(int64_t))):
        return OUT_OF_MEMORY
    serve_clues(frontier, position, walk, leader, step.size, changes)
    if walk.words == 1:     # nearly always so, and the constant removes the loops over words
        walk.width = next_layer(frontier, walk, changes, 1, step.size, hash_size - 1)
    else:
        walk.width = next_layer(frontier, walk, changes, walk.words, step.size, hash_size - 1)
    walk.side = 1 - walk.side
    frontier.node_count += walk.width
    frontier.widest = max(frontier.widest, walk.width)
    step.stop_edge = frontier.edge_count
    if walk.width == 0:
        frontier.culprit = position.clues[clue].cell
        return BROKEN_CLUE
    return OK


cdef Status drop_clues(Frontier* frontier, Walk* walk) noexcept nogil:
    """End a component early, by forgetting its partly served clues."""
    cdef Edge* edges
    cdef int32_t node
    if not reserve(frontier.edges, (frontier.edge_count + walk.width) * sizeof(Edge)):
        return OUT_OF_MEMORY
    start_step(frontier, frontier.member_count)
    edges = <Edge*>frontier.edges.data
    for node in range(frontier.node_count - walk.width, frontier.node_count):
        edges[frontier.edge_count] = Edge(node, frontier.node_count, 0)
        frontier.edge_count += 1
    frontier.steps[frontier.step_count - 1].stop_edge = frontier.edge_count
    frontier.node_count += 1
    frontier.relaxed = True
    while walk.busy_slots:
        frontier.tallies[walk.clue_in[lowest_bit(walk.busy_slots)]].slot = FINISHED
        walk.busy_slots = without_lowest(walk.busy_slots)
    return OK


cdef inline int32_t next_to_finish(const Frontier* frontier, const Walk* walk,
                                   bint is_planned) noexcept nogil:
    """A partly served clue. With no plan, taking the nearest to done keeps the layers narrow."""
    cdef uint64_t left, slots = walk.busy_slots, best = ~<uint64_t>0
    cdef int32_t clue
    while slots:
        clue = walk.clue_in[lowest_bit(slots)]
        left = 0 if is_planned else frontier.tallies[clue].left
        best = min(best, (left << 32) | <uint64_t>clue)
        slots = without_lowest(slots)
    return <int32_t>(best & 0x7fffffff)


cdef inline Status walk_component(Frontier* frontier, const Position* position, int32_t clue,
                                  int32_t most_width, bint is_planned, Stop* stop) noexcept nogil:
    cdef Component* component = &frontier.components[frontier.component_count]
    cdef Status status
    cdef Walk walk
    walk.busy_slots, walk.words, walk.width, walk.side = 0, 0, 1, 0
    component.first_node = frontier.node_count
    frontier.node_count += 1
    while True:
        status = take_step(frontier, position, &walk, clue)
        if status != OK or not walk.busy_slots:
            break
        if should_stop(stop, walk.width):
            return STOPPED
        if (walk.width > (most_width if frontier.edge_count < MOST_EDGES else NARROW_WIDTH)
                or count_bits(walk.busy_slots) > MOST_BEGUN):
            status = drop_clues(frontier, &walk)
            break
        clue = next_to_finish(frontier, &walk, is_planned)
    component.last_node, component.stop_step = frontier.node_count - 1, frontier.step_count
    frontier.component_count += 1
    return status


cdef inline void prune(Frontier* frontier) noexcept nogil:
    """Keep the edges that lead to an end. A group is decided if those agree on none or all."""
    cdef uint8_t* alive = <uint8_t*>frontier.alive.data
    cdef Edge* edges = <Edge*>frontier.edges.data
    cdef int32_t at, edge, first, kept = frontier.edge_count
    cdef uint32_t counts, is_alive
    cdef Step* step
    memset(alive, 0, frontier.node_count)
    for at in range(frontier.component_count):
        alive[frontier.components[at].last_node] = True
    for at in range(frontier.step_count - 1, -1, -1):
        step, counts, first = &frontier.steps[at], 0, kept
        for edge in range(step.stop_edge - 1, step.first_edge - 1, -1):
            is_alive = alive[edges[edge].target]
            alive[edges[edge].source] |= is_alive
            counts |= is_alive << edges[edge].mines
            edges[first - 1] = edges[edge]
            first -= is_alive
        step.first_edge, step.stop_edge, kept = first, kept, first
        if step.size:
            step.verdict = SAFE if counts == 1 else MINED if counts == bit(step.size) else UNDECIDED


cdef Status walk_frontier(Frontier* frontier, const Position* position, int32_t most_width,
                          const int32_t* turns, Stop* stop) noexcept nogil:
    cdef bint is_planned = turns != NULL
    cdef Status status
    cdef int32_t clue
    frontier.nodes_before += frontier.node_count
    frontier.step_count = frontier.component_count = frontier.member_count = 0
    frontier.node_count = frontier.edge_count = 0
    frontier.relaxed, frontier.widest = False, 0
    if not link_spots(frontier, position):
        return BROKEN_CLUE
    if is_planned:
        for clue in range(position.clue_count):
            sort_spots(frontier, position.grid, clue, turns[clue])
    for clue in range(position.clue_count):
        if frontier.tallies[clue].slot == NOT_STARTED:
            status = walk_component(frontier, position, clue, most_width, is_planned, stop)
            if status != OK:
                return status
    if not reserve(frontier.alive, frontier.node_count + 1):
        return OUT_OF_MEMORY
    prune(frontier)
    return OK


cdef inline void copy_component(Frontier* frontier, const Frontier* original,
                                int32_t at) noexcept nogil:
    cdef Component component = original.components[at]
    cdef const Step* first = &original.steps[first_step_of(original, at)]
    cdef const Step* stop = &original.steps[component.stop_step]
    cdef Edge* edges = <Edge*>frontier.edges.data
    cdef int32_t members = stop_member_of(original, at) - first.first_member
    # How far its nodes, edges and members move.
    cdef int32_t node_shift = frontier.node_count - component.first_node
    cdef int32_t edge_shift = frontier.edge_count - first.first_edge
    cdef int32_t member_shift = frontier.member_count - first.first_member
    cdef Step step
    cdef Edge edge
    memcpy(frontier.members + frontier.member_count, original.members + first.first_member,
           members * sizeof(int32_t))
    for edge in (<Edge*>original.edges.data)[first.first_edge:stop[-1].stop_edge]:
        edges[frontier.edge_count] = Edge(edge.source + node_shift, edge.target + node_shift,
                                          edge.mines)
        frontier.edge_count += 1
    for step in first[:stop - first]:
        step.first_member += member_shift
        step.first_edge, step.stop_edge = step.first_edge + edge_shift, step.stop_edge + edge_shift
        frontier.steps[frontier.step_count] = step
        frontier.step_count += 1
    frontier.member_count += members
    frontier.node_count = component.last_node + node_shift + 1
    frontier.components[frontier.component_count] = Component(
        component.first_node + node_shift, component.last_node + node_shift, frontier.step_count
    )
    frontier.component_count += 1


cdef Status copy_components(Frontier* frontier, const Frontier* original,
                            const uint8_t* is_left_out) noexcept nogil:
    cdef int32_t at
    if not reserve(frontier.edges, (frontier.edge_count + original.edge_count) * sizeof(Edge)):
        return OUT_OF_MEMORY
    for at in range(original.component_count):
        if not is_left_out[stop_member_of(original, at) - 1]:
            copy_component(frontier, original, at)
            frontier.widest = max(frontier.widest, original.widest)
    return OK
