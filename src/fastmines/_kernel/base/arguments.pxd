# Checks of the Python arguments that compiled entry points share.

from libc.stdint cimport uint8_t


cdef struct Cell:
    Py_ssize_t row, col

cdef int parse_cell(object cell, Cell* parsed) except -1
cdef int check_inside(object cell, Cell parsed, Py_ssize_t rows, Py_ssize_t cols) except -1
# These return the error to raise.
cdef object foreign_letter(Py_UCS4 letter, Py_ssize_t row, Py_ssize_t col)
cdef object foreign_byte(uint8_t byte, bint is_signed, Py_ssize_t row, Py_ssize_t col)


cdef inline bint is_inside(Cell cell, Py_ssize_t rows, Py_ssize_t cols) noexcept nogil:
    return 0 <= cell.row < rows and 0 <= cell.col < cols
