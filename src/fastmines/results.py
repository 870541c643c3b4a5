"""The outcome of a simulation."""

import math
from bisect import bisect_right
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fastmines._core import old_pickles, tables
from fastmines._core.checks import whole_number
from fastmines._core.deck import REPAIR, Deck
from fastmines._core.limits import check_solver_size
from fastmines._core.pickling import HoldsArrays
from fastmines._kernel.strategy.choice import CLICK_STRATEGIES, REVISIONS
from fastmines._runs import tasks
from fastmines._runs.jobs import Job
from fastmines._runs.own_code import AnyFunction, Identity, are_same
from fastmines._runs.players import SUMS, Own, Player, player_for
from fastmines._runs.run import Records, Run, Sums
from fastmines._runs.statistics import mean_ratio, ratio_interval, ratio_sums, wilson_interval
from fastmines._runs.traces import trace_in_run
from fastmines._runs.trails import NO_TRAILS, Trails
from fastmines.errors import WrongIndex, WrongValue
from fastmines.replays import Replay

old_pickles.provide_gone_classes(__name__)

EFFICIENCY_HEADER = ["Efficiency", "95% interval"]


@dataclass(frozen=True, eq=False)
class Result(Run, HoldsArrays):
    """The games on layouts `index` to `index + games - 1`. Adjacent results add with `+`."""

    strategy: str
    """A built-in strategy's name, or the module and name of a function."""
    games: int
    wins: int
    guesses: int | None
    """The total over all games; None for a policy, whose guesses cannot be told."""
    inexact_games: int
    """Games in which the solver passed its budget and moved on an estimate."""
    records: NDArray[np.void] | None = field(repr=False)
    """If asked for, a row a game: index, won, guesses, opened (safe cells) and bbbv.

    A strategy that counts its clicks has a column for those too.
    """
    _revision: int = field(repr=False)  # of a built-in strategy
    _identity: Identity | None = field(repr=False)  # of a function
    _joins: tuple[int, ...] = field(repr=False)  # where one run of it ended and another was added
    _trails: tuple[Trails, ...] = field(repr=False)  # of each such run's first games
    _efficiencies: dict[str, int] | None = field(repr=False)  # the sums of those of the won games

    @classmethod
    def _blank(cls, deck: Deck, index: int, player: Player) -> Self:
        return cls(
            *deck,
            index=index,
            strategy=player.name,
            games=0,
            wins=0,
            guesses=0 if player.counts_guesses else None,
            inexact_games=0,
            records=None,
            _revision=REVISIONS.get(player.name, 1),
            _identity=None if player.function is None else Identity(player.function),
            _joins=(),
            _trails=(NO_TRAILS,),
            _efficiencies=ratio_sums([], []) if player.name in CLICK_STRATEGIES else None,
        )

    @classmethod
    def _job(cls, deck: Deck, index: int, player: Player, records: bool) -> Job[Self]:
        task = partial(tasks.play, deck, player.name, player, records)
        return Job(cls._blank(deck, index, player), task, {player.name: player})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(old_pickles.upgraded_result(state))

    @property
    def win_rate(self) -> float:
        return self.wins / self.games if self.games else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% Wilson interval of the win rate."""
        return wilson_interval(self.wins, self.games)

    @property
    def efficiency(self) -> float | None:
        """The mean of 3BV over clicks in the won games. None if the strategy counts no clicks."""
        return mean_ratio(self._efficiencies, self.wins) if self._efficiencies else None

    @property
    def efficiency_interval(self) -> tuple[float, float] | None:
        """Student's 95% interval of that mean. It is NaN until two games are won."""
        return ratio_interval(self._efficiencies, self.wins) if self._efficiencies else None

    def _count(self) -> int:
        return self.games

    def _parameters(self) -> dict[str, Any]:
        return {**super()._parameters(), "strategy": self.strategy}

    def _followed_by(self, other: Self) -> Self:
        if self._revision != other._revision:
            raise WrongValue(f"a release changed {self.strategy}'s moves between the two runs")
        if self._identity and other._identity and not are_same(self._identity, other._identity):
            raise WrongValue(
                f"the runs differ in strategy: both are named {self.strategy}, but they are "
                "different functions, or hold different values"
            )
        total = super()._followed_by(other)
        if identities := [run._identity for run in (self, other) if run._identity]:
            # One from a pickle has no function to replay with.
            identity = min(identities, key=lambda one: one.function is None)
            joins = (*self._joins, other.index, *other._joins)
            trails = self._trails + other._trails
            total = replace(total, _identity=identity, _joins=joins, _trails=trails)
        if self.records is None or other.records is None:
            return total
        return replace(total, records=np.concatenate([self.records, other.records]))

    def _sums(self) -> Sums:
        names = (*SUMS, "_efficiencies") if self._efficiencies else SUMS
        return {name: getattr(self, name) for name in names}

    def _with(self, sums: Sums, records: Records, trails: dict[str, Trails]) -> Self:
        return self._with_named(self.strategy, sums, records, trails)

    def _with_named(
        self, name: str, sums: Sums, records: Records, trails: dict[str, Trails]
    ) -> Self:
        kept = trails.get(name, NO_TRAILS)
        return replace(self, **sums, records=records.get(name), _trails=(kept,))

    def replay(self, index: int, strategy: AnyFunction | None = None) -> Replay:
        """Play one of the games again, move by move.

        A pickle does not hold a function, so a result that comes from one needs its `strategy`.
        """
        numbers = range(self.index, self.index + self.games)
        if (index := whole_number(index, "index")) not in numbers:
            raise WrongIndex(
                f"game {index} is not in this result, which has {self.games:,} from {self.index} on"
            )
        player, deck = self._player(strategy), self._deck()
        check_solver_size(*self.spec.shape)
        edges, at = [numbers.start, *self._joins, numbers.stop], bisect_right(self._joins, index)
        run, trails = range(edges[at], edges[at + 1]), self._trails[at]
        replay = Replay._of(
            deck, index, player.name, trace_in_run(player, deck, index, run, trails)
        )
        if player.function is not None and not len(trails):
            self._check_without_trails(replay, player.function)
        return replay

    def _player(self, function: AnyFunction | None) -> Player:
        if function is None and self._identity:
            function = self._identity.function
        if function is None and "." in self.strategy:
            raise WrongValue(
                f"pass the function or object that played, {self.strategy}, as well: "
                "replay(index, strategy)"
            )
        if callable(function):  # the run knows whether it was a guesser
            player: Player = Own(function, counts_guesses=self.guesses is not None)
        else:
            player = player_for(function or self.strategy)
        if player.name != self.strategy:
            raise WrongValue(f"these games were played by {self.strategy}, not {player.name}")
        if self._revision != REVISIONS.get(self.strategy, 1):
            raise WrongValue(f"a release has changed {self.strategy}'s moves since these games")
        return player

    def _check_without_trails(self, replay: Replay, function: AnyFunction) -> None:
        """Up to format 3, a result knew its function only by its records, or else by its code."""
        if self.records is not None:
            record = self.records[replay.index - self.index]
            guesses = sum(move.guess for move in replay.moves) if self.guesses is not None else -1
            outcome = replay.won, guesses, (replay.view() >= 0).sum()
            if outcome != (record["won"], record["guesses"], record["opened"]):
                raise WrongValue(
                    f"{self.strategy} played game {replay.index} differently this time"
                )
        elif (known := self._identity) and known.digest and not are_same(known, Identity(function)):
            raise WrongValue(f"{self.strategy} had other code or values when it played these games")

    def to_row(self) -> dict[str, Any]:
        """A flat row for a table, as in `pandas.DataFrame([one.to_row() for one in results])`.

        A column has one type in every row. So the seed, which need not fit an int64, is text.
        """
        (low, high), (start_row, start_col) = self.interval, self.start
        row = {
            "strategy": self.strategy,
            **vars(self.spec),
            "density": self.spec.density,
            "games": self.games,
            "wins": self.wins,
            "win_rate": self.win_rate,
            "interval_low": low,
            "interval_high": high,
            "guesses": math.nan if self.guesses is None else float(self.guesses),
            "inexact_games": self.inexact_games,
            "seed": str(self.seed),
            "index": self.index,
            "first_click": self.first_click,
            "start_row": start_row,
            "start_col": start_col,
            "no_guess": bool(self.no_guess),
            "repair": self.no_guess == REPAIR,
        }
        if interval := self.efficiency_interval:
            row["efficiency"] = self.efficiency
            row["efficiency_low"], row["efficiency_high"] = interval
        return row

    def to_dict(self) -> dict[str, Any]:
        """The parameters and totals, as values that JSON can hold. Records are left out."""
        values = {
            **super().to_dict(),
            "games": self.games,
            "wins": self.wins,
            "win_rate": self.win_rate if self.games else None,
            "interval": list(self.interval),
            **{name: getattr(self, name) for name in SUMS},
        }
        if interval := self.efficiency_interval:
            values["efficiency"] = self.efficiency if self.wins else None
            values["efficiency_interval"] = list(interval) if self.wins > 1 else None
        return values

    def _figures(self) -> tuple[str, str, str]:
        """The win rate, its interval and the guesses a game, as every report shows them."""
        guesses = "-" if self.guesses is None else f"{self.guesses / max(self.games, 1):.2f}"
        return f"{self.win_rate:.2%}", "{:.2%} to {:.2%}".format(*self.interval), guesses

    def _efficiency_figures(self) -> tuple[str, str]:
        """The efficiency and its interval, with a dash for one that is not known."""
        interval = self.efficiency_interval
        return (
            f"{self.efficiency:.2%}" if interval and self.wins else "-",
            "{:.2%} to {:.2%}".format(*interval) if interval and self.wins > 1 else "-",
        )

    def _efficiency_told(self) -> str:
        """Empty if it is not known."""
        mean, interval = self._efficiency_figures()
        if mean == "-":
            return ""
        return mean if interval == "-" else f"{mean} (95% interval {interval})"

    def __str__(self) -> str:
        rate, interval, _ = self._figures()
        won = f"{self.strategy} won {self.wins:,} of {self.games:,} games"
        told, efficiency = f"{won}: {rate} (95% interval {interval})", self._efficiency_told()
        return f"{told}, with an efficiency of {efficiency}" if efficiency else told

    @staticmethod
    def _table(results: "dict[str, Result]") -> tables.Table:
        header = ["Strategy", "Games", "Win rate", "95% interval", "Guesses a game"]
        rows = [[name, f"{one.games:,}", *one._figures()] for name, one in results.items()]
        if any(one._efficiencies for one in results.values()):
            header += EFFICIENCY_HEADER
            for row, one in zip(rows, results.values(), strict=True):
                row += one._efficiency_figures()
        return [header, *rows]

    def _repr_html_(self) -> str:
        return tables.as_html(self._table({self.strategy: self}), self._caption())
