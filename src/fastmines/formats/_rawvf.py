"""RAWVF, a replay as text: `Key: value` lines, `Board:` and its rows, then `Events:`."""

import re
from collections.abc import Iterator
from itertools import takewhile

from fastmines.errors import FormatError
from fastmines.formats._cells import grids_of
from fastmines.formats._grids import Block, Document, check_header, check_width
from fastmines.formats._replays import first_click
from fastmines.formats._text import Sample, decode, filled_lines, without_separators

_KEY = re.compile(r"^[ \t'\"]*(width|height|mines|board) ?:", re.MULTILINE)
_HEADER_LENGTH, _CELL_SIZE = 4096, 16
_EVENTS = re.compile(r".*:|-?\d+\.\d+\s+[a-z]")  # FreeSweeper leaves out their heading
# The time, then perhaps the column and row from 1, then the place in pixels.
_RELEASE = r"(?i)\S+\s+lr\s+(?:(\d{1,9})\s+(\d{1,9})|\((\d{1,9})\s+(\d{1,9})\))"


def recognise(sample: Sample) -> bool:
    keys = _KEY.findall(sample.text[:_HEADER_LENGTH].lower())
    return sorted(keys) == ["board", "height", "mines", "width"]


def read(data: bytes) -> Document:
    lines, values = filled_lines(decode(data)), {}
    for number, line in lines:
        key, _, value = without_separators(line).lower().partition(":")
        if key == "board":
            break
        values[key] = number, value
    else:
        raise FormatError("a RAWVF replay has a `Board:` line")
    rows, cols, total = (_number(values, key) for key in ("height", "width", "mines"))
    check_header(values["height"][0], rows, cols)
    block: Block = []
    for at, line in takewhile(lambda line: not _EVENTS.match(line[1]), lines):
        block.append((at, row := without_separators(line)))
        check_width(at, len(block) - 1, len(row), cols, "the width is")
    if len(block) != rows:
        raise FormatError(f"line {number}: the height is {rows}, but {len(block)} rows follow")
    grid = grids_of([block])[0]._replace(total=total, written=None)
    stated = (values[key][1] for key in ("3bv", "bbbv") if key in values)
    bbbv = next((int(value) for value in stated if re.fullmatch("[0-9]{1,9}", value)), 0)
    size = _number(values, "squaresize") if "squaresize" in values else _CELL_SIZE
    return Document.of_game(grid, first_click(grid, _releases(lines, size)), bbbv)


def _number(values: dict[str, tuple[int, str]], key: str) -> int:
    if key not in values:
        raise FormatError(f"a RAWVF replay has a `{key.title()}:` line above its board")
    line, value = values[key]
    if not re.fullmatch("[0-9]{1,9}", value):
        raise FormatError(f"line {line}: {key.title()} is a whole number, not {value!r:.40}")
    return int(value)


def _releases(events: Iterator[tuple[int, str]], size: int) -> Iterator[tuple[int, int]]:
    for _, line in events:
        if release := re.match(_RELEASE, line):
            col, row, x, y = release.groups()
            if row:
                yield int(row) - 1, int(col) - 1
            elif size:
                yield int(y) // size, int(x) // size
