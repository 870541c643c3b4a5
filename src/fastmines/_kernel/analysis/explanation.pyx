"""The figures behind a guess. They are worked out on request, as a strategy cuts its work short."""

from libc.math cimport NAN, exp
from libc.stdint cimport int64_t

from ..base.status cimport OK, OVER_BUDGET, Status, check_memory
from ..base.stopping cimport StopFlag
from ..bits.planes cimport Grid, block_of_nine, cell_of_flat, count_plane, flat_index, has_cell
from ..bits.words cimport count_bits
from ..solver.frontier cimport FULL_WIDTH
from ..solver.position cimport Solver, chance_at
from ..strategy.choice cimport Scratch
from ..strategy.deep cimport FULL_REACH, NARROW_REACH, Ranked
from ..strategy.endgame cimport Endgame, Reach, list_endgame, win_chance_at
from ..strategy.forced_guess cimport check_if_forced
from ..strategy.lookahead cimport (
    ENDGAME,
    FORCED_GUESS,
    NARROW_SEARCH,
    OUTLOOK,
    SAFEST,
    TWO_MOVES,
    Candidate,
    Guess,
    Lookahead,
    Reason,
    list_candidates,
)
from ..strategy.options cimport Options, options_after
from ..strategy.trials cimport Trials, begin_trials, count_trial, open_in_trial
from ..strategy.two_moves cimport Prospect, find_prospect


cdef enum:
    # The safest cells are always listed, so that one can see why they were passed over.
    SAFEST_LISTED = 8
    INTERIOR_LISTED = 3
    # For the trials that describe the candidates.
    MOST_WORK = 1 << 23

cdef dict REASONS = {
    SAFEST: "safest",
    TWO_MOVES: "two moves",
    FORCED_GUESS: "forced guess",
    ENDGAME: "endgame",
    OUTLOOK: "outlook",
    NARROW_SEARCH: "narrow search",
}
cdef dict LINES = {1: "two moves", 3: "four moves"}


cdef str name_of_reason(Reason reason):
    return REASONS[reason]


cdef tuple grounds_of(Guess guess, const Scratch* scratch, const Grid* grid):
    """The reason, its figure, the cells that were weighed, and how many of those were searched.

    Each cell is a flat index, a basis and a figure. For `deep` that is the score. `lookahead` cuts
    its scoring short, so it gives the factor on the score.
    """
    cdef const Candidate* candidates = scratch.lookahead.candidates
    cdef const Ranked* shortlist = &scratch.deep.shortlist[0]
    cdef int64_t at
    weighed, searched = (), 0
    if guess.reason == TWO_MOVES:
        weighed = [(flat_index(grid, candidates[at].cell), "two moves", candidates[at].bonus)
                   for at in range(scratch.lookahead.weighed) if candidates[at].bonus]
    elif guess.reason == OUTLOOK or guess.reason == NARROW_SEARCH:
        weighed = [(flat_index(grid, shortlist[at].stake.cell), LINES[shortlist[at].length],
                    exp(shortlist[at].score)) for at in range(scratch.deep.count)]
    if guess.reason == NARROW_SEARCH:
        searched = scratch.deep.searched
    return name_of_reason(guess.reason), guess.figure, weighed, searched


cdef int check(Status status, StopFlag flag) except -1:
    flag.check()
    return check_memory(status, "the solver")


cdef list safest_cells(Lookahead* lookahead, Solver* solver):
    cdef int64_t at, count = list_candidates(lookahead.candidates, solver, INTERIOR_LISTED)
    return [lookahead.candidates[at].cell for at in range(min(count, <int64_t>SAFEST_LISTED))]


cdef dict by_two_moves(Trials* trials, dict factors, StopFlag flag):
    cdef dict scores = {}
    cdef int64_t cell
    cdef Prospect prospect
    cdef Status status
    for cell, (basis, factor) in factors.items():
        with nogil:
            status = find_prospect(trials, cell, 0, &prospect)
        check(status, flag)
        scores[cell] = basis, prospect.score * factor
    return by_score(scores)


cdef dict by_search(Endgame* endgame, Solver* solver, Reach reach, str basis, list cells,
                    StopFlag flag):
    cdef dict scores = {}
    cdef int64_t cell
    cdef double chance
    check(list_endgame(endgame, solver, reach), flag)
    for cell in cells:
        endgame.work_left = 2 * reach.work
        with nogil:
            chance = win_chance_at(endgame, cell, 0)
        if endgame.work_left <= 0:  # and the memos now hold false answers
            break
        scores[cell] = basis, chance
    return by_score(scores)


cdef dict by_score(dict scores):
    return dict(sorted(scores.items(), key=lambda item: -round(item[1][1], 9)))


cdef dict describe(Trials* trials, int64_t cell, str basis, double score, StopFlag flag):
    cdef double risk = chance_at(trials.base, cell)
    cdef bint is_forced = False
    cdef Prospect prospect = Prospect(0, -1, False)
    cdef Status status
    if trials.base.census.exact and trials.work <= MOST_WORK:
        with nogil:
            status = (find_prospect(trials, cell, 0, &prospect)
                      or check_if_forced(trials, cell, &is_forced))
        check(status, flag)
    return {
        "cell": divmod(cell, trials.base.position.grid.pitch),
        "risk": risk,
        "score": score,
        "basis": basis,
        "progress": prospect.progress if prospect.progress >= 0 else None,
        "forced": is_forced,
        "silent": prospect.is_silent,
    }


cdef list candidates_behind(int64_t best, tuple grounds, Lookahead* lookahead, Solver* solver,
                            StopFlag flag):
    cdef const Grid* grid = solver.position.grid
    cdef list safest = safest_cells(lookahead, solver)
    cdef dict scores = {}
    reason, figure, weighed, searched = grounds
    for at, basis, score in weighed:
        scores[cell_of_flat(grid, at)] = basis, score
    begin_trials(&lookahead.trials, solver, &flag.stop)
    if reason == "two moves":
        scores = by_two_moves(&lookahead.trials, scores, flag)
    elif reason == "forced guess":
        scores[best] = reason, 1 - chance_at(solver, best)
    elif reason == "endgame":
        # The search valued the best cell, and only showed the others to be no better.
        rivals = [cell for cell in safest if cell != best]
        scores = by_search(&lookahead.endgame, solver, FULL_REACH, reason, rivals, flag)
        scores[best] = reason, figure
    elif reason == "narrow search":
        rivals = [cell for cell in list(scores)[:searched] if cell != best]
        found = by_search(&lookahead.endgame, solver, NARROW_REACH, reason, rivals, flag)
        scores = found | {cell: scores[cell] for cell in scores if cell not in found}
        scores[best] = reason, figure
    candidates = []
    for cell in dict.fromkeys([best, *scores, *safest]):
        basis, score = scores.get(cell, ("safety", 1 - chance_at(solver, cell)))
        candidates.append(describe(&lookahead.trials, cell, basis, score, flag))
    return candidates


cdef inline Outcome outcome_of(Trials* trials, double chance, int64_t safe) noexcept nogil:
    """`safe` is the cells that were proved so before the trial."""
    cdef Options options = options_after(trials, NULL, False)
    safe += options.safe_inside + options.safe_count
    return Outcome(chance, safe, 0 if safe or options.risks[0] == 1 else options.risks[0])


cdef Status find_outcomes(Trials* trials, int64_t cell, Outcome* outcomes) noexcept nogil:
    cdef const Solver* base = trials.base
    cdef const Grid* grid = base.position.grid
    cdef int need, known = count_bits(block_of_nine(grid, base.mined, cell))
    cdef int64_t safe = count_plane(grid, base.safe) - has_cell(base.safe, cell)
    cdef double chance
    cdef Status status
    for need in range(9):
        outcomes[need] = Outcome(0, 0, NAN)
    if not base.census.exact:
        return OVER_BUDGET
    if has_cell(base.mined, cell):
        return OK
    trials.width = FULL_WIDTH
    for need in range(open_in_trial(trials, cell) + 1):
        status = count_trial(trials, need, &chance)
        if status != OK:
            return status
        if chance > 0:
            outcomes[known + need] = outcome_of(trials, chance, safe)
    return OK
