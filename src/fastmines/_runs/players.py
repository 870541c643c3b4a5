"""The kinds of strategy, behind one interface."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastmines._core.checks import one_of
from fastmines._core.limits import check_solver_size
from fastmines._core.types import Counts, View
from fastmines._kernel.base.stopping import StopFlag
from fastmines._kernel.play.playout import play_range
from fastmines._kernel.strategy.choice import CLICK_STRATEGIES, SOLVER_STRATEGIES, STRATEGIES
from fastmines._runs.given import AnyDeck, GivenDeck, given_decks
from fastmines._runs.own_code import AnyFunction, is_guesser, name_of
from fastmines._runs.policies import GuesserGroup, PolicyGroup, games_named, group_size
from fastmines._runs.run import Sums
from fastmines._runs.statistics import ratio_sums
from fastmines._runs.trails import NO_TRAILS, Trails, trails_of
from fastmines.guessers import Positions
from fastmines.spec import Spec

Policy: TypeAlias = Callable[[View, Counts], ArrayLike]
Strategy: TypeAlias = str | Policy | Callable[[Positions], ArrayLike]
# Is told of each call of a function: the games' numbers, and the moves.
Watcher: TypeAlias = Callable[[Counts, NDArray[Any]], None]

SUMS = "games", "wins", "guesses", "inexact_games"
RECORD = np.dtype(
    [("index", "i8"), ("won", "?"), ("guesses", "i4"), ("opened", "i4"), ("bbbv", "i4")]
)
RECORD_WITH_CLICKS = np.dtype([*RECORD.descr, ("clicks", "i4")])
NO_RECORDS = np.empty(0, RECORD)


class Played(NamedTuple):
    sums: Sums
    records: NDArray[np.void]
    """Empty unless they were wanted."""
    trails: Trails
    """Empty for a built-in strategy."""


def _records(
    deck: AnyDeck, places: range, table: Counts, kind: np.dtype[np.void] = RECORD
) -> NDArray[np.void]:
    """The table has a row of won, guesses, opened and 3BV for each game."""
    records = np.empty(len(places), kind)
    records["index"] = deck.numbers_of(places)
    records["won"], records["guesses"], records["opened"], records["bbbv"] = table.T
    return records


def _sums(*totals: int | None) -> Sums:
    return dict(zip(SUMS, totals, strict=True))


@dataclass(frozen=True)
class BuiltIn:
    name: str
    function, counts_guesses = None, True

    @property
    def uses_solver(self) -> bool:
        """It then guesses only where no cell can be proved safe."""
        return self.name in SOLVER_STRATEGIES

    @property
    def record(self) -> np.dtype[np.void]:
        return RECORD_WITH_CLICKS if self.name in CLICK_STRATEGIES else RECORD

    def unit(self, deck: AnyDeck) -> int:
        return 1

    def play(self, deck: AnyDeck, places: range, records: bool, flag: StopFlag | None) -> Played:
        if self.name in CLICK_STRATEGIES:
            return self._play_with_clicks(deck, places, records, flag)
        table = np.empty((len(places), 4), np.int64) if records else None
        totals = play_range(deck.dealer(), self.name, places.start, len(places), table, flag)
        rows = NO_RECORDS if table is None else _records(deck, places, table)
        return Played(_sums(len(places), *totals), rows, NO_TRAILS)

    def _play_with_clicks(
        self, deck: AnyDeck, places: range, records: bool, flag: StopFlag | None
    ) -> Played:
        count = len(places)
        table, clicks = np.empty((count, 4), np.int64), np.empty(count, np.int64)
        totals = play_range(deck.dealer(), self.name, places.start, count, table, flag, clicks)
        rows = _records(deck, places, table, self.record)
        rows["clicks"] = clicks
        won = rows[rows["won"] & (clicks > 0)]  # a caller's view may be won already
        efficiencies = ratio_sums(won["bbbv"].tolist(), won["clicks"].tolist())
        sums = _sums(count, *totals) | {"_efficiencies": efficiencies}
        return Played(sums, rows if records else NO_RECORDS, NO_TRAILS)


@dataclass(frozen=True)
class Own:
    """It is pickled for workers, which may never have seen the function made a guesser."""

    function: AnyFunction
    counts_guesses: bool  # it is a guesser, and not a policy
    record = RECORD

    @property
    def name(self) -> str:
        return name_of(self.function)

    @property
    def uses_solver(self) -> bool:
        return self.counts_guesses

    def ask(self, indices: Counts, *arguments: object) -> object:
        """Call the function for some games. Its own error goes on to the caller, with a note."""
        try:
            return self.function(*arguments)
        except Exception as error:
            error.add_note(f"raised by the strategy {self.name}, for {games_named(indices)}")
            raise

    def unit(self, deck: AnyDeck) -> int:
        """The games of a group. A run is cut only between groups, so its calls never change."""
        return group_size(deck) * (GuesserGroup.POLICY_GROUPS if self.counts_guesses else 1)

    def play(
        self,
        deck: AnyDeck,
        places: range,
        records: bool,
        flag: StopFlag | None,
        watcher: Watcher | None = None,
    ) -> Played:
        kind, unit = GuesserGroup if self.counts_guesses else PolicyGroup, self.unit(deck)
        table, hashes = np.empty((len(places), 4), np.int64), np.zeros(len(places), np.uint64)
        inexact = 0
        for at in range(0, len(places), unit):
            cut = slice(at, at + unit)
            group = kind(deck, self.ask, places[cut], table[cut], hashes[cut])
            for call in group.calls(flag):
                if watcher:
                    watcher(*call)
            inexact += group.inexact_games
        wins, guesses = table[:, :2].sum(axis=0).tolist()
        return Played(
            _sums(len(places), wins, guesses if self.counts_guesses else None, inexact),
            _records(deck, places, table) if records else NO_RECORDS,
            trails_of(hashes, table[:, 0]),
        )


Player: TypeAlias = BuiltIn | Own


def player_for(strategy: Strategy) -> Player:
    if callable(strategy):
        return Own(strategy, is_guesser(strategy))
    return BuiltIn(one_of(strategy, "strategy", STRATEGIES))


def check_fit(player: Player, spec: Spec) -> None:
    if player.uses_solver:
        check_solver_size(*spec.shape)


def decks_for(player: Player, layouts: Any, start: Any, view: ArrayLike | None) -> list[GivenDeck]:
    """A caller's function is told one total at a time. All is checked before any game is played."""
    decks = list(given_decks(layouts, start, view, by_mines=isinstance(player, Own)))
    for deck in decks:
        check_fit(player, deck.spec)
    return decks
