"""UVa 10189: `rows cols`, then that many lines of `*` and `.`, repeated until `0 0`."""

import re
from array import array
from collections.abc import Sequence

from fastmines._core.types import Layout
from fastmines._formats.coding import Codebook, Coded, check_marks, grids_in
from fastmines._formats.disk import Piece
from fastmines._formats.documents import Document
from fastmines._formats.exact.sized import sized_rows
from fastmines._formats.lines import lines_under_title, mentions_mines, without_separators
from fastmines._formats.printing import printed, spelled
from fastmines._formats.source import Source
from fastmines.errors import FormatError

HEADER = re.compile(r"['\"]?([0-9]{1,40})[ \t,;'\"]+([0-9]{1,40})[ \t,;'\"]*$")


def recognise(source: Source) -> bool:
    """Two numbers could also be the first row of a narrow grid, or the size of any other."""
    header, below = source.opening(HEADER)
    if not header:
        return False
    rows, cols, row = int(header[1]), int(header[2]), without_separators(below)
    if not row:
        return header[0] == "0 0"
    last_line = source.text.rstrip().rpartition("\n")[2]
    if mentions_mines(last_line):  # a total, which this format does not have
        return False
    is_closed = last_line == "0 0"
    if is_closed and not row.strip("01"):
        return len(row) == cols > 2
    if row.strip("*."):
        return False
    # A row of the wrong length is this format's error to report, unless the size is just turned.
    is_turned = len(row) == rows and not is_closed
    return len(row) == cols or ("." in row and not is_turned)


def read(source: Source) -> Document:
    if not (coded := _coded(source.text)):
        return Document([])
    stacks = grids_in(coded, source.options)
    check_marks(stacks)
    return Document(stacks)


def _coded(text: str) -> Coded | None:
    """None, if it says that it has no grid."""
    codebook, grids, numbers = Codebook(), list[str](), array("i")
    lines = (line for line in lines_under_title(text, HEADER) if line[1].strip(",;"))
    for number, line in lines:
        if not (header := HEADER.match(line)):
            raise FormatError(f"line {number}: expected `rows cols`, not {line!r:.40}")
        rows, cols = map(int, header.groups())
        if rows == cols == 0:
            if more := next(lines, None):
                raise FormatError(f"line {more[0]}: there is more after the closing `0 0`")
            if not grids:
                return None
            break
        block = sized_rows(lines, number, rows, cols)
        grids.append("".join(f"\n{row}" for _, row in block))
        numbers.extend([number, *(at for at, _ in block)])
    return Coded(codebook.characters("\n".join(grids)), codebook, numbers)


def write(stacks: Sequence[Layout]) -> list[Piece]:
    headers = (f"{stack.shape[1]} {stack.shape[2]}\n" for stack in stacks)
    grids = (
        printed(spelled(stack, ".", "*"), before=header)
        for stack, header in zip(stacks, headers, strict=True)
    )
    return [*grids, b"0 0\n"]
