"""Lists the arrangements of a small frontier.

The lists are short, so a wrongly predicted branch costs more than the work on one. That is why an
item is always written, and the pointer moves on only if it is wanted.
"""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from ..base.memory cimport Arena
from ..base.status cimport BROKEN_CLUE, OK, OVER_BUDGET, Status
from ..bits.planes cimport Grid
from ..bits.words cimport bit, count_bits, lowest_bit, without_lowest
from .census cimport Census, Clue, Position, clear_spots, spot_of


cdef enum:
    # The budget for all the lists of a position, which keeps a failed attempt cheap beside a walk
    # of the graph.
    ITEMS_AT_LEAST = 64
    ITEMS_A_CLUE = 128
    MOST_ITEMS = 4096

# A number, as the spots of its cells.
cdef struct Rule:
    uint64_t spots
    int32_t need, cell

# The one arrangement of no cells.
cdef uint64_t NO_MINES = 0
# For three cells as bits, the places of those that are set, and then any.
cdef int32_t[8][4] PLACES_IN = [[*[at for at in range(3) if three >> at & 1], 0, 0, 0, 0][:4]
                                for three in range(8)]


cdef int make_lists(Lists* lists, Arena arena, const Grid* grid) except -1:
    lists.store = <uint64_t*>arena.take_unset(MOST_ITEMS + LONGEST_LIST + 1, sizeof(uint64_t))
    lists.pitch = grid.pitch
    return 0


cdef inline int32_t* list_hidden(Clue clue, int64_t pitch, int32_t* out) noexcept nogil:
    """Write a clue's cells, and return where they end. It may write four more."""
    cdef uint32_t three
    cdef int32_t row, left
    cdef Py_ssize_t at
    for row in range(3):
        three, left = (clue.hidden >> (3 * row)) & 7, clue.cell + (row - 1) * <int32_t>pitch - 1
        for at in range(4):
            out[at] = left + PLACES_IN[three][at]
        out += count_bits(three)
    return out


cdef inline Rule* make_rules(Census* census, const Clue* clues, int32_t count, int64_t pitch,
                             Rule* out) noexcept nogil:
    """Write the rules, and return where they end. They are wrong if the spots do not fit a word.

    Cells that have no spot yet get the next ones. Those of all clues are gone through in one loop,
    as the end of each clue's own would be wrongly predicted.
    """
    cdef int32_t cells[8 * <int>MOST_SPOTS + 4]
    cdef uint64_t toggled[8 * <int>MOST_SPOTS + 1]    # by the spots of all cells before this one
    cdef int32_t* stop = cells
    cdef uint32_t* codes = <uint32_t*>census.spot_codes
    cdef int32_t* cell_at = census.cells
    cdef uint64_t spots = 0
    cdef uint32_t cell, known, code, next_code = ~census.size
    cdef int64_t at, first = 0, last
    cdef Rule latest = Rule(0, 0, 0), rule
    for at in range(count):
        stop = list_hidden(clues[at], pitch, stop)
    toggled[0] = 0
    for at in range(stop - cells):
        cell = cells[at]
        known = codes[cell]     # unsigned, so the 0 for none is below all others
        code = max(known, next_code)
        cell_at[~next_code], codes[cell] = cell, code
        next_code -= known < next_code
        toggled[at + 1] = spots = spots ^ bit(~code & 63)
    census.size = ~next_code
    for at in range(count):
        last = first + count_bits(clues[at].hidden)
        out[0] = rule = Rule(toggled[first] ^ toggled[last], clues[at].need, clues[at].cell)
        out += (rule.spots != latest.spots) | (rule.need != latest.need)    # many say the same
        first, latest = last, rule
    return out


cdef inline bint has_room(const Lists* lists, int64_t count) noexcept nogil:
    return count <= LONGEST_LIST and lists.free <= lists.end


cdef inline void close_list(Lists* lists, Part* part, uint64_t* stop) noexcept nogil:
    part.first, part.count, lists.free = lists.free, stop - lists.free, stop


cdef inline int64_t last_part_with(const Lists* lists, uint64_t spots) noexcept nogil:
    """Some part must have one of the spots."""
    cdef int64_t at = lists.part_count - 1
    while not lists.parts[at].spots & spots:
        at -= 1
    return at


cdef bint join(Lists* lists, int64_t kept, int64_t dropped) noexcept nogil:
    """Pair each arrangement of a part with each of a later one."""
    cdef Part* part = &lists.parts[kept]
    cdef Part other = lists.parts[dropped]
    cdef uint64_t* out = lists.free
    cdef uint64_t ours, theirs
    if not has_room(lists, part.count * other.count):
        return False
    for theirs in other.first[:other.count]:
        for ours in part.first[:part.count]:
            out[0] = ours | theirs
            out += 1
    part.spots |= other.spots
    close_list(lists, part, out)
    lists.part_count -= 1
    lists.parts[dropped] = lists.parts[lists.part_count]
    return True


cdef inline uint64_t if_several(uint64_t spots) noexcept nogil:
    return spots if without_lowest(spots) else 0


cdef inline bint move_mine(uint64_t* arrangement, uint64_t source, uint64_t target) noexcept nogil:
    """Move a mine between two sets of spots. Once that has failed, it always will."""
    cdef uint64_t mined = source & arrangement[0], clear = target & ~arrangement[0]
    arrangement[0] ^= (mined & -mined) | (clear & -clear)
    return (mined != 0) & (clear != 0)


cdef inline uint64_t* share_between(Part part, uint64_t few, uint64_t many,
                                    uint64_t* out) noexcept nogil:
    """Write each arrangement, and all that come from moving its mines between two sets of spots."""
    cdef uint64_t more, fewer
    cdef bint is_new
    cdef int _
    for more in part.first[:part.count]:
        out[0] = fewer = more
        out += 1
        for _ in range(count_bits(few)):
            is_new = move_mine(&more, many, few)
            out[0] = more
            out += is_new
            is_new = move_mine(&fewer, few, many)
            out[0] = fewer
            out += is_new
    return out


cdef inline uint64_t* share_with_one(Part part, uint64_t one, uint64_t many,
                                     uint64_t* out) noexcept nogil:
    """The same for one spot, as is usual: it can only trade places with one that is unlike it."""
    cdef uint64_t arrangement, unlike
    for arrangement in part.first[:part.count]:
        unlike = many & (arrangement ^ -<uint64_t>((arrangement & one) != 0))
        unlike &= -unlike
        out[0], out[1] = arrangement, arrangement ^ one ^ unlike
        out += 1 + count_bits(unlike)
    return out


cdef bint split(Lists* lists, Part* part, uint64_t group, uint64_t spots) noexcept nogil:
    """Share a group's mines out, in every way, between its cells in `spots` and the others."""
    cdef Groups* groups = &lists.groups
    cdef uint64_t few = group & (spots if 2 * count_bits(group & spots) < count_bits(group)
                                 else ~spots)
    cdef uint64_t many = group ^ few
    if not has_room(lists, part.count * (count_bits(few) + 1)):
        return False
    close_list(lists, part, share_between(part[0], few, many, lists.free) if without_lowest(few)
               else share_with_one(part[0], few, many, lists.free))
    groups.crowded ^= group ^ if_several(few) ^ if_several(many)
    groups.spots[groups.index_at[lowest_bit(group)]], groups.spots[groups.count] = many, few
    while few:
        groups.index_at[lowest_bit(few)], few = groups.count, without_lowest(few)
    groups.count += 1
    return True


cdef inline bint prepare(Lists* lists, uint64_t spots, Asked* question) noexcept nogil:
    """Make some spots whole groups of one part, which is left for the caller to replace."""
    cdef Groups* groups = &lists.groups
    cdef uint64_t group, rest, old = spots & lists.spots, fresh = spots ^ old
    cdef int64_t other, at = lists.part_count
    if old:
        at = last_part_with(lists, old)
    else:
        lists.parts[at] = Part(0, &NO_MINES, 1)
        lists.part_count += 1
    while old & ~lists.parts[at].spots:
        at, other = last_part_with(lists, old & ~lists.parts[at].spots), at
        if not join(lists, at, other):
            return False
    rest = old & groups.crowded
    while rest:
        group = take_group(groups, &rest)
        if group & ~spots and not split(lists, &lists.parts[at], group, spots):
            return False
    groups.spots[groups.count] = fresh
    memset(&groups.index_at[lowest_bit(fresh | bit(MOST_SPOTS))], groups.count, 8)
    groups.count += fresh != 0
    groups.crowded |= if_several(fresh)
    lists.spots |= fresh
    question[0] = Asked(spots, fresh, at, lists.parts[at])
    return has_room(lists, 0)


cdef inline int64_t meet_need(Lists* lists, Asked question, uint32_t need) noexcept nogil:
    """The fresh cells take the mines that each arrangement lacks. Returns how many are left."""
    cdef uint64_t arrangement, lowest = question.fresh & -question.fresh
    cdef uint32_t lacking, most = count_bits(question.fresh)
    cdef uint64_t* first = lists.free
    cdef uint64_t* out = first
    for arrangement in question.before.first[:question.before.count]:
        lacking = need - count_bits(arrangement & question.spots)  # it wraps round if too low
        out[0] = arrangement | ((lowest << (lacking & 63)) - lowest)
        out += lacking <= most
    lists.parts[question.part] = Part(question.before.spots | question.fresh, first, out - first)
    return out - first


cdef inline Seen seen_in(const Lists* lists) noexcept nogil:
    cdef Seen seen = Seen(0, 0)
    cdef uint64_t arrangement
    cdef Part part
    for part in parts_of(lists)[:lists.part_count]:
        for arrangement in part.first[:part.count]:
            seen.mined |= arrangement
            seen.clear |= arrangement ^ part.spots
    return seen


cdef const Rule* add_rules(Lists* lists, const Rule* rule, const Rule* last) noexcept nogil:
    """Add rules up to the last, which is left as the question. Returns where that stopped.

    It stops early at a rule that no arrangement meets, and gives NULL if room runs out.
    """
    cdef Asked question
    cdef int64_t count
    while prepare(lists, rule.spots, &question):
        count = 0 if rule == last else meet_need(lists, question, rule.need)
        if not count:
            lists.question = question
            return rule
        lists.free += count
        rule += 1
    return NULL


cdef Status list_frontier(Lists* lists, Census* census, const Position* position,
                          int32_t* culprit) noexcept nogil:
    cdef Rule rules[<int>MOST_SPOTS + 1]
    if position.clue_count > MOST_SPOTS:
        return OVER_BUDGET
    clear_spots(census)
    cdef Rule* stop = make_rules(census, position.clues, position.clue_count, lists.pitch, rules)
    if census.size > MOST_SPOTS:
        return OVER_BUDGET
    lists.spots, lists.part_count, lists.free = 0, 0, lists.store
    lists.end = lists.store + min(ITEMS_AT_LEAST + ITEMS_A_CLUE * (stop - rules), MOST_ITEMS)
    lists.groups.crowded = lists.groups.count = 0
    cdef const Rule* ended
    if stop != rules:
        ended = add_rules(lists, rules, stop - 1)
        if not ended:
            return OVER_BUDGET
        if not meet_need(lists, lists.question, ended.need):
            culprit[0] = ended.cell
            return BROKEN_CLUE
    find_proved(lists, seen_in(lists), census)
    return OK


cdef void copy_lists(Lists* lists, Census* census, const Lists* original,
                     const Census* its_census) noexcept nogil:
    cdef int32_t spot, cell
    clear_spots(census)
    census.size = its_census.size
    for spot in range(its_census.size):
        cell = census.cells[spot] = its_census.cells[spot]
        census.spot_codes[cell] = its_census.spot_codes[cell]
    lists.spots, lists.part_count, lists.free = original.spots, original.part_count, lists.store
    lists.end = lists.store + <int>MOST_ITEMS
    lists.groups = original.groups
    memcpy(lists.parts, original.parts, original.part_count * sizeof(Part))


cdef bint prepare_question(Lists* lists, uint64_t spots) noexcept nogil:
    cdef Rule rule = Rule(spots, 0, 0)
    return lists.part_count < MOST_SPOTS and add_rules(lists, &rule, &rule) != NULL


cdef bint fix_cell(Lists* lists, Census* census, int64_t cell, bint is_mine) noexcept nogil:
    cdef int32_t spot = spot_of(census, cell)
    cdef uint64_t arrangement
    if spot < 0:
        return True
    if not prepare_question(lists, bit(spot)):
        return False
    cdef Part* part = &lists.parts[lists.question.part]
    cdef uint64_t* out = lists.free
    for arrangement in part.first[:part.count]:
        out[0] = arrangement & ~bit(spot)
        out += ((arrangement >> spot) & 1) == <uint64_t>is_mine
    close_list(lists, part, out)
    part.spots ^= bit(spot)
    lists.spots ^= bit(spot)
    census.spot_codes[cell] = 0
    return True


cdef bint ask(Lists* lists, Census* census, Clue clue) noexcept nogil:
    cdef Rule rule
    make_rules(census, &clue, 1, lists.pitch, &rule)
    return census.size <= MOST_SPOTS and prepare_question(lists, rule.spots)


cdef bint answer(Lists* lists, int need) noexcept nogil:
    return meet_need(lists, lists.question, need) > 0
