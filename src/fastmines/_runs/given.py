"""A caller's own layouts, in the place of a seed's."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from fastmines._core.arrays import as_stacks, as_view, first_place, rectangular
from fastmines._core.deck import Deck
from fastmines._core.types import Counts, Layout, View
from fastmines._kernel.agents.given import GivenDealer
from fastmines._kernel.base.arguments import bad_view_value, checked_cell
from fastmines._kernel.play.dealer import Dealer
from fastmines.errors import BadInput, WrongValue
from fastmines.grids import count_adjacent
from fastmines.spec import Spec
from fastmines.views import EXPLODED

NO_START = -1


@dataclass
class GivenDeck:
    """Layouts of one size, each with its own start. It serves a player as a `Deck` does."""

    spec: Spec
    """With the first layout's mines."""
    stack: Layout
    starts: Counts
    """Flat indices, or NO_START."""
    first: int
    """The number of the first layout."""
    closed: Layout | None
    """The cells that are so before the start, unless all are."""
    seed: int = 0
    """Of a strategy's random choices."""

    def dealer(self) -> Dealer:
        dealer = GivenDealer(*self.spec.shape, self.spec.mines, -1, 0, 0, False, self.seed)
        dealer.give(self.stack, self.starts, self.first)
        if self.closed is not None:
            dealer.start_from(self.closed)
        return dealer

    def layout(self, index: int) -> Layout:
        layout: Layout = self.stack[index - self.first]
        return layout

    def starts_of(self, numbers: range) -> Counts:
        return self.starts[numbers.start - self.first : numbers.stop - self.first]


AnyDeck: TypeAlias = Deck | GivenDeck


def given_decks(
    layouts: Any, start: Any, shown: ArrayLike | None = None, by_mines: bool = False
) -> Iterator[GivenDeck]:
    """One for each stretch of layouts of one size and, with `by_mines`, of one total."""
    view = None if shown is None else _checked_view(shown)
    stacks, starts = as_stacks(layouts), rectangular(start, "list of starts")
    count, first = sum(map(len, stacks)), 0
    closed = None if view is None else view < 0
    if starts.ndim > 1 and len(starts) != count:
        raise WrongValue(f"give one start, or one for each of {count} layouts, not {len(starts)}")
    for stack in filter(len, stacks):
        if view is not None:
            _check_fit(stack, view, first)
        cells = starts[first : first + len(stack)] if starts.ndim > 1 else [start]
        flat = np.full(len(stack), NO_START, np.int64)
        if start is not None or view is None:
            flat[:] = _flat_starts(cells, stack, view, first)
        totals = np.count_nonzero(stack, axis=(1, 2)) if by_mines else np.zeros(len(stack))
        if (full := np.flatnonzero(stack.all(axis=(1, 2)))).size:
            raise WrongValue(f"layout {first + full[0]} has no safe cell")
        cuts = [0, *(np.flatnonzero(np.diff(totals)) + 1).tolist(), len(stack)]
        for at, stop in pairwise(cuts):
            spec = Spec(stack.shape[1], stack.shape[2], int(np.count_nonzero(stack[at])))
            yield GivenDeck(spec, stack[at:stop], flat[at:stop], first + at, closed)
        first += len(stack)


def _checked_view(view: ArrayLike) -> View:
    shown = as_view(view)
    if (wrong := (shown <= EXPLODED) | (shown > 8)).any():
        row, col = first_place(wrong)
        if shown[row, col] == EXPLODED:
            raise WrongValue(
                f"the view's game is lost already: the mine at {row, col} has exploded"
            )
        raise bad_view_value(shown[row, col], row, col)
    return shown


def _check_fit(stack: Layout, view: View, first: int) -> None:
    if stack.shape[1:] != view.shape:
        sizes = ["x".join(map(str, one.shape[-2:])) for one in (stack, view)]
        raise WrongValue(f"layout {first} is {sizes[0]}, but the view is {sizes[1]}")
    counts = count_adjacent(stack)
    if (wrong := (view >= 0) & (stack | (counts != view))).any():
        at, row, col = place = first_place(wrong)
        found = "a mine" if stack[place] else f"a {counts[place]}"
        raise WrongValue(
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
                raise WrongValue(
                    f"the cell {row, col} is open already: give None to let the strategy choose"
                )
        except BadInput as error:
            error._locate(f"the start of layout {first + at}")
            raise
        flat[at] = row * cols + col
    return flat
