"""Questions about many views, each answered without the GIL."""

from libc.math cimport NAN
from libc.stdint cimport int8_t, int64_t, uint8_t, uint32_t, uint64_t

from fastmines._kernel.analysis.analyst import no_count
from fastmines.errors import BadInput, WrongIndex, WrongValue

from ..base.memory cimport Arena, Memory, readable, writable
from ..base.rng cimport scrambled
from ..base.status cimport OK, OVER_BUDGET, Status
from ..base.stopping cimport should_stop
from ..base.views cimport FLAG, HIDDEN
from ..bits.planes cimport (
    Grid,
    block_of_nine,
    cell_of_flat,
    count_plane,
    first_of_nine,
    flat_index,
    has_cell,
)
from ..bits.words cimport count_bits, without_lowest
from ..solver.census cimport key_of_position, spot_of
from ..solver.position cimport Solver, first_safe_cell
from ..solver.viewing cimport write_chances
from ..strategy.choice cimport Chooser, choose_cell
from ..strategy.trials cimport Trials, begin_trials
from .analyst cimport Analyst, Question
from .explanation cimport Outcome, find_outcomes


cdef enum:
    # The cells whose outcomes are remembered, as openings recur and interior cells are alike.
    REMEMBERED = 256

# Answers for view number `at`, which is now the question's.
ctypedef Status (*Answer)(Question question, int64_t at, void* job) noexcept nogil

cdef struct Weighing:
    double* chances
    uint8_t* exact

cdef struct Moving:
    Chooser chooser
    int64_t* moves

cdef struct Foreseen:
    uint64_t key        # odd, once it is used
    Outcome outcomes[9]

# Each array has a row of `width` cells for each view, and the answers have nine values a cell.
cdef struct Foresight:
    int64_t width
    const int64_t* cells
    double* chances
    int64_t* safe
    double* risk
    Trials* trials
    Foreseen* memory


cdef int answer_each(Analyst analyst, views, totals, Answer answer, void* job) except -1:
    """`totals` is an int, or an int64 for each view."""
    cdef int64_t at = 0, count = len(views), cells = analyst.grid.rows * analyst.grid.cols
    cdef Memory mines = None if type(totals) is int else readable(totals, count * sizeof(int64_t))
    cdef Question question = Question(analyst, views, totals if mines is None else 0)
    cdef Status status = OK
    if question.views.count != count:
        raise ValueError("expected a stack of views")
    with nogil:
        for at in range(count):
            question.view = <int8_t*>question.views.data + at * cells
            if mines is not None:
                question.mines = (<int64_t*>mines.data)[at]
            status = answer(question, at, job)
            if status != OK or should_stop(question.stop, cells):
                break
    try:
        question.check(status)
        if status == OVER_BUDGET:
            raise no_count("an outlook")
    except BadInput as error:
        if count > 1:
            error._locate(f"view {at}")
        raise
    return 0


cdef Status weigh_one(Question question, int64_t at, void* job) noexcept nogil:
    cdef Weighing* weighing = <Weighing*>job
    cdef Status status = question.solve(False)
    if status == OK:
        write_chances(question.solver, question.view,
                      weighing.chances + at * question.grid.rows * question.grid.cols)
        weighing.exact[at] = question.solver.census.exact
    return status


def weigh_all(Analyst analyst not None, views, totals, chances, exact):
    """Fill `chances`, and a bool for each view that says whether they are exact."""
    cdef int64_t cells = len(views) * analyst.grid.rows * analyst.grid.cols
    cdef Memory weighed = writable(chances, cells * sizeof(double))
    cdef Memory counted = writable(exact, len(views))
    cdef Weighing weighing = Weighing(<double*>weighed.data, counted.data)
    answer_each(analyst, views, totals, weigh_one, &weighing)


cdef Status move_in_one(Question question, int64_t at, void* job) noexcept nogil:
    cdef Moving* moving = <Moving*>job
    cdef Status status = question.solve(moving.chooser.strategy.wants_tidy)
    if status != OK:
        return status
    cdef int64_t cell = first_safe_cell(question.solver)
    if cell < 0:
        status = choose_cell(&moving.chooser, question.solver, &cell, question.stop)
    moving.moves[at] = flat_index(question.grid, cell) if cell >= 0 else -1
    return status


def move_in_all(Analyst analyst not None, views, totals, str strategy, out):
    """Fill `out` with each view's move as a flat index, or -1."""
    cdef Memory moves = writable(out, len(views) * sizeof(int64_t))
    cdef Moving moving = Moving(analyst.chooser_for(strategy), <int64_t*>moves.data)
    answer_each(analyst, views, totals, move_in_one, &moving)


cdef inline uint64_t key_of(const Solver* solver) noexcept nogil:
    """Of a tidy position, with its count of proved safe cells. It is never 0."""
    cdef int64_t safe = count_plane(solver.position.grid, solver.safe)
    return scrambled(key_of_position(&solver.position) + safe) | 1


cdef inline int64_t kind_of(const Solver* solver, int64_t cell) noexcept nogil:
    """An unknown cell itself, or -1 for all of the interior."""
    return cell if spot_of(&solver.census, cell) >= 0 else -1


cdef inline uint64_t signature_of(const Solver* solver, int64_t cell) noexcept nogil:
    """A hash of all that a closed cell's outcomes depend on, within its position.

    The cells of the interior can change places in any layout, so only their number matters, and
    most of them have the same few signatures.
    """
    cdef const Grid* grid = solver.position.grid
    cdef uint32_t around = block_of_nine(grid, solver.position.unknown, cell)
    cdef int64_t own = (kind_of(solver, cell) if has_cell(solver.position.unknown, cell)
                        else -2 - has_cell(solver.mined, cell))
    cdef uint64_t signature = scrambled(
        ((own + 4) << 36) | (<int64_t>count_bits(block_of_nine(grid, solver.mined, cell)) << 32)
    )
    while around:
        signature += scrambled(kind_of(solver, first_of_nine(grid, cell, around)) + 2)
        around = without_lowest(around)
    return signature


cdef inline void write_outcomes(Foresight* foresight, int64_t item,
                                const Outcome* outcomes) noexcept nogil:
    """NULL stands for a cell that was not asked about."""
    cdef int64_t at
    cdef Outcome outcome = Outcome(0, 0, NAN)
    for at in range(9 * item, 9 * item + 9):
        if outcomes:
            outcome = outcomes[at - 9 * item]
        foresight.chances[at], foresight.safe[at] = outcome.chance, outcome.safe
        foresight.risk[at] = outcome.risk


cdef Status foresee_in_one(Question question, int64_t at, void* job) noexcept nogil:
    cdef Foresight* foresight = <Foresight*>job
    cdef Trials* trials = foresight.trials
    cdef uint64_t key, position = 0
    cdef int64_t item, cell
    cdef Status status
    cdef Foreseen* seen
    for item in range(at * foresight.width, (at + 1) * foresight.width):
        cell = foresight.cells[item]
        if cell < 0:
            write_outcomes(foresight, item, NULL)
            continue
        if not position:
            status = question.solve(True)
            if status != OK:
                return status
            begin_trials(trials, question.solver, question.stop)
            position = key_of(question.solver)
        cell = cell_of_flat(question.grid, cell)
        key = (position + signature_of(question.solver, cell)) | 1
        seen = &foresight.memory[(key >> 32) % REMEMBERED]
        if seen.key != key:
            seen.key, status = key, find_outcomes(trials, cell, seen.outcomes)
            if status != OK:
                return status
        write_outcomes(foresight, item, seen.outcomes)
    return OK


cdef int check_closed(const Grid* grid, views, const int64_t* cells, int64_t width) except -1:
    cdef int64_t item, cell, area = grid.rows * grid.cols, count = len(views)
    cdef Memory shown = readable(views, count * area)
    for item in range(count * width):
        cell = cells[item]
        if not -1 <= cell < area:
            raise WrongIndex(f"view {item // width}: the cell {cell} is outside the board: flat "
                             f"indices run from 0 to {area - 1}, and -1 stands for none")
        if cell >= 0 and <int8_t>shown.data[item // width * area + cell] not in (HIDDEN, FLAG):
            raise WrongValue(f"view {item // width}: the cell {cell}, which is "
                             f"{divmod(cell, grid.cols)}, is open already")
    return 0


def foresee_in_all(Analyst analyst not None, views, totals, cells, int64_t width, chances, safe,
                   risk):
    """Fill the last three with the outcomes of `cells`, which no other thread may change."""
    cdef int64_t size = len(views) * width * 8
    cdef Memory wanted = readable(cells, size), shares = writable(chances, 9 * size)
    cdef Memory proved = writable(safe, 9 * size), lowest = writable(risk, 9 * size)
    cdef Arena arena = Arena("the outlook")
    cdef Foresight foresight = Foresight(width, <int64_t*>wanted.data, <double*>shares.data,
                                         <int64_t*>proved.data, <double*>lowest.data,
                                         &analyst.lookahead().trials,
                                         <Foreseen*>arena.take(REMEMBERED, sizeof(Foreseen)))
    check_closed(&analyst.grid, views, foresight.cells, width)
    answer_each(analyst, views, totals, foresee_in_one, &foresight)
