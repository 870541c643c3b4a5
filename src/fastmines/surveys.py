"""The distributions of 3BV, openings and islands over many layouts."""

import math
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from fastmines._core.deck import Deck, checked_range, make_deck
from fastmines._core.pickling import HoldsArrays
from fastmines._core.presets import SpecLike
from fastmines._core.types import CellLike, Counts
from fastmines._runs import tasks
from fastmines._runs.jobs import Job
from fastmines._runs.run import Records, Run, Sums, added
from fastmines._runs.trails import Trails
from fastmines.metrics import Metrics


@dataclass(frozen=True, eq=False, repr=False)
class Distribution(HoldsArrays):
    counts: Counts
    """`counts[value]` is the number of layouts with that value."""

    def _moment(self, power: int) -> int:
        """In Python's integers, so that it is exact."""
        values = np.flatnonzero(self.counts)
        pairs = zip(values.tolist(), self.counts[values].tolist(), strict=True)
        return sum(value**power * count for value, count in pairs)

    @property
    def mean(self) -> float:
        return self._moment(1) / self._moment(0) if self.counts.size else math.nan

    @property
    def std(self) -> float:
        """The standard deviation of the layouts surveyed, as `numpy.std` gives it."""
        count, total, squares = map(self._moment, range(3))
        return math.sqrt(count * squares - total**2) / count if count else math.nan

    def to_dict(self) -> dict[str, Any]:
        mean, std = (self.mean, self.std) if self.counts.size else (None, None)
        return {"mean": mean, "std": std, "counts": self.counts.tolist()}

    def __add__(self, other: "Distribution") -> "Distribution":
        return Distribution(added(self.counts, other.counts))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Distribution) and np.array_equal(self.counts, other.counts)

    def __repr__(self) -> str:
        return f"<Distribution mean={self.mean:.3f}, std={self.std:.3f}>"


@dataclass(frozen=True, eq=False)
class Survey(Run):
    """The layouts `index` to `index + boards - 1`. Adjacent surveys add with `+`."""

    boards: int
    bbbv: Distribution
    openings: Distribution
    islands: Distribution

    @classmethod
    def _job(cls, deck: Deck, index: int) -> Job[Self]:
        empty = [Distribution(np.zeros(0, np.int64)) for _ in Metrics._fields]
        return Job(cls(*deck, index, 0, *empty), partial(tasks.measure_all, deck), {})

    def _count(self) -> int:
        return self.boards

    def _sums(self) -> Sums:
        return {"boards": self.boards} | {name: vars(self)[name].counts for name in Metrics._fields}

    def _with(self, sums: Sums, records: Records, trails: dict[str, Trails]) -> Self:
        metrics: dict[str, Any] = {name: Distribution(sums[name]) for name in Metrics._fields}
        return replace(self, boards=sums["boards"], **metrics)

    def to_dict(self) -> dict[str, Any]:
        """The parameters and distributions, as values that JSON can hold."""
        metrics = {name: getattr(self, name).to_dict() for name in Metrics._fields}
        return {**super().to_dict(), "boards": self.boards, **metrics}


def survey(
    spec: SpecLike,
    boards: int,
    *,
    seed: int | None = None,
    index: int = 0,
    first_click: str = "safe",
    start: CellLike | None = None,
    no_guess: bool | str = False,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[Survey], object] | None = None,
) -> Survey:
    """Measure the layouts that `deal` gives for the same arguments, without keeping them.

    `workers`, `executor` and `progress` are as for `simulate`.
    """
    deck = make_deck(spec, seed, first_click, start, no_guess)
    numbers = checked_range(index, boards, "boards")
    return Survey._job(deck, numbers.start).run(len(numbers), workers, executor, progress)
