# The moves of a game, on its view and layout.

from libc.stdint cimport int8_t, int64_t, uint8_t

from ..base.status cimport Status
from ..base.views cimport LOST, PLAYING, WON
from ..reveal.byte_surface cimport ByteGrid
from ..reveal.changes cimport Changes


cdef struct Field:
    ByteGrid grid
    int64_t rows, cols
    const uint8_t* layout
    int8_t* view
    int64_t safe_left       # safe cells that are still closed
    bint exploded
    Changes* changes        # if not NULL, takes each cell that opens


cdef void shape_field(Field* field, int64_t rows, int64_t cols) noexcept nogil
# OK, or OUT_OF_MEMORY with nothing changed.
cdef Status open_cell(Field* field, int64_t row, int64_t col) noexcept nogil


cdef inline int8_t standing_of(const Field* field) noexcept nogil:
    return LOST if field.exploded else PLAYING if field.safe_left else WON
