"""Rows that are one object, as in [[0] * cols] * rows. Writing one would change the other."""

from cpython.object cimport PyObject
from libc.stdint cimport uint64_t, uintptr_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from fastmines.errors import WrongValue

from ..base.status cimport BAD_INPUT, OK, OUT_OF_MEMORY, Status
from .callers_grid cimport PySequence_Fast_ITEMS


cdef enum:
    FEW_SLOTS = 256


cdef inline size_t slot_of(PyObject* row, int slot_bits) noexcept:
    """Fibonacci hashing: the top bits of this product spread evenly spaced addresses apart."""
    return (<uint64_t><uintptr_t>row * 0x9e3779b97f4a7c15ULL) >> (64 - slot_bits)


cdef Status hash_rows(PyObject** rows, Py_ssize_t count, Py_ssize_t* slots, int slot_bits,
                      Py_ssize_t* twins) noexcept:
    """A slot holds a row's place plus one, or 0."""
    cdef Py_ssize_t at
    cdef size_t slot
    for at in range(count):
        slot = slot_of(rows[at], slot_bits)
        while slots[slot]:
            if rows[slots[slot] - 1] == rows[at]:
                twins[0], twins[1] = slots[slot] - 1, at
                return BAD_INPUT
            slot = (slot + 1) & ((<size_t>1 << slot_bits) - 1)
        slots[slot] = at + 1
    return OK


cdef Status compare_rows(PyObject** rows, Py_ssize_t count, Py_ssize_t* twins) noexcept:
    cdef Py_ssize_t few[FEW_SLOTS]
    cdef int slot_bits = 3
    while (<Py_ssize_t>1 << slot_bits) < 4 * count:
        slot_bits += 1
    cdef size_t room = <size_t>1 << slot_bits
    if room <= FEW_SLOTS:
        memset(few, 0, room * sizeof(Py_ssize_t))
        return hash_rows(rows, count, few, slot_bits, twins)
    cdef Py_ssize_t* many = <Py_ssize_t*>calloc(room, sizeof(Py_ssize_t))
    cdef Status status = hash_rows(rows, count, many, slot_bits, twins) if many else OUT_OF_MEMORY
    free(many)
    return status


cdef int check_copied_rows(object source, Py_ssize_t first, Py_ssize_t last) except -1:
    cdef Py_ssize_t row
    cdef Py_ssize_t twins[2]
    rows = [source[row] for row in range(first, last + 1)]
    cdef Status status = compare_rows(PySequence_Fast_ITEMS(<PyObject*>rows), len(rows), twins)
    if status == OUT_OF_MEMORY:
        raise MemoryError
    if status == BAD_INPUT:
        raise WrongValue(
            f"rows {first + twins[0]} and {first + twins[1]} are one and the same list: "
            "build each row afresh, as in [[value] * cols for _ in range(rows)]"
        )
    return 0
