"""Several strategies on the same layouts, and how much each gains over another."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations, permutations
from typing import Any, NamedTuple, Self

from fastmines._core import tables
from fastmines._core.checks import one_of
from fastmines._core.deck import Deck, checked_range, make_deck
from fastmines._core.presets import SpecLike
from fastmines._core.types import CellLike
from fastmines._runs import tasks
from fastmines._runs.jobs import Job, wants_records
from fastmines._runs.own_code import name_of
from fastmines._runs.players import Player, Strategy, player_for
from fastmines._runs.run import Records, Run, Sums
from fastmines._runs.statistics import paired_gain
from fastmines._runs.trails import Trails
from fastmines.errors import WrongType, WrongValue
from fastmines.results import Result


class Gain(NamedTuple):
    """One strategy's win rate less another's, as fractions."""

    mean: float
    interval: tuple[float, float]
    """Tango's 95% score interval for paired proportions."""
    p: float
    """McNemar's two-sided test, in its large-sample form. Under 0.05, the interval excludes 0."""

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.mean:+.2%} (95% interval {low:+.2%} to {high:+.2%}), p = {self.p:.2g}"


@dataclass(frozen=True, eq=False)
class Comparison(Run):
    """Strategies on layouts `index` to `index + games - 1`. Adjacent comparisons add with `+`."""

    games: int
    results: dict[str, Result]
    _wins_over: dict[tuple[str, str], int] = field(repr=False)  # games won by just the first

    @classmethod
    def _job(cls, deck: Deck, index: int, players: dict[str, Player], records: bool) -> Job[Self]:
        results = {name: Result._blank(deck, index, player) for name, player in players.items()}
        blank = cls(*deck, index, 0, results, {})
        return Job(blank, partial(tasks.play_all, deck, players, records), players)

    def gain(self, a: str, b: str) -> Gain:
        """How much more often `a` wins than `b`."""
        a, b = (one_of(name, "a strategy's name", self.results) for name in (a, b))
        ahead, behind = (self._wins_over.get(pair, 0) for pair in [(a, b), (b, a)])
        return Gain(*paired_gain(ahead, behind, self.games))

    def _count(self) -> int:
        return self.games

    def _parameters(self) -> dict[str, Any]:
        return {**super()._parameters(), "strategies": list(self.results)}

    def _followed_by(self, other: Self) -> Self:
        results = {name: result + other.results[name] for name, result in self.results.items()}
        return replace(super()._followed_by(other), results=results)

    def _sums(self) -> Sums:
        results = {name: result._sums() for name, result in self.results.items()}
        wins_over = {a: {b: self._wins_over.get((a, b), 0) for b in results} for a in results}
        return {"games": self.games, "results": results, "wins_over": wins_over}

    def _with(self, sums: Sums, records: Records, trails: dict[str, Trails]) -> Self:
        results = {
            name: one._with_named(name, sums["results"][name], records, trails)
            for name, one in self.results.items()
        }
        wins_over = {(a, b): sums["wins_over"][a][b] for a, b in permutations(results, 2)}
        return replace(self, games=sums["games"], results=results, _wins_over=wins_over)

    def _gains(self) -> list[tuple[str, str, Gain]]:
        return [(b, a, self.gain(b, a)) for a, b in combinations(self.results, 2)]

    def to_dict(self) -> dict[str, Any]:
        """The parameters, results and gains, as values that JSON can hold."""
        gains = [
            {"of": a, "over": b, "mean": gain.mean, "interval": list(gain.interval), "p": gain.p}
            for a, b, gain in (self._gains() if self.games else [])
        ]
        results = {name: result.to_dict() for name, result in self.results.items()}
        return {**super().to_dict(), "games": self.games, "results": results, "gains": gains}

    def _tables(self) -> list[tables.Table]:
        # A small gain needs a third decimal to show its interval.
        digits = 2 if self.games < 1_000_000 else 3
        gains = [
            [
                f"{a} over {b}",
                f"{gain.mean:+.{digits}%}",
                " to ".join(f"{limit:+.{digits}%}" for limit in gain.interval),
                f"{gain.p:.2g}" if gain.p >= 1e-9 else "< 1e-09",
            ]
            for a, b, gain in self._gains()
        ]
        return [Result._table(self.results), [["Pair", "Gain", "95% interval", "p"], *gains]]

    def __str__(self) -> str:
        return "\n\n".join(map(tables.as_text, self._tables()))

    def _repr_html_(self) -> str:
        rates, gains = self._tables()
        return tables.as_html(rates, self._caption()) + tables.as_html(gains, "")


def compare(
    spec: SpecLike,
    games: int,
    strategies: Mapping[str, Strategy] | Iterable[Strategy],
    *,
    seed: int | None = None,
    index: int = 0,
    first_click: str = "safe",
    start: CellLike | None = None,
    no_guess: bool | str = False,
    workers: int | None = None,
    executor: Executor | None = None,
    records: bool | Callable[[Records], object] = False,
    progress: Callable[[Comparison], object] | None = None,
) -> Comparison:
    """Play two or more strategies on the same layouts. The options are those of `simulate`.

    In a list, a function goes by its own name. A dictionary gives the names. A function that
    takes the `records` is handed a dictionary too, with the same games under each name.
    """
    deck = make_deck(spec, seed, first_click, start, no_guess)
    numbers = checked_range(index, games, "games")
    players = {name: player_for(strategy) for name, strategy in _named(strategies).items()}
    job = Comparison._job(deck, numbers.start, players, wants_records(records))
    return job.run(len(numbers), workers, executor, progress, records)


def _named(strategies: Mapping[str, Strategy] | Iterable[Strategy]) -> Mapping[str, Strategy]:
    if isinstance(strategies, str) or not isinstance(strategies, Iterable):
        raise WrongType(f"strategies must be a list or a dictionary, not {strategies!r:.60}")
    pairs: list[tuple[Any, Any]]
    if isinstance(strategies, Mapping):
        pairs = list(strategies.items())
    else:
        pairs = [
            (name_of(one).rpartition(".")[2] if callable(one) else str(one), one)
            for one in strategies
        ]
    names = [name for name, _ in pairs]
    if not all(isinstance(name, str) for name in names):
        raise WrongType(f"the names of strategies must be strings, not {names!r:.60}")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise WrongValue(f"two strategies are named {repeated[0]}: name them in a dictionary")
    if len(names) < 2:
        raise WrongValue(f"a comparison needs at least two strategies, not {len(names)}")
    return dict(pairs)
