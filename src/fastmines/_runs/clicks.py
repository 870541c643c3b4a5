"""The fewest clicks that win a layout, and a game with so few. docs/clicks.md has the rules."""

from itertools import chain
from typing import overload

import numpy as np

from fastmines._core.arrays import as_layout, as_layouts
from fastmines._core.cells import cells_around
from fastmines._core.limits import FEWEST_BUDGET
from fastmines._core.types import (
    Cell,
    Counts,
    Layout,
    LayoutLike,
    OneLayoutLike,
    StackLike,
)
from fastmines._runs.chunks import checked_workers
from fastmines._runs.fewest import fewest_of_layout, fewest_of_stack
from fastmines.game import Click, Game
from fastmines.grids import count_adjacent
from fastmines.views import HIDDEN


@overload
def fewest_clicks(  # type: ignore[overload-overlap]
    layouts: OneLayoutLike, *, budget: int = ..., workers: int | None = ...
) -> int: ...
@overload
def fewest_clicks(
    layouts: StackLike, *, budget: int = ..., workers: int | None = ...
) -> Counts: ...
@overload
def fewest_clicks(
    layouts: LayoutLike, *, budget: int = ..., workers: int | None = ...
) -> int | Counts: ...
def fewest_clicks(
    layouts: LayoutLike, *, budget: int = FEWEST_BUDGET, workers: int | None = None
) -> int | Counts:
    """The fewest opens, flags and chords that win a known layout: an int, or an array for a stack.

    It is the proved minimum. If the proof for a layout takes more work than the `budget`, a
    `ValueError` gives the bounds that were found. `workers` defaults to the CPUs available.
    """
    given, workers = as_layouts(layouts), checked_workers(workers)
    if given.ndim == 3:
        return fewest_of_stack(given, budget, workers)
    return fewest_of_layout(given, budget)[0]


def shortest_game(layout: LayoutLike, *, budget: int = FEWEST_BUDGET) -> list[Click]:
    """Clicks that win a layout, and are as few as `fewest_clicks` says. Their `seconds` are 0."""
    mines = as_layout(layout)
    fewest, chords = fewest_of_layout(mines, budget)
    return _game_with(mines, chords) if fewest else []


def _game_with(layout: Layout, chords: list[Cell]) -> list[Click]:
    """Each group of chords takes a click to start. Openings come next, as they open numbers too."""
    game, clicks, wanted = Game.from_layout(layout), [], set(chords)
    view, numbers = game.view, count_adjacent(layout)
    singles = [np.argwhere(~layout & cells).tolist() for cells in (numbers == 0, numbers > 0)]
    for row, col in chain(sorted(chords), *singles):
        if view[row, col] != HIDDEN:
            continue
        clicks.append(Click(0.0, "open", (row, col), True))
        ready = [cell for cell in game.reveal((row, col)) if cell in wanted]
        while ready:
            chord = ready.pop()
            for near in cells_around(chord, layout.shape):
                if layout.item(near) and view.item(near) == HIDDEN:
                    game.toggle_flag(near)
                    clicks.append(Click(0.0, "flag", near, True))
            clicks.append(Click(0.0, "chord", chord, True))
            ready += [cell for cell in game.chord(chord) if cell in wanted]
    return clicks
