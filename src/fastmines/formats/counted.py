"""UVa 10189: `rows cols`, then that many lines of `*` and `.`, repeated until `0 0`."""

import re
from collections.abc import Sequence

from fastmines.errors import FormatError
from fastmines.formats._cells import grids_of
from fastmines.formats._grids import Block, Document, Rows, check_header, check_width
from fastmines.formats._marks import NO_MARKS, Marks
from fastmines.formats._text import Sample, decode, lines_under_title, without_separators

HEADER = re.compile(r"['\"]?([0-9]{1,40})[ \t,;'\"]+([0-9]{1,40})[ \t,;'\"]*$")


def recognise(sample: Sample) -> bool:
    """Two numbers could also be the first row of a narrow grid, or the size of any other."""
    for line, below in sample.openings:
        if header := HEADER.match(line):
            row, numbers = without_separators(below), without_separators(line)
            if not below:
                return line == "0 0" or len(numbers) > 2
            if row and not row.strip("*."):
                return "." in row or len(row) == int(header[2])
            is_closed = sample.text.rstrip().endswith("\n0 0") and numbers.strip("01")
            return bool(is_closed) and not row.strip("01") and len(row) == int(header[2]) > 2
    return False


def read(data: bytes, marks: Marks = NO_MARKS) -> Document:
    blocks: list[Block] = []
    lines = ((n, line) for n, line in lines_under_title(decode(data), HEADER) if line.strip(",;"))
    for number, line in lines:
        if not (header := HEADER.match(line)):
            raise FormatError(f"line {number}: expected `rows cols`, not {line!r:.40}")
        rows, cols = map(int, header.groups())
        if rows == cols == 0:
            for after, _ in lines:
                raise FormatError(f"line {after}: there is more after the closing `0 0`")
            return Document(grids_of(blocks, marks) if blocks else [])
        check_header(number, rows, cols)
        blocks.append([_row(at, *row, cols) for at, row in zip(range(rows), lines, strict=False)])
        if len(blocks[-1]) < rows:
            raise FormatError(
                f"line {number}: the header gives {rows} rows, but {len(blocks[-1])} follow"
            )
    return Document(grids_of(blocks, marks))


def _row(at: int, number: int, line: str, cols: int) -> tuple[int, Sequence[str]]:
    row = without_separators(line)
    check_width(number, at, len(row), cols, "the header gives")
    return number, row


def write(layouts: Sequence[Rows]) -> bytes:
    grids = (f"{len(rows)} {len(rows[0])}\n" + "\n".join(rows) + "\n" for rows in layouts)
    return ("".join(grids) + "0 0\n").encode()
