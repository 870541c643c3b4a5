"""RMV, a recording of Viennasweeper, in versions 1 and 2."""

import re
import struct
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from fastmines._formats.documents import Document
from fastmines._formats.recorded.common import (
    ACTIONS,
    Cursor,
    checked_cell_size,
    cut_short,
    other_rules,
    recorded,
    unknown_event,
)
from fastmines._formats.recorded.mouse import Claims, Ending, Event, Opened, Tape
from fastmines._formats.source import Source
from fastmines.errors import FormatError

MAGIC = b"*rmv"
_SECTIONS = {
    1: ["result", "program", "player", "board", "flags", "properties", "events", "checksum"],
    2: ["program", "player", "board", "flags", "properties", "extensions", "events", "checksum"],
}
# Version 1 has cells of one size, and counts pixels from the corner of the window.
_CELL_SIZE, _LEFT, _TOP = 16, 12, 56
# A run of moves, short moves, time stamps and other changes of cells; then the event of a button
# or of an opened number, if any. The run is bounded, as matching takes memory for each event.
_TO_NEXT_EVENT = re.compile(
    rb"(?s)(?:\x01.{8}|[\x09-\x0e\x1b\x1c]..|\x00.{4}){,999}(?:([\x02-\x07].{8})|([\x12-\x1a]..))?"
)
_OPENED_ZERO = 0x12
_ENDINGS: dict[bytes, Ending] = {b"\x0f": "lost", b"\x10": "won", b"\x11": "abandoned"}


class _Events(NamedTuple):
    buttons: bytes
    """Their events, joined."""
    opened: list[Opened]
    end: int
    """The byte at which the ending and its time should be."""


def recognise(source: Source) -> bool:
    return source.data.startswith(MAGIC + b"\0")


def read(source: Source) -> Document:
    data = source.data
    cursor = Cursor(data)
    if cursor.take(len(MAGIC)) != MAGIC:
        raise FormatError("an RMV recording starts with *rmv")
    if (version := cursor.number(2)) not in _SECTIONS:
        raise FormatError(f"RMV version {version} cannot be read, only 1 and 2")
    cursor.take(4 if version == 1 else 6)  # the program, and a size that version 2 gets wrong
    sizes = [cursor.number(4 if name == "events" else 2) for name in _SECTIONS[version]]
    bounds = list(accumulate(sizes, initial=cursor.at))
    places = dict(zip(_SECTIONS[version], map(slice, bounds, bounds[1:]), strict=True))
    if len(data) < places["board"].stop:
        raise cut_short(data, "mines")
    board = data[places["board"]]
    if len(board) != 8 + 2 * int.from_bytes(board[6:8]):
        raise FormatError(f"a board section of {len(board)} bytes does not fit its mine count")
    if version == 1:
        stated = re.search(rb"#3BV:([0-9]{1,5})#", data[places["result"]])
        bbbv = int(stated[1]) if stated else 0
    else:
        stated_bytes = data[places["properties"]][4:6]
        bbbv = int.from_bytes(stated_bytes, "little") if len(stated_bytes) == 2 else 0
    grid, section = Cursor(board, 4).mine_list(0), _events_in(data, places["events"])
    return recorded(grid, bbbv, lambda: _tape(data, version, places, section))


def _tape(data: bytes, version: int, places: dict[str, slice], section: _Events) -> Tape:
    buttons, opened, end = section
    marks, _, mode, _, _, _, size = data[places["properties"]].ljust(7, b"\0")[:7]
    if len(data) < places["events"].start:
        raise cut_short(data)
    flags = data[places["flags"]]
    if flags and len(flags) != 2 + 2 * int.from_bytes(flags[:2]):
        raise FormatError(f"a section of early flags of {len(flags)} bytes does not fit its count")
    size, left, top = (_CELL_SIZE, _LEFT, _TOP) if version == 1 else (checked_cell_size(size), 0, 0)
    endings = tuple(name for code, name in _ENDINGS.items() if data[end : end + 1] == code)

    def events() -> Iterator[Event]:
        yield from ((0, "early flag", row, col) for col, row in struct.iter_unpack("BB", flags[2:]))
        for code, time_and_keys, x, y in struct.iter_unpack(">BIhh", buttons):
            yield time_and_keys >> 8, ACTIONS[code], (y - top) // size, (x - left) // size
        if len(data) < places["events"].stop:
            raise cut_short(data)
        if end == places["events"].stop:
            raise FormatError(f"its events stop at byte {end} without an ending")
        if not endings:
            raise unknown_event(data, end)

    claims = Claims(endings, int.from_bytes(data[end + 1 : end + 4]), opened)
    return Tape(events(), bool(marks), lambda: claims, other_rules(mode))


def _events_in(data: bytes, place: slice) -> _Events:
    buttons, opened, time, at = bytearray(), [], 0, place.start
    for run in _TO_NEXT_EVENT.finditer(data, place.start, place.stop):
        if not run[0]:
            break
        at = run.end()
        if run[1]:
            buttons += run[1]
            time = int.from_bytes(run[1][1:4])
        elif run[2]:
            code, col, row = run[2]
            opened.append(Opened(time, (row, col), code - _OPENED_ZERO))
    return _Events(bytes(buttons), opened, at)
