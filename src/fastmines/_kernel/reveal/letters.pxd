# The alphabet of a board.

from libc.stdint cimport uint8_t, uint32_t


cdef enum:
    HIDDEN_EMPTY = 69   # E
    HIDDEN_MINE = 77    # M
    EXPLODED_MINE = 88  # X
    BLANK = 66          # B
    DIGIT_ZERO = 48     # a number n is shown as DIGIT_ZERO + n
    FIRST_VIEW_BYTE = 253   # from here up, a byte is a view's -3 to -1 and no letter


cdef inline bint is_mine(uint32_t letter) noexcept nogil:
    return letter == HIDDEN_MINE or letter == EXPLODED_MINE


cdef inline bint is_foreign(uint32_t letter) noexcept nogil:
    """Whether a character betrays another alphabet. Any other is a letter or a caller's mark."""
    return letter < 0x20 or 0x7f <= letter < 0xa0 or letter in (c"e", c"m", c"*", c".")


cdef inline bint is_foreign_byte(uint8_t byte, bint is_signed) noexcept nogil:
    return is_foreign(byte) or byte >= (0x80 if is_signed else FIRST_VIEW_BYTE)


cdef inline uint32_t letter_for(int count) noexcept nogil:
    return DIGIT_ZERO + count if count else BLANK
