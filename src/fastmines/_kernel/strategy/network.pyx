"""Two small networks, which correct the score of a guess.

Each sum is taken in one order, and vectors only run across the sums. So every back end gives the
same floats.
"""

import os
import sys
from array import array

from libc.string cimport memcpy

from fastmines import _kernel

from ..base.memory cimport Memory, readable
from .sight cimport Sight

# The floats of a `Networks`, each as four bytes with the lowest first.
FILE = os.path.join(_kernel.__path__[0], "strategy", "networks.bin")

# The bound on a correction, for cells and boards that are unlike any in the fit.
cdef double MOST_CORRECTION = 0.1

cdef dict LOADED = {}


cdef const Networks* load_networks() except NULL:
    if not LOADED:
        with open(FILE, "rb") as file:
            weights = array("f", file.read())
        if sys.byteorder == "big":
            weights.byteswap()
        LOADED.setdefault("weights", readable(weights, sizeof(Networks)))   # one thread's stays
    return <Networks*>(<Memory>LOADED["weights"]).data


cdef inline void apply_layer(const float* weights, const float* inputs, int count, int units,
                             float* outputs) noexcept nogil:
    """Most inputs are 0, so the others are listed first.

    The list ends in -1. If it had a length, gcc would join the two loops, and use no vectors.
    """
    cdef Py_ssize_t active[<int>INPUTS + 1]
    cdef Py_ssize_t* listed = active
    cdef float sums[<int>FIRST_UNITS]
    cdef Py_ssize_t at, unit
    cdef const float* row
    cdef float value
    for at in range(count):
        listed[0] = at
        listed += inputs[at] != 0
    listed[0] = -1
    listed = active
    memcpy(sums, weights + count * units, units * sizeof(float))
    while listed[0] >= 0:
        row, value = weights + listed[0] * units, inputs[listed[0]]
        for unit in range(units):
            sums[unit] += value * row[unit]
        listed += 1
    for unit in range(units):
        outputs[unit] = sums[unit] if sums[unit] > 0 else 0


cdef double correction(const Network* network, const Sight* sight) noexcept nogil:
    cdef float inputs[<int>INPUTS]
    cdef float first[<int>FIRST_UNITS]
    cdef float second[<int>SECOND_UNITS]
    cdef double total = network.last[<int>SECOND_UNITS]
    cdef int unit
    memcpy(inputs, sight, sizeof(Sight))
    apply_layer(network.first, inputs, INPUTS, FIRST_UNITS, first)
    apply_layer(network.second, first, FIRST_UNITS, SECOND_UNITS, second)
    for unit in range(<int>SECOND_UNITS):
        total += <double>second[unit] * network.last[unit]
    return min(max(total, -MOST_CORRECTION), MOST_CORRECTION)
