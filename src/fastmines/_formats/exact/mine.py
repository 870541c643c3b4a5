"""JSMinesweeper's `.mine`: a `WIDTHxHEIGHTxMINES` line, then the rows of a position."""

import re
from collections.abc import Sequence

import numpy as np

from fastmines._core.types import Layout
from fastmines._formats.disk import Piece
from fastmines._formats.documents import Document
from fastmines._formats.exact.sized import sized_rows
from fastmines._formats.grids import Facts, Grids, Kind, Legend
from fastmines._formats.lines import lines_under_title
from fastmines._formats.marks import COVERED
from fastmines._formats.printing import only_layout, printed, spelled
from fastmines._formats.source import Source
from fastmines.errors import FormatError
from fastmines.views import FLAG, HIDDEN

HEADER = re.compile(r"['\"]?([0-9]{1,40}) ?[xX×] ?([0-9]{1,40}) ?[xX×] ?([0-9]{1,40})[\s,;'\"]*$")
_MEANINGS = {"F": FLAG, "O": FLAG, "H": HIDDEN, "I": HIDDEN, "?": COVERED, "M": COVERED}
_MEANINGS |= {str(number): number for number in range(9)}
_LEGEND = Legend({ord(mark): meaning for mark, meaning in _MEANINGS.items()}, {}, Kind.POSITION)


def recognise(source: Source) -> bool:
    """A row with `x` for hidden can look like a header, but not above this format's letters."""
    header, below = source.opening(HEADER)
    return bool(header and (len(below) != len(header[0]) or re.search("[HFIO]", below.upper())))


def read(source: Source) -> Document:
    lines = (line for line in lines_under_title(source.text, HEADER) if line[1].strip(",; "))
    first, line = next(lines, (1, ""))
    if not (header := HEADER.match(line)):
        raise FormatError(f"line {first}: expected WIDTHxHEIGHTxMINES, not {line!r:.40}")
    width, height, mines = map(int, header.groups())
    block = sized_rows(lines, first, height, width)
    if more := next(lines, None):
        raise FormatError(f"line {more[0]}: the header gives only {height} rows")
    if mines > width * height:
        raise FormatError(f"line {first}: {mines} mines do not fit in {width * height} cells")
    for number, row in block:
        if stray := re.search("(?ai)[^0-8FOHIM?]", row):
            raise FormatError(f"line {number}: {stray[0]!r} is not 0 to 8, F, O, H, I, M or ?")
    cells = "".join(row for _, row in block).upper().encode()
    codes = np.frombuffer(cells, np.uint8).reshape(1, height, width)
    numbers = np.array([[number for number, _ in block]], np.int32)
    return Document([Grids(codes, _LEGEND, numbers, [Facts(mines)])])


def write(stacks: Sequence[Layout]) -> list[Piece]:
    """As the position in which every mine is flagged."""
    layout = only_layout(stacks, "a .mine file")
    header = f"{layout.shape[1]}x{layout.shape[0]}x{np.count_nonzero(layout)}\n"
    return [printed(spelled(layout[None], "H", "F"), before=header)]
