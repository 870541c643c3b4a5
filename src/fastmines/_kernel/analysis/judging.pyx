"""Whether a move was a mistake, by what was in view and nothing else.

The move and a rival are valued on one basis. The rival is a safe cell if there is one, and else the
strategy's guess. The basis is the chance to win where a full search gets that, and else the score
by which the strategy guesses.
"""

from libc.stdint cimport int64_t, uint64_t

from ..base.memory cimport Arena
from ..base.status cimport OK, Status
from ..solver.census cimport Census, below_one, equalise_chances, layouts_in
from ..solver.position cimport Solver, first_safe_cell, is_clearly_below, risk_of, safest_cell
from ..solver.weights cimport huge, ratio
from ..strategy.choice cimport Chooser, Method, choose_move
from ..strategy.endgame cimport Endgame, Reach, list_endgame, win_chance, win_chance_at
from ..strategy.forced_guess cimport check_if_forced
from ..strategy.listing cimport LISTED_CELLS
from ..strategy.lookahead cimport ENDGAME, FORCED_GUESS, SAFEST, Appraisal, Guess
from ..strategy.trials cimport Trials, begin_trials
from .analyst cimport Question
from .explanation cimport name_of_reason
from .hints cimport easiest_safe_cell
from .perfect cimport make_long_search, settle_interior, telling_safe_cells


cdef enum:
    # The search goes further than a strategy's, as it has only two moves to value.
    MOST_LAYOUTS = 30_000
    MOST_LOOKS = 30_000_000

# Where a guess is due, those whose values are within this share of each other are equally good.
cdef double TOLERANCE = 0.01

cdef struct Case:
    Chooser chooser
    Solver* solver
    int64_t cell, rival
    Appraisal appraisal


cdef inline double safety_of(const Solver* solver, int64_t cell) noexcept nogil:
    """Only a proof gives 1."""
    cdef double risk = risk_of(solver, cell)
    return min(1 - risk, below_one()) if risk else 1


cdef void appraise_by_safety(Case* case) noexcept nogil:
    case.appraisal = Appraisal(SAFEST, safety_of(case.solver, case.cell),
                               safety_of(case.solver, case.rival))


cdef inline bint has_more_to_weigh(const Case* case) noexcept nogil:
    """Safety alone decides for `greedy`, among estimates, and for a proved mine."""
    return (case.chooser.strategy.method != NULL and case.solver.census.exact
            and risk_of(case.solver, case.cell) < 1 and case.cell != case.rival)


cdef bint appraise_by_search(Case* case, Question question) except -1:
    """Returns whether the position was within reach."""
    cdef const Census* census = &case.solver.census
    if census.interior > LISTED_CELLS and 0 < census.interior_chance < 1:
        return False    # without the count of its layouts, which is slow for a large interior
    cdef double layouts = ratio(layouts_in(census), huge(1, 0))
    if layouts > MOST_LAYOUTS + 0.5:
        return False
    cdef Arena arena = Arena("the verdict")
    cdef Reach reach = Reach(<int>(layouts + 0.5), MOST_LOOKS, LISTED_CELLS)
    cdef Endgame* endgame = make_long_search(arena, reach.layouts, question.stop)
    cdef bint is_rival_safe = risk_of(case.solver, case.rival) == 0
    cdef Appraisal appraisal = Appraisal(ENDGAME, 0, 0)
    cdef Status status
    question.check(settle_interior(question))
    cdef const uint64_t* safe = telling_safe_cells(case.solver, arena)
    with nogil:
        status = list_endgame(endgame, case.solver, reach, safe)
        if status == OK:
            appraisal.value = win_chance_at(endgame, case.cell, 0)
            # A safe cell wins as much as any move, and may not be listed.
            appraisal.rival_value = (win_chance(endgame) if is_rival_safe
                                     else win_chance_at(endgame, case.rival, 0))
    question.check(status)
    if status != OK or endgame.work_left <= 0:
        return False
    case.appraisal = appraisal
    return True


cdef Status appraise_by_score(Case* case, Guess guess) noexcept nogil:
    cdef const Method* method = case.chooser.strategy.method
    cdef Status status = OK
    # These have no score. The best of the rest is no better, so it is a fair yardstick.
    if guess.reason == ENDGAME or guess.reason == FORCED_GUESS:
        guess = Guess(safest_cell(case.solver), SAFEST, 0)
        status = method.improve(case.chooser.scratch, case.solver, &guess)
        case.rival = guess.cell
        appraise_by_safety(case)
    return status or method.appraise(case.chooser.scratch, case.solver, case.cell, case.rival,
                                     &case.appraisal)


cdef int weigh_against_the_guess(Case* case, Question question) except -1:
    cdef Guess guess
    cdef Status status
    with nogil:
        status = choose_move(&case.chooser, case.solver, &guess, question.stop)
    question.check(status)
    case.rival = guess.cell
    appraise_by_safety(case)
    if has_more_to_weigh(case) and not appraise_by_search(case, question):
        with nogil:
            status = appraise_by_score(case, guess)
    return question.check(status)


cdef bint is_forced_guess(Question question, int64_t cell) except -1:
    cdef Trials* trials = &question.analyst.lookahead().trials
    cdef bint is_forced = False
    cdef Status status = OK
    if question.solver.census.exact and 0 < risk_of(question.solver, cell) < 1:
        with nogil:
            begin_trials(trials, question.solver, question.stop)
            status = check_if_forced(trials, cell, &is_forced)
    question.check(status)
    return is_forced


def judge_move(Question question not None, str strategy, cell):
    """The fields of a `Judgement`, for a closed cell in a game that is not yet won."""
    cdef Case case
    case.chooser, case.solver = question.analyst.chooser_for(strategy), question.solver
    case.cell = question.place_of(cell)
    question.examine(True)
    equalise_chances(&case.solver.census)
    cdef double risk = risk_of(case.solver, case.cell)
    case.rival = first_safe_cell(case.solver)
    cdef bint has_safe_cell = case.rival >= 0
    if not has_safe_cell and safest_cell(case.solver) < 0:
        raise ValueError("expected a game that is not yet won")

    if risk == 0:
        case.rival, case.appraisal = case.cell, Appraisal(SAFEST, 1, 1)
    elif is_forced_guess(question, case.cell):
        case.rival, case.appraisal = case.cell, Appraisal(FORCED_GUESS, 1 - risk, 1 - risk)
    elif has_safe_cell:
        appraise_by_safety(&case)
        if has_more_to_weigh(&case):    # only a full search can show that a risk cost nothing
            appraise_by_search(&case, question)
    else:
        weigh_against_the_guess(&case, question)

    cdef Appraisal appraisal = case.appraisal
    cdef double rivals_risk = risk_of(case.solver, case.rival)
    cdef bint is_exact = case.solver.census.exact
    verdict = "sound"
    if has_safe_cell and appraisal.value < appraisal.rival_value:
        verdict, case.rival = "needless", easiest_safe_cell(question)
    elif is_clearly_below(appraisal.value, appraisal.rival_value * (1 - TOLERANCE)):
        verdict = "needless" if risk == 1 else "worse"
    return {
        "verdict": verdict,
        "basis": name_of_reason(appraisal.basis),
        "exact": is_exact,
        "risk": risk,
        "value": appraisal.value,
        "rival": divmod(case.rival, question.grid.pitch),
        "rival_risk": rivals_risk,
        "rival_value": appraisal.rival_value,
    }
