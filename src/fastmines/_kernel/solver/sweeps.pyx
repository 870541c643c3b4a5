"""Plans the order in which a tangled frontier is walked.

A walk's layers grow exponentially with the clues that are partly served at once, so crossing a
patch of numbers the short way is far cheaper than the long way. The walk is rehearsed without its
layers in each of the board's eight turns, both as a straight sweep and as one that follows the
frontier's bends. The narrowest is taken, so it does not matter which way up a position lies.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy, memset

from ..base.memory cimport reserve
from ..base.status cimport OK, OUT_OF_MEMORY, STOPPED, Status
from ..base.stopping cimport Stop, should_stop
from ..bits.planes cimport TURNS, turned
from .census cimport Clue, Position
from .frontier cimport MOST_BEGUN, QUICK_WIDTH, ClueTally, Frontier, Spot, sort_spots, walk_frontier


# A way to choose the next clue to finish, among those that are partly served.
cdef struct Sweep:
    int turn            # it is the first in row-major order, on the board so turned
    bint bends          # but only of those that are nearest to done

# It uses up the frontier's spots and tallies, which the next walk makes anew.
cdef struct Rehearsal:
    Frontier* frontier
    const Position* position
    int32_t* is_gathered    # by clue
    int32_t* component      # its clues
    int32_t size
    Sweep sweep
    int32_t* route          # the clues that are finished, in that order
    int32_t finished
    int32_t begun[<int>MOST_BEGUN + 25]     # the partly served ones; finishing one adds under 25
    int begun_count
    double width            # a bound on the nodes in the layer


cdef void gather_component(Rehearsal* rehearsal, int32_t first) noexcept nogil:
    cdef int32_t index, clue, at = 0
    cdef ClueTally* tally
    cdef Spot* spot
    rehearsal.component[0], rehearsal.size, rehearsal.is_gathered[first] = first, 1, True
    while at < rehearsal.size:
        tally, at = &rehearsal.frontier.tallies[rehearsal.component[at]], at + 1
        for index in tally.spots[:tally.spot_count]:
            spot = &rehearsal.frontier.spots[index]
            for clue in spot.clues[:spot.clue_count]:
                if not rehearsal.is_gathered[clue]:
                    rehearsal.component[rehearsal.size], rehearsal.is_gathered[clue] = clue, True
                    rehearsal.size += 1


cdef inline int64_t place_of(const Rehearsal* rehearsal, int32_t clue) noexcept nogil:
    cdef const Position* position = rehearsal.position
    return turned(position.grid, position.clues[clue].cell, rehearsal.sweep.turn)


cdef int32_t begin_again(Rehearsal* rehearsal) noexcept nogil:
    """Returns the clue at which the sweep starts."""
    cdef int32_t index, clue, first = rehearsal.component[0]
    cdef ClueTally* tally
    for clue in rehearsal.component[:rehearsal.size]:
        tally = &rehearsal.frontier.tallies[clue]
        tally.left = tally.spot_count
        for index in tally.spots[:tally.spot_count]:
            rehearsal.frontier.spots[index].step = -1
        if place_of(rehearsal, clue) < place_of(rehearsal, first):
            first = clue
    rehearsal.finished, rehearsal.begun_count, rehearsal.width = 0, 0, 1
    return first


cdef inline int needs_possible(const ClueTally* tally, int32_t need) noexcept nogil:
    """How many values the rest of a clue's need can have."""
    cdef int32_t served = tally.spot_count - tally.left
    return max(min(need, tally.left) - max(need - served, 0) + 1, 1)


cdef void serve_spot(Rehearsal* rehearsal, Spot* spot) noexcept nogil:
    cdef ClueTally* tally
    cdef int32_t clue, need
    spot.step = 0
    for clue in spot.clues[:spot.clue_count]:
        tally, need = &rehearsal.frontier.tallies[clue], rehearsal.position.clues[clue].need
        if tally.left == tally.spot_count:
            rehearsal.begun[rehearsal.begun_count] = clue
            rehearsal.begun_count += 1
        rehearsal.width /= needs_possible(tally, need)
        tally.left -= 1
        rehearsal.width *= needs_possible(tally, need)


cdef int32_t next_clue(Rehearsal* rehearsal, int32_t last) noexcept nogil:
    """The one to finish after `last`, or -1. That joins the route, with any that it finished."""
    cdef int32_t clue, chosen = -1
    cdef int64_t left, order, lowest = 0
    cdef int kept = 0
    rehearsal.route[rehearsal.finished] = last
    rehearsal.finished += 1
    for clue in rehearsal.begun[:rehearsal.begun_count]:
        left = rehearsal.frontier.tallies[clue].left
        if left:
            rehearsal.begun[kept], kept = clue, kept + 1
            order = (left * rehearsal.sweep.bends << 32) | place_of(rehearsal, clue)
            if chosen < 0 or order < lowest:
                chosen, lowest = clue, order
        elif clue != last:
            rehearsal.route[rehearsal.finished] = clue
            rehearsal.finished += 1
    rehearsal.begun_count = kept
    return chosen


cdef double rehearse(Rehearsal* rehearsal, double to_beat) noexcept nogil:
    """About how much the count would store, or INFINITY unless that is below `to_beat`.

    A node has a weight for each count of the mines before it, so later layers cost more.
    """
    cdef int32_t index, served = 0, clue = begin_again(rehearsal)
    cdef ClueTally* tally
    cdef double cost = 0
    while clue >= 0:
        tally = &rehearsal.frontier.tallies[clue]
        sort_spots(rehearsal.frontier, rehearsal.position.grid, clue, rehearsal.sweep.turn)
        for index in tally.spots[:tally.spot_count]:
            if rehearsal.frontier.spots[index].step < 0:
                serve_spot(rehearsal, &rehearsal.frontier.spots[index])
                served += 1
                cost += rehearsal.width * served
        clue = next_clue(rehearsal, clue)
        if cost >= to_beat or rehearsal.begun_count > MOST_BEGUN:
            return INFINITY
    return cost


cdef int order_component(Rehearsal* rehearsal) noexcept nogil:
    """Put it in the order of the best sweep, and return that sweep's turn.

    If no sweep gets through it, it stays as it was gathered: outwards from its first clue.
    """
    cdef double cost, lowest = INFINITY
    cdef int turn, bends, best_turn = 0
    for bends in range(2):
        for turn in range(TURNS):
            rehearsal.sweep = Sweep(turn, bends)
            cost = rehearse(rehearsal, lowest)
            if cost < lowest:
                lowest, best_turn = cost, turn
                memcpy(rehearsal.component, rehearsal.route, rehearsal.size * sizeof(int32_t))
    return best_turn


cdef Status sweep_frontier(Frontier* frontier, const Position* position, int32_t most_width,
                           Stop* stop) noexcept nogil:
    cdef Status status = walk_frontier(frontier, position, QUICK_WIDTH, NULL, stop)
    if status != OK or not frontier.relaxed:
        return status
    cdef int32_t first, clue, turn, count = position.clue_count
    if not (reserve(frontier.routes, 4 * count * sizeof(int32_t))
            and reserve(frontier.swept_clues, count * sizeof(Clue))):
        return OUT_OF_MEMORY
    cdef Rehearsal rehearsal
    cdef Position swept = position[0]
    rehearsal.frontier, rehearsal.position = frontier, position
    rehearsal.is_gathered = <int32_t*>memset(frontier.routes.data, 0, count * sizeof(int32_t))
    rehearsal.component = rehearsal.is_gathered + count
    rehearsal.route = rehearsal.component + count
    cdef int32_t* turns = rehearsal.route + count
    swept.clues, swept.clue_count = <Clue*>frontier.swept_clues.data, 0
    for first in range(count):
        if rehearsal.is_gathered[first]:
            continue
        gather_component(&rehearsal, first)
        turn = order_component(&rehearsal)
        for clue in rehearsal.component[:rehearsal.size]:
            swept.clues[swept.clue_count], turns[swept.clue_count] = position.clues[clue], turn
            swept.clue_count += 1
        if should_stop(stop, 2 * TURNS * rehearsal.size):
            return STOPPED
    return walk_frontier(frontier, &swept, most_width, turns, stop)
