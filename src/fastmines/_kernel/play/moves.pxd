# The moves of a game, on its view and layout.

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t

from ..base.status cimport Status
from ..reveal.byte_surface cimport ByteGrid


cdef struct Field:
    ByteGrid grid
    int64_t rows, cols
    const uint8_t* layout
    int8_t* view
    int64_t safe_left       # safe cells that are still closed
    bint exploded
    int32_t* changed        # if not NULL, takes the flat index of each cell that opens
    int64_t changed_count


cdef void shape_field(Field* field, int64_t rows, int64_t cols) noexcept nogil
# OK, or OUT_OF_MEMORY with nothing changed.
cdef Status open_cell(Field* field, int64_t row, int64_t col) noexcept nogil
cdef int8_t standing_of(const Field* field) noexcept nogil
