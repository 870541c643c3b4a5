"""The strongest guess. docs/internals/deep.md explains."""

from libc.math cimport INFINITY, exp
from libc.stdint cimport int64_t

from fastmines._kernel.strategy.outlook import WEIGHTS

from ..base.memory cimport Arena
from ..base.status cimport OK, OUT_OF_MEMORY, Status
from ..bits.planes cimport Grid
from ..solver.position cimport Solver
from .endgame cimport Endgame, Reach, list_endgame, make_endgame, win_chance_at
from .listing cimport LISTED_CELLS
from .lookahead cimport NARROW_SEARCH, OUTLOOK, Appraisal, Guess, Lookahead, list_candidates
from .outlook cimport MOST_OPENED, Outlook, begin_lines, find_outlook, make_lines
from .shared_risk cimport Stake, find_stakes


cdef enum:
    # The budget for the lines of one guess, in cells, edges and products.
    MOST_WORK = 1 << 20
    CANDIDATES = 48
    INTERIOR_CANDIDATES = 16

FULL_REACH = Reach(1000, 3_000_000, LISTED_CELLS)
NARROW_REACH = Reach(10_000, 2_000_000, 2)

# How far below the best score a candidate may be, and still get lines of two cells or of three.
cdef double SHORTLIST_MARGIN = 0.035, FINAL_MARGIN = 0.01

TUNED = Recipe(list(WEIGHTS.values()), MOST_OPENED, FINAL_MARGIN)


cdef int make_deep(Deep* deep, Lookahead* lookahead, Arena arena, const Grid* grid) except -1:
    make_endgame(&lookahead.endgame, arena, NARROW_REACH.layouts)
    return make_lines(&deep.lines, arena, grid)


cdef inline void promote(Ranked* shortlist, int at) noexcept nogil:
    """Scores that are equal may differ by rounding, which must not decide a move."""
    while at and shortlist[at - 1].outlook.score + 1e-9 < shortlist[at].outlook.score:
        shortlist[at - 1], shortlist[at] = shortlist[at], shortlist[at - 1]
        at -= 1


cdef inline int count_within(const Ranked* shortlist, int count, double margin) noexcept nogil:
    while shortlist[count - 1].outlook.score < shortlist[0].outlook.score - margin:
        count -= 1
    return count


cdef int list_stakes(Stake* stakes, Lookahead* lookahead, Solver* solver) noexcept nogil:
    """Begin one for each candidate, and return how many that makes."""
    cdef int at, count = min(list_candidates(lookahead.candidates, solver, INTERIOR_CANDIDATES),
                             CANDIDATES)
    for at in range(count):
        stakes[at] = Stake(lookahead.candidates[at].cell, 0, 0)
    return count


cdef Status draw_up_shortlist(Deep* deep, Lookahead* lookahead, Solver* solver) noexcept nogil:
    cdef Stake stakes[CANDIDATES]
    cdef int at, count = list_stakes(stakes, lookahead, solver)
    cdef Ranked* shortlist = deep.shortlist
    cdef double bar = -INFINITY
    cdef Status status = find_stakes(&lookahead.trials, stakes, count, MOST_WORK // 4)
    for at in range(count):
        status = status or find_outlook(&deep.lines, stakes[at], 1, bar,
                                        &shortlist[deep.count].outlook)
        if status == OK and shortlist[deep.count].outlook.score > -INFINITY:
            shortlist[deep.count].stake, shortlist[deep.count].length = stakes[at], 1
            promote(shortlist, deep.count)
            deep.count = count_within(shortlist, min(deep.count + 1, SHORTLIST), SHORTLIST_MARGIN)
            bar = (shortlist[SHORTLIST - 1].outlook.score if deep.count == SHORTLIST
                   else shortlist[0].outlook.score - SHORTLIST_MARGIN)
    return status


cdef Status look_further(Deep* deep, const Recipe* recipe) noexcept nogil:
    """Rank the leaders again by longer lines, for as long as several are close."""
    cdef Ranked* shortlist = deep.shortlist
    cdef Outlook outlooks[<int>SHORTLIST]
    cdef Status status
    cdef int at, length, count = deep.count
    for length in range(2, recipe.length + 1):
        if count < 2:
            break
        for at in range(count):
            status = find_outlook(&deep.lines, shortlist[at].stake, length, -INFINITY,
                                  &outlooks[at])
            if status != OK or outlooks[at].score == -INFINITY:
                return status
        for at in range(count):
            shortlist[at].outlook, shortlist[at].length = outlooks[at], length
            promote(shortlist, at)
        count = count_within(shortlist, count, recipe.margin)
    return OK


cdef Status search_narrowly(Deep* deep, Endgame* endgame, Solver* solver,
                            Guess* guess) noexcept nogil:
    """Play the shortlist out on every layout, with few choices at each later move."""
    cdef Status status = list_endgame(endgame, solver, NARROW_REACH)
    cdef double chance, best = 0
    cdef int at
    if status != OK:
        return status if status == OUT_OF_MEMORY else OK
    for at in range(deep.count):
        chance = win_chance_at(endgame, deep.shortlist[at].stake.cell, best)
        if endgame.work_left <= 0:
            break
        deep.searched = at + 1
        if chance > best:
            best, guess[0] = chance, Guess(deep.shortlist[at].stake.cell, NARROW_SEARCH, chance)
    return OK


cdef Status guess_by_outlook(Deep* deep, Lookahead* lookahead, const Recipe* recipe, Solver* solver,
                             Guess* guess) noexcept nogil:
    deep.count = 0
    begin_lines(&deep.lines, solver, recipe.weights, MOST_WORK, lookahead.trials.stop)
    cdef Status status = draw_up_shortlist(deep, lookahead, solver) or look_further(deep, recipe)
    if status != OK or deep.count == 0:
        return status
    guess[0] = Guess(deep.shortlist[0].stake.cell, OUTLOOK, 0)
    return search_narrowly(deep, &lookahead.endgame, solver, guess) if deep.count > 1 else OK


cdef Status appraise_narrowly(Endgame* endgame, Solver* solver, int64_t cell, int64_t rival,
                              Appraisal* appraisal) noexcept nogil:
    cdef Status status = list_endgame(endgame, solver, NARROW_REACH)
    if status != OK:
        return status if status == OUT_OF_MEMORY else OK
    endgame.work_left = 2 * NARROW_REACH.work
    cdef double rival_value = win_chance_at(endgame, rival, 0)
    cdef double value = win_chance_at(endgame, cell, 0)
    if endgame.work_left > 0:
        appraisal[0] = Appraisal(NARROW_SEARCH, value, rival_value)
    return OK


cdef Status appraise_by_outlook(Deep* deep, Lookahead* lookahead, Solver* solver, int64_t cell,
                                int64_t rival, Appraisal* appraisal) noexcept nogil:
    cdef Status status = appraise_narrowly(&lookahead.endgame, solver, cell, rival, appraisal)
    if status != OK or appraisal.basis == NARROW_SEARCH or deep.count == 0:
        return status
    # A stake counts the 50/50s around all the candidates, so the two are weighed among those.
    cdef Stake stakes[CANDIDATES + 2]
    cdef int count = 2 + list_stakes(&stakes[2], lookahead, solver)
    cdef int length = deep.shortlist[0].length
    cdef Outlook own, rivals
    stakes[0], stakes[1] = Stake(cell, 0, 0), Stake(rival, 0, 0)
    lookahead.trials.work = 0
    begin_lines(&deep.lines, solver, TUNED.weights, MOST_WORK, lookahead.trials.stop)
    deep.lines.weighs_silent = True
    status = (find_stakes(&lookahead.trials, stakes, count, MOST_WORK // 4)
              or find_outlook(&deep.lines, stakes[0], length, -INFINITY, &own)
              or find_outlook(&deep.lines, stakes[1], length, -INFINITY, &rivals))
    if status == OK and min(own.score, rivals.score) > -INFINITY:
        appraisal[0] = Appraisal(OUTLOOK, exp(own.score), exp(rivals.score))
    return status
