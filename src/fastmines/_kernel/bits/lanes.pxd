# A vector of LANE_COUNT bytes. A comparison gives 0xff in the lanes where it holds, else 0.

from libc.stdint cimport uint8_t, uint64_t


cdef extern from "lanes.h" nogil:
    enum: LANE_COUNT

    ctypedef struct Lanes:
        pass

    Lanes lanes_load(const uint8_t* source)
    void lanes_store(uint8_t* target, Lanes value)
    Lanes lanes_of(uint8_t byte)
    Lanes lanes_equal(Lanes a, Lanes b)
    Lanes lanes_and(Lanes a, Lanes b)
    Lanes lanes_or(Lanes a, Lanes b)
    Lanes lanes_add(Lanes a, Lanes b)
    Lanes lanes_subtract(Lanes a, Lanes b)
    Lanes lanes_max(Lanes a, Lanes b)
    Lanes lanes_min(Lanes a, Lanes b)
    # With `a` followed by `b`: the lane before each of b's, and the lane after each of a's.
    Lanes lanes_before(Lanes a, Lanes b)
    Lanes lanes_after(Lanes a, Lanes b)
    Lanes lanes_select(Lanes where, Lanes yes, Lanes no)
    uint8_t lanes_highest(Lanes value)
    uint64_t lanes_to_bits(Lanes where)
    Lanes lanes_from_bits(uint64_t bits)
    uint64_t match_pointers(void** items, int count, const void* wanted)


cdef inline uint64_t match_bytes(const uint8_t* source, int count, uint8_t wanted) noexcept nogil:
    """Bit i says whether byte i is `wanted`. Reads 32 bytes, or 64 if `count` is more than 32."""
    cdef uint64_t matches = 0
    cdef int vector
    for vector in range(64 // LANE_COUNT):
        if vector * LANE_COUNT == 32 and count <= 32:
            break
        matches |= lanes_to_bits(
            lanes_equal(lanes_load(source + vector * LANE_COUNT), lanes_of(wanted))
        ) << (vector * LANE_COUNT)
    return matches


cdef inline void bytes_of_bits(uint64_t bits, uint8_t value, uint8_t* target) noexcept nogil:
    """Writes 64 bytes: `value` for each set bit, and else 0."""
    cdef int at
    for at in range(64 // LANE_COUNT):
        lanes_store(target + at * LANE_COUNT,
                    lanes_and(lanes_from_bits(bits >> (at * LANE_COUNT)), lanes_of(value)))
