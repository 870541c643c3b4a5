# The reveal on a board of any form.

from ..base.arguments cimport Cell


cdef int update_any_board(object board, object click, Cell cell) except -1
