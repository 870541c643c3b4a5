"""Plays games with a caller's function as the strategy: a policy, or a guesser."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastmines._core.arrays import rectangular
from fastmines._core.deck import Deck
from fastmines._core.types import Counts
from fastmines._kernel.agents.guessing import Tables
from fastmines._kernel.base.stopping import StopFlag
from fastmines._runs.given import NO_START, AnyDeck, GivenDeck
from fastmines.batch import Batch
from fastmines.errors import BadInput, WrongType, WrongValue
from fastmines.guessers import Positions
from fastmines.metrics import measure
from fastmines.views import Status

# Calls the function. It takes the games' numbers, for errors, and then the function's arguments.
Ask: TypeAlias = Callable[..., Any]

# Each call of a function: the games' numbers, and the moves that it answered with.
Call: TypeAlias = tuple[Counts, NDArray[Any]]
Hashes: TypeAlias = NDArray[np.uint64]

MOST_GAMES, MOST_CELLS = 2**11, 2**22
_PLAYING, _WON = Status.PLAYING.value, Status.WON.value  # NumPy is slow to compare with an enum


def games_named(indices: Counts) -> str:
    return f"game {indices[0]} to game {indices[-1]}" if len(indices) > 1 else f"game {indices[0]}"


def group_size(deck: AnyDeck) -> int:
    """The games that a policy is shown together. It is fixed, so a seeded policy repeats itself."""
    return max(1, min(MOST_GAMES, MOST_CELLS // deck.spec.cells))


class PolicyGroup:
    """Once `calls` has ended, each game has its row of `records` and a hash of its moves.

    A row is won, guesses, opened and 3BV. The `hashes` must start as zeros.
    """

    inexact_games = 0

    def __init__(
        self, deck: AnyDeck, ask: Ask, places: range, records: Counts, hashes: Hashes
    ) -> None:
        self.ask, self.records, self.numbers = ask, records, deck.numbers_of(places)
        board = Deck(deck.spec, deck.seed, "any", (0, 0), False)  # the dealer has the real rules
        self.batch = Batch._undealt(board, deck.dealer(), places)
        self.batch._games.keep_trails(hashes)
        if isinstance(deck, GivenDeck) and deck.closed is not None:
            self.batch.step(np.broadcast_to(~deck.closed, self.batch.views.shape))
        if (starts := deck.starts_of(places))[0] != NO_START:
            self.batch.step(starts)

    def calls(self, flag: StopFlag | None) -> Iterator[Call]:
        batch = self.batch
        views, status = batch.views, batch.status
        (slots,) = (status == _PLAYING).nonzero()
        while slots.size:
            if flag:
                flag.raise_if_requested()
            indices = self.numbers[slots]
            moves = self.ask(indices, views.take(slots, axis=0), indices.copy())
            try:
                opened = batch._step(slots, moves)
            except BadInput as error:
                error._locate(f"the policy's answer for {games_named(indices)} is wrong")
                raise
            playing = status[slots] == _PLAYING
            if (stuck := indices[playing & (opened == 0)]).size:
                raise WrongValue(f"the policy named no hidden cell for game {stuck[0]}")
            yield indices, np.asarray(moves)
            slots = slots[playing]
        won, guesses, opened, bbbv = self.records.T
        won[:], guesses[:] = status == _WON, -1
        opened[:], bbbv[:] = (views >= 0).sum(axis=(1, 2)), measure(batch.layouts).bbbv


class GuesserGroup:
    """As `PolicyGroup`, but only some of its games are under way at once, to keep the calls full.

    Their probabilities then fit the cache.
    """

    POLICY_GROUPS, FILLS = 2, 16

    def __init__(
        self, deck: AnyDeck, ask: Ask, places: range, records: Counts, hashes: Hashes
    ) -> None:
        games = self.POLICY_GROUPS * group_size(deck)
        self.ask, self.spec, self.seed = ask, deck.spec, deck.seed
        self.size = min(max(games // self.FILLS, min(games // 2, self.FILLS)), len(places))
        self.tables = Tables(deck.dealer(), self.size, places.start, len(places), records, hashes)

    @property
    def inexact_games(self) -> int:
        return self.tables.inexact_games

    def calls(self, flag: StopFlag | None) -> Iterator[Call]:
        shape, guesses = (self.size, *self.spec.shape), np.empty(0, np.int64)
        while True:
            views, chances = np.empty(shape, np.int8), np.empty(shape)
            turns, exact = np.empty((self.size, 2), np.int64), np.empty(self.size, np.bool_)
            if not (count := self.tables.play(guesses, views, chances, turns, exact, flag)):
                return
            turns, indices = turns[:count], turns[:count, 0]
            shown = views[:count], chances[:count], indices.copy(), self.spec.mines
            positions = Positions(*shown, exact[:count], self.seed, turns)
            guesses = _checked_guesses(self.ask(indices, positions), indices)
            yield indices, guesses


def _checked_guesses(answer: object, indices: Counts) -> Counts:
    guesses = rectangular(answer, f"guesser's answer for {games_named(indices)}")
    if guesses.shape != indices.shape or guesses.dtype.kind not in "iu":
        found = "None" if answer is None else f"{guesses.dtype} of the shape {guesses.shape}"
        raise (WrongType if guesses.shape == indices.shape else WrongValue)(
            f"the guesser's answer for {games_named(indices)} must be integers of the shape "
            f"{indices.shape}, each row * cols + col, not {found}"
        )
    return guesses.astype(np.int64, order="C")
