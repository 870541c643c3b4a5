"""The clicks of one game, found by playing it again. A game that comes out otherwise is refused."""

from collections import defaultdict
from collections.abc import Container
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastmines._core.deck import INDEX_LIMIT, Deck
from fastmines._core.types import Counts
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


def trace_in_run(player: Player, deck: Deck, index: int, run: range, trails: Trails) -> Trace:
    """A game of a run. The `trails` are those of the run's first games, and may be none."""
    if isinstance(player, BuiltIn):
        return _by_kernel(deck, index, player.name, None)
    at, unit = index - run.start, player.unit(deck)
    group = run[at - at % unit :][:unit]
    if at < len(trails):
        moves = _moves_that_leave(trails.item(at), player, deck, index, group)
    elif len(trails):
        first_groups = run[: ENOUGH_GAMES + -ENOUGH_GAMES % unit]
        moves = _moves_after_check(first_groups, trails, player, deck, index, group)
    else:  # up to format 3, a result kept none
        trails = player.play(deck, group, False, None).trails
        moves = _moves_after_check(group, trails, player, deck, index, group)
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
    played, moves = watch(player, deck, company, [index])
    for game, trail in zip(company, played.trails, strict=True):
        if player.play(deck, range(game, game + 1), False, None).trails[0] != trail:
            raise WrongValue(
                f"game {index} cannot be replayed, as {player.name} does not repeat its moves "
                f"when other games share its calls: {REPEATABLE}"
            )
    return trace_of_moves(player, deck, index, moves[index])


def _moves_that_leave(
    trail: int, player: Own, deck: Deck, index: int, group: range
) -> list[int] | None:
    """Most functions play a game alone as they did in its group, and that is far quicker."""
    with suppress(Exception):  # one that only fails on a call of one game is still replayed
        played, moves = watch(player, deck, range(index, index + 1), [index])
        if played.trails.item() == trail:
            return moves[index]
    played, moves = watch(player, deck, group, [index])
    return moves[index] if played.trails[index - group.start] == trail else None


def _moves_after_check(
    checked: range, trails: Trails, player: Own, deck: Deck, index: int, group: range
) -> list[int] | None:
    """For a game with no trail of its own, those of the `checked` games must do."""
    if not np.array_equal(player.play(deck, checked, False, None).trails, trails[: len(checked)]):
        return None
    return watch(player, deck, group, [index])[1][index]


def watch(
    player: Own, deck: AnyDeck, places: range, watched: Container[int] | None = None
) -> tuple[Played, dict[int, list[int]]]:
    """Play some games. Also gives the function's moves by game, for those `watched` or for all."""
    made: dict[int, list[int]] = defaultdict(list)

    def note(indices: Counts, moves: NDArray[Any]) -> None:
        for at, game in enumerate(indices.tolist()):
            if watched is None or game in watched:
                move = moves[at]
                made[game] += np.flatnonzero(move).tolist() if move.ndim else [int(move)]

    return player.play(deck, places, watched is None, None, note), made


def trace_of_moves(player: Own, deck: AnyDeck, place: int, moves: list[int]) -> Trace:
    if player.counts_guesses:
        return _by_kernel(deck, place, "greedy", moves)
    start = deck.starts_of(range(place, place + 1)).item()
    return Trace(np.array([start, *moves], np.int64), None)


def _by_kernel(deck: AnyDeck, place: int, strategy: str, guesses: list[int] | None) -> Trace:
    clicks = np.empty(deck.spec.cells, np.int64)
    count, weighed = trace_game(deck.dealer(), strategy, place, guesses, clicks)
    return Trace(clicks[:count], weighed)
