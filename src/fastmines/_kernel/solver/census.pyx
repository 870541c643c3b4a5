"""What the solver answers, whichever way it counts."""

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy, memset

from ..base.memory cimport Arena
from ..bits.planes cimport Grid
from .weights cimport Huge, scaled


cdef enum:
    # Chances that are at most 2 ** this steps of the last bit apart, which is about 1e-13 of their
    # size, are taken to be equal.
    TIE_BITS = 9

cdef struct Bin:
    uint64_t key
    double chance


cdef int make_census(Census* census, Arena arena, const Grid* grid) except -1:
    cdef int64_t cells = grid.rows * grid.cols + 1
    census.cells = <int32_t*>arena.take_unset(cells, sizeof(int32_t))
    census.chances = <double*>arena.take_unset(cells, sizeof(double))
    census.proved = <Proved*>arena.take_unset(cells, sizeof(Proved))
    census.bins = <double*>arena.take_unset(bins_for(cells), sizeof(Bin))
    census.spot_codes = <int32_t*>arena.take_sparse(grid.rows * grid.pitch, sizeof(int32_t))
    census.size = 0
    return 0


cdef Huge layouts_in(const Census* census) noexcept nogil:
    cdef Huge layouts = census.weight
    cdef int64_t at, _, cells = census.interior
    if census.odds:
        for _ in range(cells):
            layouts = scaled(layouts, 1 + census.odds)
        return layouts
    for at in range(min(census.fewest_inside, cells - census.fewest_inside)):
        layouts = scaled(layouts, <double>(cells - at) / (at + 1))
    return layouts


cdef inline int64_t bins_for(int64_t spots) noexcept nogil:
    """Sparse while that is cheap, as each collision is a wrongly predicted branch."""
    cdef int64_t bins = 16
    while bins < min(4 * spots, 256) or 2 * bins < 3 * (spots + 2):
        bins *= 2
    return bins


cdef inline uint64_t key_of(double chance) noexcept nogil:
    """Positive doubles are in the order of their bits, so near ones have the same key or the next.

    The bits are rounded, which puts a half in the middle of its key's range. Only 0 has the key 0.
    """
    cdef uint64_t bits
    memcpy(&bits, &chance, sizeof(bits))
    return (bits + (1 << (TIE_BITS - 1))) >> TIE_BITS


cdef inline Bin* bin_of(Bin* bins, uint64_t mask, uint64_t key) noexcept nogil:
    """A key's place in a hash table, which is all zero until the key is put there."""
    cdef uint64_t place = (key * 0x9e3779b97f4a7c15ULL) >> 40
    while min(bins[place & mask].key, bins[place & mask].key ^ key):   # neither empty nor its own
        place += 1
    return &bins[place & mask]


cdef inline void put_in_bin(Bin* bins, uint64_t mask, double chance) noexcept nogil:
    if 0 < chance < 1:
        bin_of(bins, mask, key_of(chance))[0] = Bin(key_of(chance), chance)


cdef inline double equalised(Bin* bins, uint64_t mask, double chance) noexcept nogil:
    """In a run of keys that all have a chance, every chance becomes that of the lowest key."""
    cdef uint64_t key = key_of(chance)
    if not 0 < chance < 1:
        return chance
    while bin_of(bins, mask, key - 1).key:
        key -= 1
    return bin_of(bins, mask, key).chance


cdef void equalise_chances(Census* census) noexcept nogil:
    cdef uint64_t mask = bins_for(census.size) - 1
    cdef Bin* bins = <Bin*>census.bins
    cdef int32_t spot
    if not census.size:
        return
    memset(bins, 0, (mask + 1) * sizeof(Bin))
    for spot in range(census.size):
        put_in_bin(bins, mask, census.chances[spot])
    put_in_bin(bins, mask, census.interior_chance)
    put_in_bin(bins, mask, 0.5)     # the last one stays, so a 50/50 reads as one
    census.interior_chance = equalised(bins, mask, census.interior_chance)
    for spot in range(census.size):
        census.chances[spot] = equalised(bins, mask, census.chances[spot])
