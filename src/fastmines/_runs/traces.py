"""The clicks of one game, found by playing it again. A game that comes out otherwise is refused."""

import math
from collections import defaultdict
from contextlib import suppress
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from fastmines._core.deck import INDEX_LIMIT, Deck
from fastmines._core.types import ClickKind, Counts
from fastmines._kernel.play.playout import trace_game
from fastmines._runs.given import AnyDeck
from fastmines._runs.players import BuiltIn, Own, Played, Player
from fastmines._runs.trails import ENOUGH_GAMES, Trails
from fastmines.errors import WrongValue

REPEATABLE = "take random numbers from positions.noise or, in a policy, from a seed for each game"
# The games that show whether a function's answers depend on the other games of a call.
_COMPANY = 32


class Trace(NamedTuple):
    clicks: Counts
    """The start and then the moves, as flat indices. One on a cell that is open is passed over."""
    guesses: list[tuple[int, float, bool]] | None
    """Each one's flat index and risk, and whether that is exact. None if the player did not say."""
    made: list[tuple[ClickKind, int]] | None = None
    """Its opens, flags and chords, with their flat indices, if the player counts them."""


def trace_in_run(player: Player, deck: Deck, index: int, run: range, trails: Trails) -> Trace:
    """A game of a run. The `trails` are those of the run's first games, or none up to format 3."""
    if isinstance(player, BuiltIn):
        return _by_kernel(deck, index, player.name, None)
    at, unit = index - run.start, player.unit(deck)
    group = run[at - at % unit :][:unit]
    if at < len(trails):
        moves = _moves_that_leave(trails.item(at), player, deck, index, group)
    else:
        first_groups = run[: min(math.ceil(ENOUGH_GAMES / unit) * unit, len(trails))]
        is_unchanged = _leaves(trails[: len(first_groups)], player, deck, first_groups)
        moves = _moves_that_repeat(player, deck, index, group) if is_unchanged else None
    if moves is None:
        raise WrongValue(
            f"game {index} cannot be replayed, as {player.name} plays differently this time. "
            f"It has changed since the run, or else it does not repeat its moves: {REPEATABLE}"
        )
    return trace_of_moves(player, deck, index, moves)


def trace_alone(player: Player, deck: Deck, index: int) -> Trace:
    """A game whose run is not known, so it must not matter which games shared its calls."""
    if isinstance(player, BuiltIn):
        return _by_kernel(deck, index, player.name, None)
    company = range(index, INDEX_LIMIT)[: min(player.unit(deck), _COMPANY)]
    played, moves = watch(player, deck, company, index)
    for at in range(len(company)):
        if not _leaves(played.trails[at : at + 1], player, deck, company[at : at + 1]):
            raise WrongValue(
                f"game {index} cannot be replayed, as {player.name} does not repeat its moves, "
                f"or lets the other games of a call sway them: {REPEATABLE}"
            )
    return trace_of_moves(player, deck, index, moves[index])


def _moves_that_leave(
    trail: int, player: Own, deck: Deck, index: int, group: range
) -> list[int] | None:
    """Most functions play a game alone as they did in its group, and that is far quicker."""
    with suppress(Exception):  # one that only fails on a call of one game is still replayed
        played, moves = watch(player, deck, range(index, index + 1), index)
        if played.trails.item() == trail:
            return moves[index]
    played, moves = watch(player, deck, group, index)
    return moves[index] if played.trails[index - group.start] == trail else None


def _moves_that_repeat(player: Own, deck: Deck, index: int, group: range) -> list[int] | None:
    played, moves = watch(player, deck, group, index)
    return moves[index] if _leaves(played.trails, player, deck, group) else None


def _leaves(trails: Trails, player: Own, deck: Deck, games: range) -> bool:
    return np.array_equal(player.play(deck, games, False, None).trails, trails)


def watch(
    player: Own, deck: AnyDeck, places: range, only: int | None = None
) -> tuple[Played, dict[int, list[int]]]:
    """Play some games, and note the function's moves under each game's number.

    That is for `only` one of them, or else for all, which then get records too.
    """
    made: dict[int, list[int]] = defaultdict(list)

    def note(indices: Counts, moves: NDArray[Any]) -> None:
        for at, game in enumerate(indices.tolist()):
            if only in (None, game):
                move = moves[at]
                made[game] += np.flatnonzero(move).tolist() if move.ndim else [int(move)]

    return player.play(deck, places, only is None, None, note), made


def trace_of_moves(player: Own, deck: AnyDeck, place: int, moves: list[int]) -> Trace:
    if player.counts_guesses:
        return _by_kernel(deck, place, "greedy", moves)
    start = deck.starts_of(range(place, place + 1)).item()
    return Trace(np.array([start, *moves], np.int64), None)


def _by_kernel(deck: AnyDeck, place: int, strategy: str, guesses: list[int] | None) -> Trace:
    clicks = np.empty(deck.spec.cells, np.int64)
    count, weighed, log = trace_game(deck.dealer(), strategy, place, guesses, clicks)
    if log is None:
        return Trace(clicks[:count], weighed)
    kinds = get_args(ClickKind)
    made = [(kinds[entry % len(kinds)], entry // len(kinds)) for entry in log]
    return Trace(clicks[:count], weighed, made)
