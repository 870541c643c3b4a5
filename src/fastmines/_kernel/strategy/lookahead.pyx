"""Guesses to win the game, and not only to survive the move. See docs/internals/lookahead.md."""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from ..base.memory cimport Arena
from ..base.status cimport OK, OVER_BUDGET, Status
from ..base.stopping cimport Stop
from ..bits.planes cimport Grid, block_of_nine, has_cell
from ..bits.words cimport bits_from, count_bits, lowest_bit, widened, without_lowest
from ..solver.census cimport equalise_chances
from ..solver.position cimport Solver, chance_at, find_interior, is_clearly_below
from .endgame cimport Reach, make_endgame, search_endgame
from .forced_guess cimport check_if_forced
from .listing cimport LISTED_CELLS
from .options cimport is_safer
from .shared_risk cimport find_shared_risk
from .trials cimport Trials, begin_trials, make_trials
from .two_moves cimport Prospect, find_prospect


cdef enum:
    # The budget for the trials of one guess, in cells, edges and products.
    MOST_WORK = 1 << 19
    INTERIOR_CANDIDATES = 6

QUICK_REACH = Reach(1000, 200_000, LISTED_CELLS)

# These were tuned by paired experiments. A candidate needs this share of the best safety.
cdef double LEAST_SAFETY = 0.9, LEAST_INTERIOR_SAFETY = 0.95
# It is forgiven this share of the risk that a 50/50 would bring anyway.
cdef double FORGIVEN = 0.9
# A 50/50 that is less likely than this need not be looked for.
cdef double NEGLIGIBLE_RISK = 0.01


cdef int make_lookahead(Lookahead* lookahead, Arena arena, const Grid* grid) except -1:
    make_trials(&lookahead.trials, arena, grid)
    make_endgame(&lookahead.endgame, arena, QUICK_REACH.layouts)
    lookahead.candidates = <Candidate*>arena.take_unset(grid.rows * grid.cols, sizeof(Candidate))
    return 0


cdef Status guess_by_search(Lookahead* lookahead, Solver* solver, Reach reach,
                            Guess* guess) noexcept nogil:
    cdef int64_t cell
    cdef double chance
    cdef Status status = search_endgame(&lookahead.endgame, solver, reach, &cell, &chance)
    if status == OK:
        guess[0] = Guess(cell, ENDGAME, chance)
    return OK if status == OVER_BUDGET else status


cdef Status guess_where_forced(Trials* trials, Guess* guess) noexcept nogil:
    """Such a cell is free to open, and may tell something."""
    cdef int32_t spot
    cdef int64_t cell, chosen = -1
    cdef Status status
    cdef bint is_forced
    cdef double risk, lowest = 0.6  # its risk is at most a half
    for spot in range(trials.base.census.size):
        cell, risk = trials.base.census.cells[spot], trials.base.census.chances[spot]
        if is_safer(cell, risk, chosen, lowest) and trials.work <= MOST_WORK:
            status = check_if_forced(trials, cell, &is_forced)
            if status != OK:
                return status
            if is_forced:
                guess[0], chosen, lowest = Guess(cell, FORCED_GUESS, 0), cell, risk
    return OK


cdef Status guess_perfectly(Lookahead* lookahead, Solver* solver, Reach reach, Guess* guess,
                            Stop* stop) noexcept nogil:
    begin_trials(&lookahead.trials, solver, stop)
    cdef Status status = guess_by_search(lookahead, solver, reach, guess)
    if status == OK and guess.reason == SAFEST:
        status = guess_where_forced(&lookahead.trials, guess)
    return status


cdef inline bint comes_before(const Candidate* a, const Candidate* b) noexcept nogil:
    if a.risk != b.risk:
        return a.risk < b.risk
    return ((<int64_t>a.around << 32) | a.cell) < ((<int64_t>b.around << 32) | b.cell)


cdef void sort_safest_first(Candidate* candidates, int64_t count) noexcept nogil:
    """Shell's sort, as there are seldom enough to repay the calls that `qsort` makes."""
    cdef int64_t at, place, gap = 1
    cdef Candidate moved
    while gap < count // 16:
        gap = 3 * gap + 1
    while gap:
        for at in range(gap, count):
            moved, place = candidates[at], at
            while place >= gap and comes_before(&moved, &candidates[place - gap]):
                candidates[place], place = candidates[place - gap], place - gap
            candidates[place] = moved
        gap //= 3


cdef inline Candidate candidate_at(const Solver* base, int64_t cell) noexcept nogil:
    cdef uint32_t around = block_of_nine(base.position.grid, base.position.unknown, cell)
    return Candidate(chance_at(base, cell), count_bits(around), <int32_t>cell, 0)


cdef inline uint32_t unlike_their_left(const Solver* base, int64_t first) noexcept nogil:
    """Of 32 cells, the interior ones that need a look: most are just like the cell to their left.

    That is so if, in the four columns that the two touch, all unknown cells are in the interior,
    and the outer columns are the same.
    """
    cdef int64_t row, left
    cdef uint64_t unknown, frontier, unlike = ~bits_from(base.interior, first - 1)
    for row in range(-1, 2):
        left = first + row * base.position.grid.pitch - 2
        unknown = bits_from(base.position.unknown, left)
        frontier = unknown ^ bits_from(base.interior, left)
        unlike |= frontier | (widened(frontier) >> 2) | (unknown ^ (unknown >> 3))
    return <uint32_t>(bits_from(base.interior, first) & unlike)


cdef inline int64_t list_interior(Candidate* candidates, const Solver* base) noexcept nogil:
    cdef const Grid* grid = base.position.grid
    cdef int64_t strip, cell, count = 0
    cdef uint32_t cells, around, size, is_remote, sizes_seen = 0
    for strip in range(2 * grid.words):
        cells = unlike_their_left(base, 32 * strip)
        while cells:
            cell, cells = 32 * strip + lowest_bit(cells), without_lowest(cells)
            around = block_of_nine(grid, base.position.unknown, cell)
            size, is_remote = count_bits(around), around == block_of_nine(grid, base.interior, cell)
            candidates[count] = Candidate(base.census.interior_chance, size, <int32_t>cell, 0)
            # Cells that touch only the interior differ in nothing but their number of neighbours.
            count += 1 - (is_remote & (sizes_seen >> size))
            sizes_seen |= is_remote << size
    return count


cdef int64_t list_candidates(Candidate* candidates, Solver* base, int64_t interior) noexcept nogil:
    cdef int64_t count, at
    equalise_chances(&base.census)      # so that rounding decides no tie
    find_interior(base)
    count = list_interior(candidates, base) if base.census.interior_chance < 1 else 0
    sort_safest_first(candidates, count)
    count = min(count, interior)
    for at in range(base.census.size):
        candidates[count] = candidate_at(base, base.census.cells[at])
        count += candidates[count].risk < 1
    sort_safest_first(candidates, count)
    return count


cdef inline Status find_bonus(Trials* trials, int64_t cell, double least_risk,
                              double* bonus) noexcept nogil:
    """The factor on a cell's score. A shared risk below `least_risk` may be overlooked."""
    cdef double shared = 0
    cdef Status status = find_shared_risk(trials, cell, max(least_risk, NEGLIGIBLE_RISK), &shared)
    bonus[0] = 1 + FORGIVEN * shared / (1 - chance_at(trials.base, cell))
    return status


cdef Status guess_by_two_moves(Lookahead* lookahead, Solver* base, Guess* guess) noexcept nogil:
    cdef Trials* trials = &lookahead.trials
    cdef int64_t at, cell, count = list_candidates(lookahead.candidates, base, INTERIOR_CANDIDATES)
    cdef double safety, lacking, bonus, best = 0, best_safety = 0
    cdef Status status = OK
    cdef Prospect prospect
    for at in range(count):
        cell, safety = lookahead.candidates[at].cell, 1 - lookahead.candidates[at].risk
        lacking = LEAST_SAFETY * best_safety - safety
        if (lacking > 0 and safety < 0.5) or trials.work > MOST_WORK:
            break   # as no more than half of the layouts can share a 50/50
        if safety < LEAST_INTERIOR_SAFETY * best_safety and has_cell(base.interior, cell):
            continue
        status = find_bonus(trials, cell, lacking / FORGIVEN, &bonus)
        if status == OK and safety * bonus < LEAST_SAFETY * best_safety:
            continue
        status = status or find_prospect(trials, cell, best / bonus, &prospect)
        if status != OK:
            break
        if prospect.is_silent:
            continue
        lookahead.candidates[at].bonus, lookahead.weighed = bonus, at + 1
        best_safety = max(best_safety, safety)
        if is_clearly_below(best, prospect.score * bonus):
            best = prospect.score * bonus
            guess[0] = Guess(cell, TWO_MOVES, max(prospect.progress, 0))
    return status


cdef Status appraise_by_two_moves(Trials* trials, int64_t cell, int64_t rival,
                                  Appraisal* appraisal) noexcept nogil:
    cdef Prospect own, rivals
    cdef double bonus, rivals_bonus
    cdef Status status = (find_bonus(trials, cell, 0, &bonus)
                          or find_prospect(trials, cell, 0, &own)
                          or find_bonus(trials, rival, 0, &rivals_bonus)
                          or find_prospect(trials, rival, 0, &rivals))
    if status == OK:
        appraisal[0] = Appraisal(TWO_MOVES, own.score * bonus, rivals.score * rivals_bonus)
    return status
