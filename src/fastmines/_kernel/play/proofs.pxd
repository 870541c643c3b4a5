# Plays every move of a simulated game that the numbers and the mine total prove safe.

from ..base.status cimport Status
from ..base.stopping cimport Stop
from ..solver.position cimport Solver
from ..strategy.openings cimport Recall
from .tile_rules cimport Left, Table


# Unless the game is then won, the solver holds the position in which a guess is due. With `tidy`,
# its proved mines are in `mined`, and not left unknown. `recall` may be NULL. If it finds the
# guess, the position is left unsolved.
cdef Status play_proofs(Table* table, Solver* solver, bint tidy, bint* won, Recall* recall,
                        Stop* stop) noexcept nogil
# For a table with safe cells still closed: what one quick count proves stops being unknown.
cdef Status prove_more(Table* table, Solver* solver, Left left, Stop* stop) noexcept nogil
# Solve the table as `analyze` would, with no memory of what has been proved.
cdef Status solve_afresh(Table* table, Solver* solver, bint tidy, Stop* stop) noexcept nogil
