# The numbers of up to 64 cells in a row, worked out at once from masks of mines.

from libc.stdint cimport uint64_t


# A mask for each binary digit.
cdef struct Numbers:
    uint64_t ones, twos, fours, eights


cdef inline uint64_t majority(uint64_t a, uint64_t b, uint64_t c) noexcept nogil:
    """The carry of adding three bits."""
    return (a & b) | (c & (a ^ b))


cdef inline Numbers numbers_between(uint64_t above, uint64_t level, uint64_t below) noexcept nogil:
    """The cells that three rows have in each 3x3 of the middle one: columns first, then across."""
    cdef uint64_t odd = above ^ level ^ below, pair = majority(above, level, below)
    cdef uint64_t carry = majority(odd << 1, odd, odd >> 1)
    cdef uint64_t two = (pair << 1) ^ pair ^ (pair >> 1)
    cdef uint64_t four = majority(pair << 1, pair, pair >> 1)
    return Numbers((odd << 1) ^ odd ^ (odd >> 1), two ^ carry, four ^ (two & carry),
                   four & two & carry)


cdef inline Numbers numbers_of(const uint64_t* mines) noexcept nogil:
    """For a row of mines that has its neighbours before and after it."""
    return numbers_between(mines[-1], mines[0], mines[1])


cdef inline uint64_t not_blank(Numbers numbers) noexcept nogil:
    return numbers.ones | numbers.twos | numbers.fours | numbers.eights


cdef inline int number_at(Numbers numbers, int position) noexcept nogil:
    return <int>(((numbers.ones >> position) & 1) + 2 * ((numbers.twos >> position) & 1)
                 + 4 * ((numbers.fours >> position) & 1) + 8 * ((numbers.eights >> position) & 1))
