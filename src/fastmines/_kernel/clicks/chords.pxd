# The chords that a layout offers, and what each one touches. docs/internals/clicks.md says why.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from ..base.memory cimport Arena
from ..base.stopping cimport Stop
from ..metrics.units cimport Units


# A patch is a set of cells in a 3x3, as bits. Its columns are this far apart, so that patches can
# be shifted into one word and compared.
cdef enum:
    PATCH_PITCH = 8

# What a chord at a cell would touch.
cdef struct Chord:
    uint32_t mines, lonely  # patches
    int32_t openings[2]     # each is named by its first blank cell; 0 for none

# The arrays are by cell, as in `units`.
cdef struct Chords:
    Units units
    int64_t bbbv
    int64_t nine[9]         # the steps from a cell to those of its 3x3
    Chord* at
    uint8_t* is_useful      # a number that a shortest game may chord
    int32_t* touchers       # how many of those touch a mine, a number or an opening


cdef int make_chords(Chords* chords, Arena arena, int64_t rows, int64_t cols) except -1
# Every number starts out as useful.
cdef void find_chords(Chords* chords, const uint8_t* layout, Stop* stop) noexcept nogil
# Add to the counts of all that a chord touches, in `touchers` or a copy of it.
cdef void count_toucher(const Chords* chords, int32_t* touchers, int64_t cell,
                        int change) noexcept nogil


cdef inline int place_in_patch(int step) noexcept nogil:
    """For an index of `nine`."""
    return step // 3 * PATCH_PITCH + step % 3


cdef inline bint borders(const Chord* chord, int32_t opening) noexcept nogil:
    return opening != 0 and (chord.openings[0] == opening or chord.openings[1] == opening)


cdef inline bint share_opening(const Chord* one, const Chord* other) noexcept nogil:
    return borders(one, other.openings[0]) or borders(one, other.openings[1])
