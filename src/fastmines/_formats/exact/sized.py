"""Rows under a header that gives their size exactly."""

from collections.abc import Iterator
from itertools import islice

from fastmines._formats.lines import Line, without_separators
from fastmines._formats.places import check_header, check_width
from fastmines.errors import FormatError


def sized_rows(lines: Iterator[Line], header: int, rows: int, cols: int) -> list[Line]:
    """The next lines, less anything that parts their cells. `header` is the number of its line."""
    check_header(header, rows, cols)
    block = [(number, without_separators(line)) for number, line in islice(lines, rows)]
    for at, (number, row) in enumerate(block):
        check_width(number, at, len(row), cols, "the header gives")
    if len(block) < rows:
        raise FormatError(f"line {header}: the header gives {rows} rows, but {len(block)} follow")
    return block
