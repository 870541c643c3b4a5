"""What the readers of recordings share."""

import re
from collections.abc import Callable
from contextlib import suppress

from fastmines._formats.documents import Document
from fastmines._formats.grids import Grids
from fastmines._formats.recorded.mouse import Action, Tape, clicks_of, first_click
from fastmines._kernel.metrics.bbbv import measure_layout
from fastmines.errors import FormatError

# RMV and EVF number their mouse events and their modes alike, though RMV has fewer of each.
ACTIONS: dict[int, Action] = {
    2: "left down", 3: "left up", 4: "right down", 5: "right up", 6: "middle down", 7: "middle up",
    8: "early flag", 9: "both down", 10: "left", 11: "right", 12: "middle",
}  # fmt: skip
_MODES = [
    "classic", "upk", "cheat", "density", "win7", "competitive solvable", "strong solvable",
    "weak solvable", "to be solvable", "strong guessable", "weak guessable", "chording recursive",
    "flag recursive", "chording flag recursive", "solvable chording recursive",
    "solvable flag recursive", "solvable chording flag recursive",
]  # fmt: skip
# These differ only in how the layout is chosen. In the others mines move, or clicks do more.
_OUR_RULES = {
    "classic", "upk", "density", "win7", "competitive solvable", "no guess", "classic ng",
    "eff boards",
}  # fmt: skip


class Cursor:
    """Reads a recording from front to back. Integers are big-endian."""

    def __init__(self, data: bytes, at: int = 0, reading: str = "mines") -> None:
        self.data, self.at, self.reading = data, at, reading

    def take(self, count: int) -> bytes:
        self.at += count
        if self.at > len(self.data):
            raise cut_short(self.data, self.reading)
        return self.data[self.at - count : self.at]

    def number(self, size: int = 1) -> int:
        return int.from_bytes(self.take(size))

    def skip_strings(self, count: int) -> None:
        for _ in range(count):
            end = self.data.find(0, self.at)
            self.take((len(self.data) if end < 0 else end) - self.at + 1)

    def mine_list(self, first: int) -> Grids:
        """Columns, rows and a count, then the column and row of each mine, from `first`."""
        cols, rows = self.take(2)
        pairs = self.take(2 * self.number(2))
        places = zip(pairs[1::2], pairs[::2], strict=True)
        return Grids.of_mines(rows, cols, ((row - first, col - first) for row, col in places))


def cut_short(data: bytes, part: str = "events") -> FormatError:
    return FormatError(f"the recording ends at byte {len(data)}, before its {part} do")


def unknown_event(data: bytes, at: int) -> FormatError:
    return FormatError(f"byte {at} should start an event, but none has the code {data[at]}")


def other_rules(mode: int | str) -> str:
    """A mode, as `Tape` names it, unless it is played by our rules."""
    if isinstance(mode, int):
        mode = _MODES[mode] if mode < len(_MODES) else f"number {mode}"
    return "" if mode in _OUR_RULES else f"in the mode {mode!r:.40}"


def milliseconds_in(seconds: str) -> int:
    """0 for text that is no time."""
    is_time = re.fullmatch(r"-?[0-9]{1,9}([.,][0-9]{0,20})?", seconds)
    return round(1000 * float(seconds.replace(",", "."))) if is_time else 0


def checked_cell_size(pixels: int) -> int:
    if not pixels:
        raise FormatError("it says that a cell is 0 pixels wide")
    return pixels


def recorded(grid: Grids, bbbv: int, tape: Callable[[], Tape]) -> Document:
    """A game's layout, with its first click if the events can be read that far.

    The layout is checked against its total, and against its 3BV unless that is 0.
    """
    (layout,) = grid.layouts
    if bbbv and bbbv != (found := measure_layout(layout)[0]):
        raise FormatError(f"it states a 3BV of {bbbv}, but its layout has {found}")
    with suppress(FormatError):
        click = first_click(clicks_of(tape(), *grid.shape))
        if click and click.cell and grid.is_safe(*click.cell):
            grid = grid.stating(start=click.cell)
    return Document([grid], tapes=[tape])
