"""A number of clicks that no game can do with fewer than, for a sweep that cannot finish.

At best a plan uses all its coupons, and all its groups join. Beyond the front, a flag's cost is
shared among the chords that could use it, and a chord's among its lonely cells. Each of those costs
its least share, or a click. Openings and new groups count as free.
"""

from libc.math cimport floor
from libc.stdint cimport INT64_MAX, int64_t, uint8_t

from ..base.stopping cimport Stop, should_stop
from ..bits.words cimport count_bits
from ..metrics.units cimport BLANK, LONELY, MINE
from .chords cimport Chords
from .front cimport Front
from .plans cimport Layer, ChordPlan, plans_of


cdef inline bint is_beyond(const Chords* chords, const Front* front, int64_t cell) noexcept nogil:
    return 0 < front.left[cell] == chords.touchers[cell]


cdef inline double share_of_chord(const Chords* chords, const Front* front,
                                  int64_t cell) noexcept nogil:
    cdef double cost = 1
    cdef int step, lonely = 0
    cdef int64_t near
    for step in range(9):
        near = cell + chords.nine[step]
        if is_beyond(chords, front, near):
            lonely += chords.units.kinds[near] == LONELY
            if chords.units.kinds[near] == MINE:
                cost += 1.0 / chords.touchers[near]
    return cost / lonely


cdef inline double saving_at(const Chords* chords, const Front* front, int64_t cell) noexcept nogil:
    cdef uint8_t kind = chords.units.kinds[cell]
    cdef double share = 1
    cdef int step
    if not is_beyond(chords, front, cell) or kind not in (BLANK, LONELY):
        return 0
    if kind == BLANK:
        return 1
    for step in range(9):
        if front.is_ahead[cell + chords.nine[step]]:
            share = min(share, share_of_chord(chords, front, cell + chords.nine[step]))
    return 1 - share


cdef int64_t least_clicks(const Chords* chords, const Front* front, const Layer* layer,
                          Stop* stop) noexcept nogil:
    cdef int64_t cell, least = INT64_MAX
    cdef double saved = 0.01    # more than the sum can lose by rounding
    cdef ChordPlan plan
    for plan in plans_of(layer)[:layer.count]:
        least = min(least, plan.clicks - plan.group_count - count_bits(plan.coupons))
    for cell in range(chords.units.size):
        if should_stop(stop, 4):
            break
        saved += saving_at(chords, front, cell)
    return max(least - <int64_t>floor(saved), min(chords.bbbv, 1))
