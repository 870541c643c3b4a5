# Two small networks, which correct the score of a guess. `tools/fit_deep.py` makes their weights.

from .outlook cimport OWN_TERMS, TERM_COUNT
from .sight cimport PATCH, Sight


cdef enum:
    INPUTS = 3 * PATCH + 4 + 2 * TERM_COUNT - OWN_TERMS     # the floats of a `Sight`
    FIRST_UNITS = 64
    SECOND_UNITS = 32

# A layer has a row for each of its inputs, and then one of biases.
cdef struct Network:
    float first[(<int>INPUTS + 1) * <int>FIRST_UNITS]
    float second[(<int>FIRST_UNITS + 1) * <int>SECOND_UNITS]
    float last[<int>SECOND_UNITS + 1]

cdef struct Networks:
    Network first       # after lines of one cell
    Network further     # after longer lines


# The file is read once, and stays in memory.
cdef const Networks* load_networks() except NULL
cdef double correction(const Network* network, const Sight* sight) noexcept nogil
