"""What the sweep has touched and not yet passed, as the bits of two words."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from ..base.memory cimport Arena
from ..bits.words cimport bit, lowest_bit, without_lowest
from ..metrics.units cimport LONELY, MINE
from .chords cimport Chords, count_toucher, share_opening


cdef int make_front(Front* front, Arena arena, const Chords* chords) except -1:
    front.coupons.bits = <uint64_t*>arena.take_unset(chords.units.size, sizeof(uint64_t))
    front.ports.bits = <uint64_t*>arena.take_unset(chords.units.size, sizeof(uint64_t))
    front.coupons_near = <uint64_t*>arena.take_unset(chords.units.size, sizeof(uint64_t))
    front.is_ahead = <uint8_t*>arena.take_unset(chords.units.size, 1)
    front.left = <int32_t*>arena.take_unset(chords.units.size, sizeof(int32_t))
    return 0


cdef void clear_front(Front* front, const Chords* chords) noexcept nogil:
    cdef size_t size = chords.units.size * sizeof(uint64_t)
    memset(front.coupons.bits, 0, size)
    memset(front.ports.bits, 0, size)
    memset(front.coupons_near, 0, size)
    memcpy(front.is_ahead, chords.is_useful, chords.units.size)
    memcpy(front.left, chords.touchers, chords.units.size * sizeof(int32_t))
    front.coupons.used = front.ports.used = front.openings = 0
    front.is_full = False


cdef inline uint64_t take_slot(Front* front, Slots* slots, int64_t cell) noexcept nogil:
    """Returns the cell's bit if it is a new one, and else 0."""
    if slots.bits[cell]:
        return 0
    if not ~slots.used:
        front.is_full = True
        return 0
    slots.cells[lowest_bit(~slots.used)] = <int32_t>cell
    slots.bits[cell] = bit(lowest_bit(~slots.used))
    slots.used |= slots.bits[cell]
    return slots.bits[cell]


cdef inline void free_slots(Slots* slots, uint64_t passed) noexcept nogil:
    slots.used &= ~passed
    while passed:
        slots.bits[slots.cells[lowest_bit(passed)]] = 0
        passed = without_lowest(passed)


cdef inline void touch_coupon(Front* front, const Chords* chords, int64_t cell,
                              ChordStep* step) noexcept nogil:
    cdef uint64_t new = take_slot(front, &front.coupons, cell)
    cdef int near
    for near in range(9):
        front.coupons_near[cell + chords.nine[near]] |= new
    if chords.units.kinds[cell] == MINE:
        step.mines |= front.coupons.bits[cell]
    else:
        step.lonely |= front.coupons.bits[cell]
        step.new_lonely |= new
    if not front.left[cell]:
        step.passed_coupons |= front.coupons.bits[cell]


cdef void relate_coupons(Front* front, const Chords* chords) noexcept nogil:
    cdef uint64_t stronger, users, coupons = front.coupons.used
    cdef int slot, step
    cdef int64_t near
    memset(front.weaker, 0, sizeof(front.weaker))
    while coupons:
        slot, stronger, users = lowest_bit(coupons), front.coupons.used, 0
        for step in range(9):
            near = front.coupons.cells[slot] + chords.nine[step]
            stronger &= front.coupons_near[near] if front.is_ahead[near] else ~<uint64_t>0
            users |= front.ports.bits[near]
        front.stronger[slot], front.users[slot] = stronger, users
        while stronger:
            front.weaker[lowest_bit(stronger)] |= bit(slot)
            stronger = without_lowest(stronger)
        coupons = without_lowest(coupons)


cdef void relate_ports(Front* front, const Chords* chords) noexcept nogil:
    cdef uint64_t shore, ports = front.ports.used & ~front.openings
    cdef int slot, step
    cdef int32_t cell, opening
    memset(front.links, 0, sizeof(front.links))
    memset(front.uses, 0, sizeof(front.uses))
    while ports:
        slot = lowest_bit(ports)
        cell = front.ports.cells[slot]
        front.uses[slot] = front.coupons_near[cell]
        for step in range(9):
            front.links[slot] |= front.ports.bits[cell + chords.nine[step]] & ~bit(slot)
        for opening in chords.at[cell].openings:
            if front.ports.bits[opening]:
                front.links[lowest_bit(front.ports.bits[opening])] |= bit(slot)
        ports = without_lowest(ports)
    ports = front.openings
    while ports:
        slot = lowest_bit(ports)
        shore = front.links[slot]
        while shore:
            front.links[lowest_bit(shore)] |= (front.links[slot] | bit(slot)) & ~(shore & -shore)
            shore = without_lowest(shore)
        ports = without_lowest(ports)


cdef ChordStep advance(Front* front, const Chords* chords, int64_t cell) noexcept nogil:
    cdef ChordStep step = ChordStep(0, 0, 0, 0, 0, 0, 0, 0)
    cdef int64_t near
    cdef int32_t opening
    cdef int at
    cdef uint8_t kind
    front.is_ahead[cell] = False
    count_toucher(chords, front.left, cell, -1)
    step.joins = step.passed_ports = front.ports.bits[cell]
    for at in range(9):
        near = cell + chords.nine[at]
        kind = chords.units.kinds[near]
        if kind == MINE or kind == LONELY:
            touch_coupon(front, chords, near, &step)
        if front.is_ahead[near] and not share_opening(chords.at + cell, chords.at + near):
            take_slot(front, &front.ports, near)
            step.reach |= front.ports.bits[near]
    for opening in chords.at[cell].openings:
        if opening:
            step.new_openings |= take_slot(front, &front.ports, opening)
            step.joins |= front.ports.bits[opening]
            if not front.left[opening]:
                step.passed_ports |= front.ports.bits[opening]
    free_slots(&front.coupons, step.passed_coupons)
    free_slots(&front.ports, step.passed_ports)
    front.openings = (front.openings | step.new_openings) & ~step.passed_ports
    return step


cdef void relate(Front* front, const Chords* chords) noexcept nogil:
    relate_coupons(front, chords)
    relate_ports(front, chords)
