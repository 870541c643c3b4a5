# The letters of a caller's board, as bytes.

from libc.stdint cimport uint8_t

from .callers_grid cimport CallersGrid


# Reads `count` cells from (row, col) on. Raises at one that is no letter, or comes after `last`.
cdef int read_letters(CallersGrid* grid, Py_ssize_t row, Py_ssize_t col, Py_ssize_t count,
                      uint8_t* letters, uint8_t last) except -1
