"""Board links, `?b=…&m=…`, and puzz.link's, one a line. They are parsed, never fetched."""

import re
import warnings
from collections.abc import Sequence

from fastmines._formats.grids import Document, FileGrid, Kind, Rows, check_header, cut, naming
from fastmines._formats.text import Sample, decode, lines_under_title
from fastmines.errors import FormatError

START = re.compile(r"(\S{0,2000}[?&#]|['\"])?([bm]=|mines(_edit)?/)", re.IGNORECASE)
_PUZZLE = r"mines(?:_edit)?/(?:v:/)?([0-9]{1,9})/([0-9]{1,9})/([^/\s'\">)]*)"
_RUNS = {ord("g") + n: "H" * (n + 1) for n in range(20)}
_PARAMETER = r"(?i)(?:^|[?&#;'\"])([bm])=([^&#\s'\"]*)"
_PRESETS = {"1": (9, 9), "2": (16, 16), "3": (16, 30)}
_MOST_SIDE_ON_SITES = 100
_DIGITS = "0123456789abcdefghijklmnopqrstuv"
_CELLS = {digit: f"{n:05b}".replace("0", ".").replace("1", "*") for n, digit in enumerate(_DIGITS)}
_DIGIT_OF = {cells: digit for digit, cells in _CELLS.items()}


def recognise(sample: Sample) -> bool:
    return bool(sample.opening(START)[0])


def read(data: bytes) -> Document:
    grids = []
    for number, line in lines_under_title(decode(data), START):
        with naming(f"line {number}"):
            grids.append(_position(url) if (url := re.search(_PUZZLE, line)) else _layout(line))
    return Document(grids)


def _position(url: re.Match[str]) -> FileGrid:
    check_header(0, rows := int(url[2]), cols := int(url[1]))
    if odd := re.search("[^0-8g-z]", url[3]):
        raise FormatError(f"{odd[0]!r} is not a number from 0 to 8, or g to z for hidden cells")
    if (size := sum(max(1, int(run, 36) - 15) for run in url[3])) != rows * cols:
        raise FormatError(f"the link is for {rows} rows by {cols} columns, but has {size} cells")
    return FileGrid(url[3].translate(_RUNS).encode(), cols, None, Kind.POSITION)


def _layout(line: str) -> FileGrid:
    parameters = sorted(re.findall(_PARAMETER, line.lower()))
    if [name for name, _ in parameters] != ["b", "m"]:
        raise FormatError("a board link has one b= and one m=")
    (_, size), (_, mines) = parameters
    if size not in _PRESETS and not re.fullmatch("[0-9]{2,40}", size):
        raise FormatError(f"b is 1, 2, 3, or a width and height, not {size!r:.40}")
    half = len(size) // 2
    rows, cols = _PRESETS.get(size) or (int(size[half:]), int(size[:half]))
    check_header(0, rows, cols)
    if len(mines) != (length := -(-rows * cols // 5)) or not re.fullmatch("[0-9a-v]*", mines):
        raise FormatError(
            f"for {rows} rows by {cols} columns, m is {length} characters of 0-9 and a-v, "
            f"but it has {len(mines)}: {mines!r:.30}"
        )
    cells = "".join(map(_CELLS.__getitem__, mines))
    if "*" in cells[rows * cols :]:
        raise FormatError("m has a mine past the last cell")
    return FileGrid.of_layout(cells[: rows * cols], cols)


def _link(rows: Rows) -> str:
    shape = height, width = len(rows), len(rows[0])
    digits = len(str(max(shape)))
    presets = (name for name, preset in _PRESETS.items() if preset == shape)
    size = next(presets, f"{width:0{digits}}{height:0{digits}}")
    mines = "".join(_DIGIT_OF[cells.ljust(5, ".")] for cells in cut("".join(rows), 5))
    return f"?b={size}&m={mines}\n"


def write(layouts: Sequence[Rows]) -> bytes:
    if any(max(len(rows), len(rows[0])) > _MOST_SIDE_ON_SITES for rows in layouts):
        warnings.warn(
            f"the sites that take links stop at {_MOST_SIDE_ON_SITES} cells a side, and would "
            "refuse this layout or open another board; fastmines reads it back whole",
            stacklevel=4,  # the caller of write_layouts
        )
    return "".join(map(_link, layouts)).encode()
