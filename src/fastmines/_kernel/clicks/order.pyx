"""The order in which the sweep takes the useful chords.

Its work grows exponentially with the width of its front: the cells that it has touched and not yet
passed. A trial moves across the board in one direction, but takes first the chords that narrow the
front. Of eight directions, the one with the least effort is kept.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport abs
from libc.string cimport memcpy, memset

from ..base.memory cimport Arena
from ..base.stopping cimport Stop, should_stop
from ..metrics.units cimport LONELY, MINE
from .chords cimport Chords


cdef enum:
    # Weights. A cell that is both lonely and a useful chord counts twice.
    OF_MINE = 1
    OF_OTHER = 8
    # No sweep could hold a front that is wider than this, or that more chords touch.
    MOST_WIDTH = 192 * OF_OTHER
    MOST_WAITING = 512
    MOST_MET_AT_ONCE = 9 * 9    # a chord touches nine cells, and nine chords touch each
    # Penalties are in fractions of a weight.
    PARTS = 60
    FOR_A_LINE = OF_OTHER * PARTS // 2
    FOR_A_STEP = FOR_A_LINE // 4    # along a line

# The effort of a step, by the width of its front. The rate was tuned on expert layouts.
cdef double EFFORTS[MOST_WIDTH + 1]
EFFORTS[0] = 1
for _width in range(MOST_WIDTH):
    EFFORTS[_width + 1] = EFFORTS[_width] * 1.022

# The cells as lines of `length`, which a trial crosses one after another.
cdef struct Direction:
    int64_t first, length, along, across

cdef struct Trial:
    Direction direction
    bint bends
    int64_t width, waiting_count
    int32_t waiting[MOST_WAITING + MOST_MET_AT_ONCE]    # the chords that touch the front


cdef int make_order(Order* order, Arena arena, const Chords* chords) except -1:
    cdef int64_t size = chords.units.size
    order.cells = <int32_t*>arena.take_unset(size, sizeof(int32_t))
    order.trial = <int32_t*>arena.take_unset(size, sizeof(int32_t))
    order.weights = <int32_t*>arena.take_unset(size, sizeof(int32_t))
    order.left = <int32_t*>arena.take_unset(size, sizeof(int32_t))
    order.penalties = <int32_t*>arena.take_unset(size, sizeof(int32_t))
    order.is_met = <uint8_t*>arena.take_unset(size, 1)
    return 0


cdef Direction direction_of(const Chords* chords, int turn) noexcept nogil:
    """The bits of `turn` flip the columns, flip the rows, and swap the two."""
    cdef int64_t rows = chords.units.rows, cols = chords.units.cols, stride = chords.units.stride
    cdef int64_t first = (cols if turn & 1 else 1) * stride + (rows if turn & 2 else 1)
    cdef int64_t right = -stride if turn & 1 else stride, down = -1 if turn & 2 else 1
    if (turn >= 4) == (cols >= rows):    # the first four have the shorter lines
        return Direction(first, cols, right, down)
    return Direction(first, rows, down, right)


cdef inline int32_t penalty_for_place(const Chords* chords, Direction direction,
                                      int64_t cell) noexcept nogil:
    cdef int32_t stride = <int32_t>chords.units.stride
    cdef int32_t cols = <int32_t>cell // stride - <int32_t>direction.first // stride
    cdef int32_t rows = <int32_t>cell % stride - <int32_t>direction.first % stride
    if direction.along == 1 or direction.along == -1:
        return FOR_A_LINE * abs(cols) + FOR_A_STEP * abs(rows)
    return FOR_A_LINE * abs(rows) + FOR_A_STEP * abs(cols)


cdef inline void meet(Order* order, const Chords* chords, Trial* trial,
                      int64_t cell) noexcept nogil:
    cdef int step
    order.is_met[cell] = True
    order.penalties[cell] += penalty_for_place(chords, trial.direction, cell)
    for step in range(9):
        order.penalties[cell] += PARTS * order.weights[cell + chords.nine[step]]
    trial.waiting[trial.waiting_count] = <int32_t>cell
    trial.waiting_count += 1


cdef inline void touch(Order* order, const Chords* chords, Trial* trial,
                       int64_t cell) noexcept nogil:
    """A cell costs each toucher its weight. Once on the front, it rewards them with a share."""
    cdef int32_t weight = order.weights[cell], left = order.left[cell], change
    cdef bint is_first = left == chords.touchers[cell]
    cdef int step
    cdef int64_t near
    order.left[cell] -= 1
    if left == 1:
        trial.width -= weight
        return
    change = weight * ((-PARTS if is_first else PARTS // left) - PARTS // (left - 1))
    for step in range(9):
        order.penalties[cell + chords.nine[step]] += change
    trial.width += is_first * weight
    if is_first and trial.bends:
        for step in range(9):
            near = cell + chords.nine[step]
            if chords.is_useful[near] and not order.is_met[near]:
                meet(order, chords, trial, near)


cdef inline int32_t take_next(Order* order, const Chords* chords, Trial* trial) noexcept nogil:
    cdef int64_t at, best = 0
    cdef int32_t cell, opening, least = order.penalties[trial.waiting[0]]
    for at in range(1, trial.waiting_count):
        if order.penalties[trial.waiting[at]] < least:
            best, least = at, order.penalties[trial.waiting[at]]
    cell = trial.waiting[best]
    trial.waiting_count -= 1
    trial.waiting[best] = trial.waiting[trial.waiting_count]
    for at in range(9):
        if order.weights[cell + chords.nine[at]]:
            touch(order, chords, trial, cell + chords.nine[at])
    for opening in chords.at[cell].openings:
        if opening:
            trial.width += OF_OTHER * (order.left[opening] == chords.touchers[opening])
            order.left[opening] -= 1
            trial.width -= OF_OTHER * (order.left[opening] == 0)
    return cell


cdef double try_direction(Order* order, const Chords* chords, Direction direction, bint bends,
                          Stop* stop) noexcept nogil:
    """Returns the effort, or infinity once that cannot be the least."""
    cdef Trial trial
    cdef int64_t line, step, cell, taken = 0, size = chords.units.size
    cdef double effort = 0
    trial.direction, trial.bends, trial.width, trial.waiting_count = direction, bends, 0, 0
    memcpy(order.left, chords.touchers, size * sizeof(int32_t))
    memset(order.penalties, 0, size * sizeof(int32_t))
    memset(order.is_met, 0, size)
    for line in range(chords.units.rows * chords.units.cols // direction.length):
        for step in range(direction.length):
            cell = direction.first + line * direction.across + step * direction.along
            if chords.is_useful[cell] and not order.is_met[cell]:
                meet(order, chords, &trial, cell)
            while trial.waiting_count:
                order.trial[taken] = take_next(order, chords, &trial)
                taken += 1
                if trial.width > MOST_WIDTH or trial.waiting_count > MOST_WAITING:
                    return INFINITY
                effort += EFFORTS[trial.width]
                if effort >= order.effort or should_stop(stop, 4):
                    return INFINITY
    return effort


cdef void choose_order(Order* order, const Chords* chords, bint bends, Stop* stop) noexcept nogil:
    cdef int64_t cell
    cdef uint8_t kind
    cdef int turn
    cdef double effort
    order.count, order.effort = 0, INFINITY
    for cell in range(chords.units.size):
        kind = chords.units.kinds[cell]
        order.count += chords.is_useful[cell]
        order.weights[cell] = (chords.touchers[cell] > 1) * (
            OF_MINE * (kind == MINE) + OF_OTHER * ((kind == LONELY) + chords.is_useful[cell])
        )
    for turn in range(8 if bends else 4):
        effort = try_direction(order, chords, direction_of(chords, turn), bends, stop)
        if effort < order.effort:
            order.cells, order.trial, order.effort = order.trial, order.cells, effort
