"""The move that wins the most layouts, found by listing them all and searching.

A click splits the layouts that are safe there by the number shown, and the parts are then won
separately. A single layout is won, since all is known. A safe cell is never a mistake, so a part is
split further until a guess is due in it. A cell that can show only one number can always wait.

Most moves only have to be shown no better than the best so far. So every part of a move first gets
a cheap bound, from its safest cell or from memory, and the parts are searched only for as long as
those bounds leave the move a chance.
"""

from libc.stdint cimport INT32_MAX, INT64_MAX, int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from ..base.memory cimport Arena
from ..base.rng cimport scrambled
from ..base.status cimport OK, OVER_BUDGET, Status
from ..base.stopping cimport should_stop
from ..bits.lanes cimport (
    LANE_COUNT,
    Lanes,
    lanes_add,
    lanes_and,
    lanes_equal,
    lanes_from_bits,
    lanes_load,
    lanes_max,
    lanes_min,
    lanes_of,
    lanes_store,
    lanes_subtract,
    lanes_to_bits,
)
from ..bits.planes cimport TURNS
from ..bits.words cimport bit, count_bits, load_eight, low_bits, lowest_bit, without_lowest
from ..solver.census cimport layouts_in
from ..solver.position cimport Solver, safest_cell
from ..solver.weights cimport huge, ratio
from .listing cimport LISTED_CELLS, Listing, index_of, list_layouts, make_listing


cdef enum:
    NUMBERS = 10    # the values of a byte of `shown`

# The cells of a set of layouts, as masks.
cdef struct CellSurvey:
    uint64_t safe       # in every layout
    uint64_t undecided  # safe in only some
    uint64_t telling    # can show more than one number


cdef int make_endgame(Endgame* endgame, Arena arena, int most_layouts,
                      int64_t memos=1 << 14) except -1:
    cdef int at
    make_listing(&endgame.listing, arena, most_layouts)
    endgame.layouts = <uint32_t*>arena.take_unset(most_layouts, sizeof(uint32_t))
    endgame.spare = <uint64_t*>arena.take_unset(2 * most_layouts, sizeof(uint64_t))
    # The waiting parts share no layout, but for one at each depth, and have four or more each.
    endgame.parts = <PendingPart*>arena.take_unset(most_layouts // 4 + LISTED_CELLS,
                                                   sizeof(PendingPart))
    endgame.memos, endgame.memo_mask = <Memo*>arena.take(memos, sizeof(Memo)), memos - 2
    endgame.generation, endgame.most_layouts, endgame.stop = 0, most_layouts, NULL
    for at in range(LISTED_CELLS):
        endgame.weights[at][0] = scrambled(at + 1)
    return 0


cdef void add_symmetry(Endgame* endgame, const int* images) noexcept nogil:
    cdef int at
    for at in range(endgame.listing.cell_count):
        endgame.weights[at][endgame.symmetry_count] = endgame.weights[images[at]][0]
    endgame.symmetry_count += 1


cdef inline CellSurvey survey_cells(const Listing* listing, const uint32_t* layouts,
                                    int32_t count) noexcept nogil:
    cdef Lanes shown, highest, lowest, negated, zero = lanes_of(0)
    cdef uint64_t cells = low_bits(listing.cell_count), risky = 0, mined = 0, silent = 0
    cdef int32_t at, first = 0
    while first < listing.cell_count:
        highest = negated = zero
        lowest = lanes_of(0xff)
        for at in range(count):
            shown = lanes_load(listing.shown + layouts[at] * listing.row_size + first)
            highest, lowest = lanes_max(highest, shown), lanes_min(lowest, shown)
            # Negated, the lowest number is the highest, and a mine is still 0.
            negated = lanes_max(negated, lanes_subtract(zero, shown))
        risky |= lanes_to_bits(lanes_equal(lowest, zero)) << first
        mined |= lanes_to_bits(lanes_equal(highest, zero)) << first
        silent |= lanes_to_bits(lanes_equal(lanes_add(highest, negated), zero)) << first
        first += LANE_COUNT
    return CellSurvey(cells & ~risky, cells & risky & ~mined, cells & ~silent)


cdef inline void count_mines(const Listing* listing, const uint32_t* layouts, int32_t count,
                             int32_t* mines) noexcept nogil:
    """For each cell, the layouts that have a mine there."""
    cdef uint8_t tally[LANE_COUNT]
    cdef Lanes some, zero = lanes_of(0)
    cdef int32_t at, start, lane, first = 0
    while first < listing.cell_count:
        memset(mines + first, 0, LANE_COUNT * sizeof(int32_t))
        for start in range(0, count, 255):  # as many as a lane can count
            some = zero
            for at in range(start, min(start + 255, count)):
                some = lanes_subtract(some, lanes_equal(
                    lanes_load(listing.shown + layouts[at] * listing.row_size + first), zero
                ))
            lanes_store(tally, some)
            for lane in range(LANE_COUNT):
                mines[first + lane] += tally[lane]
        first += LANE_COUNT


cdef inline uint64_t hash_of(const Listing* listing, uint32_t layout,
                             uint64_t cells) noexcept nogil:
    """Of what some cells show in a layout."""
    cdef uint8_t shown[LISTED_CELLS]
    cdef uint64_t mixed = 0
    cdef size_t at = 0
    while at < listing.row_size:
        lanes_store(shown + at, lanes_and(lanes_from_bits(cells >> at), lanes_load(
            listing.shown + layout * listing.row_size + at
        )))
        at += LANE_COUNT
    for at in range(0, listing.row_size, 16):   # a value takes only half of its byte
        mixed = scrambled(mixed + load_eight(shown + at) + (load_eight(shown + at + 8) << 4))
    return mixed


cdef int32_t drop_twins(Endgame* endgame, uint32_t* layouts, int32_t count,
                        uint64_t telling) noexcept nogil:
    """Layouts that no telling cell sets apart win only once between them, as in a 50/50.

    One of each kind is moved to the front. Returns how many that makes.
    """
    cdef uint64_t* seen = endgame.spare
    cdef uint64_t place, mixed, places = 2 * count
    cdef int32_t at, kept = 0
    memset(seen, 0, places * sizeof(uint64_t))
    for at in range(count):
        mixed = hash_of(&endgame.listing, layouts[at], telling) | 1
        place = ((mixed >> 32) * places) >> 32
        while seen[place] and seen[place] != mixed:
            place = place + 1 if place + 1 < places else 0
        if not seen[place]:
            seen[place], layouts[kept], layouts[at] = mixed, layouts[at], layouts[kept]
            kept += 1
    endgame.work_left -= count
    return kept


cdef inline int32_t fewest_mines(uint64_t cells, const int32_t* mines) noexcept nogil:
    cdef int32_t fewest = INT32_MAX
    while cells:
        fewest, cells = min(fewest, mines[lowest_bit(cells)]), without_lowest(cells)
    return fewest


cdef inline int next_try(const Listing* listing, uint64_t cells, uint64_t undecided,
                         const int32_t* mines) noexcept nogil:
    """The safest cell. Ties go to the fewest undecided neighbours, as it may well decide them."""
    cdef int64_t cell, around, lowest = INT64_MAX
    while cells:
        cell, cells = lowest_bit(cells), without_lowest(cells)
        around = count_bits(listing.neighbours[cell] & undecided)
        lowest = min(lowest, (<int64_t>mines[cell] << 16) | (around << 8) | cell)
    return lowest & 0xff


cdef inline uint64_t key_of(const Endgame* endgame, CellSurvey survey, const int32_t* mines,
                            int32_t count) noexcept nogil:
    """A hash of all that the rest of the game depends on.

    The safe cells beside undecided ones say which sums are known, and the mines' shares give those
    sums. So it does not matter how the set came about, or what lies elsewhere on the board. Mirror
    images share a key, as it sums the hashes of all of them.
    """
    cdef uint64_t left = survey.undecided, beside = 0, key = 0, value
    cdef uint64_t[<int>TURNS] sums
    cdef int cell, turn
    while left:
        beside |= endgame.listing.neighbours[lowest_bit(left)]
        left = without_lowest(left)
    for turn in range(TURNS):
        sums[turn] = count
    left = survey.undecided | (beside & survey.safe)
    while left:
        cell, left = lowest_bit(left), without_lowest(left)
        value = mines[cell] if mines[cell] else count
        if endgame.symmetry_count == 1:     # as in nearly every game
            sums[0] += value * endgame.weights[cell][0]
        else:
            for turn in range(TURNS):
                sums[turn] += value * endgame.weights[cell][turn]
    for turn in range(endgame.symmetry_count):
        key += scrambled(sums[turn])
    return key


cdef inline Memo* recall(const Endgame* endgame, uint64_t key) noexcept nogil:
    """The memo of a set, or NULL."""
    cdef Memo* memo = &endgame.memos[key & endgame.memo_mask]
    memo += memo.key != key or memo.generation != endgame.generation
    return memo if memo.key == key and memo.generation == endgame.generation else NULL


cdef inline void remember(Endgame* endgame, uint64_t key, int32_t wins, bint is_exact,
                          int64_t work) noexcept nogil:
    """A key has two places. The first keeps the memo that cost the most, the second the newest."""
    cdef Memo* memo = &endgame.memos[key & endgame.memo_mask]
    cdef uint8_t worth = 0
    while work >> worth:
        worth += 1
    memo += memo.generation == endgame.generation and memo.key != key and memo.worth > worth
    memo[0] = Memo(key, wins, endgame.generation, worth, is_exact)


cdef inline void split(Endgame* endgame, uint32_t* layouts, int32_t count, int cell,
                       int32_t* ends) noexcept nogil:
    """Sort a set by what a cell shows, and set `ends` to where each value's layouts end."""
    cdef const uint8_t* shown = endgame.listing.shown + cell
    cdef size_t row_size = endgame.listing.row_size
    cdef uint64_t* spare = endgame.spare
    cdef int32_t[<int>NUMBERS] starts
    cdef int32_t at, end = 0
    cdef uint64_t number, rank, note
    memset(ends, 0, NUMBERS * sizeof(int32_t))
    # Each layout is noted with its value and its rank among those of that value. Moving it then
    # need not wait for the move before.
    for at in range(count):
        number = shown[layouts[at] * row_size]
        rank = ends[number]
        ends[number] += 1
        spare[at] = (rank << 36) | (number << 32) | layouts[at]
    for at in range(NUMBERS):
        starts[at] = end
        end += ends[at]
        ends[at] = end
    for note in spare[:count]:
        layouts[starts[(note >> 32) & 15] + (note >> 36)] = <uint32_t>note
    endgame.work_left -= count


cdef inline int32_t bound_parts(Endgame* endgame, uint32_t* layouts, const int32_t* ends,
                                int32_t to_beat) noexcept nogil:
    """As `bound_wins`, for a set that has been split."""
    cdef int32_t number, size, possible = ends[NUMBERS - 1] - ends[0]
    for number in range(1, NUMBERS):
        size = ends[number] - ends[number - 1]
        if size > 1 and possible > to_beat:
            possible -= size
            possible += bound_wins(endgame, layouts + ends[number - 1], size, to_beat - possible)
    return possible


cdef int32_t bound_wins(Endgame* endgame, uint32_t* layouts, int32_t count,
                        int32_t to_beat) noexcept nogil:
    """A bound on a set's wins. If above `to_beat`, it is exact but for the parts that it stacks."""
    cdef CellSurvey survey = survey_cells(&endgame.listing, layouts, count)
    cdef int32_t[<int>LISTED_CELLS] mines
    cdef int32_t[<int>NUMBERS] ends
    endgame.work_left -= count + 8
    if not survey.telling:
        return 1
    if survey.telling & survey.safe:
        if count == 2:
            return 2
        split(endgame, layouts, count, lowest_bit(survey.telling & survey.safe), ends)
        return bound_parts(endgame, layouts, ends, to_beat)
    if count == 3:
        return 2
    count_mines(&endgame.listing, layouts, count, mines)
    cdef int32_t bound = count - fewest_mines(survey.telling, mines)
    if bound <= max(to_beat, 2):    # a cell that tells anything wins two layouts
        return bound
    cdef uint64_t key = key_of(endgame, survey, mines, count)
    cdef const Memo* memo = recall(endgame, key)
    if memo:
        bound = memo.wins
        if memo.is_exact:
            return bound
    endgame.parts[endgame.part_count] = PendingPart(layouts, count, bound, key)
    endgame.part_count += 1
    return bound


cdef inline void put_largest_last(PendingPart* parts, int32_t count) noexcept nogil:
    """It is the dearest, and the last part has the most to beat."""
    cdef int32_t at, largest = 0
    for at in range(1, count):
        largest = at if parts[at].count > parts[largest].count else largest
    parts[largest], parts[count - 1] = parts[count - 1], parts[largest]


cdef int32_t wins_by_opening(Endgame* endgame, uint32_t* layouts, int32_t count, int cell,
                             int32_t to_beat) noexcept nogil:
    """As `most_wins`, for one move."""
    cdef int32_t at, first = endgame.part_count
    cdef int32_t[<int>NUMBERS] ends
    split(endgame, layouts, count, cell, ends)
    cdef int32_t possible = bound_parts(endgame, layouts, ends, to_beat)
    if possible > to_beat and endgame.part_count > first:
        put_largest_last(endgame.parts + first, endgame.part_count - first)
    for at in range(first, endgame.part_count):
        if possible <= to_beat:
            break
        possible -= endgame.parts[at].bound
        possible += most_wins(endgame, endgame.parts[at], to_beat - possible)
    endgame.part_count = first
    return possible


cdef int32_t best_move(Endgame* endgame, uint32_t* layouts, int32_t count, int32_t to_beat,
                       int32_t bound, bint is_played) noexcept nogil:
    """As `most_wins`, up to `bound`. Sets `best` to the move, or -1 if all are silent.

    A move that `is_played` is the safest of the best, and then the first. So nothing else may
    change the order in which its cells are tried.
    """
    cdef CellSurvey survey = survey_cells(&endgame.listing, layouts, count)
    cdef uint64_t untried = survey.telling, undecided = 0 if is_played else survey.undecided
    cdef int32_t[<int>LISTED_CELLS] mines
    cdef int32_t wins, most = 1
    cdef int cell, best = -1, tries = endgame.width
    endgame.work_left -= count + 8
    if count_bits(undecided & ~survey.telling) > 1:
        count = drop_twins(endgame, layouts, count, survey.telling)
    count_mines(&endgame.listing, layouts, count, mines)
    while untried and tries and most < bound and endgame.work_left > 0:
        if endgame.stop and should_stop(endgame.stop, count):
            endgame.work_left = 0
        cell = next_try(&endgame.listing, untried, undecided, mines)
        untried, tries, wins = untried ^ bit(cell), tries - 1, count - mines[cell]
        if wins <= max(most, to_beat):  # and no riskier cell can do better
            most = max(most, wins)
            break
        wins = wins_by_opening(endgame, layouts, count, cell, max(most, to_beat))
        if wins > most:
            most, best = wins, cell
        if not mines[cell]:     # no move beats a safe one
            break
    endgame.best = best
    return most


cdef int32_t most_wins(Endgame* endgame, PendingPart part, int32_t to_beat) noexcept nogil:
    """How many of a set of layouts can be won; if not above `to_beat`, only an upper bound."""
    cdef const Memo* memo = recall(endgame, part.key)
    cdef int64_t work = endgame.work_left
    if memo != NULL and (memo.is_exact or memo.wins <= to_beat):
        return memo.wins
    cdef int32_t wins = best_move(endgame, part.layouts, part.count, to_beat, part.bound, False)
    remember(endgame, part.key, wins, wins > to_beat, max(work - endgame.work_left, 0))
    return wins


cdef Status list_endgame(Endgame* endgame, Solver* solver, Reach reach,
                         const uint64_t* safe=NULL) noexcept nogil:
    cdef int32_t at, most = min(reach.layouts, endgame.most_layouts)
    if (solver.position.cells > LISTED_CELLS or solver.position.cells == solver.position.mines
            or ratio(layouts_in(&solver.census), huge(most + 0.5, 0)) >= 1):
        return OVER_BUDGET
    cdef Status status = list_layouts(&endgame.listing, solver, safe, reach.work)
    if status != OK:
        return status
    for at in range(endgame.listing.count):
        endgame.layouts[at] = at
    endgame.work_left, endgame.width = endgame.listing.work_left, reach.width
    endgame.part_count, endgame.symmetry_count = 0, 1
    endgame.generation += 1
    if not endgame.generation:  # it has wrapped round
        memset(endgame.memos, 0, (endgame.memo_mask + 2) * sizeof(Memo))
        endgame.generation = 1
    return OK


cdef double win_chance_at(Endgame* endgame, int64_t cell, double to_beat) noexcept nogil:
    cdef int32_t count = endgame.listing.count
    return wins_by_opening(endgame, endgame.layouts, count, index_of(&endgame.listing, cell),
                           <int32_t>(to_beat * count + 0.5)) / <double>count


cdef double win_chance(Endgame* endgame) noexcept nogil:
    cdef int32_t count = endgame.listing.count
    return best_move(endgame, endgame.layouts, count, 0, count, True) / <double>count


cdef Status search_endgame(Endgame* endgame, Solver* solver, Reach reach, int64_t* cell,
                           double* chance) noexcept nogil:
    cdef Status status = list_endgame(endgame, solver, reach)
    if status != OK:
        return status
    chance[0] = win_chance(endgame)
    if endgame.work_left <= 0:
        return OVER_BUDGET
    # If no cell tells anything, one layout can be won, by any move.
    cell[0] = endgame.listing.cells[endgame.best] if endgame.best >= 0 else safest_cell(solver)
    return OK
