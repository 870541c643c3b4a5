"""Views and heat maps as text, as HTML, in terminal colours and in pixels."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fastmines._base.types import Cell, Cells, Chances, View
from fastmines.views import EXPLODED, FLAG, HIDDEN

if TYPE_CHECKING:
    from rich.text import Text

# A notebook shows this many rows and columns at most: more would freeze its page.
MOST_SHOWN = 100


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
}

# Five rows of three pixels, an octal digit a row.
_GLYPHS = {
    "1": "26227", "2": "71747", "3": "71317", "4": "55711", "5": "74717",
    "6": "74757", "7": "71122", "8": "75757", "F": "74644", "X": "55255",
}  # fmt: skip

Picture = Iterable[list[Look]]


def of_view(view: View) -> Picture:
    return ([LOOKS[value] for value in row.tolist()] for row in view)


def of_chances(view: View, chances: Chances, best: Cell | None) -> Iterator[list[Look]]:
    """Closed cells show a percentage, or `ok` and `*` where they are proved."""
    for row, (values, shares) in enumerate(zip(view, chances, strict=True)):
        looks = [
            _heat(chance) if value in (HIDDEN, FLAG) else LOOKS[value]
            for value, chance in zip(values.tolist(), shares.tolist(), strict=True)
        ]
        if best is not None and best[0] == row and best[1] < len(looks):
            looks[best[1]] = Look(f">{looks[best[1]].text}", "#ffffff", "#1d4ed8")
        yield [look._replace(text=look.text.rjust(4)) for look in looks]


def _heat(chance: float) -> Look:
    percent = f"{min(max(round(100 * chance), 1), 99)}%"
    text = "ok" if chance == 0 else "*" if chance == 1 else percent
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


def as_rich(picture: Picture, caption: str) -> "Text":
    from rich.text import Text

    text = Text(no_wrap=True)
    for row in picture:
        for look in row:
            text.append(f"{look.text} ", f"{look.colour} on {look.background}")
        text.append("\n")
    return text + caption


def as_html(picture: Picture, caption: str, shape: tuple[int, ...]) -> str:
    from html import escape

    if max(shape) > MOST_SHOWN:
        caption += f" (the first {MOST_SHOWN} rows and columns)"
    cell = "width:2.2em;height:2.2em;padding:0;text-align:center;border:1px solid #fff"
    rows = "".join(
        "<tr>"
        + "".join(
            f'<td style="{cell};color:{colour};background:{background}">{escape(text.strip())}</td>'
            for text, colour, background in row
        )
        + "</tr>"
        for row in picture
    )
    return (
        '<table style="border-collapse:collapse;font:bold 12px monospace">'
        f'<caption style="caption-side:bottom">{escape(caption)}</caption>{rows}</table>'
    )
