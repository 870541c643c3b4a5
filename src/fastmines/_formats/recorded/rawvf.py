"""RAWVF, a recording as text: `Key: value` lines, `Board:` and its rows, then `Events:`."""

import re
from collections.abc import Iterator
from itertools import chain, dropwhile

import numpy as np

from fastmines._formats.documents import Document
from fastmines._formats.grids import Grids
from fastmines._formats.lines import Line, filled_lines, without_separators
from fastmines._formats.places import check_header, check_width
from fastmines._formats.recorded.common import (
    checked_cell_size,
    milliseconds_in,
    other_rules,
    recorded,
)
from fastmines._formats.recorded.mouse import Action, Claims, Ending, Event, Opened, Tape
from fastmines._formats.source import Source
from fastmines.errors import FormatError

_KEY = r"(?im)^[ \t'\"]*(%s) ?:"  # one of these words, at the start of a line
_HEADER_LENGTH, _CELL_SIZE = 4096, 16
_ROW = re.compile("[*0]+|[*.]+")
_AFTER_BOARD = re.compile(r".*:|-?\d+\.\d+\s+[a-z]")  # FreeSweeper leaves out `Events:`
_OTHER_RULES = ["SuperFlag", "Lives", "Autoflag", "Lawnmower", "ElmarTechnique", "NonoMouse"]
_ENDINGS: dict[str, Ending] = {
    "won": "won", "win": "won", "lost": "lost", "loss": "lost", "boom": "lost", "blast": "lost",
    "nonstandard": "abandoned",
}  # fmt: skip

_ACTIONS: dict[str, Action] = {
    "lc": "left down", "lr": "left up", "rc": "right down", "rr": "right up", "mc": "middle down",
    "mr": "middle up", "sc": "shift down", "mt": "switch marks",
}  # fmt: skip
_IGNORED = {"mv", "sx", "sy", "start", "solved", *_ENDINGS}
# A time, or the name of a button's event whose time is lost or damaged.
_EVENT_START = re.compile(rf"-?\d|(?:\S+\s+)?(?:{'|'.join(_ACTIONS)})\s")
_EVENT = re.compile(
    r"""(?P<time>-?\d{1,9}(?:[.,]\d{1,20})?) \s+ (?P<name>[a-z]+)
        (?: \s+ (?P<col>-?\d{1,9}) \s+ (?P<row>-?\d{1,9}) )?
        (?: \s* \( (?P<x>-?\d{1,9}) \s+ (?P<y>-?\d{1,9}) \) )?""",
    re.VERBOSE,
)
# As the specification spells it, and as the reference parser does.
_OPENED = re.compile(r"(?:number|cell opened \(number )([0-8])\)?\s+(\d{1,9})\s+(\d{1,9})")


class _Header(dict[str, Line]):
    """The line and the value of each key, in lower case."""

    def text(self, key: str) -> str:
        return self[key][1] if key in self else ""

    def number(self, key: str) -> int:
        if key not in self:
            raise FormatError(f"a RAWVF recording has a `{key.title()}:` line above its board")
        line, value = self[key]
        if not re.fullmatch("[0-9]{1,9}", value):
            raise FormatError(f"line {line}: {key.title()} is a whole number, not {value!r:.40}")
        return int(value)


def recognise(source: Source) -> bool:
    text = source.text_if_any[:_HEADER_LENGTH].lower()
    keys = re.findall(_KEY % "width|height|mines|board|events|raw_time|rawvf_version", text)
    has_size = keys.count("width") == keys.count("height") == 1
    has_board = not {"board", "events", "raw_time"}.isdisjoint(keys)
    is_more_than_a_title = not {"mines", "events", "rawvf_version"}.isdisjoint(keys)
    return has_size and has_board and is_more_than_a_title


def read(source: Source) -> Document:
    header, heading, lines = _header_of(source.text)
    rows, cols = header.number("height"), header.number("width")
    check_header(header["height"][0], rows, cols)
    board = _board_of(lines, rows, cols)
    if len(board) != rows:
        raise FormatError(f"line {heading}: the height is {rows}, but {len(board)} rows follow")
    cells = np.frombuffer("".join(row for _, row in board).encode(), np.uint8)
    grid = Grids.of_layouts(cells.reshape(rows, cols) == ord("*"))
    if "mines" in header:  # LlamaSweeper leaves it out
        grid = grid.stating(total=header.number("mines"))
    stated = header.text("3bv") or header.text("bbbv")
    bbbv = int(stated) if re.fullmatch("[0-9]{1,9}", stated) else 0
    return recorded(grid, bbbv, lambda: _tape(header, source.text, board[-1][0]))


def _header_of(text: str) -> tuple[_Header, int, Iterator[Line]]:
    """With the number of the line that starts the board, and the lines from its first row on."""
    header, lines = _Header(), filled_lines(text)
    has_heading = re.search(_KEY % "board", text)  # the reference parser leaves it out
    for number, line in lines:
        key, _, value = line.lower().partition(":")
        key = without_separators(key)
        if key == "board":
            return header, number, lines
        if not has_heading and header.keys() >= {"width", "height"} and _ROW.fullmatch(key):
            return header, number, chain([(number, line)], lines)
        header[key] = number, " ".join(value.strip(" \t,;'\"").split())
    raise FormatError("a RAWVF recording has a `Board:` line, and then rows of `*` and `0`")


def _board_of(lines: Iterator[Line], rows: int, cols: int) -> list[Line]:
    board: list[Line] = []
    for number, line in lines:
        row = without_separators(line)
        is_row = len(row) == cols and _ROW.fullmatch(row)
        if _AFTER_BOARD.match(line) or (len(board) == rows and not is_row):
            break
        check_width(number, len(board), len(row), cols, "the width is")
        if not is_row:
            raise FormatError(f"line {number}: a row has `*` and `0`, not {row!r:.40}")
        board.append((number, row))
    return board


def _tape(header: _Header, text: str, last_row: int) -> Tape:
    def lines() -> Iterator[Line]:
        """Those of the events, in lower case, less the many moves."""
        below = dropwhile(lambda line: line[0] <= last_row, filled_lines(text))
        return ((n, line.lower().strip("'\",; \t")) for n, line in below if " mv " not in line)

    return Tape(
        _events(lines(), _cell_size(header, lines())),
        question_marks="on" in (header.text("marks"), header.text("questionmarks")),
        claims=lambda: _claims(header, lines()),
        other_rules=_other_rules(header),
        left_chords=header.text("superclick") == "on",
    )


def _other_rules(header: _Header) -> str:
    for name in _OTHER_RULES:
        value = header.text(name.lower())
        if value not in ("", "off", "0") and (name, value) != ("Lives", "1"):
            return f"with `{name}: {value.title():.40}`"
    is_marathon = header.text("level") == "marathon"
    return other_rules("marathon" if is_marathon else header.text("mode") or "classic")


def _cell_size(header: _Header, lines: Iterator[Line]) -> int | None:
    """In pixels. If unstated it is the usual one, unless the events' columns belie that."""
    if "squaresize" in header:
        return checked_cell_size(header.number("squaresize"))
    events, cols = (_EVENT.match(line) for _, line in lines), header.number("width")
    places = ((int(one["col"]), int(one["x"])) for one in events if one and one["col"] and one["x"])
    fits = all(abs(x // _CELL_SIZE + 1 - col) <= 1 for col, x in places if 1 < col < cols)
    return _CELL_SIZE if fits else None


def _events(lines: Iterator[Line], size: int | None) -> Iterator[Event]:
    """Programs count the cells from 0 or from 1, so pixels are trusted if their `size` is known."""
    has_pixels = False
    for number, line in lines:
        if not _EVENT_START.match(line):
            continue  # it tells of a cell
        event = _EVENT.match(line)
        if event and event["name"] in _IGNORED:
            continue
        if not event or event["name"] not in _ACTIONS:
            raise _no_event(number, line)
        if event["x"] and size:
            has_pixels, cell = True, (int(event["y"]) // size, int(event["x"]) // size)
        elif event["name"] == "mt":
            cell = 0, 0
        elif event["col"] and not has_pixels:  # among others that have them, it was cut short
            cell = int(event["row"]) - 1, int(event["col"]) - 1
        else:
            raise _no_event(number, line)
        yield milliseconds_in(event["time"]), _ACTIONS[event["name"]], *cell


def _no_event(number: int, line: str) -> FormatError:
    return FormatError(f"line {number}: {line!r:.60} is no mouse event")


def _claims(header: _Header, lines: Iterator[Line]) -> Claims:
    endings, opened, time = {_ENDINGS.get(header.text("status"))}, [], 0
    # The reference parser puts a click just above or left of the board on it, and then errs.
    has_strayed = False
    for _, line in lines:
        event = _EVENT.match(line)
        if event and event["name"] in _ACTIONS:
            time = milliseconds_in(event["time"])
            has_strayed = has_strayed or "-" in f"{event['x']}{event['y']}"
        elif cell := _OPENED.fullmatch(line):
            number, col, row = map(int, cell.groups())
            if line.startswith("number") or not has_strayed:
                opened.append(Opened(time, (row - 1, col - 1), number))
        else:
            endings.add(_ENDINGS.get(event["name"] if event else line))
    stated = tuple(sorted(ending for ending in endings if ending))
    if len(stated) > 1:
        raise FormatError(f"the recording says both that it was {' and '.join(stated)}")
    milliseconds = milliseconds_in(header.text("time") or header.text("raw_time"))
    return Claims(stated or ("won", "lost"), milliseconds, opened)
