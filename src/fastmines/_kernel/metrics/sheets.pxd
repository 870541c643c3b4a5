# The scratch of `groups`. It stands apart so that those who only hold it need no vectors.

from libc.stdint cimport int64_t, uint32_t


# An unbroken stretch of cells in a row.
cdef struct RowRun:
    int64_t first, stop     # columns
    int64_t parent          # another run of its group, or itself

# A sheet is a plane in halves of words. Each row then starts at a half, so the rows above and below
# are plain offsets, and compilers turn a loop over it into vectors.
cdef struct Sheets:
    int64_t halves, pitch   # in a sheet, and in a row
    uint32_t* spare
    RowRun* runs            # two rows of them
