# What a long search of the endgame needs, where some cells may be proved safe.

from libc.stdint cimport uint64_t

from ..base.memory cimport Arena
from ..base.status cimport Status
from ..base.stopping cimport Stop
from ..solver.position cimport Solver
from ..strategy.endgame cimport Endgame
from .analyst cimport Question


# An interior that is proved safe or mined need not count towards the cells of a search.
cdef Status settle_interior(Question question) noexcept nogil
# The closed cells that are proved safe, and have an unknown neighbour.
cdef const uint64_t* telling_safe_cells(const Solver* solver, Arena arena) except NULL
# Scratch for so many layouts, which remembers far more than a strategy's does.
cdef Endgame* make_long_search(Arena arena, int layouts, Stop* stop) except NULL
