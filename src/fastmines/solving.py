"""Plays the layouts that a caller brings."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastmines._base.types import CellLike, Counts, Layout, LayoutLike, View
from fastmines._core.arrays import as_stacks, as_view, first_place, rectangular
from fastmines._core.given import NO_START, GivenDeck
from fastmines._kernel.base.arguments import bad_view_value, checked_cell
from fastmines._play.players import RECORD, Strategy, player_for
from fastmines.adjacent import count_adjacent
from fastmines.views import EXPLODED


def solve(
    layouts: LayoutLike | Sequence[LayoutLike],
    start: CellLike | ArrayLike | None,
    *,
    strategy: Strategy = "greedy",
    view: ArrayLike | None = None,
) -> NDArray[np.void]:
    """Play a layout, a stack or a list of layouts, and return a record for each as `simulate` does.

    `start` is one cell, or one for each layout. With a strategy that uses the solver, a layout can
    be cleared without a guess exactly when its record has `won`, and 0 `guesses`.

    With a `view` that the layouts fit, each game goes on from there. `start` is then the closed
    cell to open next, or None to leave that to the strategy.
    """
    shown = None if view is None else _checked_view(view)
    decks = list(_decks(layouts, start, by_mines=callable(strategy), view=shown))
    players = [player_for(strategy, deck.spec) for deck in decks]
    parts = [np.empty(0, RECORD)]
    for deck, player in zip(decks, players, strict=True):
        numbers = range(deck.first, deck.first + len(deck.stack))
        parts.append(player.play(deck, numbers, True, None)[1])
    return np.concatenate(parts)


def _decks(
    layouts: Any, start: Any, by_mines: bool, view: View | None = None
) -> Iterator[GivenDeck]:
    """One for each stretch of layouts of one size and, for a caller's function, one total."""
    stacks, starts = as_stacks(layouts), rectangular(start, "list of starts")
    count, first = sum(map(len, stacks)), 0
    closed = None if view is None else view < 0
    if starts.ndim > 1 and len(starts) != count:
        raise ValueError(f"give one start, or one for each of {count} layouts, not {len(starts)}")
    for stack in filter(len, stacks):
        if view is not None:
            _check_fit(stack, view, first)
        cells = starts[first : first + len(stack)] if starts.ndim > 1 else [start]
        flat = np.full(len(stack), NO_START, np.int64)
        if start is not None or view is None:
            flat[:] = _flat_starts(cells, stack, view, first)
        totals = np.count_nonzero(stack, axis=(1, 2)) if by_mines else np.zeros(len(stack))
        if (full := np.flatnonzero(stack.all(axis=(1, 2)))).size:
            raise ValueError(f"layout {first + full[0]} has no safe cell")
        cuts = [0, *(np.flatnonzero(np.diff(totals)) + 1).tolist(), len(stack)]
        for at, stop in pairwise(cuts):
            yield GivenDeck.of(stack[at:stop], flat[at:stop], first + at, closed)
        first += len(stack)


def _checked_view(view: ArrayLike) -> View:
    shown = as_view(view)
    if (wrong := (shown <= EXPLODED) | (shown > 8)).any():
        row, col = first_place(wrong)
        if shown[row, col] == EXPLODED:
            raise ValueError(
                f"the view's game is lost already: the mine at {row, col} has exploded"
            )
        raise bad_view_value(shown[row, col], row, col)
    return shown


def _check_fit(stack: Layout, view: View, first: int) -> None:
    if stack.shape[1:] != view.shape:
        sizes = ["x".join(map(str, one.shape[-2:])) for one in (stack, view)]
        raise ValueError(f"layout {first} is {sizes[0]}, but the view is {sizes[1]}")
    counts = count_adjacent(stack)
    if (wrong := (view >= 0) & (stack | (counts != view))).any():
        at, row, col = place = first_place(wrong)
        found = "a mine" if stack[place] else f"a {counts[place]}"
        raise ValueError(
            f"layout {first + at} does not fit the view: it has {found} at {row, col}, "
            f"where the view has a {view[row, col]}"
        )


def _flat_starts(cells: Any, stack: Layout, view: View | None, first: int) -> Counts:
    _, rows, cols = stack.shape
    flat = np.empty(len(cells), np.int64)
    for at, cell in enumerate(cells.tolist() if isinstance(cells, np.ndarray) else cells):
        try:
            row, col = checked_cell(cell, rows, cols)
            if view is not None and view[row, col] >= 0:
                raise ValueError(
                    f"the cell {row, col} is open already: give None to let the strategy choose"
                )
        except (TypeError, ValueError, IndexError) as error:
            error.args = (f"the start of layout {first + at}: {error}",)
            raise
        flat[at] = row * cols + col
    return flat
