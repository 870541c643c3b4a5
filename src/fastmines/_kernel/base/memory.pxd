# The owners of the memory that the kernel works in.

from libc.stdint cimport uint8_t


# Scratch that nogil code may enlarge. It keeps its contents, and new bytes are zero.
cdef struct Growable:
    void* data
    size_t size
    Growable* previous      # in the arena's list

# Holds a contiguous buffer, so that `data` stays valid for as long as this object lives.
cdef class Memory:
    cdef Py_buffer buffer
    cdef uint8_t* data

# The layouts of a contiguous bool array, which has 2 dimensions or 3.
cdef class Layouts(Memory):
    cdef Py_ssize_t count, rows, cols

# Owns allocations, and frees them all when it goes.
cdef class Arena:
    cdef str purpose    # what a MemoryError names
    cdef void** last    # each allocation starts with a pointer to the one before
    cdef Growable* last_growable

    # Zeroed memory.
    cdef void* take(self, size_t count, size_t item_size) except NULL
    # For a list that is sized for the worst case: zeroing it could cost more than the work.
    cdef void* take_unset(self, size_t count, size_t item_size) except NULL
    # Zeroed, for a table of which few places are used.
    cdef void* take_sparse(self, size_t count, size_t item_size) except NULL
    cdef Growable* growable(self) except NULL

cdef Memory readable(object source, Py_ssize_t size)
cdef Memory writable(object source, Py_ssize_t size)
cdef Layouts readable_layouts(object source)
cdef bint grow(Growable* scratch, size_t size) noexcept nogil


cdef inline bint reserve(Growable* scratch, size_t size) noexcept nogil:
    """Returns False if memory ran out. The data may move."""
    return size <= scratch.size or grow(scratch, size)
