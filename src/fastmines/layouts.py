"""Random layouts."""

from typing import TypedDict, Unpack, overload

import numpy as np

from fastmines._base.types import CellLike, Layout, OneLayout, Stack
from fastmines._deck import checked_range, make_deck
from fastmines.spec import SpecLike


class _Options(TypedDict, total=False):
    seed: int | None
    index: int
    first_click: str
    start: CellLike | None
    no_guess: bool


@overload
def deal(spec: SpecLike, count: None = None, **options: Unpack[_Options]) -> OneLayout: ...
@overload
def deal(spec: SpecLike, count: int, **options: Unpack[_Options]) -> Stack: ...
def deal(
    spec: SpecLike,
    count: int | None = None,
    *,
    seed: int | None = None,
    index: int = 0,
    first_click: str = "safe",
    start: CellLike | None = None,
    no_guess: bool = False,
) -> Layout:
    """Deal layout number `index` of a seed, or a stack of `count` layouts from that number on.

    `first_click` is "safe" (no mine at `start`), "opening" (nor beside it) or "any". With
    `no_guess`, the layout can be cleared from `start` by proof alone. Every permitted layout is
    equally likely, and the same arguments give the same layouts on every machine.
    """
    deck = make_deck(spec, seed, first_click, start, no_guess)
    numbers = checked_range(index, 1 if count is None else count, "count")
    shape = deck.spec.shape if count is None else (len(numbers), *deck.spec.shape)
    layouts = np.empty(shape, np.bool_)
    deck.dealer().deal_stack(layouts, numbers.start, len(numbers))
    return layouts
