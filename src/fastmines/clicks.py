"""Clicks, and the fewest that win a layout. docs/clicks.md has the rules."""

from contextlib import closing
from itertools import chain
from typing import NamedTuple, overload

import numpy as np

from fastmines._core.arrays import as_layout, as_layouts
from fastmines._core.checks import whole_number
from fastmines._core.limits import FEWEST_BUDGET, check_solver_size
from fastmines._core.types import (
    Cell,
    ClickKind,
    Counts,
    Layout,
    LayoutLike,
    OneLayoutLike,
    StackLike,
)
from fastmines._core.wording import counted
from fastmines._kernel.base.stopping import StopFlag
from fastmines._kernel.clicks.fewest import bound_clicks
from fastmines._runs.chunks import checked_workers, run_chunks
from fastmines.errors import WrongValue
from fastmines.game import Game
from fastmines.grids import count_adjacent
from fastmines.metrics import measure, zini
from fastmines.views import HIDDEN


class Click(NamedTuple):
    seconds: float
    """Since the first cell was opened, so it is negative for an early flag that has a time."""
    kind: ClickKind
    """One of "open", "flag" or "chord"."""
    cell: Cell | None
    """None off the board."""
    effective: bool
    """Whether it changed the view: it opened a cell, or set or cleared a mark."""


class _Unproved(WrongValue):
    most: int
    """So many clicks are enough."""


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
        return _fewest_of_stack(given, 0, budget, workers)
    budget = _checked_budget(budget, given)
    return _proved(given, budget, bound_clicks(given, budget, None)[0])


def shortest_game(layout: LayoutLike, *, budget: int = FEWEST_BUDGET) -> list[Click]:
    """Clicks that win a layout, and are as few as `fewest_clicks` says. Their `seconds` are 0."""
    mines = as_layout(layout)
    budget = _checked_budget(budget, mines)
    chords: list[list[Cell]] = []
    _proved(mines, budget, bound_clicks(mines, budget, None, chords)[0])
    return [] if mines.all() else _game_with(mines, chords[0])


def _clicks_needed(layout: Layout) -> str:
    """A sentence for a review, which must not wait long for it."""
    try:
        fewest = fewest_clicks(layout, budget=FEWEST_BUDGET // 10)
    except _Unproved as error:
        return f"With the layout known, {error.most:,} clicks were enough, and perhaps fewer."
    best = measure(layout).bbbv / fewest
    enough = counted(fewest, "click was", "clicks were")
    return f"With the layout known, {enough} enough, for an efficiency of {best:.0%}."


def _checked_budget(budget: int, layouts: Layout) -> int:
    check_solver_size(*layouts.shape[-2:], "the search for the fewest clicks")
    return min(whole_number(budget, "budget", 1), 2**62)


def _fewest_of_stack(stack: Layout, first: int, budget: int, workers: int | None) -> Counts:
    """In an error, the layouts are numbered from `first`."""
    budget = _checked_budget(budget, stack)

    def prove(places: range, flag: StopFlag | None) -> list[int]:
        found = bound_clicks(stack[places.start : places.stop], budget, flag)
        try:
            for place, bounds in zip(places, found, strict=False):
                _proved(stack[place], budget, bounds)
        except _Unproved as error:
            error._locate(f"layout {first + place}")
            raise
        return [least for least, _, _ in found]

    if workers == 1 or len(stack) < 2:
        return np.array(prove(range(len(stack)), None), np.int64)
    with closing(run_chunks(prove, range(len(stack)), workers, None)) as parts:
        return np.fromiter(chain.from_iterable(parts), np.int64, len(stack))


def _proved(layout: Layout, budget: int, bounds: tuple[int, int, bool]) -> int:
    least, most, is_too_wide = bounds
    if least == most:
        return least
    most = min(most, zini(layout))
    if is_too_wide:
        cause = "a {}x{} layout like this is too large for any budget".format(*layout.shape)
    else:
        cause = f"that takes a larger budget than {budget:,}"
    error = _Unproved(
        f"the fewest clicks are at least {least:,} and at most {most:,}, "
        f"but cannot be proved: {cause}"
    )
    error.most = most
    raise error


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
            for mine in _mines_around(layout, chord):
                if view[mine] == HIDDEN:
                    game.toggle_flag(mine)
                    clicks.append(Click(0.0, "flag", mine, True))
            clicks.append(Click(0.0, "chord", chord, True))
            ready += [cell for cell in game.chord(chord) if cell in wanted]
    return clicks


def _mines_around(layout: Layout, cell: Cell) -> list[Cell]:
    top, left = max(cell[0] - 1, 0), max(cell[1] - 1, 0)
    near = np.argwhere(layout[top : cell[0] + 2, left : cell[1] + 2])
    return [(top + row, left + col) for row, col in near.tolist()]
