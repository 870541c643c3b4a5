"""Turns the presses and releases of a recording into clicks, by the rules of Windows' Minesweeper.

It never looks at the board. What a click does there is for `Game` to say.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from fastmines._core.types import ClickKind
from fastmines.errors import FormatError

Action = Literal[
    "left down", "left up", "right down", "right up", "middle down", "middle up",
    "shift down",  # the left button goes down with Shift held, which makes it chord
    "both down",  # whichever of left and right was up goes down
    "left", "right", "middle",  # the button goes down if it was up, and up if it was down
    "early flag",  # a flag that was there when the recording began
    "switch marks",  # question marks are turned on or off
]  # fmt: skip
Ending = Literal["won", "lost", "abandoned"]

Event = tuple[int, Action, int, int]
"""Milliseconds, what happened, and the row and column under the pointer, on the board or not."""

_TICK = 10  # milliseconds. Arbiter may stamp a game's first press one later than its release.


class Opened(NamedTuple):
    """A safe cell that a file says was opened."""

    milliseconds: int
    """Of the last event of a button before it."""
    cell: tuple[int, int]
    number: int


class Claims(NamedTuple):
    """What a file says of its game. The game that its clicks play must agree."""

    endings: tuple[Ending, ...] = ("won", "lost")
    """Those that it allows."""
    milliseconds: int = 0
    """How long the game took, or 0 if it does not say."""
    opened: Iterable[Opened] = ()
    by_the_clock: int = 0
    """How long it took by the times of day, which may vouch for a game whose timer went wrong."""


class Tape(NamedTuple):
    """What a format knows of a game, besides its mines."""

    events: Iterable[Event]
    """Decoded as they are asked for, so damage raises `FormatError` only once it is reached."""
    question_marks: bool = False
    claims: Callable[[], Claims] = Claims
    other_rules: str = ""
    """The mode or the setting, if it was not played by our rules."""
    counts_off_board: bool = True
    """Whether its program takes a left or right click off the board for a click."""
    left_chords: bool = False
    """Whether a left click on an open cell is a chord."""


class RawClick(NamedTuple):
    milliseconds: int
    kind: ClickKind
    cell: tuple[int, int] | None
    flagged: bool
    """Whether right clicks have by now left a flag on the cell, should it be closed."""
    starts_chord: bool = False
    """A right press that the left button then joined. It is a click only if it marked a cell."""


def clicks_of(tape: Tape, rows: int, cols: int) -> Iterator[RawClick]:
    """Left opens on its release and right marks on its press. Both together, the middle button,
    or left with Shift chord on a release, after which the button that is still down does nothing.
    """
    marks: dict[tuple[int, int] | None, str] = {}  # as if every cell were closed
    next_mark = {"": "flag", "flag": "?" if tape.question_marks else "", "?": ""}
    left = right = middle = False
    # What releasing left will do. Some programs start to record between its press and its release.
    left_does: ClickKind | None = "open"
    waiting: RawClick | None = None  # a right press, until the next event shows what it was for
    latest = -math.inf
    for time, action, row, col in tape.events:
        if time < latest - _TICK:
            raise FormatError(f"its clock runs back from {latest / 1000} s to {time / 1000} s")
        latest = max(latest, time)
        cell = (row, col) if 0 <= row < rows and 0 <= col < cols else None
        if action in _EITHER_WAY:
            down, up = _EITHER_WAY[action]
            action = up if {"left": left, "right": right, "middle": middle}[action] else down
        if waiting:
            yield waiting._replace(starts_chord=True) if action in _JOINING else waiting
            waiting = None
        kind: ClickKind | None = None
        match action:
            case "left down" | "shift down":
                left, left_does = True, "chord" if right or action == "shift down" else "open"
            case "left up":
                left, kind, left_does = False, left_does, None
            case "right down" if not left:
                right, kind, left_does = True, "flag", None
            case "right down" | "both down":
                left, right, left_does = True, True, "chord"
            case "right up":
                if right and left:
                    kind, left_does = "chord", None
                right = False
            case "middle down":
                middle = True
            case "middle up":
                middle, kind = False, "chord"
            case "early flag":
                kind = "flag"
            case "switch marks":
                next_mark["flag"] = "" if next_mark["flag"] else "?"
        if cell is None and (kind == "chord" or not tape.counts_off_board):
            continue
        if kind == "flag":
            marks[cell] = next_mark[marks.get(cell, "")]
            waiting = RawClick(time, kind, cell, marks[cell] == "flag")
        elif kind:
            yield RawClick(time, kind, cell, marks.get(cell) == "flag")
    if waiting:
        yield waiting


_JOINING = ("left down", "shift down", "both down")
_EITHER_WAY: dict[Action, tuple[Action, Action]] = {
    "left": ("left down", "left up"),
    "right": ("right down", "right up"),
    "middle": ("middle down", "middle up"),
}


def first_click(clicks: Iterable[RawClick]) -> RawClick | None:
    """The one that starts the game. Until then every cell is closed, so only a flag can stop it."""
    return next((c for c in clicks if c.kind == "open" and c.cell and not c.flagged), None)
