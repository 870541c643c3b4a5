"""MVF, a recording of Minesweeper Clone. It holds samples of the mouse, not its events."""

import struct
from collections.abc import Iterable, Iterator
from math import cos, sin, sqrt
from typing import NamedTuple

from fastmines._formats.documents import Document
from fastmines._formats.recorded.common import Cursor, cut_short, other_rules, recorded
from fastmines._formats.recorded.mouse import Action, Claims, Ending, Event, Tape
from fastmines._formats.source import Source
from fastmines.errors import FormatError

_MAGIC, _HEADLESS = b"\x11M", b"\0\0"
# By the last digit of the year in the header: where the body starts, and whether it is of 0.97.
_YEAR_AT = 27
_VERSIONS = {b"5": (74, True), b"8": (74, True), b"6": (71, False), b"7": (71, False)}
_MODES = {1: "classic", 2: "density", 3: "upk", 4: "cheat"}
_CELL_SIZE = 16
_CHANGES: list[tuple[Action, Action]] = [
    ("left down", "left up"),
    ("right down", "right up"),
    ("middle down", "middle up"),
]


class _MouseState(NamedTuple):
    milliseconds: int
    buttons: tuple[int, int, int]
    """Left, right and middle, each 0 if it is up."""
    x: int
    y: int


def recognise(source: Source) -> bool:
    """Files with no header are told only by their suffix."""
    return source.data.startswith(_MAGIC)


def read(source: Source) -> Document:
    data = source.data
    if data.startswith(_MAGIC):
        if (year := Cursor(data, _YEAR_AT).take(1)) not in _VERSIONS:
            raise FormatError(f"byte {_YEAR_AT} of an MVF file is its version, from '5' to '8'")
        body, is_097 = _VERSIONS[year]
    elif data.startswith(_HEADLESS):
        body, is_097 = 7, True
    else:
        cursor = Cursor(data)
        return recorded(cursor.mine_list(0), 0, lambda: _early_tape(data, cursor.at))
    cursor = Cursor(data, body + 8)  # past the date and the level
    mode = cursor.number()
    milliseconds = 1000 * cursor.number(2) + 10 * cursor.number() if is_097 else cursor.number(3)
    bbbv, solved = struct.unpack(">HH6x", cursor.take(10)) if is_097 else (0, 0)
    marks, grid = bool(cursor.number()), cursor.mine_list(1)

    def tape() -> Tape:
        states = _shuffled_states(Cursor(data, cursor.at, "events"), is_097)
        endings: tuple[Ending, ...] = ("won",) if 0 < bbbv == solved else ("won", "lost")
        rules = other_rules(_MODES.get(mode, f"number {mode}"))
        return Tape(_events(states), marks, lambda: Claims(endings, milliseconds), rules)

    return recorded(grid, bbbv, tape)


def _events(states: Iterable[_MouseState]) -> Iterator[Event]:
    """If two buttons change between samples, presses come first."""
    held = (0, 0, 0)
    for time, buttons, x, y in states:
        changes = list(zip(held, buttons, _CHANGES, strict=True))
        presses = [down for was, now, (down, _) in changes if now and not was]
        for action in presses + [up for was, now, (_, up) in changes if was and not now]:
            yield time, action, y // _CELL_SIZE, x // _CELL_SIZE
        held = buttons


def _shuffled_states(cursor: Cursor, is_097: bool) -> Iterator[_MouseState]:
    """Those in which a button has changed. From its low bit a sample has the right, middle and
    left buttons, y, x and the time, but its bits are shuffled by a key.
    """
    cursor.take(cursor.number())  # the player
    size, pixel_bits, margin = (5, 9, 0) if is_097 else (6, 11, 32)
    order = _bit_order(cursor.number(2), size)
    buttons, held = sum(1 << bit for bit in order[:3]), 0
    data, first, end = cursor.data, cursor.at + 3, cursor.at + 3 + size * cursor.number(3)
    for at in range(first, min(end, len(data) - size + 1), size):
        sample = int.from_bytes(data[at : at + size], "little")
        if (sample & buttons) == held:
            continue
        held, bits = sample & buttons, f"{sample:0{8 * size}b}"[::-1]
        plain = int("".join([bits[bit] for bit in reversed(order)]), 2)
        rest, y = divmod(plain >> 3, 1 << pixel_bits)
        time, x = divmod(rest, 1 << pixel_bits)
        time = 1000 * ((time >> 7) & 1023) + 10 * (time & 127) if is_097 else time & 0x3FFFFF
        yield _MouseState(time, (plain & 4, plain & 1, plain & 2), x - margin, y - margin)
    if len(data) < end:
        raise cut_short(data)


def _bit_order(key: int, size: int) -> list[int]:
    """Where each bit of a sample lies. Each place gets a digit, and the lowest digits go first."""
    a, b = sqrt(key), sqrt(key + 1000)
    c, d = sqrt(a + 1000), sqrt(b + 1000)
    waves = [cos(c + 1000), sin(sqrt(b)), cos(c), sin(sqrt(a) + 1000), cos(d), sin(d)]
    digits = "".join(f"{round(abs(wave) * 10**8):08}" for wave in waves)
    return sorted(range(8 * size), key=digits.__getitem__)


def _early_tape(data: bytes, at: int) -> Tape:
    cursor = Cursor(data, at, "events")
    marks = cursor.take(2)[0]
    return Tape(_events(_early_states(data, cursor.at)), bool(marks))


def _early_states(data: bytes, first: int) -> Iterator[_MouseState]:
    """Up to 0.96 they are plain, but not counted. They end at the game's time, which follows."""
    # After that time come a name of 100 bytes, from 0.76, and a checksum, which 0.8 made longer.
    end = len(data) - (125 if data.endswith(b"\0") else 113 if data[-13:-10] == b"   " else 13)
    if end < first + 8:
        raise cut_short(data)
    seconds, hundredths = struct.unpack_from(">HB", data, end)
    finish, state = 1000 * seconds + 10 * hundredths, _MouseState(0, (0, 0, 0), 0, 0)
    for at in range(first, end - 7, 8):
        seconds, hundredths, held, x, y = struct.unpack_from(">3B2h", data, at)
        if not state.milliseconds <= (time := 1000 * seconds + 10 * hundredths) <= finish:
            break
        yield (state := _MouseState(time, (held & 1, held & 4, held & 2), x, y))
    if finish - state.milliseconds > 1000:
        raise FormatError("the recording is cut or damaged: its events stop before its time is up")
    yield state._replace(milliseconds=finish, buttons=(0, 0, 0))  # the last release may be missing
