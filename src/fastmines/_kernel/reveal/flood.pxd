# The reveal: which cells a click opens, and the number that each one shows.
#
# It works on a Surface, so that lists, byte buffers and games all share it. A click is first
# planned, which may fail but writes nothing, and then painted, which cannot fail.

from libc.stdint cimport uint32_t, uint64_t

from ..base.status cimport Status
from ..bits.words cimport count_bits


cdef enum:
    # A word owns this many cells of a row. The bits to either side look at the cells beside them.
    WORD_CELLS = 62
    MOST_BLOCK_ROWS = 62
    # The first search stays about this many rows from the click, and needs no allocation.
    NEAR_REACH = 36
    NEAR_BLOCK_ROWS = 8
    NEAR_BLOCKS = 3 * 2 * NEAR_REACH // NEAR_BLOCK_ROWS
    NEAR_WORDS = NEAR_BLOCKS * (4 * NEAR_BLOCK_ROWS + 5)

# A rectangle of at most 64 columns. Its cells are passed as a mask for each row.
cdef struct Patch:
    Py_ssize_t row, col
    int rows, cols

# Cells that can be read and written a patch at a time. Each kind embeds this as its first field.
cdef struct Surface:
    Py_ssize_t rows, cols
    # Gives the mines, hidden or not, and the safe cells that are free to open. False gives up.
    # A plan first reads the 3x3 around the click, and uses `hidden` only at the click.
    bint (*read)(Surface*, const Patch*, uint64_t* mines, uint64_t* hidden) noexcept nogil
    # Shows the numbers of the opened cells. `mines` also covers the rows above and below.
    void (*write)(Surface*, const Patch*, const uint64_t* opened,
                  const uint64_t* mines) noexcept nogil

cdef struct Plan:
    Surface* surface
    Py_ssize_t row, col             # the click
    uint64_t around[3]              # the mines of its 3x3; the rest is set only if there are none
    # The window that the search may enter is a grid of blocks, each one word wide.
    Py_ssize_t top, left            # its first cell; left may be negative
    Py_ssize_t height, width        # in blocks
    int block_rows
    uint64_t* states                # for each block
    uint64_t* words                 # for each block; valid once its state is not 0
    uint32_t* stack                 # holds a block at most once, so cannot overflow
    Py_ssize_t depth
    Py_ssize_t first, last          # the range of blocks that have been read
    void* allocation                # backs the three arrays, unless the ones below do
    uint64_t near_states[NEAR_BLOCKS]
    uint32_t near_stack[NEAR_BLOCKS]
    uint64_t near_words[NEAR_WORDS]

# What a plan opens in one patch, as `Surface.write` takes it. Start with `next_block` at 0.
cdef struct Stroke:
    Py_ssize_t next_block
    Patch patch
    const uint64_t* opened
    const uint64_t* mines
    Py_ssize_t count        # of the opened cells
    uint64_t clicked        # backs `opened`, for a click that shows a number

# Takes the opened cells among the 64 from (row, col) on.
ctypedef void (*Visitor)(void* context, Py_ssize_t row, Py_ssize_t col,
                         uint64_t opened) noexcept nogil


# After OK, call `paint` or `discard`. Nothing else leaves memory to free. BAD_INPUT says that the
# surface refused a read, and OVER_BUDGET that the opening leaves the reach.
cdef Status plan_within(Plan* plan, Surface* surface, Py_ssize_t row, Py_ssize_t col,
                        Py_ssize_t reach) noexcept nogil
cdef Status plan_click(Plan* plan, Surface* surface, Py_ssize_t row,
                       Py_ssize_t col) noexcept nogil
# Returns the number of cells opened, and discards the plan.
cdef Py_ssize_t paint(Plan* plan) noexcept nogil
# For those who paint by themselves. False once there is no stroke left.
cdef bint next_stroke(Plan* plan, Stroke* stroke) noexcept nogil
# For those who need the opened cells in row-major order.
cdef void visit_strips(Plan* plan, Visitor visit, void* context) noexcept nogil
cdef void discard(Plan* plan) noexcept nogil


cdef inline bint shows_number(const Plan* plan) noexcept nogil:
    return (plan.around[0] | plan.around[1] | plan.around[2]) != 0


cdef inline int number_shown(const Plan* plan) noexcept nogil:
    return count_bits(plan.around[0] | (plan.around[1] << 3) | (plan.around[2] << 6))
