"""Finds the moves of a played game that nothing in view proved safe.

The position is kept from move to move, with all that has been proved in it. Nearly every move is
proved by the numbers around it, so the whole board is solved for little but the guesses.
"""

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy, memset

from ..base.memory cimport Arena, Memory, readable
from ..base.status cimport OK, STOPPED, Status, check_memory
from ..base.stopping cimport Stop, should_stop
from ..bits.boxes cimport BoxScan, next_in_box, scan_box
from ..bits.planes cimport (
    Grid,
    add_cell,
    block_of_nine,
    cell_of_flat,
    count_plane,
    has_cell,
    make_plane,
    plane_of_layout,
    remove_cell,
)
from ..bits.words cimport count_bits
from ..solver.census cimport Clue, Position, Proved, equalise_chances
from ..solver.frontier cimport QUICK_WIDTH
from ..solver.position cimport Solver, first_safe_cell, risk_of, solve_view, walk
from .analyst cimport Analyst


cdef enum:
    # How far from a move its proof is looked for, first and then.
    NEAR = 3
    FAR = 12

# The solver's `unknown` and `opened` hold the position. A number leaves `opened` once it is spent.
cdef struct Retracing:
    Solver* solver
    uint64_t* mines
    int64_t total
    # The cells that show at the same time are linked in a list, which ends with -1.
    int32_t* first_shown    # by the number of moves made
    int32_t* next_shown     # by cell
    Stop* stop


cdef void link_cells(Retracing* retracing, const int32_t* opened_by, int64_t moves) noexcept nogil:
    cdef const Grid* grid = retracing.solver.position.grid
    cdef int64_t row, col, cell, made
    memset(retracing.first_shown, -1, moves * sizeof(int32_t))
    for row in range(grid.rows):
        for col in range(grid.cols):
            cell, made = row * grid.pitch + col, opened_by[row * grid.cols + col]
            if 0 <= made < moves:
                retracing.next_shown[cell] = retracing.first_shown[made]
                retracing.first_shown[made] = <int32_t>cell


cdef void show_cells(Retracing* retracing, int64_t moves_made) noexcept nogil:
    cdef int64_t cell = retracing.first_shown[moves_made]
    while cell >= 0:
        remove_cell(retracing.solver.position.unknown, cell)
        add_cell(retracing.solver.position.opened, cell)
        cell = retracing.next_shown[cell]


cdef void list_clues_around(Retracing* retracing, int64_t centre, int64_t radius) noexcept nogil:
    cdef Position* position = &retracing.solver.position
    cdef BoxScan scan = scan_box(position.grid, position.opened, centre, radius)
    cdef int64_t cell = next_in_box(&scan)
    cdef Clue clue
    position.clue_count = 0
    while cell >= 0:
        clue.cell, clue.hidden = <int32_t>cell, block_of_nine(position.grid, position.unknown, cell)
        if clue.hidden:
            # The cell's number, less the proved mines beside it.
            clue.need = count_bits(clue.hidden
                                   & block_of_nine(position.grid, retracing.mines, cell))
            position.clues[position.clue_count] = clue
            position.clue_count += 1
        else:
            remove_cell(position.opened, cell)
        cell = next_in_box(&scan)


cdef Status prove_around(Retracing* retracing, int64_t cell, int64_t radius) noexcept nogil:
    cdef Solver* solver = retracing.solver
    cdef Proved proved
    if not has_cell(solver.position.unknown, cell):
        return OK
    list_clues_around(retracing, cell, radius)
    cdef Status status = walk(solver, QUICK_WIDTH, retracing.stop)
    if status == OK:
        for proved in solver.census.proved[:solver.census.proved_count]:
            remove_cell(solver.position.unknown, proved.cell)
    return status


cdef Status weigh_whole_board(Retracing* retracing, int64_t cell, double* risk) noexcept nogil:
    cdef Solver* solver = retracing.solver
    cdef const Grid* grid = solver.position.grid
    cdef int64_t word
    for word in range(grid.words):
        solver.mined[word] = retracing.mines[word] & ~solver.position.unknown[word]
    list_clues_around(retracing, 0, max(grid.rows, grid.cols))
    cdef Status status = solve_view(solver, retracing.total, False, retracing.stop)
    if status != OK:
        return status
    equalise_chances(&solver.census)
    risk[0] = risk_of(solver, cell)
    first_safe_cell(solver)     # which settles all that is proved, but for a safe interior
    for word in range(grid.words):
        solver.position.unknown[word] &= ~solver.safe[word]
    return OK


cdef Status weigh_move(Retracing* retracing, int64_t cell, double* risk,
                       bint* is_exact) noexcept nogil:
    cdef Solver* solver = retracing.solver
    cdef Status status = prove_around(retracing, cell, NEAR) or prove_around(retracing, cell, FAR)
    risk[0], is_exact[0] = has_cell(retracing.mines, cell), True
    if status == OK and has_cell(solver.position.unknown, cell):
        status = weigh_whole_board(retracing, cell, risk)
        is_exact[0] = solver.census.exact
    return STOPPED if should_stop(retracing.stop, 16) else status


def unproved_moves(Analyst analyst not None, layout, moves, opened_by):
    """For each move with a risk: its number, that risk, and whether it is exact.

    `moves` has flat indices, and `opened_by` has for each cell the moves made before it showed.
    """
    cdef const Grid* grid = &analyst.grid
    cdef int64_t at, count = len(moves), area = grid.rows * grid.cols
    cdef Memory mines = readable(layout, area), cells = readable(moves, count * sizeof(int64_t))
    cdef Memory times = readable(opened_by, area * sizeof(int32_t))
    cdef Arena arena = Arena("the review")
    cdef Retracing retracing = Retracing(
        &analyst.solver, make_plane(grid, arena), 0,
        <int32_t*>arena.take_unset(count, sizeof(int32_t)),
        <int32_t*>arena.take_unset(grid.rows * grid.pitch, sizeof(int32_t)), &analyst.flag.stop,
    )
    cdef Status status = OK
    cdef double risk
    cdef bint is_exact
    cdef list found = []
    plane_of_layout(grid, mines.data, retracing.mines)
    retracing.total, analyst.solver.position.odds = count_plane(grid, retracing.mines), 0
    memcpy(analyst.solver.position.unknown, grid.board, grid.words * sizeof(uint64_t))
    memset(analyst.solver.position.opened, 0, grid.words * sizeof(uint64_t))
    with nogil:
        link_cells(&retracing, <int32_t*>times.data, count)
        for at in range(count):
            show_cells(&retracing, at)
            status = weigh_move(&retracing, cell_of_flat(grid, (<int64_t*>cells.data)[at]), &risk,
                                &is_exact)
            if status != OK:
                break
            analyst.met_estimate |= not is_exact
            if risk:
                with gil:
                    found.append((at, risk, is_exact))
    analyst.flag.check()
    check_memory(status, "the solver")
    return found
