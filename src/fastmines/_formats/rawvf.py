"""RAWVF, a recording as text: `Key: value` lines, `Board:` and its rows, then `Events:`."""

import re
from collections.abc import Iterator
from itertools import chain, dropwhile

from fastmines._formats.cells import grids_of
from fastmines._formats.grids import Block, Document, check_header, check_width
from fastmines._formats.mouse import Action, Ending, Event, Tape
from fastmines._formats.replays import checked_cell_size, other_rules, recorded
from fastmines._formats.text import Sample, decode, filled_lines, without_separators
from fastmines.errors import FormatError

_KEY = r"(?im)^[ \t'\"]*(%s) ?:"  # one of these words, at the start of a line
_SIZE_KEYS = {"width", "height", "mines"}
_HEADER_LENGTH, _CELL_SIZE = 4096, 16
_ROW = re.compile("[*0]+|[*.]+")
_AFTER_BOARD = re.compile(r".*:|-?\d+\.\d+\s+[a-z]")  # FreeSweeper leaves out `Events:`
# The time and the name, then the column and row from 1, or the place in pixels, or both.
_EVENT = (
    r"(-?\d{1,9}(?:[.,]\d{1,20})?)\s+([a-z]+)"
    r"(?:\s+(-?\d{1,9})\s+(-?\d{1,9}))?(?:\s*\((-?\d{1,9})\s+(-?\d{1,9})\))?"
)
_ACTIONS: dict[str, Action] = {
    "lc": "left down", "lr": "left up", "rc": "right down", "rr": "right up", "mc": "middle down",
    "mr": "middle up", "sc": "shift down", "mt": "switch marks",
}  # fmt: skip
# A time, or the name of a button's event whose time is lost or damaged.
_EVENT_START = rf"-?\d|(?:\S+\s+)?(?:{'|'.join(_ACTIONS)})\s"
_IGNORED = {"mv", "sx", "sy", "start", "won", "blast", "boom", "nonstandard", "solved"}

_Header = dict[str, tuple[int, str]]
"""Each key's line and value, in lower case and without spaces."""


def recognise(sample: Sample) -> bool:
    text = sample.text[:_HEADER_LENGTH].lower()
    sizes = sorted(re.findall(_KEY % "width|height|mines", text))
    return sizes == sorted(_SIZE_KEYS) and bool(re.search(_KEY % "board|events|raw_time", text))


def read(data: bytes) -> Document:
    text, header = decode(data), _Header()
    lines = filled_lines(text)
    has_heading = re.search(_KEY % "board", text)  # the reference parser leaves it out
    for number, line in lines:
        key, _, value = without_separators(line).lower().partition(":")
        if key == "board":
            break
        if not has_heading and header.keys() >= _SIZE_KEYS and _ROW.fullmatch(key):
            lines = chain([(number, line)], lines)
            break
        header[key] = number, value
    else:
        raise FormatError("a RAWVF recording has a `Board:` line, and then rows of `*` and `0`")
    rows, cols, total = (_number(header, key) for key in ("height", "width", "mines"))
    check_header(header["height"][0], rows, cols)
    block: Block = []
    for at, line in lines:
        row = without_separators(line)
        if _AFTER_BOARD.match(line) or (len(block) == rows and not _is_row(row, cols)):
            break
        block.append((at, row))
        check_width(at, len(block) - 1, len(row), cols, "the width is")
    if len(block) != rows:
        raise FormatError(f"line {number}: the height is {rows}, but {len(block)} rows follow")
    grid = grids_of([block])[0]._replace(total=total, written=None)
    stated = _value(header, "3bv") or _value(header, "bbbv")
    bbbv = int(stated) if re.fullmatch("[0-9]{1,9}", stated) else 0
    return recorded(grid, bbbv, lambda: _tape(header, text, block[-1][0]))


def _is_row(line: str, cols: int) -> bool:
    return len(line) == cols and bool(_ROW.fullmatch(line))


def _value(header: _Header, key: str) -> str:
    return header[key][1] if key in header else ""


def _number(header: _Header, key: str) -> int:
    if key not in header:
        raise FormatError(f"a RAWVF recording has a `{key.title()}:` line above its board")
    line, value = header[key]
    if not re.fullmatch("[0-9]{1,9}", value):
        raise FormatError(f"line {line}: {key.title()} is a whole number, not {value!r:.40}")
    return int(value)


def _tape(header: _Header, text: str, last_row: int) -> Tape:
    size = _number(header, "squaresize") if "squaresize" in header else _CELL_SIZE
    lines = dropwhile(lambda line: line[0] <= last_row, filled_lines(text))
    marks = "on" in (_value(header, "marks"), _value(header, "questionmarks"))
    endings: tuple[Ending, ...] = ("won",) if _value(header, "status") == "won" else ("won", "lost")
    is_marathon = _value(header, "level") == "marathon"
    mode = "marathon" if is_marathon else _value(header, "mode") or "classic"
    return Tape(_events(lines, checked_cell_size(size)), marks, endings, other_rules(mode))


def _events(lines: Iterator[tuple[int, str]], size: int) -> Iterator[Event]:
    pattern, has_pixels = re.compile(_EVENT), False
    for number, line in lines:
        # Other lines tell what a cell now shows, which the game will say for itself.
        if " mv " in line or not re.match(_EVENT_START, words := line.lower().strip("'\",; \t")):
            continue
        event = pattern.match(words)
        if event and event[2] in _IGNORED:
            continue
        # A line that lacks the pixels of those before it may have been cut inside a number.
        has_place = event and (event[5] or (event[3] and not has_pixels) or event[2] == "mt")
        if not (event and event[2] in _ACTIONS and has_place):
            raise FormatError(f"line {number}: {line!r:.60} is no mouse event")
        has_pixels |= bool(event[5])
        col, row, x, y = (int(figure or 0) for figure in event.groups()[2:])
        # The reference parser gives the pixels just above and left of the board to its edge.
        place = (row - 1, col - 1) if event[3] and min(x, y) >= 0 else (y // size, x // size)
        yield round(1000 * float(event[1].replace(",", "."))), _ACTIONS[event[2]], *place
