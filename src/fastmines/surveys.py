"""The distributions of 3BV, openings and islands over many layouts."""

import math
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from fastmines._base.types import CellLike, Counts
from fastmines._deck import Deck, checked_range, make_deck
from fastmines._kernel.base.stopping import StopFlag
from fastmines._runs.chunks import run_chunks
from fastmines._runs.run import Run, check_progress
from fastmines.metrics import Metrics
from fastmines.spec import SpecLike


@dataclass(frozen=True, eq=False, repr=False)
class Distribution:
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
        shorter, longer = sorted([self.counts, other.counts], key=len)
        counts = longer.copy()
        counts[: len(shorter)] += shorter
        return Distribution(counts)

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

    def _count(self) -> int:
        return self.boards

    def _followed_by(self, other: Self) -> Self:
        sums = {name: getattr(self, name) + getattr(other, name) for name in Metrics._fields}
        return replace(self, boards=self.boards + other.boards, **sums)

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
    check_progress(progress)
    total = survey_range(deck, numbers[:0], None)
    with closing(run_chunks(partial(survey_range, deck), numbers, workers, executor)) as parts:
        for part in parts:
            total += part
            if progress is not None:
                progress(total)
    return total


def survey_range(deck: Deck, numbers: range, flag: StopFlag | None) -> Survey:
    table = np.empty((len(numbers), len(Metrics._fields)), np.int64)
    if numbers:
        deck.dealer().measure_range(table, numbers.start, len(numbers), flag)
    bbbv, openings, islands = (Distribution(np.bincount(values)) for values in table.T)
    return Survey(
        **deck._asdict(),
        index=numbers.start,
        boards=len(numbers),
        bbbv=bbbv,
        openings=openings,
        islands=islands,
    )
