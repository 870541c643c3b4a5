"""Holds a game, as its clicks played it, to all that its file says of it."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastmines._core.types import View
from fastmines._formats.recorded.mouse import Claims, Ending, Opened
from fastmines.errors import FormatError

# A hand may go on for a moment after the end. More clicks mean that the real game had not ended.
_MOST_LATE_CLICKS = 5
# Milliseconds. Some timers start at one second or show whole ones. Where clicks follow the end,
# less is allowed, as the game may have gone on to them.
_SLACK, _SLACK_BEFORE_LATE_CLICKS = 1100, 300
_DAMAGED = "the recording is cut or damaged"
_OTHER_GAME = "the recording is damaged, or of other rules"


class Played(NamedTuple):
    ending: str
    view: View
    opened_in: NDArray[np.int32]
    """The number of the click that opened each cell, or -1."""
    times: list[int]
    """Of each click, in milliseconds by the file's clock."""
    start: int
    """The time of the first click that opened a cell."""
    late_clicks: int
    """Those that follow the end."""


def check_claims(played: Played, claims: Claims) -> None:
    _check_ending(played, claims.endings)
    _check_cells(played, claims.opened)
    _check_time(played, claims)


def _check_ending(played: Played, stated: tuple[Ending, ...]) -> None:
    ending = played.ending
    if played.late_clicks > _MOST_LATE_CLICKS:
        raise FormatError(
            f"{_OTHER_GAME}: {played.late_clicks:,} clicks follow the one that {ending} the game"
        )
    if ending in stated:
        return
    found = "stop before the game is over" if ending == "abandoned" else f"leave the game {ending}"
    claim = f", though the file says that it was {stated[0]}" if len(stated) == 1 else ""
    raise FormatError(f"{_DAMAGED}: its clicks {found}{claim}")


def _check_cells(played: Played, opened: Iterable[Opened]) -> None:
    rows, cols = played.view.shape
    for milliseconds, cell, number in opened:
        is_inside = 0 <= cell[0] < rows and 0 <= cell[1] < cols
        click = played.opened_in.item(cell) if is_inside else -1
        if click < 0 or played.times[click] > milliseconds:
            found = "its clicks had not opened it"
        elif played.view.item(cell) != number:
            found = "its mines do not give that"
        else:
            continue
        raise FormatError(
            f"{_OTHER_GAME}: it says that ",
            f" showed {number} at {milliseconds / 1000} s, but {found}",
            cell=cell,
        )


def _check_time(played: Played, claims: Claims) -> None:
    stated, by_the_clock = claims.milliseconds, claims.by_the_clock
    if not stated or _took(played, stated) or (by_the_clock and _took(played, by_the_clock)):
        return
    raise FormatError(
        f"{_OTHER_GAME}: its clicks end the game after {(played.times[-1] - played.start) / 1000} "
        f"s, but it says that the game took {stated / 1000} s"
    )


def _took(played: Played, stated: int) -> bool:
    """A program's timer starts with the first opened cell, or with its first event."""
    end = played.times[-1]
    if played.ending == "abandoned" and stated > end - played.start:
        return True  # it may have lasted long after its last click
    slack = _SLACK_BEFORE_LATE_CLICKS if played.late_clicks else _SLACK
    return any(abs(stated - taken) <= slack for taken in (end - played.start, end))
