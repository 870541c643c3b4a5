"""AVF, a recording of Minesweeper Arbiter."""

import re
from collections.abc import Iterator

from fastmines._formats.documents import Document
from fastmines._formats.grids import Grids
from fastmines._formats.recorded.common import (
    Cursor,
    cut_short,
    milliseconds_in,
    recorded,
    unknown_event,
)
from fastmines._formats.recorded.mouse import Action, Claims, Event, Tape
from fastmines._formats.source import Source
from fastmines.errors import FormatError

LEVEL_AT, CUSTOM = 5, 6
LEVELS = {3: (8, 8, 10), 4: (16, 16, 40), 5: (16, 30, 99)}
# As in "[0|22.5.2021.16:39:05:9912|22.16:39:11:3325|HS|B28T6.41]", with the 3BV and the time.
_SUMMARY = rb"\[[0-3]\|[ -Z|]{1,120}?B([0-9]{1,5})T([-0-9.,]{1,12})\]"
_TIME_OF_DAY = rb"([0-9]{1,2}):([0-9]{1,2}):([0-9]{1,2}):"
_DAY = 24 * 60 * 60
_TIMER_START = 1000  # milliseconds
_QUESTION_MARKS = {17: True, 127: False}  # by the last byte but one before the summary
# An event has eight bytes: its code, then x high, seconds low, x low, hundredths, y high, seconds
# high and y low. The seconds count from 1, so the first event is told by them, and 0 ends the list.
_FIRST_EVENT = rb"(?s).[\x00\x01]\x01"
_MOVE, _CELL_SIZE = 1, 16
_ACTIONS: dict[int, Action] = {
    3: "left down", 5: "left up", 21: "left up", 9: "right down", 17: "right up", 145: "right up",
    33: "middle down", 65: "middle up", 193: "middle up", 11: "shift down",
}  # fmt: skip


def has_level(data: bytes) -> bool:
    return len(data) > LEVEL_AT and data[LEVEL_AT] in (*LEVELS, CUSTOM)


def recognise(source: Source) -> bool:
    """Bytes with zeros among the first are taken for UTF-16 or UTF-32, and then are broken text."""
    if not has_level(source.data):
        return False
    return not source.text_if_any or "\ufffd" in source.text_if_any


def read(source: Source) -> Document:
    data = source.data
    if not has_level(data):
        raise FormatError(f"byte {LEVEL_AT} of an AVF recording is its level, from 3 to 6")
    cursor = Cursor(data, LEVEL_AT + 1)
    if data[LEVEL_AT] == CUSTOM:
        cols, rows, count = cursor.number() + 1, cursor.number() + 1, cursor.number(2)
    else:
        rows, cols, count = LEVELS[data[LEVEL_AT]]
    pairs = cursor.take(2 * count)
    mines = ((row - 1, col - 1) for row, col in zip(pairs[::2], pairs[1::2], strict=True))
    summary = re.compile(_SUMMARY).search(data, cursor.at)
    grid, bbbv = Grids.of_mines(rows, cols, mines), int(summary[1]) if summary else 0
    return recorded(grid, bbbv, lambda: _tape(data, summary))


def _tape(data: bytes, summary: re.Match[bytes] | None) -> Tape:
    if not summary:
        raise FormatError("the recording is cut or damaged: no summary follows its mines")
    if (setting := data[summary.start() - 2]) not in _QUESTION_MARKS:
        raise FormatError(f"byte {summary.start() - 2} should be 17 or 127, for question marks")
    if not (first := re.compile(_FIRST_EVENT).search(data, summary.end())):
        raise cut_short(data)
    events = _events(data, first.start())
    return Tape(events, _QUESTION_MARKS[setting], lambda: _claims(summary), counts_off_board=False)


def _claims(summary: re.Match[bytes]) -> Claims:
    timer = milliseconds_in(summary[2].decode()) - _TIMER_START
    stamps = [
        3600 * int(hours) + 60 * int(minutes) + int(seconds)
        for hours, minutes, seconds in re.findall(_TIME_OF_DAY, summary[0])
    ]
    seconds = (stamps[1] - stamps[0]) % _DAY if len(stamps) == 2 else 0
    return Claims(milliseconds=max(timer, 0), by_the_clock=1000 * seconds)


def _events(data: bytes, first: int) -> Iterator[Event]:
    """Nearly all events are moves. To skip them quickly, one field of every event is sliced out
    and searched: the seconds for the 0 that ends the list, and the codes for the buttons.
    """
    low, high, end = data[first + 2 :: 8], data[first + 6 :: 8], 0
    while 0 <= (end := low.find(0, end + 1)) < len(high) and high[end]:
        pass
    is_whole = 0 <= end < len(high)
    codes = data[first::8][: end if is_whole else (len(data) - first) // 8]
    for found in re.finditer(rb"[^%c]" % _MOVE, codes):
        at = first + 8 * found.start()
        code, x_high, seconds, x, hundredths, y_high, seconds_high, y = data[at : at + 8]
        if code not in _ACTIONS:
            raise unknown_event(data, at)
        time = 1000 * (256 * seconds_high + seconds - 1) + 10 * hundredths
        row, col = (256 * y_high + y) // _CELL_SIZE, (256 * x_high + x) // _CELL_SIZE
        yield time, _ACTIONS[code], row, col
    if not is_whole:
        raise cut_short(data)
