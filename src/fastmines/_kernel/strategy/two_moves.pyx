"""Scores a guess by the chance of surviving it and the move after it."""

from libc.stdint cimport int64_t

from ..base.status cimport OK, OVER_BUDGET, Status
from ..solver.position cimport chance_at
from .options cimport Options, find_undecided, options_after, second_lowest
from .trials cimport Trials, count_trial, open_in_trial


# Tuned by paired experiments. The second-safest cell counts because one safe cell may lead nowhere.
cdef double SECOND_WEIGHT = 0.2
# The cost of having to guess again, beyond the risk of that guess.
cdef double STUCK_PENALTY = 0.03

# The two lowest risks among the cells worth opening, or 1 where there is no such cell.
cdef struct Risks:
    double lowest, second


cdef inline Risks next_risks(Trials* trials) noexcept nogil:
    cdef Options options = options_after(trials, find_undecided(&trials.solver), True)
    cdef bint has_safe_cell = options.safe_inside or options.safe_count
    return Risks(0 if has_safe_cell else options.risks[0], second_lowest(&options))


cdef inline double outlook(Risks risks) noexcept nogil:
    """The worth of a position, from 0 to 1: about the chance of surviving the next move."""
    cdef double second = risks.second if risks.second < 1 else risks.lowest
    if risks.lowest == 1:   # nothing is left to learn
        return 1
    return (1 - (1 - SECOND_WEIGHT) * risks.lowest - SECOND_WEIGHT * second
            - (STUCK_PENALTY if risks.lowest > 0 else 0))


cdef Status find_prospect(Trials* trials, int64_t cell, double to_beat,
                          Prospect* prospect) noexcept nogil:
    cdef double safety = 1 - chance_at(trials.base, cell), unseen = safety, share
    cdef int need, numbers = 0
    cdef Status status
    cdef Risks risks
    prospect[0] = Prospect(0, 0, False)
    for need in range(open_in_trial(trials, cell) + 1):
        if unseen < 1e-9:
            break
        if prospect.score + unseen <= to_beat:
            prospect.score += unseen
            return OK
        status = count_trial(trials, need, &share)
        if status == OVER_BUDGET:   # suppose that the next move is as risky as this one
            prospect[0] = Prospect(safety * safety, -1, False)
            return OK
        if status != OK:
            return status
        if share > 0:
            risks = next_risks(trials)
            prospect.score += share * outlook(risks)
            prospect.progress += share if risks.lowest == 0 else 0
            unseen -= share
            numbers += 1
    prospect.is_silent = numbers == 1
    return OK
