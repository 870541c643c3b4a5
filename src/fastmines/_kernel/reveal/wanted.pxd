# The value that is looked for in a caller's grid.

from cpython.object cimport PyObject


cdef enum:
    MOST_MARKS = 64     # that a caller may name for the mines

# What the other cells may hold.
cdef enum Others:
    ZEROS
    POSITIVE_NUMBERS
    ANYTHING

cdef struct Wanted:
    PyObject* value
    bint is_plain       # a string, or a number that a double holds; else `values` gives up
    bint is_text
    double number       # for NaN, which finds its like, `finds_nan` is set
    bint finds_nan
    Others others
    PyObject* zero      # Python's shared 0 and 1, unless the others may be ANYTHING
    PyObject* one


cdef inline void want(Wanted* wanted, PyObject* value, double number, bint is_plain,
                      Others others) noexcept nogil:
    wanted.value, wanted.number, wanted.is_plain, wanted.others = value, number, is_plain, others
    wanted.is_text = wanted.finds_nan = False
