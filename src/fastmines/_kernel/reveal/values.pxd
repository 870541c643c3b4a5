# Which cells of a caller's grid hold a given value, read where they lie.
#
# None of the caller's code runs here, so items are borrowed. At anything unusual, right or wrong,
# the cells are given up, and `reading` reads them through the grid's own methods.

from cpython.object cimport PyObject
from libc.stdint cimport (
    int8_t,
    int16_t,
    int32_t,
    int64_t,
    intptr_t,
    uint8_t,
    uint16_t,
    uint32_t,
    uint64_t,
)
from libc.string cimport memcpy

from ..base.marks cimport BOOLEAN, FLOATING, SIGNED, CellType
from ..base.objects cimport is_small_integer, small_integer
from ..bits.lanes cimport match_bytes, match_pointers
from ..bits.words cimport low_bits, lowest_bit, prefetch
from .byte_surface cimport NEXT_PATCH
from .wanted cimport ANYTHING, POSITIVE_NUMBERS, ZEROS, Others, Wanted, want


cdef extern from "Python.h" nogil:
    PyObject* Py_None
    PyObject* Py_False
    PyObject* Py_True
    bint PyFloat_CheckExact(PyObject* item)
    bint PyUnicode_CheckExact(PyObject* item)
    double PyFloat_AS_DOUBLE(PyObject* item)
    int PyUnicode_Compare(PyObject* a, PyObject* b)

ctypedef fused Item:
    uint8_t
    uint16_t
    uint32_t
    uint64_t
    int8_t
    int16_t
    int32_t
    int64_t
    float
    double

# A patch's width. Most clicks read only strips of three, whose code is compiled apart, so that it
# is unrolled and spared the vectors' set-up.
ctypedef uint8_t Three
ctypedef fused Width:
    Three
    int


cdef inline bint may_be_other(Others others, double number) noexcept nogil:
    return number == 0 if others == ZEROS else number > 0 if others == POSITIVE_NUMBERS else True


cdef inline int judge_object(const Wanted* wanted, PyObject* item) noexcept nogil:
    """1 if it is the wanted value, 0 if it is another, and -1 to give up."""
    cdef double number
    if item == wanted.value:
        return 1
    if is_small_integer(item):
        number = small_integer(item)
    elif PyFloat_CheckExact(item):
        number = PyFloat_AS_DOUBLE(item)
    elif wanted.others != ANYTHING or not (item == Py_None or PyUnicode_CheckExact(item)):
        return -1
    else:
        return wanted.is_text and item != Py_None and PyUnicode_Compare(item, wanted.value) == 0
    if number == wanted.number or (wanted.finds_nan and number != number):
        return 1
    return may_be_other(wanted.others, number) - 1


cdef inline bint match_three(const Wanted* wanted, PyObject** items,
                             uint64_t* matches) noexcept nogil:
    """For a row of the 3x3 around a click, which is all that most clicks read."""
    cdef uint64_t zeros, ones
    cdef int left, middle, right
    if wanted.others != ANYTHING:
        # Nearly always these are Python's shared 0, 1, False or True. No branch depends on which.
        zeros = (match_pointers(<void**>items, 3, wanted.zero)
                 | match_pointers(<void**>items, 3, Py_False))
        ones = (match_pointers(<void**>items, 3, wanted.one)
                | match_pointers(<void**>items, 3, Py_True))
        if (zeros | ones) == 0b111:
            matches[0] = ones if wanted.others == ZEROS else zeros
            return True
    left = judge_object(wanted, items[0])
    middle = left if items[1] == items[0] else judge_object(wanted, items[1])
    right = middle if items[2] == items[1] else judge_object(wanted, items[2])
    matches[0] = left + 2 * middle + 4 * right
    return (left | middle | right) >= 0


cdef inline bint match_objects(const Wanted* wanted, PyObject** items, int count,
                               uint64_t* matches) noexcept nogil:
    """A row holds the same few objects again and again, so each is judged once."""
    cdef uint64_t same, found = 0, left = low_bits(count)
    cdef int verdict
    while left:
        verdict = judge_object(wanted, items[lowest_bit(left)])
        if verdict < 0:
            return False
        same = match_pointers(<void**>items, count, items[lowest_bit(left)])
        found, left = found | (same * verdict), left & ~same
    matches[0] = found
    return True


# A patch of an array in memory.
cdef struct Strided:
    const char* first
    Py_ssize_t row_step, col_step   # in bytes
    int rows


# What the cells of a patch add up to, from which they can be judged at once.
cdef struct Tally:
    uint64_t integers       # their OR, which is 0 or 1 only if each is, and negative if any is
    bint has_bad_float


cdef inline uint64_t match_strip(const Wanted* wanted, Item own, const char* first, Py_ssize_t step,
                                 int count, Tally* tally) noexcept nogil:
    cdef uint64_t found = 0
    cdef Item item
    cdef bint is_match
    cdef int at
    for at in range(count - 1, -1, -1):
        memcpy(&item, first + at * step, sizeof(Item))  # it may be unaligned
        is_match = item == own
        if not (Item is float or Item is double):
            tally.integers |= <uint64_t>item
        elif wanted.others == ZEROS:
            tally.has_bad_float |= (not is_match) & (item != 0)
        elif wanted.others == POSITIVE_NUMBERS:
            tally.has_bad_float |= not item >= 0
        elif wanted.finds_nan:
            is_match = item != item
        found = 2 * found + is_match
    return found


cdef inline uint64_t match_bits(const char* first, int count, Py_ssize_t room,
                                Item own) noexcept nogil:
    """For aligned cells with no gaps. `room` is the bytes that are known to be the array's."""
    cdef uint8_t spare[64]
    cdef void* bits = NULL
    cdef int at
    if sizeof(Item) == sizeof(void*):
        memcpy(&bits, &own, min(sizeof(Item), sizeof(bits)))
        return match_pointers(<void**>first, count, bits)
    if sizeof(Item) > 1:
        for at in range(count):
            spare[at] = (<Item*>first)[at] == own
        return match_bytes(spare, count, True) & low_bits(count)
    if count == 64 or room >= 64:
        return match_bytes(<uint8_t*>first, count, <uint8_t>own) & low_bits(count)
    memcpy(spare, first, count)
    return match_bytes(spare, count, <uint8_t>own) & low_bits(count)


cdef inline bint match_by_vectors(Others others, Item own, const char* first, int count,
                                  Py_ssize_t room, uint64_t* matches) noexcept nogil:
    """Serves the usual arrays by their bits alone, and gives up wherever those cannot tell."""
    prefetch(first, NEXT_PATCH * sizeof(Item))
    matches[0] = match_bits(first, count, room, own)
    if others != ANYTHING:
        return (matches[0] | match_bits(first, count, room, <Item>(1 - own))) == low_bits(count)
    if Item is float or Item is double:
        return own < 0 or own > 0   # 0 and NaN each have several forms
    else:
        return True


cdef inline bint match_typed(const Wanted* wanted, Strided cells, Width width, uint64_t* matches,
                             Item own) noexcept nogil:
    cdef const char* first = cells.first
    cdef const char* last = first + (cells.rows - 1) * cells.row_step
    cdef Tally tally = Tally(0, False)
    cdef Others others = wanted.others
    cdef int row
    cdef bint is_packed = (cells.col_step == sizeof(Item)
                           and (<intptr_t>first | cells.row_step) % sizeof(Item) == 0)
    own = <Item>wanted.number
    for row in range(cells.rows):
        if Width is Three:
            matches[row] = match_strip(wanted, own, first, cells.col_step, 3, &tally)
        # Nearly all of a large grid is rows of 64, which are unrolled.
        elif not (is_packed and (
            match_by_vectors(others, own, first, 64, 64, matches + row) if width == 64
            else match_by_vectors(others, own, first, width, last + width - first, matches + row)
        )):
            matches[row] = match_strip(wanted, own, first, cells.col_step, width, &tally)
        first += cells.row_step
    if Item is float or Item is double:
        return not tally.has_bad_float
    else:
        return (tally.integers == 0 or <Item>tally.integers == own
                or may_be_other(wanted.others, <Item>tally.integers))


cdef inline bint match_booleans(const Wanted* wanted, Strided cells, Width width,
                                uint64_t* matches) noexcept nogil:
    """Any byte but 0 is True."""
    cdef Wanted false
    cdef int row
    want(&false, NULL, 0, True, ANYTHING)
    match_typed(&false, cells, width, matches, <uint8_t>0)
    if wanted.number:
        for row in range(cells.rows):
            matches[row] ^= low_bits(width)
    return True


cdef inline bint match_array(const Wanted* wanted, CellType cell_type, Strided cells, Width width,
                             uint64_t* matches) noexcept nogil:
    """The wanted number must fit the type. A character is read as its unsigned code."""
    cdef bint is_signed = cell_type.kind == SIGNED
    if cell_type.kind == BOOLEAN:
        return match_booleans(wanted, cells, width, matches)
    if cell_type.kind == FLOATING:
        return (match_typed(wanted, cells, width, matches, <double>0) if cell_type.size == 8
                else match_typed(wanted, cells, width, matches, <float>0))
    if cell_type.size == 8:
        return (match_typed(wanted, cells, width, matches, <int64_t>0) if is_signed
                else match_typed(wanted, cells, width, matches, <uint64_t>0))
    if cell_type.size == 4:
        return (match_typed(wanted, cells, width, matches, <int32_t>0) if is_signed
                else match_typed(wanted, cells, width, matches, <uint32_t>0))
    if cell_type.size == 2:
        return (match_typed(wanted, cells, width, matches, <int16_t>0) if is_signed
                else match_typed(wanted, cells, width, matches, <uint16_t>0))
    return (match_typed(wanted, cells, width, matches, <int8_t>0) if is_signed
            else match_typed(wanted, cells, width, matches, <uint8_t>0))
