"""A flood fill that handles a word of cells at a time, with an explicit stack.

The words are grouped in blocks, a column of a few rows each. A block is read from the surface when
the flood first touches it, and is stacked while any of its rows has cells to spread from.
"""

from libc.stdint cimport UINT32_MAX, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from ..base.status cimport BAD_INPUT, HITS_MINE, NO_CHANGE, OK, OUT_OF_MEMORY, OVER_BUDGET, Status
from ..bits.words cimport bit, count_bits, low_bits, lowest_bit, whole_runs, widened, without_lowest


cdef extern from "pages.h" nogil:
    void* allocate_large(size_t size)

cdef enum:
    REACH_GROWTH = 16
    FEW_ROWS = 8

# A block's masks, a word for each row. Rows -1 and `block_rows` can be indexed too, but those of
# `hidden`, and row -1 of `dormant`, are words of the masks beside them.
cdef struct Block:
    uint64_t* mines
    uint64_t* hidden    # owned cells only
    uint64_t* reached   # the click, and the neighbours of the blank cells that have spread
    uint64_t* dormant   # owned blank cells that have not spread, and none in the row below


cdef inline uint64_t at_rest() noexcept nogil:
    """The state of a block that has been read. Each row that waits to spread adds a lower bit."""
    return bit(MOST_BLOCK_ROWS)


cdef Status plan_click(Plan* plan, Surface* surface, Py_ssize_t row,
                       Py_ssize_t col) noexcept nogil:
    """Plan in ever larger windows, so that the cost follows the opening and not the board."""
    cdef Py_ssize_t reach = NEAR_REACH
    cdef Status status = plan_within(plan, surface, row, col, reach)
    while status == OVER_BUDGET:
        reach *= REACH_GROWTH
        # A window of a quarter of the board would save little, and might have to be tried again.
        if 16.0 * reach * reach >= <double>surface.rows * surface.cols:
            reach = max(reach, surface.rows, surface.cols)
        status = plan_within(plan, surface, row, col, reach)
    return status


cdef Status plan_within(Plan* plan, Surface* surface, Py_ssize_t row, Py_ssize_t col,
                        Py_ssize_t reach) noexcept nogil:
    cdef Status status
    plan.surface, plan.row, plan.col, plan.allocation = surface, row, col, NULL
    status = look_around(plan)
    if status != OK or shows_number(plan):
        return status
    if not open_window(plan, reach):
        return OUT_OF_MEMORY
    status = search(plan)
    if status != OK:
        discard(plan)
    return status


cdef void discard(Plan* plan) noexcept nogil:
    if plan.allocation:
        free(plan.allocation)
        plan.allocation = NULL


cdef inline bint read_with_rims(Surface* surface, Patch patch, uint64_t* mines,
                                uint64_t* hidden) noexcept nogil:
    """Read a patch and the rows above and below it. Where there is no such row, no mine is."""
    cdef int above = patch.row > 0, below = patch.row + patch.rows < surface.rows
    mines[-1] = mines[patch.rows] = 0
    patch.row, patch.rows = patch.row - above, patch.rows + above + below
    return surface.read(surface, &patch, mines - above, hidden - above)


cdef inline Patch patch_of_click(const Plan* plan) noexcept nogil:
    cdef Py_ssize_t col = max(plan.col - 1, 0)
    return Patch(plan.row, col, 1, <int>(min(plan.col + 2, plan.surface.cols) - col))


cdef inline Status look_around(Plan* plan) noexcept nogil:
    """Judge a click from its 3x3 alone, which settles all but a blank cell."""
    cdef Patch patch = patch_of_click(plan)
    cdef uint64_t hidden[3]
    if not read_with_rims(plan.surface, patch, &plan.around[1], &hidden[1]):
        return BAD_INPUT
    if hidden[1] & bit(plan.col - patch.col):
        return OK
    return HITS_MINE if plan.around[1] & bit(plan.col - patch.col) else NO_CHANGE


cdef inline Py_ssize_t parts_of(Py_ssize_t total, Py_ssize_t part) noexcept nogil:
    return (total + part - 1) // part


cdef bint open_window(Plan* plan, Py_ssize_t reach) noexcept nogil:
    cdef Surface* surface = plan.surface
    cdef Py_ssize_t aside = reach // NEAR_REACH, rows, blocks, words
    # Centring a word on the click keeps a small opening within one column of blocks.
    cdef Py_ssize_t centre = max(0, min(plan.col - WORD_CELLS // 2, surface.cols - WORD_CELLS))
    cdef Py_ssize_t before = min(aside, parts_of(centre, WORD_CELLS))
    plan.left = centre - before * WORD_CELLS
    plan.width = before + min(1 + aside, parts_of(surface.cols - centre, WORD_CELLS))
    plan.top = max(0, plan.row - reach)
    rows = min(surface.rows, plan.row + reach) - plan.top
    if reach == NEAR_REACH:
        plan.height, plan.block_rows = parts_of(rows, NEAR_BLOCK_ROWS), NEAR_BLOCK_ROWS
        plan.words, plan.states, plan.stack = plan.near_words, plan.near_states, plan.near_stack
        memset(plan.states, 0, plan.height * plan.width * sizeof(uint64_t))
        return True
    plan.height = parts_of(rows, MOST_BLOCK_ROWS)
    plan.block_rows = <int>parts_of(rows, plan.height)
    blocks = plan.height * plan.width
    words = blocks * block_words(plan)
    if <uint64_t>blocks <= UINT32_MAX:
        plan.allocation = allocate_large((words + blocks) * sizeof(uint64_t)
                                         + blocks * sizeof(uint32_t))
    if not plan.allocation:
        return False
    plan.words = <uint64_t*>plan.allocation
    plan.states = plan.words + words
    plan.stack = <uint32_t*>(plan.states + blocks)
    memset(plan.states, 0, blocks * sizeof(uint64_t))
    return True


cdef inline Py_ssize_t block_words(const Plan* plan) noexcept nogil:
    return 4 * plan.block_rows + 5


cdef inline Block block_at(const Plan* plan, Py_ssize_t at) noexcept nogil:
    cdef uint64_t* first = plan.words + at * block_words(plan) + 1
    cdef int rows = plan.block_rows
    return Block(first, first + 2 * rows + 3, first + rows + 2, first + 3 * rows + 3)


cdef inline Py_ssize_t band_of(const Plan* plan, Py_ssize_t at) noexcept nogil:
    """A band is a row of blocks. Their numbers fit in 32 bits, which are quicker to divide."""
    return <uint32_t>at // <uint32_t>plan.width


cdef inline Py_ssize_t first_owned(const Plan* plan, Py_ssize_t across) noexcept nogil:
    return plan.left + across * WORD_CELLS


cdef inline Patch patch_of(const Plan* plan, Py_ssize_t down, Py_ssize_t across) noexcept nogil:
    """A block's cells and the column to each side, as far as they lie on the surface."""
    cdef Py_ssize_t row = plan.top + down * plan.block_rows, start = first_owned(plan, across)
    cdef Py_ssize_t col = max(start - 1, 0)
    return Patch(row, col, <int>min(plan.block_rows, plan.surface.rows - row),
                 <int>(min(start + WORD_CELLS + 1, plan.surface.cols) - col))


cdef inline int last_owned_bit(const Plan* plan, Py_ssize_t across) noexcept nogil:
    return <int>min(WORD_CELLS, first_owned(plan, across) + WORD_CELLS - 1)


cdef bint read_block(Plan* plan, Py_ssize_t down, Py_ssize_t across) noexcept nogil:
    cdef Py_ssize_t at = down * plan.width + across
    cdef Block block = block_at(plan, at)
    cdef Patch patch = patch_of(plan, down, across)
    cdef uint64_t owned = low_bits(last_owned_bit(plan, across) + 1)
    cdef Py_ssize_t row
    if first_owned(plan, across) > 0:
        owned ^= 1
    if not read_with_rims(plan.surface, patch, block.mines, block.hidden):
        return False
    memset(block.reached - 1, 0, (plan.block_rows + 2) * sizeof(uint64_t))
    block.dormant[plan.block_rows] = 0
    for row in range(patch.rows, plan.block_rows):  # below the board
        block.dormant[row] = 0
    for row in range(patch.rows):
        block.hidden[row] &= owned
        block.dormant[row] = block.hidden[row] & ~widened(
            block.mines[row - 1] | block.mines[row] | block.mines[row + 1]
        )
    plan.states[at] = at_rest()
    plan.first, plan.last = min(plan.first, at), max(plan.last, at)
    return True


cdef inline uint64_t reach_row(Block block, uint64_t row, uint64_t cells) noexcept nogil:
    """Returns the row as a bit, if it can now spread."""
    block.reached[row] |= cells
    return <uint64_t>((block.dormant[row] & cells) != 0) << row


cdef inline uint64_t reach_rows(Block block, uint64_t count, uint64_t rows,
                                uint64_t cells) noexcept nogil:
    """Returns those that can now spread. A loop over all `count` rows runs in vectors."""
    cdef uint64_t row, waiting = 0
    if count_bits(rows) > FEW_ROWS:
        for row in range(count):
            waiting |= reach_row(block, row, cells & -((rows >> row) & 1))
        return waiting
    while rows:
        waiting |= reach_row(block, lowest_bit(rows), cells)
        rows = without_lowest(rows)
    return waiting


cdef Status reach_cells(Plan* plan, Py_ssize_t down, Py_ssize_t across, uint64_t rows,
                        uint64_t cells) noexcept nogil:
    """Reach the same cells in some rows of a block, and stack it if any of them can spread."""
    cdef Py_ssize_t at = down * plan.width + across
    cdef uint64_t waiting
    if not (0 <= down < plan.height and 0 <= across < plan.width):
        if (-plan.block_rows < plan.top + down * plan.block_rows < plan.surface.rows
                and -WORD_CELLS < first_owned(plan, across) < plan.surface.cols):
            return OVER_BUDGET
        return OK
    if not (plan.states[at] or read_block(plan, down, across)):
        return BAD_INPUT
    waiting = reach_rows(block_at(plan, at), plan.block_rows, rows, cells)
    if waiting and plan.states[at] == at_rest():
        plan.stack[plan.depth] = <uint32_t>at
        plan.depth += 1
    plan.states[at] |= waiting
    return OK


# The rows of a block in which a blank cell has spread at its left and its right edge.
cdef struct Edges:
    uint64_t left, right


cdef inline Edges spread_within(Block block, uint64_t waiting, int last_bit) noexcept nogil:
    """Spread from row to row until none is waiting."""
    cdef Edges edges = Edges(0, 0)
    cdef uint64_t reached, blanks, halo, wakes_above
    cdef Py_ssize_t row
    while waiting:
        row = lowest_bit(waiting)
        reached = block.reached[row]
        # The next row can usually spread too. Asking by a branch lets the CPU start on it early.
        while reached & block.dormant[row]:
            blanks = whole_runs(reached & block.dormant[row], block.dormant[row])
            halo = widened(blanks)
            wakes_above = (block.dormant[row - 1] & halo) != 0
            waiting = (waiting & ~bit(row)) | ((wakes_above << row) >> 1)
            block.dormant[row] ^= blanks
            block.reached[row - 1] |= halo
            block.reached[row] = reached | halo
            reached = block.reached[row + 1] = block.reached[row + 1] | halo
            edges.left |= (halo & 1) << row
            edges.right |= (blanks >> last_bit) << row
            row += 1
    return edges


cdef inline uint64_t corridor_in(Block block, int rows, uint64_t waiting) noexcept nogil:
    """The waiting cells, if they are dormant in every row and none beside them is. Else 0."""
    cdef int row = lowest_bit(waiting)
    cdef uint64_t cells = block.reached[row] & block.dormant[row], halo = widened(cells)
    cdef uint64_t differing = (block.dormant[0] & halo) ^ cells
    differing |= (block.dormant[rows - 1] & halo) ^ cells
    if differing or without_lowest(waiting):
        return 0
    for row in range(rows):
        differing |= (block.dormant[row] & halo) ^ cells
    return 0 if differing else cells


cdef inline Edges spread_corridor(Block block, int rows, uint64_t cells,
                                  int last_bit) noexcept nogil:
    """In a corridor no row need wait for another, so all spread at once."""
    cdef uint64_t halo = widened(cells)
    cdef int row
    for row in range(rows):
        block.dormant[row] ^= cells
    for row in range(-1, rows + 1):
        block.reached[row] |= halo
    return Edges(low_bits(rows) * (halo & 1), low_bits(rows) * (cells >> last_bit))


cdef inline Status reach_beside(Plan* plan, Py_ssize_t down, Py_ssize_t across, uint64_t rows,
                                uint64_t cell) noexcept nogil:
    """Carry the flood over a side edge, and diagonally past the corners."""
    cdef uint64_t last_row = bit(plan.block_rows - 1)
    cdef Status status = reach_cells(plan, down, across,
                                     widened(rows) & low_bits(plan.block_rows), cell)
    if (rows & 1) and status == OK:
        status = reach_cells(plan, down - 1, across, last_row, cell)
    if (rows & last_row) and status == OK:
        status = reach_cells(plan, down + 1, across, 1, cell)
    return status


cdef inline Status spread(Plan* plan, Py_ssize_t at) noexcept nogil:
    cdef Py_ssize_t down = band_of(plan, at), across = at - down * plan.width
    cdef int rows = plan.block_rows
    cdef Block block = block_at(plan, at)
    cdef uint64_t waiting = plan.states[at] ^ at_rest()
    cdef uint64_t corridor = corridor_in(block, rows, waiting) if rows > NEAR_BLOCK_ROWS else 0
    cdef Status status = OK
    cdef Edges edges
    block.reached[-1] = block.reached[rows] = 0
    if corridor:
        edges = spread_corridor(block, rows, corridor, last_owned_bit(plan, across))
    else:
        edges = spread_within(block, waiting, last_owned_bit(plan, across))
    plan.states[at] = at_rest()
    if block.reached[-1]:
        status = reach_cells(plan, down - 1, across, bit(rows - 1), block.reached[-1])
    if block.reached[rows] and status == OK:
        status = reach_cells(plan, down + 1, across, 1, block.reached[rows])
    if edges.left and first_owned(plan, across) > 0 and status == OK:
        status = reach_beside(plan, down, across - 1, edges.left,
                              bit(last_owned_bit(plan, across - 1)))
    if edges.right and status == OK:
        status = reach_beside(plan, down, across + 1, edges.right, bit(1))
    return status


cdef Status search(Plan* plan) noexcept nogil:
    cdef Py_ssize_t row = plan.row - plan.top, across = (plan.col - plan.left) // WORD_CELLS
    cdef Status status
    plan.depth, plan.first, plan.last = 0, plan.height * plan.width, 0
    status = reach_cells(plan, row // plan.block_rows, across, bit(row % plan.block_rows),
                         bit(plan.col - patch_of(plan, 0, across).col))
    while plan.depth and status == OK:
        plan.depth -= 1
        status = spread(plan, plan.stack[plan.depth])
    return status


cdef inline void stroke_of_block(Plan* plan, Py_ssize_t at, Stroke* stroke) noexcept nogil:
    cdef Block block = block_at(plan, at)
    cdef Py_ssize_t down = band_of(plan, at)
    cdef Patch patch = patch_of(plan, down, at - down * plan.width)
    cdef Py_ssize_t row, count = 0
    for row in range(patch.rows):
        block.reached[row] &= block.hidden[row]
        count += count_bits(block.reached[row])
    stroke.patch, stroke.count = patch, count
    stroke.opened, stroke.mines = block.reached, block.mines


cdef inline void stroke_of_click(Plan* plan, Stroke* stroke) noexcept nogil:
    stroke.patch, stroke.count = patch_of_click(plan), 1
    stroke.clicked = bit(plan.col - stroke.patch.col)
    stroke.opened, stroke.mines = &stroke.clicked, &plan.around[1]


cdef bint next_stroke(Plan* plan, Stroke* stroke) noexcept nogil:
    cdef Py_ssize_t at
    if shows_number(plan):
        if stroke.next_block:
            return False
        stroke_of_click(plan, stroke)
        stroke.next_block = 1
        return True
    for at in range(max(stroke.next_block, plan.first), plan.last + 1):
        if plan.states[at]:
            stroke_of_block(plan, at, stroke)
            stroke.next_block = at + 1
            return True
    return False


cdef Py_ssize_t paint(Plan* plan) noexcept nogil:
    cdef Surface* surface = plan.surface
    cdef Py_ssize_t at, opened = 0
    cdef Stroke stroke
    if shows_number(plan):
        stroke_of_click(plan, &stroke)
        surface.write(surface, &stroke.patch, stroke.opened, stroke.mines)
        return 1
    for at in range(plan.first, plan.last + 1):
        if plan.states[at]:
            stroke_of_block(plan, at, &stroke)
            surface.write(surface, &stroke.patch, stroke.opened, stroke.mines)
            opened += stroke.count
    discard(plan)
    return opened


cdef void visit_band(Plan* plan, Py_ssize_t down, Visitor visit, void* context) noexcept nogil:
    """The idle stack lists the blocks that were read, as they may be few."""
    cdef Py_ssize_t across, row, at, count = 0, first = down * plan.width
    cdef Patch patch = patch_of(plan, down, 0)
    cdef Block block
    cdef uint64_t opened
    for across in range(plan.width):
        if plan.states[first + across]:
            plan.stack[count] = <uint32_t>across
            count += 1
    for row in range(patch.rows):
        for at in range(count):
            block = block_at(plan, first + plan.stack[at])
            opened = block.reached[row] & block.hidden[row]
            if opened:
                visit(context, patch.row + row, patch_of(plan, down, plan.stack[at]).col, opened)


cdef void visit_strips(Plan* plan, Visitor visit, void* context) noexcept nogil:
    cdef Py_ssize_t down
    if shows_number(plan):
        visit(context, plan.row, plan.col, 1)
        return
    for down in range(band_of(plan, plan.first), band_of(plan, plan.last) + 1):
        visit_band(plan, down, visit, context)
