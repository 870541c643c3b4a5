"""Views and heat maps as text, as HTML, in terminal colours and in pixels."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fastmines._core.types import Cell, Cells, Chances, Layout, View
from fastmines.views import EXPLODED, FLAG, HIDDEN

if TYPE_CHECKING:
    from rich.text import Text

# A notebook shows this many rows and columns at most: more would freeze its page.
MOST_SHOWN = 100
# Two more values, below those of a view, for what the end of a game shows.
MINE, WRONG_FLAG = EXPLODED - 1, EXPLODED - 2


class Look(NamedTuple):
    text: str
    colour: str
    background: str


_OPEN, _CLOSED = "#eceff3", "#a9b4c4"
_NUMBER_COLOURS = [
    "#9aa3af",
    "#1d4ed8",
    "#15803d",
    "#c81e1e",
    "#312e81",
    "#7f1d1d",
    "#0e7490",
    "#111827",
    "#4b5563",
]
LOOKS = {
    **{n: Look(str(n or "."), colour, _OPEN) for n, colour in enumerate(_NUMBER_COLOURS)},
    HIDDEN: Look("#", "#8b97a9", _CLOSED),
    FLAG: Look("F", "#b91c1c", _CLOSED),
    EXPLODED: Look("X", "#ffffff", "#dc2626"),
    MINE: Look("*", "#111827", _CLOSED),
    WRONG_FLAG: Look("W", "#ffffff", "#b45309"),
}

# Five rows of three pixels, an octal digit a row.
_GLYPHS = {
    "1": "26227", "2": "71747", "3": "71317", "4": "55711", "5": "74717",
    "6": "74757", "7": "71122", "8": "75757", "F": "74644", "X": "55255",
}  # fmt: skip

_LABEL_COLOUR = "#7b8494"
_CHANCE_WIDTH = 5  # room for "[99%]"
# The looks of a heat map: those of a view, one for each percentage, two for proofs, and the best.
_PERCENTS = len(LOOKS)
_PROVED_SAFE, _PROVED_MINE, _BEST = range(_PERCENTS + 100, _PERCENTS + 103)
_VIEW_LOOKS = [LOOKS[value] for value in sorted(LOOKS)]


class Picture(NamedTuple):
    looks: list[Look]
    """Their texts have one width."""
    cells: Cells
    """The number of each cell's look."""
    corner: Cell = (0, 0)
    """Where its first cell lies on the board."""

    def part(self, rows: slice, cols: slice) -> "Picture":
        return Picture(self.looks, self.cells[rows, cols], (rows.start, cols.start))

    def rows(self) -> Iterator[list[Look]]:
        return ([self.looks[number] for number in row] for row in self.cells.tolist())


def of_view(view: View) -> Picture:
    return Picture(_VIEW_LOOKS, (view - min(LOOKS)).astype(np.uint8))


def with_mines_shown(view: View, layout: Layout) -> View:
    """A copy of a view as at the end of a game, with MINE and WRONG_FLAG where they belong."""
    shown = view.copy()
    shown[layout & (view == HIDDEN)] = MINE
    shown[~layout & (view == FLAG)] = WRONG_FLAG
    return shown


def of_chances(view: View, chances: Chances, best: Cell | None) -> Picture:
    """Closed cells show a percentage, or `ok` and `*` where they are proved."""
    percents = np.fmin(np.rint(100 * chances), 99)  # which is 99 for the NaN of an open cell
    heat = percents.astype(np.uint8) + np.uint8(_PERCENTS)
    heat[chances == 0], heat[chances == 1] = _PROVED_SAFE, _PROVED_MINE
    looks, cells = _heat_looks(), of_view(view).cells
    np.copyto(cells, heat, where=(view == HIDDEN) | (view == FLAG))
    if best is not None and best[0] < len(cells) and best[1] < len(cells[0]):
        text = f"[{looks[cells[best]].text.strip()}]".rjust(_CHANCE_WIDTH)
        looks, cells[best] = [*looks, Look(text, "#ffffff", "#1d4ed8")], _BEST
    return Picture(looks, cells)


@cache
def _heat_looks() -> list[Look]:
    percents = [_heat(f"{percent}%" if percent else "<1%", percent / 100) for percent in range(100)]
    looks = [*_VIEW_LOOKS, *percents, _heat("ok", 0), _heat("*", 1)]
    return [look._replace(text=look.text.rjust(_CHANCE_WIDTH)) for look in looks]


def _heat(text: str, chance: float) -> Look:
    red, green = 110 + 145 * min(3 * chance, 1), 225 - 135 * max(1.5 * chance - 0.5, 0)
    return Look(text, "#111827", f"#{int(red):02x}{int(green):02x}78")


def as_pixels(view: View) -> Cells:
    """An RGB image, 16 pixels a cell."""
    sprites = np.stack([_sprite(LOOKS[value]) for value in range(EXPLODED, 9)])
    rows, cols = view.shape
    image: Cells = sprites[view - EXPLODED].swapaxes(1, 2).reshape(16 * rows, 16 * cols, 3)
    return image


def _sprite(look: Look) -> Cells:
    sprite = np.full((16, 16, 3), 255, np.uint8)
    sprite[1:, 1:] = list(bytes.fromhex(look.background[1:]))
    glyph = np.array([int(row) for row in _GLYPHS.get(look.text, "00000")])[:, None] & (4, 2, 1) > 0
    sprite[3:13, 5:11][glyph.repeat(2, 0).repeat(2, 1)] = list(bytes.fromhex(look.colour[1:]))
    return sprite


def as_text(picture: Picture) -> str:
    spelled = "".join(f"{look.text} " for look in picture.looks).encode()
    table = np.frombuffer(spelled, np.uint8).reshape(len(picture.looks), -1)
    lines = table.take(picture.cells, axis=0).reshape(len(picture.cells), -1)
    lines[:, -1] = ord("\n")
    return lines.tobytes()[:-1].decode()


def as_labelled_text(picture: Picture) -> str:
    heads, labels = _coordinates(picture)
    lines = map(" ".join, zip(labels, as_text(picture).split("\n"), strict=True))
    return "\n".join([*heads, *lines])


def _coordinates(picture: Picture) -> tuple[list[str], list[str]]:
    """The lines of the columns' numbers, and the rows' numbers. Narrow cells stack their digits."""
    (top, left), (rows, cols) = picture.corner, picture.cells.shape
    width, margin = len(picture.looks[0].text), len(str(top + rows - 1))
    digits = max(len(str(left + cols - 1)), width)
    numbers = [str(col).rjust(digits) for col in range(left, left + cols)]
    if digits == width:
        lines = [numbers]
    else:
        lines = [[digit.rjust(width) for digit in line] for line in zip(*numbers, strict=True)]
    heads = [" ".join([" " * margin, *line]) for line in lines]
    return heads, [str(row).rjust(margin) for row in range(top, top + rows)]


def as_rich(picture: Picture, caption: str) -> "Text":
    from rich.text import Text

    text, (heads, labels) = Text(no_wrap=True), _coordinates(picture)
    for head in heads:
        text.append(f"{head} \n", _LABEL_COLOUR)
    for label, row in zip(labels, picture.rows(), strict=True):
        text.append(f"{label} ", _LABEL_COLOUR)
        for letters, colour, background in row:
            text.append(f"{letters} ", f"{colour} on {background}")
        text.append("\n")
    return text + caption


def as_html(picture: Picture, caption: str, shape: tuple[int, ...]) -> str:
    from html import escape

    if max(shape) > MOST_SHOWN:
        caption += f" (the first {MOST_SHOWN} rows and columns)"
    cell = "width:2.2em;height:2.2em;padding:0;text-align:center;border:1px solid #fff"
    label = f'<th style="padding:0 .4em;text-align:center;color:{_LABEL_COLOUR}">{{}}</th>'.format
    columns = "".join(map(label, ["", *range(min(shape[1], MOST_SHOWN))]))
    rows = "".join(
        f"<tr>{label(at)}"
        + "".join(
            f'<td style="{cell};color:{colour};background:{background}">{escape(text.strip())}</td>'
            for text, colour, background in row
        )
        + "</tr>"
        for at, row in enumerate(picture.rows())
    )
    return (
        '<table style="border-collapse:collapse;font:bold 12px monospace">'
        '<caption style="caption-side:bottom;text-align:left;white-space:pre-line">'
        f"{escape(caption)}</caption><tr>{columns}</tr>{rows}</table>"
    )
