"""The strongest guess. docs/internals/deep.md explains."""

from libc.math cimport INFINITY, exp
from libc.stdint cimport int64_t

from ..base.memory cimport Arena
from ..base.status cimport OK, OUT_OF_MEMORY, Status
from ..bits.planes cimport Grid
from ..solver.position cimport Solver
from .endgame cimport Endgame, Reach, list_endgame, make_endgame, win_chance_at
from .listing cimport LISTED_CELLS
from .lookahead cimport NARROW_SEARCH, OUTLOOK, Appraisal, Guess, Lookahead, list_candidates
from .network cimport correction
from .outlook cimport MOST_OPENED, Outlook, begin_lines, find_outlook, make_lines
from .shared_risk cimport Stake, find_stakes
from .sight cimport Sight, look_at


cdef enum:
    # The budget for the lines of one guess, in cells, edges and products.
    MOST_WORK = 1 << 20
    CANDIDATES = 48
    INTERIOR_CANDIDATES = 16

FULL_REACH = Reach(1000, 3_000_000, LISTED_CELLS)
NARROW_REACH = Reach(10_000, 2_000_000, 2)

# How far below the best score a candidate may be, and still be shortlisted, or get longer lines.
cdef double SHORTLIST_MARGIN = 0.055, FINAL_MARGIN = 0.016
# Scores that are equal may differ by this much through rounding, which must not decide a move.
cdef double ROUNDING = 1e-9, NETWORK_ROUNDING = 1e-6


cdef int make_deep(Deep* deep, Lookahead* lookahead, Arena arena, const Grid* grid) except -1:
    make_endgame(&lookahead.endgame, arena, NARROW_REACH.layouts)
    return make_lines(&deep.lines, arena, grid)


cdef inline void promote(Ranked* shortlist, int at, double rounding) noexcept nogil:
    while at and shortlist[at - 1].score + rounding < shortlist[at].score:
        shortlist[at - 1], shortlist[at] = shortlist[at], shortlist[at - 1]
        at -= 1


cdef inline int count_within(const Ranked* shortlist, int count, double margin) noexcept nogil:
    while shortlist[count - 1].score < shortlist[0].score - margin:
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
    cdef Ranked* shortlist = deep.shortlist
    cdef Outlook first
    cdef double bar = -INFINITY
    deep.count = 0
    begin_lines(&deep.lines, solver, MOST_WORK, lookahead.trials.stop)
    cdef int at, count = list_stakes(stakes, lookahead, solver)
    cdef Status status = find_stakes(&lookahead.trials, stakes, count, MOST_WORK // 4)
    for at in range(count):
        status = status or find_outlook(&deep.lines, stakes[at], 1, bar, &first)
        if status == OK and first.score > -INFINITY:
            shortlist[deep.count].stake, shortlist[deep.count].first = stakes[at], first
            shortlist[deep.count].score = first.score
            promote(shortlist, deep.count, ROUNDING)
            deep.count = count_within(shortlist, min(deep.count + 1, SHORTLIST), SHORTLIST_MARGIN)
            bar = (shortlist[SHORTLIST - 1].score if deep.count == SHORTLIST
                   else shortlist[0].score - SHORTLIST_MARGIN)
    return status


cdef Status correct(Deep* deep, Ranked* ranked, int length) noexcept nogil:
    """Score a cell by lines of some length and a network. -INFINITY if the work runs out."""
    cdef Outlook further = ranked.first
    cdef Status status = OK
    cdef Sight sight
    if length > 1 and further.score > -INFINITY:
        status = find_outlook(&deep.lines, ranked.stake, length, -INFINITY, &further)
    ranked.length, ranked.score = length, -INFINITY
    if status == OK and further.score > -INFINITY:
        look_at(deep.lines.trials[0].base, ranked.stake.cell, &ranked.first, &further, &sight)
        ranked.score = further.score + correction(
            &deep.networks.further if length > 1 else &deep.networks.first, &sight
        )
    return status


cdef Status rank_leaders(Deep* deep, int count, int length) noexcept nogil:
    """Rank the first few of the shortlist again, unless there is not work enough for them all."""
    cdef Ranked leaders[<int>SHORTLIST]
    cdef Status status
    cdef int at
    for at in range(count):
        leaders[at] = deep.shortlist[at]
        status = correct(deep, &leaders[at], length)
        if leaders[at].score == -INFINITY:
            return status
    for at in range(count):
        deep.shortlist[at] = leaders[at]
        promote(deep.shortlist, at, NETWORK_ROUNDING)
    return OK


cdef inline bint is_shortlisted(const Deep* deep, int64_t cell) noexcept nogil:
    cdef int at
    for at in range(deep.count):
        if deep.shortlist[at].stake.cell == cell:
            return True
    return False


cdef bint try_narrowly(Endgame* endgame, int64_t cell, Guess* guess) noexcept nogil:
    """Make a cell the guess if it wins more. Returns whether there was work enough to tell."""
    cdef double chance = win_chance_at(endgame, cell, guess.figure)
    if endgame.work_left > 0 and chance > guess.figure:
        guess[0] = Guess(cell, NARROW_SEARCH, chance)
    return endgame.work_left > 0


cdef Status search_narrowly(Deep* deep, Lookahead* lookahead, Solver* solver,
                            Guess* guess) noexcept nogil:
    """Play cells out on every layout, with few choices at each later move.

    After the shortlist comes the rest of the frontier, where a risky cell may be due in any case.
    """
    cdef Endgame* endgame = &lookahead.endgame
    cdef Status status = list_endgame(endgame, solver, NARROW_REACH)
    cdef int64_t at, cell
    if status != OK:
        return status if status == OUT_OF_MEMORY else OK
    for at in range(deep.count):
        if not try_narrowly(endgame, deep.shortlist[at].stake.cell, guess):
            return OK
        deep.searched = <int>at + 1
    for at in range(list_candidates(lookahead.candidates, solver, 0)):
        cell = lookahead.candidates[at].cell
        if not (is_shortlisted(deep, cell) or try_narrowly(endgame, cell, guess)):
            break
    return OK


cdef Status guess_by_outlook(Deep* deep, Lookahead* lookahead, Solver* solver,
                             Guess* guess) noexcept nogil:
    cdef Status status = (draw_up_shortlist(deep, lookahead, solver)
                          or rank_leaders(deep, deep.count, 1))
    if status != OK or deep.count == 0:
        return status
    cdef int leaders = count_within(deep.shortlist, deep.count, FINAL_MARGIN)
    if leaders > 1:
        status = rank_leaders(deep, leaders, MOST_OPENED)
    guess[0] = Guess(deep.shortlist[0].stake.cell, OUTLOOK, 0)
    return status or search_narrowly(deep, lookahead, solver, guess)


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
    cdef int at, count = 2 + list_stakes(&stakes[2], lookahead, solver)
    cdef Ranked pair[2]
    stakes[0], stakes[1] = Stake(cell, 0, 0), Stake(rival, 0, 0)
    lookahead.trials.work = 0
    begin_lines(&deep.lines, solver, MOST_WORK, lookahead.trials.stop)
    deep.lines.weighs_silent = True
    status = find_stakes(&lookahead.trials, stakes, count, MOST_WORK // 4)
    for at in range(2):
        pair[at].stake = stakes[at]
        status = (status or find_outlook(&deep.lines, stakes[at], 1, -INFINITY, &pair[at].first)
                  or correct(deep, &pair[at], deep.shortlist[0].length))
    if status == OK and min(pair[0].score, pair[1].score) > -INFINITY:
        appraisal[0] = Appraisal(OUTLOOK, exp(pair[0].score), exp(pair[1].score))
    return status
