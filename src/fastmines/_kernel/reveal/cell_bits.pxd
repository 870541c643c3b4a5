# A cell of an array as the bits in its memory, which may be unaligned.

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from ..base.marks cimport BOOLEAN, BYTES, FLOATING, SIGNED, TEXT, CellType


cdef extern from "Python.h":
    uint64_t PyLong_AsUnsignedLongLongMask(object number) except? -1

ctypedef fused Bits:
    uint8_t
    uint16_t
    uint32_t
    uint64_t

# The labels for the counts 0 to 8.
cdef struct Palette:
    uint64_t bits[9]
    bint is_rising      # from the label for 1 on, each is one more than the last
    bint is_flat        # the first serves for all, so no count is needed


cdef inline Bits load(const char* cell, Bits bits) noexcept nogil:
    """`bits` only gives the type."""
    memcpy(&bits, cell, sizeof(Bits))
    return bits


cdef inline void store(char* cell, Bits bits) noexcept nogil:
    memcpy(cell, &bits, sizeof(Bits))


cdef inline uint64_t load_bits(const char* cell, Py_ssize_t size) noexcept nogil:
    if size == 8:
        return load(cell, <uint64_t>0)
    if size == 4:
        return load(cell, <uint32_t>0)
    if size == 2:
        return load(cell, <uint16_t>0)
    return load(cell, <uint8_t>0)


cdef inline void store_bits(char* cell, Py_ssize_t size, uint64_t bits) noexcept nogil:
    if size == 8:
        store(cell, bits)
    elif size == 4:
        store(cell, <uint32_t>bits)
    elif size == 2:
        store(cell, <uint16_t>bits)
    else:
        store(cell, <uint8_t>bits)


cdef inline uint64_t bits_of_float(double number, Py_ssize_t size) noexcept nogil:
    cdef float single = <float>number
    return load_bits(<char*>&number if size == sizeof(double) else <char*>&single, size)


cdef inline double float_of_bits(uint64_t bits, Py_ssize_t size) noexcept nogil:
    cdef double number
    cdef float single
    store(<char*>&number, bits)
    store(<char*>&single, <uint32_t>bits)
    return number if size == sizeof(double) else single


cdef inline uint64_t bits_of_value(CellType cell_type, object value) except? -1:
    """The value must be one that `as_cell` gave."""
    if cell_type.kind in (TEXT, BYTES):
        return ord(value) if value else 0
    if cell_type.kind == FLOATING:
        return bits_of_float(value, cell_type.size)
    return PyLong_AsUnsignedLongLongMask(value)


cdef inline object value_of_bits(CellType cell_type, uint64_t bits):
    cdef int unused = 64 - 8 * <int>cell_type.size
    if cell_type.kind == TEXT:
        return chr(<object>bits) if bits else ""
    if cell_type.kind == BYTES:
        return bytes([bits]) if bits else b""
    if cell_type.kind == FLOATING:
        return float_of_bits(bits, cell_type.size)
    if cell_type.kind == SIGNED:
        return <int64_t>(bits << unused) >> unused
    if cell_type.kind == BOOLEAN:
        return bits != 0
    return bits
