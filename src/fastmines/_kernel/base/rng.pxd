# Random numbers. docs/internals/dealing.md specifies these. A seed's layouts need every detail.

from libc.stdint cimport int64_t, uint32_t, uint64_t


# Chris Doty-Humphrey's SFC64.
cdef struct Stream:
    uint64_t a, b, c, counter

cdef enum:
    # The purposes that streams are made for. Attempt k at a no-guess layout has ATTEMPTS + k.
    # The noise of a game's guess k has NOISE - k, which wraps round to the far end of the range.
    DEALING = 0
    GUESSING = 1
    ATTEMPTS = 2
    NOISE = -1


cdef inline uint64_t scrambled(uint64_t word) noexcept nogil:
    """SplitMix64's output function: one to one, and near words end up far apart."""
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9ULL
    word = (word ^ (word >> 27)) * 0x94d049bb133111ebULL
    return word ^ (word >> 31)


cdef inline uint64_t draw(Stream* stream) noexcept nogil:
    cdef uint64_t word = stream.a + stream.b + stream.counter
    stream.counter += 1
    stream.a = stream.b ^ (stream.b >> 11)
    stream.b = stream.c + (stream.c << 3)
    stream.c = ((stream.c << 24) | (stream.c >> 40)) + word
    return word


cdef inline double draw_fraction(Stream* stream) noexcept nogil:
    """Uniform in [0, 1)."""
    return <int64_t>(draw(stream) >> 11) * 2.0 ** -53


cdef inline Stream stream_for(uint64_t seed, uint64_t index, uint64_t purpose) noexcept nogil:
    cdef uint64_t golden = 0x9e3779b97f4a7c15ULL
    cdef Stream stream = Stream(scrambled(seed + golden), scrambled(index + 2 * golden),
                                scrambled(purpose + 3 * golden), 1)
    cdef int _
    for _ in range(12):
        draw(&stream)
    return stream


# Lemire's unbiased way from 32 random bits to a number below a bound: the top half of their product
# with the bound, unless the bottom half is below this.
cdef inline uint32_t least_fair(uint32_t bound) noexcept nogil:
    return <uint32_t>(0 - bound) % bound


cdef inline uint32_t draw_below(Stream* stream, uint32_t bound) noexcept nogil:
    cdef uint64_t product = (draw(stream) >> 32) * bound
    while <uint32_t>product < bound and <uint32_t>product < least_fair(bound):
        product = (draw(stream) >> 32) * bound
    return product >> 32


cdef inline uint64_t longer_trail(uint64_t trail, int64_t move) noexcept nogil:
    """A trail is a hash of a game's moves, from 0. Checkpoints and pickles store them."""
    return scrambled(trail + move + 1)
