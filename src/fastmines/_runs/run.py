"""What the results of `simulate`, `survey` and `compare` have in common."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastmines._core.deck import Deck
from fastmines._core.types import Cell
from fastmines._runs.trails import Trails
from fastmines.errors import WrongValue
from fastmines.spec import Spec

Records: TypeAlias = dict[str, NDArray[np.void]]
"""A row a game, by the name of the strategy."""
Sums: TypeAlias = dict[str, Any]
"""All that some layouts add to a run: counts, histograms, and dictionaries of those."""


class Part(NamedTuple):
    """What some layouts gave."""

    numbers: range
    sums: Sums
    records: Records
    trails: dict[str, Trails]
    """By the name of the strategy, too. A built-in one has none."""


def added(first: Any, second: Any) -> Any:
    if isinstance(first, dict):
        return {name: added(value, second[name]) for name, value in first.items()}
    if isinstance(first, np.ndarray):
        shorter, longer = sorted([first, np.asarray(second, np.int64)], key=len)
        counts = longer.copy()
        counts[: len(shorter)] += shorter
        return counts
    return None if first is None else first + second


@dataclass(frozen=True, eq=False)
class Run:
    """The outcome for an unbroken range of layouts, with the parameters that reproduce it."""

    spec: Spec
    seed: int
    first_click: str
    start: Cell
    no_guess: bool | str
    index: int
    """The number of the first layout."""

    def _count(self) -> int:
        raise NotImplementedError

    def _sums(self) -> Sums:
        raise NotImplementedError

    def _with(self, sums: Sums, records: Records, trails: dict[str, Trails]) -> Self:
        raise NotImplementedError

    def _plus(self, sums: Sums) -> Self:
        """With more layouts, and nothing that is kept for each game."""
        return self._with(added(self._sums(), sums), {}, {})

    def _followed_by(self, other: Self) -> Self:
        return self._plus(other._sums())

    def _deck(self) -> Deck:
        return Deck(*(getattr(self, name) for name in Deck._fields))

    def _parameters(self) -> dict[str, Any]:
        """Those that two runs must share to be added."""
        return self._deck().to_dict()

    def _caption(self) -> str:
        return f"{self.spec}, seed {self.seed}, from layout {self.index}"

    def to_dict(self) -> dict[str, Any]:
        """The parameters and totals, as values that JSON can hold."""
        return {**self._parameters(), "index": self.index}

    def __add__(self, other: Self) -> Self:
        """Join two adjacent runs, in either order."""
        if type(other) is not type(self):
            return NotImplemented
        theirs = other._parameters()
        for name, value in self._parameters().items():
            if value != theirs[name]:
                raise WrongValue(f"the runs differ in {name}: {value} and {theirs[name]}")
        first, second = sorted([self, other], key=lambda run: (run.index, run._count()))
        if first.index + first._count() != second.index:
            raise WrongValue(
                f"the runs are not adjacent: one stops before index {first.index + first._count()} "
                f"and the other starts at {second.index}"
            )
        return first._followed_by(second)

    def __radd__(self, other: int) -> Self:
        """Lets `sum` start from 0."""
        return self if isinstance(other, int) and other == 0 else NotImplemented

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.to_dict() == other.to_dict()
