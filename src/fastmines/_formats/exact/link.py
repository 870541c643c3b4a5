"""Board links, `?b=…&m=…`, and puzz.link's, one a line. They are parsed, never fetched."""

import re
import warnings
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from fastmines._core.types import Layout
from fastmines._formats.disk import Piece
from fastmines._formats.documents import Document
from fastmines._formats.grids import Grids, Kind, Legend
from fastmines._formats.lines import lines_under_title
from fastmines._formats.places import check_header
from fastmines._formats.printing import printed
from fastmines._formats.source import Shape, Source
from fastmines.errors import FormatError
from fastmines.views import HIDDEN

START = re.compile(r"(\S{0,2000}[?&#]|['\"])?([bm]=|mines(_edit)?/)", re.IGNORECASE)
_PUZZLE = re.compile(r"mines(?:_edit)?/(?:v:/)?([0-9]{1,9})/([0-9]{1,9})/([^/\s'\">)]*)")
_RUNS = {ord("g") + n: "H" * (n + 1) for n in range(20)}
_PUZZLE_LEGEND = Legend({ord("H"): HIDDEN} | {ord("0") + n: n for n in range(9)}, {}, Kind.POSITION)
_PARAMETER = re.compile(r"(?:^|[?&#;'\"])([bm])=([^&#\s'\"]*)")
_PRESETS = {"1": (9, 9), "2": (16, 16), "3": (16, 30)}
_MOST_SIDE_ON_SITES = 100
_DIGITS, _DIGIT_BITS = "0123456789abcdefghijklmnopqrstuv", 5
_TO_VALUES = bytes.maketrans(_DIGITS.encode(), bytes(range(len(_DIGITS))))


class _Link(NamedTuple):
    shape: Shape
    is_puzzle: bool
    body: str
    """A puzzle's cells, or the digits of a layout."""


def recognise(source: Source) -> bool:
    return bool(source.opening(START)[0])


def read(source: Source) -> Document:
    links = (_link_on(number, line) for number, line in lines_under_title(source.text, START))
    stacks = []
    for (shape, is_puzzle), run in groupby(links, lambda link: (link.shape, link.is_puzzle)):
        bodies = "".join(link.body for link in run).encode()
        stacks.append(_puzzles(bodies, shape) if is_puzzle else _layouts(bodies, shape))
    return Document(stacks)


def _link_on(number: int, line: str) -> _Link:
    try:
        return _puzzle_link(url) if (url := _PUZZLE.search(line)) else _layout_link(line)
    except FormatError as error:
        error._locate(f"line {number}")
        raise


def _puzzle_link(url: re.Match[str]) -> _Link:
    cols, rows, body = int(url[1]), int(url[2]), url[3]
    check_header(0, rows, cols)
    if odd := re.search("[^0-8g-z]", body):
        raise FormatError(f"{odd[0]!r} is not a number from 0 to 8, or g to z for hidden cells")
    if (size := sum(len(_RUNS.get(ord(run), run)) for run in body)) != rows * cols:
        raise FormatError(f"the link is for {rows} rows by {cols} columns, but has {size} cells")
    return _Link((rows, cols), True, body.translate(_RUNS))


def _layout_link(line: str) -> _Link:
    match sorted(_PARAMETER.findall(line.lower())):
        case [("b", size), ("m", digits)]:
            rows, cols = _shape_of(size)
        case _:
            raise FormatError("a board link has one b= and one m=")
    length = _digits_for(rows * cols)
    if len(digits) != length or digits.strip(_DIGITS):
        raise FormatError(
            f"for {rows} rows by {cols} columns, m is {length} characters of 0-9 and a-v, "
            f"but it has {len(digits)}: {digits!r:.30}"
        )
    spare_bits = length * _DIGIT_BITS - rows * cols
    if _DIGITS.index(digits[-1]) % 2**spare_bits:
        raise FormatError("m has a mine past the last cell")
    return _Link((rows, cols), False, digits)


@lru_cache
def _shape_of(size: str) -> Shape:
    if size not in _PRESETS and not re.fullmatch("[0-9]{2,40}", size):
        raise FormatError(f"b is 1, 2, 3, or a width and height, not {size!r:.40}")
    half = len(size) // 2
    rows, cols = _PRESETS.get(size) or (int(size[half:]), int(size[:half]))
    check_header(0, rows, cols)
    return rows, cols


def _digits_for(cells: int) -> int:
    return -(-cells // _DIGIT_BITS)


def _puzzles(cells: bytes, shape: Shape) -> Grids:
    return Grids(np.frombuffer(cells, np.uint8).reshape(-1, *shape), _PUZZLE_LEGEND)


def _layouts(digits: bytes, shape: Shape) -> Grids:
    cells = shape[0] * shape[1]
    values = np.frombuffer(digits.translate(_TO_VALUES), np.uint8) << np.uint8(8 - _DIGIT_BITS)
    bits = np.unpackbits(values[:, None], axis=1, count=_DIGIT_BITS)
    padded = bits.reshape(-1, _digits_for(cells) * _DIGIT_BITS)
    return Grids.of_layouts(np.ascontiguousarray(padded[:, :cells]).reshape(-1, *shape))


def write(stacks: Sequence[Layout]) -> list[Piece]:
    if any(max(stack.shape[1:]) > _MOST_SIDE_ON_SITES for stack in stacks):
        warnings.warn(
            f"the sites that take links stop at {_MOST_SIDE_ON_SITES} cells a side, and would "
            "refuse this layout or open another board; fastmines reads it back whole",
            stacklevel=4,  # the caller of write_layouts
        )
    return list(map(_links, stacks))


def _links(stack: Layout) -> Piece:
    count, rows, cols = stack.shape
    width = len(str(max(rows, cols)))
    presets = (name for name, shape in _PRESETS.items() if shape == (rows, cols))
    size = next(presets, f"{cols:0{width}}{rows:0{width}}")
    mines, values = stack.reshape(count, -1), np.zeros((count, _digits_for(rows * cols)), np.uint8)
    for place in range(_DIGIT_BITS):
        bits = mines[:, place::_DIGIT_BITS]
        values <<= 1
        values[:, : bits.shape[1]] |= bits
    digits = np.frombuffer(_DIGITS.encode(), np.uint8)[values]
    return printed(digits[:, None], before=f"?b={size}&m=")
