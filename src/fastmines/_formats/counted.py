"""UVa 10189: `rows cols`, then that many lines of `*` and `.`, repeated until `0 0`."""

import re
from collections.abc import Sequence

from fastmines._formats.cells import grids_of, sized_rows
from fastmines._formats.grids import Block, Document, Rows
from fastmines._formats.marks import NO_MARKS, Marks
from fastmines._formats.text import Sample, decode, lines_under_title, without_separators
from fastmines.errors import FormatError

HEADER = re.compile(r"['\"]?([0-9]{1,40})[ \t,;'\"]+([0-9]{1,40})[ \t,;'\"]*$")


def recognise(sample: Sample) -> bool:
    """Two numbers could also be the first row of a narrow grid, or the size of any other."""
    header, below = sample.opening(HEADER)
    if not (header and (row := without_separators(below))):
        return bool(header and header[0] == "0 0")
    if (is_closed := sample.text.rstrip().endswith("\n0 0")) and not row.strip("01"):
        return len(row) == int(header[2]) > 2
    is_turned = len(row) == int(header[1]) and not is_closed  # that fits only as any other size
    return not row.strip("*.") and (len(row) == int(header[2]) or ("." in row and not is_turned))


def read(data: bytes, marks: Marks = NO_MARKS) -> Document:
    blocks: list[Block] = []
    lines = (line for line in lines_under_title(decode(data), HEADER) if line[1].strip(",;"))
    for number, line in lines:
        if not (header := HEADER.match(line)):
            raise FormatError(f"line {number}: expected `rows cols`, not {line!r:.40}")
        if not any(size := [*map(int, header.groups())]):
            for after, _ in lines:
                raise FormatError(f"line {after}: there is more after the closing `0 0`")
            return Document(grids_of(blocks, marks) if blocks else [])
        blocks.append(sized_rows(lines, number, *size))
    return Document(grids_of(blocks, marks))


def write(layouts: Sequence[Rows]) -> bytes:
    grids = (f"{len(rows)} {len(rows[0])}\n" + "\n".join(rows) + "\n" for rows in layouts)
    return ("".join(grids) + "0 0\n").encode()
