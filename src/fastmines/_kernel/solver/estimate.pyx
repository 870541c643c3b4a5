"""Chances for a position that is past the budgets of exact counting.

The frontier's graph gives a first answer, which is good wherever it has all the numbers. Iterative
scaling then makes that add up: in turn, the odds around each number are scaled until they meet it,
and all odds until they meet the total. This tends to the nearest chances that meet them all.
There is no `exp` or `log` here, as platforms round those differently.
"""

from libc.math cimport fabs, sqrt
from libc.stdint cimport int32_t, int64_t, uint32_t

from ..base.memory cimport reserve
from ..base.status cimport OK, OUT_OF_MEMORY, STOPPED, Status
from ..base.stopping cimport Stop, should_stop
from ..bits.planes cimport first_of_nine
from ..bits.words cimport without_lowest
from .census cimport MINED, UNDECIDED, Census, Position
from .counting cimport Counts, weigh_at_odds
from .frontier cimport Frontier, Step, step_of


cdef enum:
    MOST_ODDS_TRIED = 40
    MOST_SCALINGS = 1000

# In mines: how far the chances may miss a number or the total.
cdef double TOLERANCE = 0.01
# Only a proof gives 0 or 1.
cdef double LONGEST_ODDS = 1e12

# A number, among its undecided neighbours.
cdef struct ScaledRule:
    int32_t count, need
    int32_t steps[8]        # of each neighbour, so a step may come several times

# What is thought of the cells of a step, or of the interior.
cdef struct Belief:
    double odds
    int64_t cells           # or 0 if they have a verdict

cdef struct Estimate:
    ScaledRule* rules
    Belief* beliefs         # the interior's comes last
    int32_t rule_count, belief_count
    bint has_total
    int64_t mines           # among the undecided cells


cdef inline double bounded(double odds) noexcept nogil:
    return min(max(odds, 1 / LONGEST_ODDS), LONGEST_ODDS)


cdef inline double odds_of(double chance) noexcept nogil:
    return bounded(chance / (1 - chance)) if chance < 1 else LONGEST_ODDS


cdef inline double chance_of(double odds) noexcept nogil:
    return odds / (1 + odds)


cdef inline double factor_for(double missing, double variance) noexcept nogil:
    """Newton's step: the factor on some cells' odds that adds `missing` to their chances."""
    cdef double factor = 1 + min(fabs(missing) / (variance + 1e-12), 3.0)
    return factor if missing > 0 else 1 / factor


cdef Status fit_common_odds(Counts* counts, Census* census, Frontier* frontier,
                            const Position* position, Stop* stop) noexcept nogil:
    """Treat components as independent, with odds of a mine that make the total right on average."""
    cdef double low = 1 / LONGEST_ODDS, high = LONGEST_ODDS
    cdef double odds = odds_of(<double>position.mines / position.cells)
    cdef double missing, next_odds, last_odds = 0, last_missing = 0
    # Where numbers were dropped, this is only a start.
    cdef double tolerance = max(TOLERANCE, 0.01 * position.mines * frontier.relaxed)
    cdef Status status
    cdef int32_t at, _
    for _ in range(MOST_ODDS_TRIED):
        status = weigh_at_odds(counts, census, frontier, odds, stop)
        if status != OK:
            return status
        missing = position.mines - census.interior * census.interior_chance
        for at in range(frontier.step_count):
            missing -= frontier.steps[at].size * frontier.steps[at].chance
        if fabs(missing) < tolerance:
            break
        low, high = (odds, high) if missing > 0 else (low, odds)
        # The secant's step, unless it leaves the bounds.
        next_odds = odds * factor_for(missing, position.mines / 4.0)
        if last_odds:
            next_odds = (odds + missing * (odds - last_odds) / (last_missing - missing)
                         if missing != last_missing else 0)
        last_odds, last_missing = odds, missing
        odds = next_odds if low < next_odds < high else sqrt(low * high)
    return OK


cdef void give_steps_to_all(Census* census, Frontier* frontier) noexcept nogil:
    """The walk leaves a cell in the interior if it dropped all its numbers."""
    cdef int32_t at
    for at in range(frontier.spot_count):
        if frontier.spots[at].step < 0:
            frontier.spots[at].step = frontier.step_count
            frontier.members[frontier.member_count] = frontier.spots[at].cell
            frontier.steps[frontier.step_count] = Step(
                frontier.member_count, 1, 0, 0, census.interior_verdict, census.interior_chance
            )
            frontier.step_count += 1
            frontier.member_count += 1
            census.interior -= 1


cdef void set_up(Estimate* estimate, const Census* census, const Frontier* frontier,
                 const Position* position) noexcept nogil:
    cdef const Step* step
    cdef ScaledRule* rule
    cdef int32_t at, index
    cdef uint32_t hidden
    estimate.mines = position.mines - census.interior * (census.interior_verdict == MINED)
    estimate.beliefs[frontier.step_count] = Belief(
        odds_of(census.interior_chance), census.interior * (census.interior_verdict == UNDECIDED)
    )
    for at in range(frontier.step_count):
        step = &frontier.steps[at]
        estimate.beliefs[at] = Belief(odds_of(step.chance), step.size * (step.verdict == UNDECIDED))
        estimate.mines -= step.size * (step.verdict == MINED)
    for at in range(position.clue_count):
        rule, hidden = &estimate.rules[at], position.clues[at].hidden
        rule.count, rule.need = 0, position.clues[at].need
        while hidden:
            index = step_of(frontier, first_of_nine(position.grid, position.clues[at].cell, hidden))
            hidden = without_lowest(hidden)
            rule.steps[rule.count] = index
            rule.count += frontier.steps[index].verdict == UNDECIDED
            rule.need -= frontier.steps[index].verdict == MINED


cdef inline double scale_to_number(Belief* beliefs, const ScaledRule* rule) noexcept nogil:
    """Returns how far off the number was."""
    cdef double chance, factor, variance = 0, missing = rule.need
    cdef double odds[8]
    cdef int at
    for at in range(rule.count):
        odds[at] = beliefs[rule.steps[at]].odds
        chance = chance_of(odds[at])
        missing -= chance
        variance += chance * (1 - chance)
    factor = factor_for(missing, variance)
    for at in range(rule.count):
        beliefs[rule.steps[at]].odds = bounded(odds[at] * factor)
    return fabs(missing)


cdef double scale_to_total(Estimate* estimate) noexcept nogil:
    """Returns how far off the total was."""
    cdef double chance, factor, variance = 0, missing = estimate.mines
    cdef Belief* belief
    if not estimate.has_total:
        return 0
    for belief in estimate.beliefs[:estimate.belief_count]:
        chance = chance_of(belief.odds)
        missing -= belief.cells * chance
        variance += belief.cells * chance * (1 - chance)
    factor = factor_for(missing, variance)
    for belief in estimate.beliefs[:estimate.belief_count]:
        belief.odds = bounded(belief.odds * factor)
    return fabs(missing)


cdef Status scale_until_settled(Estimate* estimate, Stop* stop) noexcept nogil:
    cdef double worst
    cdef ScaledRule* rule
    cdef int _
    for _ in range(MOST_SCALINGS):
        worst = 0
        for rule in estimate.rules[:estimate.rule_count]:
            worst = max(worst, scale_to_number(estimate.beliefs, rule))
        scale_to_total(estimate)
        if worst < TOLERANCE and scale_to_total(estimate) < TOLERANCE:
            break
        if should_stop(stop, estimate.rule_count):
            return STOPPED
    return OK


cdef Status estimate_chances(Counts* counts, Census* census, Frontier* frontier,
                             const Position* position, Stop* stop) noexcept nogil:
    cdef Status status = OK
    cdef int32_t at
    if not counts.counted:
        status = fit_common_odds(counts, census, frontier, position, stop)
    if status != OK:
        return status
    give_steps_to_all(census, frontier)
    if not (reserve(counts.rules, position.clue_count * sizeof(ScaledRule))
            and reserve(counts.beliefs, (frontier.step_count + 1) * sizeof(Belief))):
        return OUT_OF_MEMORY
    cdef Estimate estimate = Estimate(<ScaledRule*>counts.rules.data, <Belief*>counts.beliefs.data,
                                      position.clue_count, frontier.step_count + 1,
                                      not position.odds, 0)
    set_up(&estimate, census, frontier, position)
    status = scale_until_settled(&estimate, stop)
    for at in range(frontier.step_count):
        if estimate.beliefs[at].cells:
            frontier.steps[at].chance = chance_of(estimate.beliefs[at].odds)
    if estimate.beliefs[frontier.step_count].cells:
        census.interior_chance = chance_of(estimate.beliefs[frontier.step_count].odds)
    return status
