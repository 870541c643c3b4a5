# The figures behind a guess.

from libc.stdint cimport int64_t

from ..base.status cimport Status
from ..base.stopping cimport StopFlag
from ..bits.planes cimport Grid
from ..solver.position cimport Solver
from ..strategy.choice cimport Scratch
from ..strategy.lookahead cimport Guess, Lookahead, Reason
from ..strategy.trials cimport Trials


# What follows if a cell is opened and shows some number.
cdef struct Outcome:
    double chance
    int64_t safe    # the other closed cells that are then proved safe
    double risk     # the lowest among the other closed cells; 0 once the game is won


cdef str name_of_reason(Reason reason)
# After `choose_move`: what the strategy found, as plain values that `candidates_behind` takes.
cdef tuple grounds_of(Guess guess, const Scratch* scratch, const Grid* grid)
# For the tidy position in which that guess was made: a dict for each cell that was weighed, and for
# the safest others, best first.
cdef list candidates_behind(int64_t best, tuple grounds, Lookahead* lookahead, Solver* solver,
                            StopFlag flag)
# Fill in a closed cell's outcomes, for the numbers 0 to 8. The trials' base must be tidy. Returns
# OVER_BUDGET if they cannot be counted.
cdef Status find_outcomes(Trials* trials, int64_t cell, Outcome* outcomes) noexcept nogil
