# The cells of a plane that lie within some distance of one cell, in row-major order.

from libc.stdint cimport int64_t, uint64_t

from .planes cimport Grid
from .words cimport bits_from, low_bits, lowest_bit, without_lowest


cdef enum:
    AT_ONCE = 32    # cells that are read

cdef struct BoxScan:
    const uint64_t* plane
    int64_t pitch, width
    int64_t row_start, stop     # the box's first cell in this row, and in the row after its last
    int64_t offset              # of `cells` within the row
    uint64_t cells              # read, and not yet given


cdef inline BoxScan scan_box(const Grid* grid, const uint64_t* plane, int64_t centre,
                             int64_t radius) noexcept nogil:
    cdef int64_t row = centre // grid.pitch, col = centre % grid.pitch
    cdef int64_t top = max(row - radius, 0), bottom = min(row + radius + 1, grid.rows)
    cdef int64_t left = max(col - radius, 0), right = min(col + radius + 1, grid.cols)
    return BoxScan(plane, grid.pitch, right - left, top * grid.pitch + left,
                   bottom * grid.pitch + left, -AT_ONCE, 0)


cdef inline int64_t next_in_box(BoxScan* scan) noexcept nogil:
    """Gives -1 after the last, and must not be asked again."""
    while not scan.cells:
        scan.offset += AT_ONCE
        if scan.offset >= scan.width:
            scan.row_start, scan.offset = scan.row_start + scan.pitch, 0
            if scan.row_start == scan.stop:
                return -1
        scan.cells = (bits_from(scan.plane, scan.row_start + scan.offset)
                      & low_bits(min(scan.width - scan.offset, <int64_t>AT_ONCE)))
    cdef int64_t cell = scan.row_start + scan.offset + lowest_bit(scan.cells)
    scan.cells = without_lowest(scan.cells)
    return cell
