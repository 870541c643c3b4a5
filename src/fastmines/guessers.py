"""Strategies that leave every proved move to the kernel, and only choose the guesses."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from types import FunctionType
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastmines._core import old_pickles
from fastmines._core.analysts import borrowed, checked_totals, weigh
from fastmines._core.arrays import as_views, rectangular
from fastmines._core.checks import one_of
from fastmines._core.pickling import HoldsArrays
from fastmines._core.types import Chances, Counts, View
from fastmines._kernel.agents.guessing import fill_noise
from fastmines._kernel.analysis.stacks import foresee_in_all, move_in_all
from fastmines._kernel.strategy.choice import SOLVER_STRATEGIES
from fastmines.answers import Outlook
from fastmines.errors import WrongType, WrongValue


@dataclass(frozen=True, eq=False, repr=False)
class Positions(HoldsArrays):
    """Many positions of one size. In those that a guesser gets, no cell can be proved safe.

    The arrays are yours to keep or change, but `best` and `outlook` read `views` as it then is.
    """

    views: View
    """Of the shape (n, rows, cols)."""
    probabilities: Chances
    """Each closed cell's chance of a mine, and NaN at open cells."""
    indices: Counts
    """Each game's layout number, or each view's place among those given to `from_views`."""
    mines: int | Counts
    """The board's total, or one for each view if `from_views` was given those."""
    exact: NDArray[np.bool_]
    """False for each position whose probabilities are estimates."""
    _seed: int
    _turns: Counts  # each game's layout number, and the guesses that it has made

    @classmethod
    def from_views(cls, views: ArrayLike, mines: ArrayLike) -> Self:
        """Solve a stack of views, given one total or one for each. Flags count as hidden."""
        shown = np.array(as_views(views), ndmin=3)
        totals = checked_totals(mines, shown)
        chances, exact = weigh(shown, totals)
        indices = np.arange(len(shown), dtype=np.int64)
        turns = np.zeros((len(shown), 2), np.int64)
        turns[:, 0] = indices
        return cls(shown, chances, indices, totals, exact, 0, turns)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(old_pickles.upgraded_positions(state))

    @cached_property
    def noise(self) -> Chances:
        """A random number in [0, 1) for each cell, to break ties or to explore with.

        It depends on the run's seed, the game and the guess alone. So a game is the same in a
        replay, on any worker, and however a run is split.
        """
        noise = np.empty(self.views.shape)
        fill_noise(self._seed, self._turns, len(noise), math.prod(noise.shape[1:]), noise)
        return noise

    def best(self, strategy: str = "greedy") -> Counts:
        """Each position's `analyze(...).best` as a flat index, or -1 where there is no move."""
        strategy = one_of(strategy, "strategy", SOLVER_STRATEGIES)
        views, moves = as_views(self.views), np.empty(len(self), np.int64)
        with borrowed(views.shape[1:]) as analyst:
            move_in_all(analyst, views, checked_totals(self.mines, views), strategy, moves)
        return moves

    def outlook(self, cells: ArrayLike) -> Outlook:
        """What each number would lead to, at some closed cells of each position.

        `cells` has the shape (n, k), and holds flat indices, or -1 for none.
        """
        views, wanted = as_views(self.views), _checked_cells(cells, len(self))
        shape, totals = (*wanted.shape, 9), checked_totals(self.mines, views)
        found = np.empty(shape), np.empty(shape, np.int64), np.empty(shape)
        with borrowed(views.shape[1:]) as analyst:
            foresee_in_all(analyst, views, totals, wanted, wanted.shape[1], *found)
        return Outlook(*found)

    def __len__(self) -> int:
        return len(self.views)

    def __repr__(self) -> str:
        count, rows, cols = self.views.shape
        return f"<Positions of {count} games on {rows}x{cols}>"


def _checked_cells(cells: ArrayLike, count: int) -> Counts:
    """A copy, so that no other thread can change them once they are checked."""
    array = rectangular(cells, "array of cells")
    if array.ndim != 2 or len(array) != count:
        raise WrongValue(f"cells must have the shape ({count}, k), not {array.shape}")
    if array.size and array.dtype.kind not in "iu":
        raise WrongType(f"cells must be integers, each row * cols + col, not {array.dtype}")
    if array.dtype == np.uint64:  # the largest would wrap round to -1
        array = np.minimum(array, 2**63 - 1)
    return array.astype(np.int64, order="C")


_Guesser: TypeAlias = Callable[[Positions], ArrayLike]


def guesser(function: _Guesser) -> _Guesser:
    """Make a strategy of a function that returns a cell, `row * cols + col`, for each position."""
    if not callable(function):
        raise WrongType(f"guesser decorates a function of positions, not {function!r:.60}")
    # A function is marked, not wrapped, so that it still pickles by its name.
    marked = function if isinstance(function, FunctionType) else partial(function)
    vars(marked)["_is_guesser"] = True
    return marked
