"""Drops the chords that a shortest game can do without.

Take any game that makes a chord, and leave that chord out. Its group falls into parts. Pick from
each part one member that was linked to the chord: a neighbour, or an opening. No two of those are
linked. So it is enough to try each such set. If for every one the chord can be left out, or swapped
for a neighbour, at no cost, then no game needs it.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport abs

from ..base.stopping cimport Stop, should_stop
from ..bits.words cimport bit, count_bits, lowest_bit, without_lowest
from ..metrics.units cimport MINE
from .chords cimport Chord, Chords, borders, count_toucher, place_in_patch, share_opening


cdef enum:
    # Each drop may allow others, but a fourth pass finds next to none.
    PASSES = 3
    CENTRE = 4      # of `nine`
    # A set of members has a bit for each index of `nine`, and then these for the openings.
    FIRST_OPENING = 9

# A chord's useful neighbours, by their indices of `nine`. Cells are bits of the 5x5 around it.
cdef struct Surroundings:
    uint32_t neighbours
    uint64_t mines[9]
    uint64_t lonely[9]
    uint32_t links[9]       # the members that each is linked to, itself too
    int own_mines           # those that no other chord touches

# A set of members of which no two are linked.
cdef struct Company:
    uint32_t members
    uint64_t flagged        # the mines that they or the chord touch
    uint64_t unsolved       # the chord's lonely cells that they do not


cdef inline bint can_spare(const Surroundings* around, Company company) noexcept nogil:
    """Each part then takes a click to open, and so does each lonely cell that is left."""
    cdef int other, extra = count_bits(company.members) + count_bits(company.unsolved)
    cdef uint32_t others = around.neighbours
    if extra <= 2 + around.own_mines:   # the click that opened the group, the chord and its flags
        return True
    while others:
        other = lowest_bit(others)
        extra = (count_bits(company.members & ~around.links[other])
                 + count_bits(company.unsolved & ~around.lonely[other])
                 + count_bits(around.mines[other] & ~company.flagged))
        if extra <= around.own_mines:
            return True
        others = without_lowest(others)
    return False


cdef bint can_always_spare(const Surroundings* around, Company company,
                           uint32_t unlinked) noexcept nogil:
    """In this company, and in each that some of the `unlinked` neighbours join."""
    cdef int other
    cdef Company larger
    if not can_spare(around, company):
        return False
    while unlinked:
        other = lowest_bit(unlinked)
        unlinked = without_lowest(unlinked)
        larger = Company(company.members | bit(other), company.flagged | around.mines[other],
                         company.unsolved & ~around.lonely[other])
        if not can_always_spare(around, larger, unlinked & ~around.links[other]):
            return False
    return True


cdef inline uint32_t links_of(const Chords* chords, int64_t cell, int step,
                              uint32_t neighbours) noexcept nogil:
    cdef const Chord* chord = chords.at + cell + chords.nine[step]
    cdef uint32_t links = 0
    cdef int other
    for other in range(9):
        if abs(step // 3 - other // 3) <= 1 and abs(step % 3 - other % 3) <= 1:
            links |= bit(other)
    if not chord.openings[0]:
        return links
    for other in range(9):
        if neighbours & bit(other) and share_opening(chord, chords.at + cell + chords.nine[other]):
            links |= bit(other)
    for other in range(2):
        if borders(chord, chords.at[cell].openings[other]):
            links |= bit(FIRST_OPENING + other)
    return links


cdef bint is_needless(const Chords* chords, int64_t cell) noexcept nogil:
    cdef Surroundings around
    cdef int step
    cdef int64_t near
    cdef uint32_t openings = 0, unlinked = 0
    around.neighbours, around.own_mines = 0, 0
    for step in range(9):
        near = cell + chords.nine[step]
        around.mines[step] = <uint64_t>chords.at[near].mines << place_in_patch(step)
        around.lonely[step] = <uint64_t>chords.at[near].lonely << place_in_patch(step)
        around.neighbours |= <uint32_t>(step != CENTRE and chords.is_useful[near]) << step
        around.own_mines += chords.units.kinds[near] == MINE and chords.touchers[near] == 1
    for step in range(2):
        openings |= <uint32_t>(chords.at[cell].openings[step] != 0) << (FIRST_OPENING + step)
    for step in range(9):
        if around.neighbours & bit(step):
            around.links[step] = links_of(chords, cell, step, around.neighbours)
            unlinked |= <uint32_t>(not around.links[step] & openings) << step
    return can_always_spare(&around, Company(openings, around.mines[CENTRE], around.lonely[CENTRE]),
                            unlinked)


cdef void prune(Chords* chords, Stop* stop) noexcept nogil:
    cdef int64_t cell
    for _ in range(PASSES):
        for cell in range(chords.units.size):
            if should_stop(stop, 4):
                return
            if chords.is_useful[cell] and is_needless(chords, cell):
                chords.is_useful[cell] = False
                count_toucher(chords, chords.touchers, cell, -1)
