"""EVF, a recording of Metasweeper, in versions 0 to 4; and EVFS, a set of them."""

import struct
from collections.abc import Iterator

from fastmines._formats.documents import Document
from fastmines._formats.grids import Grids
from fastmines._formats.places import naming
from fastmines._formats.recorded.common import (
    ACTIONS,
    Cursor,
    checked_cell_size,
    cut_short,
    other_rules,
    recorded,
    unknown_event,
)
from fastmines._formats.recorded.mouse import Claims, Ending, Event, Tape
from fastmines._formats.source import Source
from fastmines.errors import FormatError

_NEWEST = 4
_WON, _TRANSCODED = 0x80, 0x08  # among the flags
_QUESTION_MARKS = 0x80  # among the settings
_MOVE = 1
# Version 4 also records endings, changes of cells and numbers. Each code's bytes after its time:
_SKIPPED = {**dict.fromkeys(range(81, 100), 0), **dict.fromkeys(range(100, 200), 2), 200: 10}
_TEXT_METRIC, _PAUSE = 201, 255


def recognise(source: Source) -> bool:
    """It has no magic number, but states a total and a 3BV that no other file would fit."""
    try:
        return bool(read(source))
    except FormatError:
        return False


def read(source: Source) -> Document:
    return _game(source.data)


def _game(data: bytes) -> Document:
    cursor = Cursor(data)
    version, flags = cursor.take(2)
    if version > _NEWEST:
        raise FormatError(f"EVF version {version} cannot be read, only 0 to {_NEWEST}")
    settings = cursor.number(version >= 3)
    rows, cols = cursor.take(2)
    total, cell_size, mode, bbbv = (cursor.number(size) for size in (2, 1, 2, 2))
    milliseconds = cursor.number(3 if version < 4 else 4)
    if version < 4:
        cursor.skip_strings(8 if version >= 2 else 7)
    else:
        cursor.take(18)  # the country and two dates
        cursor.skip_strings(6 if flags & _TRANSCODED else 4)
        cursor.take(cursor.number(2))  # the device
    grid = Grids.of_bits(rows, cols, cursor.take(-(-rows * cols // 8))).stating(total=total)

    def tape() -> Tape:
        decode = _events if version < 4 else _relative_events
        events = decode(Cursor(data, cursor.at, "events"), checked_cell_size(cell_size))
        # The specification has this bit set for "off", but the library that writes these files sets
        # it for "on". Metasweeper has no question marks, so only a transcoded game can have any.
        marks = bool(flags & _TRANSCODED and settings & _QUESTION_MARKS)
        endings: tuple[Ending, ...] = ("won",) if flags & _WON else ("won", "lost", "abandoned")
        return Tape(events, marks, lambda: Claims(endings, milliseconds), other_rules(mode))

    return recorded(grid, bbbv, tape)


def _events(cursor: Cursor, size: int) -> Iterator[Event]:
    data, first = cursor.data, cursor.at
    for number, code in enumerate(data[first::8]):
        if code == _MOVE:
            continue
        if code in (0, 255):  # a checksum follows, or none does
            return
        cursor.at = first + 8 * number
        if code not in ACTIONS:
            raise unknown_event(data, cursor.at)
        code_and_time, x, y = struct.unpack(">Ihh", cursor.take(8))
        yield code_and_time & 0xFFFFFF, ACTIONS[code], y // size, x // size
    raise cut_short(data)


def _relative_events(cursor: Cursor, size: int) -> Iterator[Event]:
    """Version 4 names its own metrics, then gives each time and place as a step from the last."""
    cursor.skip_strings(cursor.number(2))
    time = x = y = 0
    while code := cursor.number():
        if code == _MOVE or code in ACTIONS:
            wait, across, down = struct.unpack(">Bhh", cursor.take(5))
            time, x, y = time + wait, x + across, y + down
            if code != _MOVE:
                yield time, ACTIONS[code], y // size, x // size
        elif code == _PAUSE:
            time += cursor.number(2)
        elif code == _TEXT_METRIC:
            time += cursor.take(3)[0]
            cursor.skip_strings(1)
        elif code in _SKIPPED:
            time += cursor.take(1 + _SKIPPED[code])[0]
        else:
            raise unknown_event(cursor.data, cursor.at - 1)


def recognise_set(source: Source) -> bool:
    """By its first game."""
    try:
        return bool(_game(next(_games_in(source.data))))
    except (FormatError, StopIteration):
        return False


def read_set(source: Source) -> Document:
    games = []
    for number, game in enumerate(_games_in(source.data)):
        with naming(f"game {number}"):
            games.append(_game(game))
    if not games:
        raise FormatError("the set holds no game")
    return Document([game.stacks[0] for game in games], tapes=[game.tapes[0] for game in games])


def _games_in(data: bytes) -> Iterator[bytes]:
    """Each has a file's name, a size and a checksum around it. The last may be cut short."""
    cursor = Cursor(data, reading="games")
    if version := cursor.number():
        raise FormatError(f"EVFS version {version} cannot be read, only 0")
    checksum_size = cursor.number(2)
    while cursor.at < len(data):
        cursor.skip_strings(1)
        size = cursor.number(4)
        yield data[cursor.at : cursor.at + size]
        cursor.at += size + checksum_size
