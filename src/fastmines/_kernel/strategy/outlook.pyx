"""Scores a guess by the few moves that would follow it. docs/internals/deep.md has the terms."""

from libc.math cimport INFINITY, log
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from ..base.memory cimport Arena
from ..base.status cimport OK, OVER_BUDGET, Status
from ..base.stopping cimport Stop
from ..bits.planes cimport Grid, block_of_nine, first_of_nine, has_cell
from ..bits.words cimport count_bits, without_lowest
from ..solver.position cimport Solver, chance_at, is_clearly_below, most_sheltered
from .options cimport INSIDE, Options, find_undecided, options_after
from .shared_risk cimport Stake
from .trials cimport Trials, begin_trials, count_trial, make_trials, open_in_trial

# The first score, which picks the shortlist and the replies in a line. It came from least squares
# on rollouts. The networks correct it, so after a change here they must be fitted again.
WEIGHTS = {
    "safety": 0.833,
    "shared risk": 0.772,
    "spared risk": 0.879,
    "interior": -0.007,
    "reply risk": -1.022,
    "stuck": -0.032,
    "lowest risk": -0.265,
    "second risk": -0.773,
    "lone cell": -0.016,
    "few cells": -0.027,
    "dead end": -0.922,
    "doubt": -0.013,
    "safe cells": 0,
}
cdef double[<int>TERM_COUNT] WEIGHT_OF = list(WEIGHTS.values())

cdef enum:
    # A line ends where it has more safe cells than this, as play is then unlikely to get stuck.
    MOST_SAFE = 2
    MOST_COUNTED = 8    # safe cells, for their own term

# A line is followed only while its chance is above this.
cdef double LEAST_LINE = 0.05
# A cell's numbers are tried from the lowest up. The rest are left out once their chance is below
# this, times the cell's place in the line.
cdef double LEAST_NUMBERS = 0.02

# The safe cells of a position that can tell something.
cdef struct SafeCells:
    int count
    int64_t best            # the one with the fewest undecided neighbours, or INSIDE
    int reach               # how many of those it has
    double no_opening       # the chance that each of them has a mine among such neighbours


cdef int make_lines(Lines* lines, Arena arena, const Grid* grid) except -1:
    for at in range(MOST_OPENED):
        make_trials(&lines.trials[at], arena, grid)
    return 0


cdef inline double doubt_in(const Solver* solver) noexcept nogil:
    """The sum of the unknown cells' variances."""
    cdef double chance = solver.census.interior_chance
    cdef double doubt = solver.census.interior * chance * (1 - chance)
    for chance in solver.census.chances[:solver.census.size]:
        doubt += chance * (1 - chance)
    return doubt


cdef void begin_lines(Lines* lines, const Solver* solver, int64_t most_work,
                      Stop* stop) noexcept nogil:
    cdef int at
    lines.doubt, lines.most_work, lines.weighs_silent = doubt_in(solver), most_work, False
    for at in range(MOST_OPENED):
        begin_trials(&lines.trials[at], solver, stop)
        solver = &lines.trials[at].solver


cdef inline bint may_go_on(const Lines* lines) noexcept nogil:
    cdef int64_t at, work = 0
    for at in range(MOST_OPENED):
        work += lines.trials[at].work
    return work <= lines.most_work


cdef inline SafeCells safe_cells_of(const Trials* trials, const Options* options,
                                    const uint64_t* undecided) noexcept nogil:
    cdef const Solver* solver = &trials.solver
    cdef const Grid* grid = solver.position.grid
    cdef SafeCells safe = SafeCells(min(options.safe_inside, MOST_SAFE + 1), INSIDE, 0, 1)
    cdef int32_t cell
    cdef uint32_t around
    cdef double all_clear
    cdef int reach
    for cell in trials.safe_cells[:options.safe_count]:
        around, all_clear = block_of_nine(grid, undecided, cell), 1
        reach = count_bits(around)
        if safe.best == INSIDE or reach < safe.reach or (reach == safe.reach and cell < safe.best):
            safe.best, safe.reach = cell, reach
        while around:
            all_clear *= 1 - chance_at(solver, first_of_nine(grid, cell, around))
            around = without_lowest(around)
        safe.no_opening *= 1 - all_clear
    safe.count += options.safe_count
    return safe


cdef inline void add_up(Outlook* outlook) noexcept nogil:
    cdef int at
    outlook.score = 0
    for at in range(<int>TERM_COUNT):
        outlook.score += WEIGHT_OF[at] * outlook.terms[at]


cdef inline void judge(const Lines* lines, const Solver* solver, const Options* options,
                       const SafeCells* safe, Outlook* outlook) noexcept nogil:
    """The outlook at the end of a line."""
    cdef double* terms = outlook.terms
    memset(outlook, 0, sizeof(Outlook))
    terms[<int>DOUBT] = doubt_in(solver) - lines.doubt
    terms[<int>SAFE_CELLS] = min(safe.count, <int>MOST_COUNTED)
    if options.risks[0] == 1:   # no guess is left that could tell anything
        pass
    elif safe.count == 1:
        terms[<int>LONE_CELL] = safe.reach
    elif safe.count:
        terms[<int>FEW_CELLS] = 2.0 / safe.count
        terms[<int>DEAD_END] = options.risks[0] * safe.no_opening / safe.count
    else:
        terms[<int>STUCK] = 1
        terms[<int>LOWEST_RISK] = options.risks[0]
        terms[<int>SECOND_RISK] = options.risks[options.risks[1] < 1]
    add_up(outlook)


cdef Status follow_replies(Lines* lines, int opened, const Options* options, double line,
                           Outlook* best) noexcept nogil:
    """The better outlook of the two safest guesses, or a score of -INFINITY if neither has one."""
    cdef Solver* solver = &lines.trials[opened - 1].solver
    cdef Outlook outlook
    cdef Status status
    cdef int64_t cell
    cdef int at, term
    cdef double risk, cost
    best.score = -INFINITY
    for at in range(1 + (options.risks[1] < 1 and options.cells[1] != options.cells[0])):
        cell, risk = options.cells[at], options.risks[at]
        cost = risk * WEIGHT_OF[<int>REPLY_RISK]
        status = follow(lines, opened, most_sheltered(solver) if cell == INSIDE else cell, line,
                        True, (best.score + 1e-9 - cost) / (1 - risk), &outlook)
        if status != OK:
            return status
        if outlook.score > -INFINITY:
            for term in range(<int>TERM_COUNT):
                best.terms[term] = outlook.terms[term] * (1 - risk)
            best.terms[<int>REPLY_RISK] = risk
            add_up(best)
    return OK


cdef inline Status go_on(Lines* lines, int opened, double line, bint has_replied,
                         Outlook* outlook) noexcept nogil:
    """The outlook of the position that a line has reached. A line may guess once more at most."""
    cdef Trials* trials = &lines.trials[opened - 1]
    cdef const uint64_t* undecided = find_undecided(&trials.solver)
    cdef Options options = options_after(trials, undecided, False)
    cdef SafeCells safe = safe_cells_of(trials, &options, undecided)
    cdef Status status = OK
    outlook.score = -INFINITY
    if opened < lines.length and line > LEAST_LINE and options.risks[0] < 1:
        if safe.count == 0:
            if not has_replied:
                status = follow_replies(lines, opened, &options, line, outlook)
        elif safe.count <= MOST_SAFE and safe.best != INSIDE:
            status = follow(lines, opened, safe.best, line, has_replied, -INFINITY, outlook)
    if outlook.score == -INFINITY:
        judge(lines, &trials.solver, &options, &safe, outlook)
    return status


cdef Status follow(Lines* lines, int opened, int64_t cell, double line, bint has_replied,
                   double to_beat, Outlook* mean) noexcept nogil:
    """The mean outlook over a cell's numbers, if it is safe.

    `opened` is the cells that the line has opened so far, and `line` its chance. Unless the score
    beats `to_beat`, it is -INFINITY.
    """
    cdef Trials* trials = &lines.trials[opened]
    cdef double share, score = 0, unseen = 1, safety = 1 - chance_at(trials.base, cell)
    cdef Outlook outlook
    cdef Status status
    cdef int need, term
    memset(mean, 0, sizeof(Outlook))
    mean.score = -INFINITY
    for need in range(open_in_trial(trials, cell) + 1):
        if unseen < LEAST_NUMBERS * (opened + 1):
            break
        # Nearly all outlooks are below zero, so the other numbers would hardly make up for this.
        if score < to_beat or not may_go_on(lines):
            return OK
        status = count_trial(trials, need, &share)
        if status != OK:
            return OK if status == OVER_BUDGET else status
        share /= safety
        if opened == 0 and not (is_clearly_below(share, 1) or lines.weighs_silent):
            return OK   # the guess can show no other number
        if share > 0:
            status = go_on(lines, opened + 1, line * share, has_replied, &outlook)
            if status != OK:
                return status
            for term in range(<int>TERM_COUNT):
                mean.terms[term] += share * outlook.terms[term]
            score += share * outlook.score
            unseen -= share
    for term in range(<int>TERM_COUNT):
        mean.terms[term] /= 1 - unseen
    if score / (1 - unseen) > to_beat:
        mean.score = score / (1 - unseen)
    return OK


cdef Status find_outlook(Lines* lines, Stake stake, int length, double to_beat,
                         Outlook* outlook) noexcept nogil:
    cdef const Solver* base = lines.trials[0].base
    cdef double risk = chance_at(base, stake.cell)
    cdef Outlook own
    memset(&own, 0, sizeof(Outlook))
    own.terms[<int>SAFETY] = log(1 - risk)
    own.terms[<int>SHARED] = log(1 + min(stake.shared, risk) / (1 - risk))
    own.terms[<int>SPARED] = stake.spared / (1 - risk)
    own.terms[<int>INTERIOR] = has_cell(base.interior, stake.cell)
    add_up(&own)
    lines.length = length
    cdef Status status = follow(lines, 0, stake.cell, 1, False, to_beat - own.score, outlook)
    memcpy(outlook.terms, own.terms, <int>OWN_TERMS * sizeof(double))
    outlook.score = outlook.score + own.score if may_go_on(lines) else -INFINITY
    return status
