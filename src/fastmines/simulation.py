"""Many games, on every core."""

from collections.abc import Callable, Generator
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from fastmines._base.checks import one_of, yes_or_no
from fastmines._base.types import CellLike, Counts
from fastmines._deck import Deck, checked_range, make_deck
from fastmines._kernel.base.stopping import StopFlag
from fastmines._kernel.play.playout import play_range
from fastmines._kernel.strategy.choice import SOLVER_STRATEGIES, STRATEGIES
from fastmines._runs.chunks import checked_workers, run_chunks
from fastmines._runs.policies import Policy, group_size, name_of, play_policy
from fastmines._runs.run import check_progress
from fastmines.results import RECORD, Result
from fastmines.spec import SpecLike, check_solver_size


def simulate(
    spec: SpecLike,
    games: int,
    *,
    strategy: str | Policy = "greedy",
    seed: int | None = None,
    index: int = 0,
    first_click: str = "safe",
    start: CellLike | None = None,
    no_guess: bool = False,
    workers: int | None = None,
    executor: Executor | None = None,
    records: bool = False,
    progress: Callable[[Result], object] | None = None,
) -> Result:
    """Play the layouts that `deal` gives for the same arguments, from number `index` on.

    `strategy` is a name, or a function `policy(views, indices)` that returns moves as `Batch.step`
    takes them. A function runs in this thread unless `workers` or an `executor` is given.

    The result is the same for any number of `workers`, which defaults to the CPUs available.
    `progress` is called in this thread with the result so far, always for an unbroken range.
    """
    deck = make_deck(spec, seed, first_click, start, no_guess)
    numbers = checked_range(index, games, "games")
    simulation = Simulation.checked(deck, strategy, yes_or_no(records, "records"))
    check_progress(progress)
    # Records go straight to their final place: joining them part by part would be quadratic.
    table = np.empty(len(numbers), RECORD) if records else None
    total = simulation.nothing_played(numbers.start)
    with closing(simulation.parts(numbers, workers, executor)) as parts:
        for part in parts:
            done, total = total.games, total + replace(part, records=None)
            if table is not None:
                table[done : total.games] = part.records
                total = replace(total, records=table[: total.games])
            if progress is not None:
                progress(total)
    return total


@dataclass(frozen=True)
class Simulation:
    """Plays any range of layouts. It is what a worker receives, so it can be pickled."""

    deck: Deck
    strategy: str | Policy
    records: bool

    @classmethod
    def checked(cls, deck: Deck, strategy: str | Policy, records: bool) -> "Simulation":
        if not callable(strategy) and one_of(strategy, "strategy", STRATEGIES) in SOLVER_STRATEGIES:
            check_solver_size(*deck.spec.shape)
        return cls(deck, strategy, records)

    def parts(
        self, numbers: range, workers: int | None, executor: Executor | None
    ) -> Generator[Result, None, None]:
        unit = group_size(self.deck) if callable(self.strategy) else 1
        if callable(self.strategy) and executor is None and checked_workers(workers) in (None, 1):
            return (self.play(numbers[at : at + unit], None) for at in range(0, len(numbers), unit))
        return run_chunks(self.play, numbers, workers, executor, unit)

    def nothing_played(self, index: int) -> Result:
        return self._result(range(index, index), 0, 0, 0, np.empty((0, 4), np.int64))

    def play(self, numbers: range, flag: StopFlag | None) -> Result:
        if callable(self.strategy):
            games = play_policy(self.deck, self.strategy, numbers, flag)
            return self._result(numbers, int(games[:, 0].sum()), 0, 0, games)
        table = np.empty((len(numbers), 4), np.int64) if self.records else None
        dealer = self.deck.dealer()
        totals = play_range(dealer, self.strategy, numbers.start, len(numbers), table, flag)
        return self._result(numbers, *totals, table)

    def _result(
        self, numbers: range, wins: int, guesses: int, inexact: int, table: Counts | None
    ) -> Result:
        records = None
        if self.records and table is not None:
            records = np.empty(len(numbers), RECORD)
            records["index"] = np.arange(numbers.start, numbers.stop)
            records["won"], records["guesses"], records["opened"], records["bbbv"] = table.T
        return Result(
            **self.deck._asdict(),
            index=numbers.start,
            strategy=name_of(self.strategy) if callable(self.strategy) else self.strategy,
            games=len(numbers),
            wins=wins,
            guesses=None if callable(self.strategy) else guesses,
            inexact_games=inexact,
            records=records,
        )
