# Openings, islands and 3BV.

from libc.stdint cimport int64_t, uint64_t

from ..base.memory cimport Arena
from ..bits.planes cimport Grid


cdef struct Metrics:
    int64_t bbbv, openings, islands

# An unbroken stretch of cells in a row.
cdef struct Run:
    int64_t first, stop     # columns
    int64_t parent          # another run of its group, or itself

# Scratch for boards that are larger than a tile.
cdef struct Ruler:
    const Grid* grid
    uint64_t* blanks
    uint64_t* lonely        # numbered cells that touch no opening
    Run* runs               # two rows of them


cdef int make_ruler(Ruler* ruler, Arena arena, const Grid* grid) except -1
cdef Metrics measure_plane(Ruler* ruler, const uint64_t* mines) noexcept nogil
