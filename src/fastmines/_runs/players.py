"""The kinds of strategy, behind one interface."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastmines._core.checks import one_of
from fastmines._core.deck import INDEX_LIMIT
from fastmines._core.limits import check_solver_size
from fastmines._core.types import Counts, View
from fastmines._kernel.base.stopping import StopFlag
from fastmines._kernel.play.playout import play_range, trace_game
from fastmines._kernel.strategy.choice import REVISIONS, SOLVER_STRATEGIES, STRATEGIES
from fastmines._runs.given import AnyDeck
from fastmines._runs.own_code import AnyFunction, Identity, is_guesser, name_of
from fastmines._runs.policies import GuesserGroup, PolicyGroup, games_named, group_size
from fastmines.errors import WrongValue
from fastmines.guessers import Positions
from fastmines.spec import Spec

Policy: TypeAlias = Callable[[View, Counts], ArrayLike]
Strategy: TypeAlias = str | Policy | Callable[[Positions], ArrayLike]

REPEATABLE = "take random numbers from positions.noise or, in a policy, from a seed for each game"
# The games on each side of a replayed one that show whether a function repeats itself.
_WITNESSES = 32
SUMS = "games", "wins", "guesses", "inexact_games"
RECORD = np.dtype(
    [("index", "i8"), ("won", "?"), ("guesses", "i4"), ("opened", "i4"), ("bbbv", "i4")]
)
Played: TypeAlias = tuple[dict[str, int | None], NDArray[np.void]]
"""A result's sums, and a record for each game if they were wanted."""


def _played(numbers: range, totals: Iterable[int | None], table: Counts | None) -> Played:
    """The table has a row of won, guesses, opened and 3BV for each game."""
    records = np.empty(0 if table is None else len(numbers), RECORD)
    if table is not None:
        records["index"] = np.arange(numbers.start, numbers.stop)
        records["won"], records["guesses"], records["opened"], records["bbbv"] = table.T
    return dict(zip(SUMS, [len(numbers), *totals], strict=True)), records


class Trace(NamedTuple):
    """What was clicked in one game, as flat indices."""

    clicks: list[int]
    """The start, and then the moves. One whose cell is open by then is passed over."""
    guesses: Container[int] | None
    """The clicks made with no proof. None if the player did not say."""


@dataclass(frozen=True)
class BuiltIn:
    name: str
    function, counts_guesses = None, True

    @property
    def uses_solver(self) -> bool:
        """It then guesses only where no cell can be proved safe."""
        return self.name in SOLVER_STRATEGIES

    @property
    def fingerprint(self) -> str | None:
        """It changes when the moves may have."""
        return f"revision {REVISIONS[self.name]}"

    def unit(self, deck: AnyDeck) -> int:
        return 1

    def play(self, deck: AnyDeck, numbers: range, records: bool, flag: StopFlag | None) -> Played:
        table = np.empty((len(numbers), 4), np.int64) if records else None
        totals = play_range(deck.dealer(), self.name, numbers.start, len(numbers), table, flag)
        return _played(numbers, totals, table)

    def trace(self, deck: AnyDeck, index: int, run: range | None) -> Trace:
        guesses, clicks = trace_game(deck.dealer(), self.name, index)
        return Trace(clicks, set(guesses))


@dataclass(frozen=True)
class Own:
    """It is pickled for workers, which may never have seen the function made a guesser."""

    function: AnyFunction
    counts_guesses: bool  # it is a guesser, and not a policy

    @property
    def name(self) -> str:
        return name_of(self.function)

    @property
    def uses_solver(self) -> bool:
        return self.counts_guesses

    @property
    def fingerprint(self) -> str | None:
        return Identity(self.function).digest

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

    def _group(self, deck: AnyDeck, numbers: range, table: Counts) -> GuesserGroup | PolicyGroup:
        kind = GuesserGroup if self.counts_guesses else PolicyGroup
        return kind(deck, self.ask, numbers, table)

    def play(self, deck: AnyDeck, numbers: range, records: bool, flag: StopFlag | None) -> Played:
        table, unit, inexact = np.empty((len(numbers), 4), np.int64), self.unit(deck), 0
        for at in range(0, len(numbers), unit):
            group = self._group(deck, numbers[at : at + unit], table[at : at + unit])
            for _ in group.calls(flag):
                pass
            inexact += group.inexact_games
        wins, guesses = table[:, :2].sum(axis=0).tolist()
        totals = wins, guesses if self.counts_guesses else None, inexact
        return _played(numbers, totals, table if records else None)

    def _moves(self, deck: AnyDeck, numbers: range, index: int) -> dict[int, list[int]]:
        """Play a group, and return the moves of the games near that one."""
        made: dict[int, list[int]] = defaultdict(list)
        watched = range(index - _WITNESSES, index + _WITNESSES)
        group = self._group(deck, numbers, np.empty((len(numbers), 4), np.int64))
        for indices, _, moves in group.calls(None):
            first, last = indices.searchsorted([watched.start, min(watched.stop, INDEX_LIMIT)])
            for game, move in zip(indices[first:last].tolist(), moves[first:last], strict=True):
                made[game] += np.flatnonzero(move).tolist() if move.ndim else [int(move)]
            if indices[0] >= watched.stop:
                break
        return made

    def trace(self, deck: AnyDeck, index: int, run: range | None) -> Trace:
        """An answer may depend on the other games of its call, so a whole group is played, twice.

        If the `run` is not known, the second time each game is alone, and that must not matter.
        """
        unit = self.unit(deck)
        if run:
            group = run[(index - run.start) // unit * unit :][:unit]
        else:
            group = range(index, INDEX_LIMIT)[: min(unit, _WITNESSES)]
        made, remade = self._moves(deck, group, index), dict[int, list[int]]()
        for part in [group] if run else [range(game, game + 1) for game in group]:
            remade |= self._moves(deck, part, index)
        if made != remade:
            company = "" if run else " when other games share its calls"
            raise WrongValue(
                f"game {index} cannot be replayed, as {self.name} does not repeat its moves"
                f"{company}: {REPEATABLE}"
            )
        if not self.counts_guesses:
            return Trace([*deck.starts_of(range(index, index + 1)).tolist(), *made[index]], None)
        guesses, clicks = trace_game(deck.dealer(), "greedy", index, made[index])
        return Trace(clicks, set(guesses))


Player: TypeAlias = BuiltIn | Own


def player_for(strategy: Strategy) -> Player:
    if callable(strategy):
        return Own(strategy, is_guesser(strategy))
    return BuiltIn(one_of(strategy, "strategy", STRATEGIES))


def check_fit(player: Player, spec: Spec) -> None:
    if player.uses_solver:
        check_solver_size(*spec.shape)
