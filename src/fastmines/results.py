"""The outcome of a simulation."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fastmines._runs.run import Run

RECORD = np.dtype(
    [("index", "i8"), ("won", "?"), ("guesses", "i4"), ("opened", "i4"), ("bbbv", "i4")]
)
_Z_95 = 1.959963984540054


@dataclass(frozen=True, eq=False)
class Result(Run):
    """The games on layouts `index` to `index + games - 1`. Adjacent results add with `+`."""

    strategy: str
    """A built-in strategy's name, or the module and name of a function."""
    games: int
    wins: int
    guesses: int | None
    """The total over all games; None for a function, whose guesses cannot be told."""
    inexact_games: int
    """Games in which the solver passed its budget and moved on an estimate."""
    records: NDArray[np.void] | None = field(repr=False)
    """If asked for, a row a game: index, won, guesses, opened (safe cells) and bbbv."""

    @property
    def win_rate(self) -> float:
        return self.wins / self.games if self.games else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% Wilson interval of the win rate."""
        return wilson_interval(self.wins, self.games)

    def _count(self) -> int:
        return self.games

    def _parameters(self) -> dict[str, Any]:
        return {**super()._parameters(), "strategy": self.strategy}

    def _followed_by(self, other: Self) -> Self:
        ours, theirs = self.records, other.records
        return replace(
            self,
            games=self.games + other.games,
            wins=self.wins + other.wins,
            guesses=None if self.guesses is None else self.guesses + (other.guesses or 0),
            inexact_games=self.inexact_games + other.inexact_games,
            records=None if ours is None or theirs is None else np.concatenate([ours, theirs]),
        )

    def to_dict(self) -> dict[str, Any]:
        """The parameters and totals, as values that JSON can hold. Records are left out."""
        return {
            **super().to_dict(),
            "games": self.games,
            "wins": self.wins,
            "win_rate": self.win_rate if self.games else None,
            "interval": list(self.interval),
            "guesses": self.guesses,
            "inexact_games": self.inexact_games,
        }

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"{self.strategy} won {self.wins:,} of {self.games:,} games: "
            f"{self.win_rate:.2%} (95% interval {low:.2%} to {high:.2%})"
        )


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    if not games:
        return 0.0, 1.0
    centre, scale = wins + _Z_95**2 / 2, games + _Z_95**2
    spread = _Z_95 * math.sqrt(wins * (games - wins) / games + _Z_95**2 / 4)
    low = (centre - spread) / scale if wins else 0.0
    return low, (centre + spread) / scale if wins < games else 1.0
