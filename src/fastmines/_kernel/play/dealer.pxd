# Layout number i of a seed, with or without the promise that it needs no guess.

from libc.stdint cimport int64_t, uint64_t

from ..base.memory cimport Arena
from ..base.status cimport Status
from ..base.stopping cimport Stop, StopFlag
from ..bits.planes cimport Grid
from ..solver.position cimport Solver
from .repair cimport Repairer
from .sampling cimport Deck
from .tile_rules cimport Table


# Scratch for one thread. A deal leaves the layout in `table.mines`.
cdef class Dealer:
    cdef Arena arena
    cdef Grid grid
    cdef Deck deck
    cdef Table table
    cdef Solver solver      # made only when it is needed
    cdef Repairer repairer  # likewise
    cdef bint has_solver, no_guess, repairs
    cdef uint64_t seed
    cdef uint64_t* closed   # the cells that are so when a game starts, or NULL for all
    cdef const int64_t* numbers     # what a caller's own layouts are known by, or else NULL
    cdef int64_t given_up   # after OVER_BUDGET: the number for which no no-guess layout was found

    cdef int need_solver(self) except -1
    cdef Status deal(self, int64_t index, Stop* stop) noexcept nogil
    cdef Status search(self, int64_t index, Stop* stop) noexcept nogil
    # Raises the error, if any, that a run of the kernel ended with.
    cdef int check(self, Status status, StopFlag flag) except -1


cdef inline int64_t number_of(Dealer dealer, int64_t index) noexcept nogil:
    """The number that strategies and errors have for the layout that `deal(index)` gives."""
    return dealer.numbers[index] if dealer.numbers else index
