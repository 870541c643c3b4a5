"""Scores a guess by the few moves that would follow it. docs/deep.md explains the terms."""

from libc.math cimport INFINITY, log
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from ..base.memory cimport Arena
from ..base.status cimport OK, Status
from ..base.stopping cimport Stop
from ..bits.planes cimport Grid, block_of_nine, first_of_nine, has_cell, remove_cell
from ..bits.words cimport count_bits, without_lowest
from ..solver.frontier cimport SAFE, Decided, Step, before_decided, next_decided
from ..solver.position cimport Solver, chance_at, is_clearly_below, most_sheltered
from .forced_guess cimport Stake
from .trials cimport Trials, begin_trial, begin_trials, finish_trial, make_trials, suppose
from .two_moves cimport is_plainly_silent

# As `python tools/fit_deep.py` prints them.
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
}

cdef enum:
    # With more safe cells than this, play is sure enough to go on.
    MOST_SAFE = 2
    INSIDE = -1     # stands for the best cell of the interior

# A line is followed only while it is this likely. The last, rarest numbers of a cell are left out
# once they are this unlikely, for each cell of the line.
cdef double LEAST_LINE = 0.05, LEAST_NUMBERS = 0.02

# What a position offers, among the cells that can tell something.
cdef struct Options:
    int safe_count, reach
    int64_t safe_cell       # the one with the fewest undecided neighbours, or INSIDE
    double no_opening       # the chance that each safe cell has a mine among those neighbours
    int64_t cells[2]        # the safest of the others
    double risks[2]         # or 1, for want of such cells


cdef int make_lines(Lines* lines, Arena arena, const Grid* grid) except -1:
    for at in range(MOST_OPENED):
        make_trials(&lines.trials[at], arena, grid)
    lines.weights = list(WEIGHTS.values())
    return 0


cdef inline double doubt_in(const Solver* solver) noexcept nogil:
    """The sum of the unknown cells' variances."""
    cdef double chance = solver.census.interior_chance
    cdef double doubt = solver.census.interior * chance * (1 - chance)
    cdef const Step* step
    for step in solver.frontier.steps[:solver.frontier.step_count]:
        doubt += step.size * step.chance * (1 - step.chance)
    return doubt


cdef void begin_lines(Lines* lines, const Solver* solver, int64_t most_work,
                      Stop* stop) noexcept nogil:
    cdef int at
    lines.doubt, lines.most_work = doubt_in(solver), most_work
    for at in range(MOST_OPENED):
        begin_trials(&lines.trials[at], solver, stop)
        solver = &lines.trials[at].solver


cdef Status failure_of(const Lines* lines) noexcept nogil:
    cdef int at
    for at in range(MOST_OPENED):
        if lines.trials[at].failure != OK:
            return lines.trials[at].failure
    return OK


cdef inline bint may_go_on(const Lines* lines) noexcept nogil:
    cdef int64_t at, work = 0
    for at in range(MOST_OPENED):
        work += lines.trials[at].work
    return work <= lines.most_work and failure_of(lines) == OK


cdef inline void add_guess(Options* options, int64_t cell, double risk) noexcept nogil:
    if is_clearly_below(risk, options.risks[0]):
        options.cells[1], options.risks[1] = options.cells[0], options.risks[0]
        options.cells[0], options.risks[0] = cell, risk
    elif is_clearly_below(risk, options.risks[1]):
        options.cells[1], options.risks[1] = cell, risk


cdef inline void add_safe_cell(Options* options, const Solver* solver, const uint64_t* undecided,
                               int64_t cell) noexcept nogil:
    cdef uint32_t around = block_of_nine(solver.position.grid, undecided, cell)
    cdef double all_clear = 1
    if options.safe_cell == INSIDE or count_bits(around) < options.reach:
        options.safe_cell, options.reach = cell, count_bits(around)
    while around:
        all_clear *= 1 - chance_at(solver, first_of_nine(solver.position.grid, cell, around))
        around = without_lowest(around)
    options.safe_count += 1
    options.no_opening *= 1 - all_clear


cdef Options options_in(Solver* solver) noexcept nogil:
    cdef uint64_t* undecided = solver.spare
    cdef Decided decided = before_decided()
    cdef const Step* step
    cdef int32_t cell, _
    cdef Options options
    options.safe_count, options.reach, options.safe_cell, options.no_opening = 0, 0, INSIDE, 1
    options.cells[0] = options.cells[1] = INSIDE
    options.risks[0] = options.risks[1] = 1
    memcpy(undecided, solver.position.unknown, solver.position.grid.words * sizeof(uint64_t))
    while next_decided(&solver.frontier, &decided):
        remove_cell(undecided, decided.cell)
    for _ in range(min(solver.census.interior, MOST_SAFE + 1)):
        if solver.census.interior_verdict == SAFE:
            options.safe_count += 1
        else:
            add_guess(&options, INSIDE, solver.census.interior_chance)
    for step in solver.frontier.steps[:solver.frontier.step_count]:
        for cell in solver.frontier.members[step.first_member:step.first_member + step.size]:
            if step.chance >= options.risks[1] or is_plainly_silent(solver, undecided, cell):
                continue
            if step.verdict == SAFE:
                add_safe_cell(&options, solver, undecided, cell)
            else:
                add_guess(&options, cell, step.chance)
    return options


cdef inline void add_up(const Lines* lines, Outlook* outlook) noexcept nogil:
    cdef int at
    outlook.score = 0
    for at in range(<int>TERM_COUNT):
        outlook.score += lines.weights[at] * outlook.terms[at]


cdef inline void judge(const Lines* lines, const Solver* solver, const Options* options,
                       Outlook* outlook) noexcept nogil:
    """The outlook at the end of a line."""
    cdef double* terms = outlook.terms
    memset(outlook, 0, sizeof(Outlook))
    terms[<int>DOUBT] = doubt_in(solver) - lines.doubt
    if options.risks[0] == 1:   # no guess is left that could tell anything
        pass
    elif options.safe_count == 1:
        terms[<int>LONE_CELL] = options.reach
    elif options.safe_count:
        terms[<int>FEW_CELLS] = 2.0 / options.safe_count
        terms[<int>DEAD_END] = options.risks[0] * options.no_opening / options.safe_count
    else:
        terms[<int>STUCK] = 1
        terms[<int>LOWEST_RISK] = options.risks[0]
        terms[<int>SECOND_RISK] = options.risks[options.risks[1] < 1]
    add_up(lines, outlook)


cdef bint follow_replies(Lines* lines, int opened, const Options* options, double line,
                         Outlook* best) noexcept nogil:
    """The better outlook of the two safest guesses. False if neither has one."""
    cdef Solver* solver = &lines.trials[opened - 1].solver
    cdef Outlook outlook
    cdef int64_t cell
    cdef int at, term
    cdef double risk, cost
    best.score = -INFINITY
    for at in range(1 + (options.risks[1] < 1 and options.cells[1] != options.cells[0])):
        cell, risk = options.cells[at], options.risks[at]
        cost = risk * lines.weights[<int>REPLY_RISK]
        if follow(lines, opened, most_sheltered(solver) if cell == INSIDE else cell, line, True,
                  (best.score + 1e-9 - cost) / (1 - risk), &outlook):
            for term in range(<int>TERM_COUNT):
                best.terms[term] = outlook.terms[term] * (1 - risk)
            best.terms[<int>REPLY_RISK] = risk
            add_up(lines, best)
    return best.score > -INFINITY


cdef inline void go_on(Lines* lines, int opened, double line, bint has_replied,
                       Outlook* outlook) noexcept nogil:
    """The outlook of the position that a line has reached. It has one guess after the first."""
    cdef Solver* solver = &lines.trials[opened - 1].solver
    cdef Options options = options_in(solver)
    if opened < lines.length and line > LEAST_LINE and options.risks[0] < 1:
        if options.safe_count == 0:
            if not has_replied and follow_replies(lines, opened, &options, line, outlook):
                return
        elif options.safe_count <= MOST_SAFE and options.safe_cell != INSIDE:
            if follow(lines, opened, options.safe_cell, line, has_replied, -INFINITY, outlook):
                return
    judge(lines, solver, &options, outlook)


cdef bint follow(Lines* lines, int opened, int64_t cell, double line, bint has_replied,
                 double to_beat, Outlook* mean) noexcept nogil:
    """The mean outlook over a cell's numbers, if it is safe. False unless that beats `to_beat`."""
    cdef Trials* trials = &lines.trials[opened]
    cdef const Solver* base = trials.base
    cdef double share, unseen = 1, safety = 1 - chance_at(base, cell)
    cdef Outlook outlook
    cdef int need, term
    memset(mean, 0, sizeof(Outlook))
    begin_trial(trials)
    suppose(trials, cell, False)
    for need in range(count_bits(block_of_nine(base.position.grid, base.position.unknown, cell))):
        if unseen < LEAST_NUMBERS * (opened + 1):
            break
        # Nearly all outlooks are below zero, so the other numbers would hardly make up for this.
        if mean.score < to_beat or not may_go_on(lines):
            return False
        share = finish_trial(trials, cell, need) / safety
        if share < 0 or (opened == 0 and not is_clearly_below(share, 1)):
            return False
        if share > 0:
            go_on(lines, opened + 1, line * share, has_replied, &outlook)
            for term in range(<int>TERM_COUNT):
                mean.terms[term] += share * outlook.terms[term]
            mean.score += share * outlook.score
            unseen -= share
    for term in range(<int>TERM_COUNT):
        mean.terms[term] /= 1 - unseen
    mean.score /= 1 - unseen
    return mean.score > to_beat


cdef bint find_outlook(Lines* lines, Stake stake, int length, double to_beat,
                       Outlook* outlook) noexcept nogil:
    cdef const Solver* base = lines.trials[0].base
    cdef double risk = chance_at(base, stake.cell)
    cdef Outlook own
    memset(&own, 0, sizeof(Outlook))
    own.terms[<int>SAFETY] = log(1 - risk)
    own.terms[<int>SHARED] = log(1 + min(stake.shared, risk) / (1 - risk))
    own.terms[<int>SPARED] = stake.spared / (1 - risk)
    own.terms[<int>INTERIOR] = has_cell(base.interior, stake.cell)
    add_up(lines, &own)
    lines.length = length
    if not (follow(lines, 0, stake.cell, 1, False, to_beat - own.score, outlook)
            and may_go_on(lines)):
        return False
    memcpy(outlook.terms, own.terms, <int>REPLY_RISK * sizeof(double))
    outlook.score += own.score
    return True
