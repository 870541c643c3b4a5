# Boards as Python sequences of any kind, read through their own methods.

from ..base.arguments cimport Cell


cdef int update_sequences(object board, object click, Cell cell) except -1
