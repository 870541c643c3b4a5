"""JSMinesweeper's `.mine`: a `WIDTHxHEIGHTxMINES` line, then the rows of a position."""

import re
from collections.abc import Sequence

from fastmines._formats.cells import sized_rows
from fastmines._formats.grids import Document, FileGrid, Kind, Rows, only_layout
from fastmines._formats.text import Sample, decode, lines_under_title
from fastmines.errors import FormatError

HEADER = re.compile(r"['\"]?([0-9]{1,40}) ?[xX×] ?([0-9]{1,40}) ?[xX×] ?([0-9]{1,40})[\s,;'\"]*$")
_SPELLINGS = str.maketrans("OI?", "FHM")


def recognise(sample: Sample) -> bool:
    """A row with `x` for hidden can look like a header, but not above this format's letters."""
    header, below = sample.opening(HEADER)
    return bool(header and (len(below) != len(header[0]) or re.search("[HFIO]", below.upper())))


def read(data: bytes) -> Document:
    lines = (line for line in lines_under_title(decode(data), HEADER) if line[1].strip(",; "))
    first, line = next(lines, (1, ""))
    if not (header := HEADER.match(line)):
        raise FormatError(f"line {first}: expected WIDTHxHEIGHTxMINES, not {line!r:.40}")
    width, height, mines = map(int, header.groups())
    block = sized_rows(lines, first, height, width)
    for number, _ in lines:
        raise FormatError(f"line {number}: the header gives only {height} rows")
    if mines > width * height:
        raise FormatError(f"line {first}: {mines} mines do not fit in {width * height} cells")
    for number, row in block:
        if stray := re.search("(?ai)[^0-8FOHIM?]", str(row)):
            raise FormatError(f"line {number}: {stray[0]!r} is not 0 to 8, F, O, H, I, M or ?")
    cells = "".join(str(row) for _, row in block).upper().translate(_SPELLINGS)
    return Document([FileGrid(cells.encode(), width, mines, Kind.POSITION)])


def write(layouts: Sequence[Rows]) -> bytes:
    """As the position in which every mine is flagged."""
    rows = only_layout(layouts, "a .mine file")
    cells = "\n".join(rows).translate(str.maketrans("*.", "FH"))
    return f"{len(rows[0])}x{len(rows)}x{cells.count('F')}\n{cells}\n".encode()
