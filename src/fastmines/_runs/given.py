"""A caller's own layouts, in the place of a seed's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from fastmines._core.arrays import as_many_layouts, as_view, first_place, rectangular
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
    """Layouts of one size, each with its own start. It serves a player as a `Deck` does.

    A player asks for them by their places in the stack, and tells a strategy their `numbers`.
    """

    spec: Spec
    """With the first layout's mines."""
    stack: Layout
    numbers: Counts
    """Their places among all that the caller gave, in rising order."""
    starts: Counts
    """Flat indices, or NO_START."""
    closed: Layout | None
    """The cells that are so before the start, unless all are."""
    seed: int = 0
    """Of a strategy's random choices."""

    def dealer(self) -> Dealer:
        dealer = GivenDealer(*self.spec.shape, self.spec.mines, -1, 0, 0, False, self.seed)
        dealer.give(self.stack, self.starts, self.numbers)
        if self.closed is not None:
            dealer.start_from(self.closed)
        return dealer

    def layout(self, place: int) -> Layout:
        layout: Layout = self.stack[place]
        return layout

    def numbers_of(self, places: range) -> Counts:
        return self.numbers[places.start : places.stop]

    def starts_of(self, places: range) -> Counts:
        return self.starts[places.start : places.stop]


AnyDeck: TypeAlias = Deck | GivenDeck


def given_decks(
    layouts: Any, start: Any, shown: ArrayLike | None = None, by_mines: bool = False
) -> Iterator[GivenDeck]:
    """One for all the layouts of each size and, with `by_mines`, of each total."""
    view = None if shown is None else _checked_view(shown)
    many, starts = as_many_layouts(layouts), rectangular(start, "list of starts")
    closed = None if view is None else view < 0
    if starts.ndim > 1 and len(starts) != len(many):
        raise WrongValue(
            f"give one start, or one for each of {len(many)} layouts, not {len(starts)}"
        )
    for stack, numbers in _by_size(many):
        if view is not None:
            _check_fit(stack, numbers, view)
        flat = np.full(len(stack), NO_START, np.int64)
        if start is not None or view is None:
            cells = starts[numbers].tolist() if starts.ndim > 1 else [start]
            flat[:] = _flat_starts(cells, stack, numbers, view)
        if (full := numbers[stack.all(axis=(1, 2))]).size:
            raise WrongValue(f"layout {full[0]} has no safe cell")
        for chosen in _by_mines(stack) if by_mines else [slice(None)]:
            alike = stack[chosen]
            spec = Spec(stack.shape[1], stack.shape[2], int(np.count_nonzero(alike[0])))
            yield GivenDeck(spec, alike, numbers[chosen], flat[chosen], closed)


def _by_size(layouts: Layout | list[Layout]) -> Iterator[tuple[Layout, Counts]]:
    """Stacks, none of them empty, each with the places that its layouts had."""
    if isinstance(layouts, list):
        places = defaultdict(list)
        for at, layout in enumerate(layouts):
            places[layout.shape].append(at)
        for numbers in places.values():
            yield np.array([layouts[at] for at in numbers]), np.array(numbers, np.int64)
    elif len(layouts):
        yield layouts, np.arange(len(layouts), dtype=np.int64)


def _by_mines(stack: Layout) -> Sequence[Counts | slice]:
    """What picks the layouts of each total. A stack of one total is not copied."""
    totals = np.count_nonzero(stack, axis=(1, 2))
    order = np.argsort(totals, kind="stable")
    cuts = np.flatnonzero(np.diff(totals[order])) + 1
    return np.split(order, cuts) if cuts.size else [slice(None)]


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


def _check_fit(stack: Layout, numbers: Counts, view: View) -> None:
    if stack.shape[1:] != view.shape:
        sizes = ["x".join(map(str, one.shape[-2:])) for one in (stack, view)]
        raise WrongValue(f"layout {numbers[0]} is {sizes[0]}, but the view is {sizes[1]}")
    counts = count_adjacent(stack)
    if (wrong := (view >= 0) & (stack | (counts != view))).any():
        at, row, col = place = first_place(wrong)
        found = "a mine" if stack[place] else f"a {counts[place]}"
        raise WrongValue(
            f"layout {numbers[at]} does not fit the view: it has {found} at {row, col}, "
            f"where the view has a {view[row, col]}"
        )


def _flat_starts(cells: list[Any], stack: Layout, numbers: Counts, view: View | None) -> Counts:
    _, rows, cols = stack.shape
    flat = np.empty(len(cells), np.int64)
    for at, cell in enumerate(cells):
        try:
            row, col = checked_cell(cell, rows, cols)
            if view is not None and view[row, col] >= 0:
                raise WrongValue(
                    f"the cell {row, col} is open already: give None to let the strategy choose"
                )
        except BadInput as error:
            error._locate(f"the start of layout {numbers[at]}")
            raise
        flat[at] = row * cols + col
    return flat
