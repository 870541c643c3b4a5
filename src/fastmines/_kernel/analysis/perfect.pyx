"""Perfect play: the endgame's search, on every first move and with a caller's budget."""

from libc.stdint cimport int64_t, uint64_t

from fastmines.errors import WrongValue

from ..base.memory cimport Arena, Memory, writable
from ..base.status cimport OK, OVER_BUDGET, Status
from ..base.stopping cimport Stop
from ..base.views cimport FLAG, HIDDEN
from ..bits.planes cimport (
    TURNS,
    Grid,
    block_of_nine,
    cell_of_flat,
    count_plane,
    flat_index,
    has_cell,
    make_plane,
    next_cell,
    remove_cell,
    turned,
)
from ..solver.frontier cimport FULL_WIDTH
from ..solver.position cimport Solver, find_interior, solve
from ..strategy.endgame cimport (
    Endgame,
    Reach,
    add_symmetry,
    list_endgame,
    make_endgame,
    win_chance_at,
)
from ..strategy.listing cimport LISTED_CELLS, index_of
from .analyst cimport Question


cdef enum:
    # These two bound the memory: 90 bytes a layout, and 16 a memo.
    MOST_LAYOUTS = 1 << 22
    MOST_MEMOS = 1 << 24
    MEMOS_A_LAYOUT = 64
    # A budget is hopeless if it allows fewer looks at each layout than this for each cell.
    FEWEST_LOOKS = 32


cdef int64_t image_of(const Grid* grid, int64_t cell, int turn) noexcept nogil:
    """Where a cell goes, under a turn that keeps the board's shape."""
    return cell_of_flat(grid, turned(grid, cell, turn))


cdef bint is_symmetry(Question question, int turn) noexcept nogil:
    cdef const Grid* grid = question.grid
    cdef const Solver* solver = question.solver
    cdef int64_t image, cell = 0
    if turn & 4 and grid.rows != grid.cols:
        return False
    while cell >= 0:
        image = image_of(grid, cell, turn)
        if (has_cell(solver.position.unknown, cell) != has_cell(solver.position.unknown, image)
                or has_cell(solver.mined, cell) != has_cell(solver.mined, image)
                or max(question.view[flat_index(grid, cell)], HIDDEN)
                != max(question.view[flat_index(grid, image)], HIDDEN)):
            return False
        cell = next_cell(grid, grid.board, cell)
    return True


cdef Status settle_interior(Question question) noexcept nogil:
    cdef Solver* solver = question.solver
    cdef double chance = solver.census.interior_chance
    cdef uint64_t* proved = solver.mined if chance else solver.safe
    cdef int64_t word
    if not solver.census.interior or 0 < chance < 1:
        return OK
    find_interior(solver)
    for word in range(question.grid.words):
        proved[word] |= solver.interior[word]
        solver.position.unknown[word] &= ~solver.interior[word]
    solver.position.cells -= solver.census.interior
    solver.position.mines -= solver.census.interior if chance else 0
    return solve(solver, FULL_WIDTH, question.stop)


cdef const uint64_t* telling_safe_cells(const Solver* solver, Arena arena) except NULL:
    cdef const Grid* grid = solver.position.grid
    cdef uint64_t* cells = make_plane(grid, arena)
    cdef int64_t word, cell = next_cell(grid, solver.safe, -1)
    for word in range(grid.words):
        cells[word] = solver.safe[word]
    while cell >= 0:
        if not block_of_nine(grid, solver.position.unknown, cell):
            remove_cell(cells, cell)
        cell = next_cell(grid, solver.safe, cell)
    return cells


cdef Endgame* make_long_search(Arena arena, int layouts, Stop* stop) except NULL:
    cdef Endgame* endgame = <Endgame*>arena.take(1, sizeof(Endgame))
    cdef int64_t memos = 2
    while memos < min(<int64_t>layouts * MEMOS_A_LAYOUT, MOST_MEMOS):
        memos *= 2
    make_endgame(endgame, arena, layouts, memos)
    endgame.stop = stop
    return endgame


cdef int64_t search_each_move(Endgame* endgame, Question question, int64_t* wins) noexcept nogil:
    """Fill in the wins of the listed cells, and return the most."""
    cdef const Grid* grid = question.grid
    cdef const int64_t* cells = endgame.listing.cells
    cdef int at, turn, count = endgame.listing.cell_count
    cdef int[<int>LISTED_CELLS] images, twins     # a cell's twin is the first that is like it
    cdef int64_t won, most = 1
    for at in range(count):
        twins[at] = at
    for turn in range(1, TURNS):
        if is_symmetry(question, turn):
            for at in range(count):
                images[at] = index_of(&endgame.listing, image_of(grid, cells[at], turn))
                twins[at] = min(twins[at], images[at])
            add_symmetry(endgame, images)
    for at in range(count):
        if endgame.work_left <= 0:
            break
        if twins[at] < at:
            won = wins[flat_index(grid, cells[twins[at]])]
        else:
            won = <int64_t>(win_chance_at(endgame, cells[at], 0) * endgame.listing.count + 0.5)
        wins[flat_index(grid, cells[at])], most = won, max(most, won)
    return most


cdef int64_t search(Question question, object layouts, int64_t budget, int64_t* wins) except -1:
    cdef Solver* solver = question.solver
    cdef Arena arena = Arena("the search for perfect play")
    cdef const uint64_t* safe = telling_safe_cells(solver, arena)
    cdef int64_t cells = solver.position.cells + count_plane(question.grid, safe), most = 0
    if layouts > MOST_LAYOUTS or cells > LISTED_CELLS:
        found = (f"{cells:,} such cells" if layouts <= MOST_LAYOUTS else f"{layouts:,} layouts"
                 if layouts < 10 ** 12 else f"over 2**{layouts.bit_length() - 1} layouts")
        raise WrongValue(
            f"perfect play is past any budget here: the search takes {<int>MOST_LAYOUTS:,} layouts "
            f"in {<int>LISTED_CELLS} cells that matter, and this position has {found}"
        )
    cdef Status status = OVER_BUDGET
    cdef Endgame* endgame = NULL
    cdef Reach reach = Reach(layouts, budget, LISTED_CELLS)
    if budget >= reach.layouts * cells * FEWEST_LOOKS:
        endgame = make_long_search(arena, reach.layouts, question.stop)
        with nogil:
            status = list_endgame(endgame, solver, reach, safe)
            if status == OK:
                most = search_each_move(endgame, question, wins)
    question.check(status)
    if status != OK or endgame.work_left <= 0:
        raise WrongValue(f"perfect play on these {layouts:,} layouts needs a budget of more than "
                         f"{budget:,}")
    return most


def find_wins(Question question not None, int64_t budget, out):
    """Fill `out` with the layouts won by opening each cell first, and -1 at open cells."""
    cdef const Grid* grid = question.grid
    cdef Memory memory = writable(out, grid.rows * grid.cols * sizeof(int64_t))
    cdef int64_t* wins = <int64_t*>memory.data
    cdef int64_t at, cell, most = 1
    layouts = question.count()
    question.examine(True, "perfect play")
    question.check(settle_interior(question))
    for at in range(grid.rows * grid.cols):
        wins[at] = 0 if question.view[at] in (HIDDEN, FLAG) else -1
    if layouts > 1:
        most = search(question, layouts, budget, wins)
    cell = next_cell(grid, question.solver.safe, -1)
    while cell >= 0:
        wins[flat_index(grid, cell)] = most
        cell = next_cell(grid, question.solver.safe, cell)
