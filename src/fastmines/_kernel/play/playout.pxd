# The loop that every simulated game runs, whoever makes its guesses.

from libc.stdint cimport int64_t, uint64_t

from ..base.status cimport Status
from ..base.stopping cimport Stop
from ..metrics.bbbv cimport Ruler
from ..solver.position cimport Solver
from ..strategy.openings cimport Recall
from .tile_rules cimport Table


cdef struct Score:
    bint is_over, won, inexact
    int64_t guesses

# A row of the int64 tables that are handed to Python.
cdef struct Record:
    int64_t won, guesses, opened, bbbv


# Start a game with the cells of a plane unknown, or all cells if that is NULL.
cdef void cover(Table* table, const uint64_t* closed) noexcept nogil
# Open a cell, and then all that can be proved. Unless the game is then over, a guess is due, and
# the solver holds the position. The cell -1 is just off the board, and opens nothing.
# `recall` is as for `play_proofs`.
cdef Status play_to_guess(Table* table, Solver* solver, bint tidy, int64_t cell, Score* score,
                          Recall* recall, Stop* stop) noexcept nogil
cdef Record record_of(const Table* table, Score score, Ruler* ruler, Stop* stop) noexcept nogil
