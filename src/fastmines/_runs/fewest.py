"""Runs the search for the fewest clicks, and words what it could not prove."""

from contextlib import closing
from itertools import chain

import numpy as np

from fastmines._core.checks import whole_number
from fastmines._core.limits import FEWEST_BUDGET, check_solver_size
from fastmines._core.types import Cell, Counts, Layout
from fastmines._core.wording import counted
from fastmines._kernel.base.stopping import StopFlag
from fastmines._kernel.clicks.fewest import bound_clicks
from fastmines._runs.chunks import run_chunks
from fastmines.errors import WrongValue
from fastmines.metrics import measure, zini


def fewest_of_layout(layout: Layout, budget: int) -> tuple[int, list[Cell]]:
    """The fewest clicks, and the chords among them."""
    budget = _checked_budget(budget, layout)
    chords: list[list[Cell]] = []
    (bounds,) = bound_clicks(layout, budget, None, chords)
    return _proved(layout, budget, bounds), chords[0]


def fewest_of_stack(stack: Layout, budget: int, workers: int | None, first: int = 0) -> Counts:
    """In an error, the layouts are numbered from `first`."""
    budget = _checked_budget(budget, stack)

    def prove(places: range, flag: StopFlag | None) -> list[int]:
        found = bound_clicks(stack[places.start : places.stop], budget, flag)
        try:
            for place, bounds in zip(places, found, strict=False):
                _proved(stack[place], budget, bounds)
        except WrongValue as error:
            error._locate(f"layout {first + place}")
            raise
        return [least for least, _, _ in found]

    if workers == 1 or len(stack) < 2:
        return np.array(prove(range(len(stack)), None), np.int64)
    with closing(run_chunks(prove, range(len(stack)), workers, None)) as parts:
        return np.fromiter(chain.from_iterable(parts), np.int64, len(stack))


def clicks_needed(layout: Layout) -> str:
    """A sentence for a review, which must not wait long for it."""
    budget = _checked_budget(FEWEST_BUDGET // 10, layout)
    ((fewest, most, _),) = bound_clicks(layout, budget, None)
    if fewest < most:
        most = min(most, zini(layout))
        return f"With the layout known, {most:,} clicks were enough, and perhaps fewer."
    enough, best = counted(fewest, "click was", "clicks were"), measure(layout).bbbv / fewest
    return f"With the layout known, {enough} enough, for an efficiency of {best:.0%}."


def _checked_budget(budget: int, layouts: Layout) -> int:
    rows, cols = layouts.shape[-2:]
    check_solver_size(rows, cols, "the search for the fewest clicks")
    return min(whole_number(budget, "budget", 1), 2**62)


def _proved(layout: Layout, budget: int, bounds: tuple[int, int, bool]) -> int:
    least, most, is_too_wide = bounds
    if least == most:
        return least
    most = min(most, zini(layout))
    if is_too_wide:
        cause = "this {}x{} layout is too large for any budget".format(*layout.shape)
    else:
        cause = f"that takes a larger budget than {budget:,}"
    raise WrongValue(
        f"the fewest clicks are at least {least:,} and at most {most:,}, "
        f"but cannot be proved: {cause}"
    )
