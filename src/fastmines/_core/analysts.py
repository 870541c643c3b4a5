"""Lends out solvers. Setting one up takes longer than most solves, so a thread keeps its last."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastmines._core.arrays import as_views, rectangular
from fastmines._core.checks import whole_number
from fastmines._core.types import Chances, Counts, View
from fastmines._kernel.analysis.analyst import Analyst
from fastmines._kernel.analysis.stacks import weigh_all
from fastmines.errors import BadInput, ImpossiblePosition, WrongType, WrongValue

MOST_KEPT_CELLS = 10_000


class _Shelf(threading.local):
    def __init__(self) -> None:
        self.idle: dict[tuple[int, ...], Analyst] = {}


_shelf = _Shelf()


def take(shape: tuple[int, ...]) -> Analyst:
    return _shelf.idle.pop(shape, None) or Analyst(*shape)


def give_back(analyst: Analyst) -> None:
    rows, cols = shape = analyst.shape
    if rows * cols <= MOST_KEPT_CELLS and not analyst.met_estimate:
        _shelf.idle = {shape: analyst}


@contextmanager
def borrowed(shape: tuple[int, ...]) -> Iterator[Analyst]:
    analyst = take(shape)
    yield analyst
    give_back(analyst)


def checked_total(mines: Any, cells: int) -> int:
    total = whole_number(mines, "mines")
    if total > cells:
        raise ImpossiblePosition(f"a total of {total} mines does not fit in {cells} cells")
    return total


def checked_totals(mines: Any, views: View) -> int | Counts:
    """One for all the views of a stack, or one for each."""
    count, rows, cols = views.shape
    if type(mines) is int or not (given := rectangular(mines, "list of totals")).ndim:
        return checked_total(mines, rows * cols)
    if given.shape != (count,):
        found = len(given) if given.ndim == 1 else f"the shape {given.shape}"
        raise WrongValue(f"give one total, or one for each of {count} views, not {found}")
    if count and given.dtype.kind not in "iu":
        raise WrongType(f"mines must be integers, not {given.dtype}")
    for at in np.flatnonzero((given < 0) | (given > rows * cols)):
        try:
            checked_total(given[at], rows * cols)
        except BadInput as error:
            error._locate(f"view {at}")
            raise
    return given.astype(np.int64)


def weigh(views: ArrayLike, mines: ArrayLike) -> tuple[Chances, NDArray[np.bool_]]:
    """The chances of a view or a stack, and for each view whether they are exact."""
    shown = as_views(views)
    stack = shown if shown.ndim == 3 else shown[None]
    totals = checked_totals(mines, stack)
    chances, exact = np.empty(shown.shape), np.empty(len(stack), np.bool_)
    analyst = take(stack.shape[1:])
    weigh_all(analyst, stack, totals, chances, exact)
    give_back(analyst)
    return chances, exact
