# Which cells of a caller's grid hold a mark.

from cpython.object cimport PyObject
from libc.stdint cimport uint64_t

from ..base.marks cimport BYTES, TEXT, is_several
from .callers_grid cimport CallersGrid, add_work
from .flood cimport Patch
from .wanted cimport Others, Wanted, want


# The default labels of a view, and the one label of a mask.
cdef tuple COUNTS, ALL_TRUE
cdef object ZERO, ONE

# Makes the reads find the equals of `mark`. Keep the result alive for as long as the grid.
cdef object look_for(CallersGrid* grid, object mark)
# The same for a value that the grid can hold as it is, which `read_equals` then finds.
cdef int want_value(Wanted* wanted, const CallersGrid* grid, object value) except -1
# Whether any cell holds a mark. It stops at the first.
cdef bint holds_mark(CallersGrid* grid) except -1
# The nine labels as this grid's cells, for `labels=`. Call it after `look_for`.
cdef tuple labels_for(const CallersGrid* grid, object labels)
# Raises if a later read would mistake one of the labels for a mark.
cdef int check_labels(const CallersGrid* grid, tuple labels) except -1
# For messages.
cdef str option_of(const CallersGrid* grid)
cdef str shown(object item)
# The halves of the inline functions below.
cdef list look_for_several(CallersGrid* grid, object mine)
cdef bint match_three_wide(const CallersGrid* grid, const Wanted* wanted, const Patch* patch,
                           uint64_t* matches) noexcept
cdef int read_any_width(CallersGrid* grid, const Wanted* wanted, const Patch* patch,
                        uint64_t* matches) except -1
cdef int read_several(CallersGrid* grid, const Patch* patch, uint64_t* matches) except -1


cdef inline object look_for_mines(CallersGrid* grid, object mine):
    """As `look_for`, but a set, list or tuple names several."""
    return look_for_several(grid, mine) if is_several(mine) else look_for(grid, mine)


cdef inline int read_equals(CallersGrid* grid, const Wanted* wanted, const Patch* patch,
                            uint64_t* matches) except -1:
    if patch.cols == 3 and wanted.is_plain and match_three_wide(grid, wanted, patch, matches):
        return add_work(grid, 3 * patch.rows)
    return read_any_width(grid, wanted, patch, matches)


cdef inline int read_patch(CallersGrid* grid, const Patch* patch, uint64_t* matches) except -1:
    """Sets a mask for each row of the patch."""
    if grid.mark_count > 1:
        return read_several(grid, patch, matches)
    return read_equals(grid, grid.marks, patch, matches)


cdef inline void look_for_truth(CallersGrid* grid, bint truth, Others others) noexcept:
    """For a grid of true and false, whose mark the caller has not named."""
    want(grid.marks, <PyObject*>ONE if truth else <PyObject*>ZERO, truth,
         grid.cell_type.kind not in (TEXT, BYTES), others)
    grid.marks[0].zero, grid.marks[0].one, grid.mark_count = <PyObject*>ZERO, <PyObject*>ONE, 1
