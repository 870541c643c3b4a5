"""The fewest clicks that win a known layout. docs/internals/clicks.md has the method."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from ..base.memory cimport Arena, Growable, Layouts, readable_layouts, reserve
from ..base.status cimport OK, OUT_OF_MEMORY, STOPPED, Status, check_memory
from ..base.stopping cimport Stop, StopFlag, own_or_watching, should_stop
from .chords cimport Chords, find_chords, make_chords
from .floors cimport least_clicks
from .front cimport Front, ChordStep, advance, clear_front, make_front, relate
from .order cimport Order, choose_order, make_order
from .plans cimport ChordPlan, Plans, begin_plans, extend_plans, make_plans, plans_of
from .pruning cimport prune


cdef enum:
    PAGE = 64   # choices
    # With these many plans and pages, a sweep takes about 200 MB.
    MOST_PLANS = 1 << 18
    MOST_PAGES = 1 << 22
    # A sweep that cannot finish goes on with so many plans, to find a short game all the same.
    FEW_PLANS = 16
    # If its effort alone is past the budget, it is all but hopeless, and gets this part of that.
    TRIAL_PART = 200

# The choices of a plan that no longer fit in its word.
cdef struct Page:
    uint64_t choices
    int32_t earlier

# The first two are equal if the minimum is proved.
cdef struct Bounds:
    int64_t least, most
    bint is_too_wide    # for any budget

cdef struct ChordSweep:
    Chords chords
    Order order
    Front front
    Plans plans
    Growable* pages
    int64_t page_count


cdef ChordSweep* make_sweep(Arena arena, Layouts layouts) except NULL:
    cdef ChordSweep* sweep = <ChordSweep*>arena.take(1, sizeof(ChordSweep))
    make_chords(&sweep.chords, arena, layouts.rows, layouts.cols)
    make_order(&sweep.order, arena, &sweep.chords)
    make_front(&sweep.front, arena, &sweep.chords)
    make_plans(&sweep.plans, arena)
    sweep.pages = arena.growable()
    return sweep


cdef Status turn_page(ChordSweep* sweep) noexcept nogil:
    cdef int64_t at
    cdef ChordPlan* plan
    if not reserve(sweep.pages, (sweep.page_count + sweep.plans.kept.count) * sizeof(Page)):
        return OUT_OF_MEMORY
    for at in range(sweep.plans.kept.count):
        plan = plans_of(&sweep.plans.kept) + at
        (<Page*>sweep.pages.data)[sweep.page_count] = Page(plan.choices, plan.earlier)
        plan.earlier = <int32_t>sweep.page_count
        sweep.page_count += 1
    return OK


cdef bint find_order(ChordSweep* sweep, bint bends, Stop* stop) noexcept nogil:
    """Returns whether its front always fits."""
    cdef int32_t cell
    choose_order(&sweep.order, &sweep.chords, bends, stop)
    if sweep.order.effort == INFINITY:
        return False
    clear_front(&sweep.front, &sweep.chords)
    for cell in sweep.order.cells[:sweep.order.count]:
        advance(&sweep.front, &sweep.chords, cell)
        if sweep.front.is_full or should_stop(stop, 2):
            return False
    return True


cdef Status take_chord(ChordSweep* sweep, int64_t at, Stop* stop) noexcept nogil:
    cdef ChordStep step = advance(&sweep.front, &sweep.chords, sweep.order.cells[at])
    if at and at % PAGE == 0 and turn_page(sweep) != OK:
        return OUT_OF_MEMORY
    relate(&sweep.front, &sweep.chords)
    return extend_plans(&sweep.plans, &sweep.front, step, stop)


cdef Status solve(ChordSweep* sweep, const uint8_t* layout, int64_t budget, Bounds* bounds,
                  Stop* stop) noexcept nogil:
    cdef int64_t at = 0
    find_chords(&sweep.chords, layout, stop)
    prune(&sweep.chords, stop)
    if stop.requested:
        return STOPPED
    cdef bint fits = find_order(sweep, True, stop) or find_order(sweep, False, stop)
    cdef Status status = begin_plans(&sweep.plans, sweep.chords.bbbv)
    clear_front(&sweep.front, &sweep.chords)
    sweep.page_count, bounds.is_too_wide = 0, not fits
    if sweep.order.effort > budget:
        budget //= TRIAL_PART
    while (status == OK and at < sweep.order.count and sweep.plans.work <= budget
           and not bounds.is_too_wide):
        status = take_chord(sweep, at, stop)
        at += 1
        bounds.is_too_wide = sweep.plans.kept.count > MOST_PLANS or sweep.page_count > MOST_PAGES
    if status != OK:
        return status
    # At the end no coupon, group or cell is left, so this is then the minimum itself.
    bounds.least = least_clicks(&sweep.chords, &sweep.front, &sweep.plans.kept, stop)
    sweep.plans.most = FEW_PLANS
    while status == OK and at < sweep.order.count and fits:
        status = take_chord(sweep, at, stop)
        at += 1
    bounds.most = plans_of(&sweep.plans.kept).clicks
    return status


cdef list chords_made(const ChordSweep* sweep):
    """By the one plan that is left at the end, as cells."""
    cdef const ChordPlan* plan = plans_of(&sweep.plans.kept)
    cdef Page page = Page(plan.choices, plan.earlier)
    cdef int64_t at, cell, stride = sweep.chords.units.stride
    cdef list made = []
    if plan.clicks == sweep.chords.bbbv:    # so too if no sweep was made
        return made
    for at in reversed(range(sweep.order.count)):
        if page.choices & 1:
            cell = sweep.order.cells[at]
            made.append((cell % stride - 1, cell // stride - 1))
        page.choices >>= 1
        if at and at % PAGE == 0:
            page = (<Page*>sweep.pages.data)[page.earlier]
    return made


def bound_clicks(stack, int64_t budget, StopFlag flag, list chords=None):
    """For each layout, the least and the most that its fewest clicks can be, and if it is too wide.

    The list ends with the first whose bounds differ. `chords` gets those of each shortest game.
    """
    cdef Layouts layouts = readable_layouts(stack)
    cdef Arena arena = Arena("the fewest clicks")
    cdef ChordSweep* sweep = make_sweep(arena, layouts)
    cdef Py_ssize_t at, cells = layouts.rows * layouts.cols
    cdef Bounds bounds = Bounds(0, 0, False)
    cdef Status status
    cdef list found = []
    flag = own_or_watching(flag)
    for at in range(layouts.count):
        with nogil:
            status = solve(sweep, layouts.data + at * cells, budget, &bounds, &flag.stop)
        flag.check()
        check_memory(status, "the fewest clicks")
        found.append((bounds.least, bounds.most, bounds.is_too_wide))
        if bounds.least < bounds.most:
            break
        if chords is not None:
            chords.append(chords_made(sweep))
    return found
