# The alphabet of a board.

from libc.stdint cimport uint8_t, uint32_t


cdef enum:
    HIDDEN_EMPTY = 69   # E
    HIDDEN_MINE = 77    # M
    EXPLODED_MINE = 88  # X
    BLANK = 66          # B
    DIGIT_ZERO = 48     # a number n is shown as DIGIT_ZERO + n
    FIRST_VIEW_BYTE = 253   # from here up, a byte is a view's -3 to -1 and no letter
    ANY_MARK = 0xff         # stands for the characters past Latin-1, which are all marks


cdef inline uint8_t is_mine(uint8_t letter) noexcept nogil:
    return (letter == HIDDEN_MINE) | (letter == EXPLODED_MINE)


cdef inline bint shows_count(uint32_t letter) noexcept nogil:
    return (letter == BLANK) | (letter - DIGIT_ZERO <= 8)


cdef inline uint8_t as_byte(uint32_t letter) noexcept nogil:
    return <uint8_t>min(letter, <uint32_t>ANY_MARK)


cdef inline uint8_t is_foreign(uint8_t letter) noexcept nogil:
    """Whether a character betrays another alphabet. Any other is a letter or a caller's mark.

    It has no branch, so that a loop over it takes a vector at a time.
    """
    return ((letter < 0x20) | (<uint8_t>(letter - 0x7f) < 0xa0 - 0x7f)
            | (letter == c"e") | (letter == c"m") | (letter == c"*") | (letter == c"."))


cdef inline uint8_t last_letter(bint is_signed) noexcept nogil:
    """In a buffer of bytes, those above it are numbers."""
    return 0x7f if is_signed else FIRST_VIEW_BYTE - 1


cdef inline bint are_letters(const uint8_t* bytes, Py_ssize_t count, uint8_t last) noexcept nogil:
    cdef uint8_t strays = 0
    cdef Py_ssize_t at
    for at in range(count):
        strays |= is_foreign(bytes[at]) | (bytes[at] > last)
    return not strays


cdef inline Py_ssize_t first_stray(const uint8_t* bytes, Py_ssize_t count,
                                   uint8_t last) noexcept nogil:
    """For bytes that `are_letters` has refused."""
    cdef Py_ssize_t at = 0
    while at < count - 1 and are_letters(bytes + at, 1, last):
        at += 1
    return at


cdef inline uint32_t letter_for(int count) noexcept nogil:
    return DIGIT_ZERO + count if count else BLANK
