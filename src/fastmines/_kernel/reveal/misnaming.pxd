# Checks that a mark which a read did not find was not wrongly named.

from ..base.arguments cimport Cell
from .callers_grid cimport CallersGrid
from .flood cimport Plan


# For when no mine lay among the cells that a plan read, or in the whole grid if it is NULL.
# `expected` has the values besides counts that a grid may mix although it has no mine.
cdef int check_no_mines(CallersGrid* grid, Plan* plan, object mine, tuple expected) except -1
# For a click on a cell that is not closed. It looks further only if that cell is suspect.
cdef int check_open_cell(CallersGrid* grid, Cell cell) except -1
