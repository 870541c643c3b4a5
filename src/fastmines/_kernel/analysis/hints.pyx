"""The safe cell that is easiest to see.

A proof's length is two for each of its numbers, and one for the total. The safe cells are proved in
turn, until one has a length that none could beat.
"""

from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy

from ..base.memory cimport Arena
from ..bits.planes cimport Grid, block_of_nine, count_plane, first_of_nine, make_plane, next_cell
from ..bits.words cimport without_lowest
from ..solver.position cimport first_safe_cell
from .analyst cimport Question
from .conflicts cimport MOST_INQUIRY_WORK, Inquiry, clue_at, find_proof


cdef enum:
    THE_TOTAL = 1
    A_NUMBER = 2


cdef int64_t first_beside_a_met_number(const Inquiry* inquiry, const uint64_t* safe) noexcept nogil:
    """Such a cell, and no other, is proved by one number alone. -1 if there is none."""
    cdef const Grid* grid = inquiry.solver.position.grid
    cdef int64_t cell = next_cell(grid, safe, -1)
    cdef uint32_t numbers
    while cell >= 0:
        numbers = block_of_nine(grid, inquiry.solver.position.opened, cell)
        while numbers:
            if not clue_at(inquiry, first_of_nine(grid, cell, numbers)).need:
                return cell
            numbers = without_lowest(numbers)
        cell = next_cell(grid, safe, cell)
    return -1


cdef int64_t first_of_the_shortest(Inquiry* inquiry, const uint64_t* safe,
                                   int32_t least) noexcept nogil:
    """No proof is shorter than `least`. Past the budget, later cells are left out."""
    cdef const Grid* grid = inquiry.solver.position.grid
    cdef int64_t work = 0, cell = next_cell(grid, safe, -1), easiest = cell
    cdef int32_t length, shortest = INT32_MAX
    cdef bint is_inside, has_been_inside = False
    while cell >= 0 and shortest > least and work <= 2 * MOST_INQUIRY_WORK:
        # The cells that touch no number all have one proof.
        is_inside = not block_of_nine(grid, inquiry.solver.position.opened, cell)
        if not (is_inside and has_been_inside):
            find_proof(inquiry, cell, False, shortest // A_NUMBER)
            length = inquiry.needed * A_NUMBER + inquiry.uses_total * THE_TOTAL
            if length < shortest:
                easiest, shortest = cell, length
            work += inquiry.work
        has_been_inside |= is_inside
        cell = next_cell(grid, safe, cell)
    return easiest


cdef int64_t easiest_among(Inquiry* inquiry, const uint64_t* safe) noexcept nogil:
    cdef int64_t left = inquiry.mines - count_plane(inquiry.solver.position.grid, inquiry.mined)
    cdef bint has_total = inquiry.mines >= 0
    if has_total and left == 0:
        return first_of_the_shortest(inquiry, safe, THE_TOTAL)
    cdef int64_t cell = first_beside_a_met_number(inquiry, safe)
    if cell >= 0:
        return cell
    if has_total and left <= 8:     # one number may hold all the mines that are left
        return first_of_the_shortest(inquiry, safe, A_NUMBER + THE_TOTAL)
    return first_of_the_shortest(inquiry, safe, 2 * A_NUMBER)


cdef int64_t easiest_safe_cell(Question question) except -1:
    cdef Arena arena = Arena("the hint")
    cdef uint64_t* safe = make_plane(question.grid, arena)
    cdef Inquiry inquiry
    cdef int64_t cell
    memcpy(safe, question.solver.safe, question.grid.words * sizeof(uint64_t))
    question.begin_inquiry(&inquiry, arena)
    with nogil:
        cell = easiest_among(&inquiry, safe)
    question.check(inquiry.failure)
    return cell


def find_hint(Question question not None):
    question.examine(False)
    if first_safe_cell(question.solver) < 0:
        raise ValueError("expected a position with a safe cell")
    return divmod(easiest_safe_cell(question), question.grid.pitch)
