"""The chords that a layout offers, and what each one touches."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memset

from ..base.memory cimport Arena
from ..base.stopping cimport Stop, should_stop
from ..bits.planes cimport neighbour
from ..metrics.units cimport BLANK, LONELY, MINE, SHORE, Units, lay_out, make_units


cdef int make_chords(Chords* chords, Arena arena, int64_t rows, int64_t cols) except -1:
    cdef int step
    make_units(&chords.units, arena, rows, cols)
    for step in range(9):
        chords.nine[step] = neighbour(0, chords.units.stride, step)
    chords.at = <Chord*>arena.take(chords.units.size, sizeof(Chord))
    chords.is_useful = <uint8_t*>arena.take(chords.units.size, 1)
    chords.touchers = <int32_t*>arena.take(chords.units.size, sizeof(int32_t))
    return 0


cdef inline int32_t opening_of(const Units* units, int64_t blank) noexcept nogil:
    return units.members[units.starts[blank]]


cdef inline Chord chord_at(const Chords* chords, int64_t cell) noexcept nogil:
    cdef Chord chord
    cdef int step
    cdef int32_t opening
    cdef uint8_t kind
    memset(&chord, 0, sizeof(Chord))
    for step in range(9):
        kind = chords.units.kinds[cell + chords.nine[step]]
        chord.mines |= <uint32_t>(kind == MINE) << place_in_patch(step)
        chord.lonely |= <uint32_t>(kind == LONELY) << place_in_patch(step)
        if kind == BLANK:
            opening = opening_of(&chords.units, cell + chords.nine[step])
            if not borders(&chord, opening):    # a number borders two at most
                chord.openings[chord.openings[0] != 0] = opening
    return chord


cdef void count_toucher(const Chords* chords, int32_t* touchers, int64_t cell,
                        int change) noexcept nogil:
    cdef int step
    cdef int64_t near
    for step in range(9):
        near = cell + chords.nine[step]
        touchers[near] += change * (chords.units.kinds[near] != BLANK)
    for step in range(2):
        touchers[chords.at[cell].openings[step]] += change


cdef void find_chords(Chords* chords, const uint8_t* layout, Stop* stop) noexcept nogil:
    cdef int64_t cell
    cdef uint8_t kind
    lay_out(&chords.units, layout, stop)
    memset(chords.touchers, 0, chords.units.size * sizeof(int32_t))
    chords.bbbv = 0
    for cell in range(chords.units.size):
        if should_stop(stop, 1):
            return
        kind = chords.units.kinds[cell]
        chords.bbbv += kind == LONELY or (kind == BLANK and opening_of(&chords.units, cell) == cell)
        chords.is_useful[cell] = kind == LONELY or kind == SHORE
        if chords.is_useful[cell]:
            chords.at[cell] = chord_at(chords, cell)
            count_toucher(chords, chords.touchers, cell, 1)
