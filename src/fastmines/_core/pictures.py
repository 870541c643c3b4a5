"""Views and heat maps as text, as HTML, in terminal colours and in pixels."""

from collections.abc import Iterable, Iterator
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

Picture = Iterable[list[Look]]


def of_view(view: View) -> Picture:
    return ([LOOKS[value] for value in row.tolist()] for row in view)


def with_mines_shown(view: View, layout: Layout) -> View:
    """A copy of a view as at the end of a game, with MINE and WRONG_FLAG where they belong."""
    shown = view.copy()
    shown[layout & (view == HIDDEN)] = MINE
    shown[~layout & (view == FLAG)] = WRONG_FLAG
    return shown


def of_chances(view: View, chances: Chances, best: Cell | None) -> Iterator[list[Look]]:
    """Closed cells show a percentage, or `ok` and `*` where they are proved."""
    for row, (values, shares) in enumerate(zip(view, chances, strict=True)):
        looks = [
            _heat(chance) if value in (HIDDEN, FLAG) else LOOKS[value]
            for value, chance in zip(values.tolist(), shares.tolist(), strict=True)
        ]
        if best is not None and best[0] == row and best[1] < len(looks):
            looks[best[1]] = Look(f"[{looks[best[1]].text}]", "#ffffff", "#1d4ed8")
        yield [look._replace(text=look.text.rjust(5)) for look in looks]


def _heat(chance: float) -> Look:
    share = "<1%" if chance < 0.005 else f"{min(max(round(100 * chance), 1), 99)}%"
    text = "ok" if chance == 0 else "*" if chance == 1 else share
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
    return "\n".join(" ".join(look.text for look in row) for row in picture)


def with_coordinates(picture: Picture) -> list[list[Look]]:
    """Adds each row's number, and the columns' numbers above. Narrow cells stack their digits."""
    rows = list(picture)
    width, margin = len(rows[0][0].text), len(str(len(rows) - 1))
    digits = max(len(str(len(rows[0]) - 1)), width)
    numbers = [str(col).rjust(digits) for col in range(len(rows[0]))]
    lines = (
        [numbers]
        if digits == width
        else [[n[at].rjust(width) for n in numbers] for at in range(digits)]
    )
    header = [[_label(text) for text in [" " * margin, *line]] for line in lines]
    return header + [[_label(str(at).rjust(margin)), *row] for at, row in enumerate(rows)]


def _label(text: str) -> Look:
    return Look(text, _LABEL_COLOUR, "")


def as_rich(picture: Picture, caption: str) -> "Text":
    from rich.text import Text

    text = Text(no_wrap=True)
    for row in with_coordinates(picture):
        for letters, colour, background in row:
            text.append(f"{letters} ", f"{colour} on {background or 'default'}")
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
        for at, row in enumerate(picture)
    )
    return (
        '<table style="border-collapse:collapse;font:bold 12px monospace">'
        '<caption style="caption-side:bottom;text-align:left;white-space:pre-line">'
        f"{escape(caption)}</caption><tr>{columns}</tr>{rows}</table>"
    )
