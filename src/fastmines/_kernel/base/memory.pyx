"""The owners of the memory that the kernel works in."""

cimport cython
from cpython.buffer cimport (
    PyBUF_C_CONTIGUOUS,
    PyBUF_WRITABLE,
    PyBuffer_Release,
    PyObject_GetBuffer,
)
from libc.stdint cimport uint8_t
from libc.stdlib cimport calloc, free, malloc, realloc
from libc.string cimport memset

from .status cimport no_memory


cdef extern from "pages.h":
    void* allocate_sparse(size_t size)

cdef size_t HEADER = 2 * sizeof(void*)


@cython.freelist(8)
cdef class Memory:
    def __dealloc__(self):
        PyBuffer_Release(&self.buffer)


cdef Memory hold(object source, Py_ssize_t size, int flags):
    cdef Memory memory = Memory.__new__(Memory)
    PyObject_GetBuffer(source, &memory.buffer, PyBUF_C_CONTIGUOUS | flags)
    if memory.buffer.len != size:
        raise ValueError(f"expected a buffer of {size} bytes, but it has {memory.buffer.len}")
    memory.data = <uint8_t*>memory.buffer.buf
    return memory


cdef Memory readable(object source, Py_ssize_t size):
    return hold(source, size, 0)


cdef Memory writable(object source, Py_ssize_t size):
    return hold(source, size, PyBUF_WRITABLE)


cdef class Layouts(Memory):
    pass


cdef Layouts readable_layouts(object source):
    cdef Layouts layouts = Layouts.__new__(Layouts)
    cdef const Py_buffer* buffer = &layouts.buffer
    PyObject_GetBuffer(source, &layouts.buffer, PyBUF_C_CONTIGUOUS)
    if buffer.itemsize != 1 or buffer.ndim not in (2, 3):
        raise ValueError("expected a layout or a stack, with a byte for each cell")
    layouts.data, layouts.count = <uint8_t*>buffer.buf, buffer.shape[0] if buffer.ndim == 3 else 1
    layouts.rows, layouts.cols = buffer.shape[buffer.ndim - 2], buffer.shape[buffer.ndim - 1]
    return layouts


cdef bint grow(Growable* scratch, size_t size) noexcept nogil:
    size += size // 2
    cdef char* data = <char*>realloc(scratch.data, size)
    if data:
        memset(data + scratch.size, 0, size - scratch.size)
        scratch.data, scratch.size = data, size
    return data != NULL


cdef void* keep(Arena arena, void* memory, size_t size) except NULL:
    """Take over new memory, which has room for a header and then `size` bytes."""
    cdef void** block = <void**>memory
    if not block:
        raise no_memory(f"{arena.purpose}: it asked for {size:,} more bytes")
    block[0], arena.last = arena.last, block
    return block + 2


cdef class Arena:
    def __cinit__(self, str purpose):
        self.purpose = purpose

    cdef void* take(self, size_t count, size_t item_size) except NULL:
        return keep(self, calloc(HEADER + count * item_size, 1), count * item_size)

    cdef void* take_unset(self, size_t count, size_t item_size) except NULL:
        return keep(self, malloc(HEADER + count * item_size), count * item_size)

    cdef void* take_sparse(self, size_t count, size_t item_size) except NULL:
        return keep(self, allocate_sparse(HEADER + count * item_size), count * item_size)

    cdef Growable* growable(self) except NULL:
        cdef Growable* scratch = <Growable*>self.take(1, sizeof(Growable))
        scratch.previous, self.last_growable = self.last_growable, scratch
        return scratch

    def __dealloc__(self):
        cdef void** block
        while self.last_growable:
            free(self.last_growable.data)
            self.last_growable = self.last_growable.previous
        while self.last:
            block, self.last = self.last, <void**>self.last[0]
            free(block)
