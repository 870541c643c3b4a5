"""Plays games with a caller's function as the strategy."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from fastmines._base.types import Counts, View
from fastmines._deck import Deck
from fastmines._kernel.base.stopping import StopFlag
from fastmines.batch import Batch
from fastmines.metrics import measure
from fastmines.views import Status

Policy: TypeAlias = Callable[[View, Counts], ArrayLike]

MOST_GAMES, MOST_CELLS = 2**11, 2**22


def name_of(policy: object) -> str:
    while isinstance(policy, partial):
        policy = policy.func
    named = policy if hasattr(policy, "__qualname__") else type(policy)
    return f"{getattr(named, '__module__', '')}.{getattr(named, '__qualname__', '')}"


def group_size(deck: Deck) -> int:
    """The games that a policy is shown together. It is fixed, so a seeded policy repeats itself."""
    return max(1, min(MOST_GAMES, MOST_CELLS // deck.spec.cells))


def play_policy(deck: Deck, policy: Policy, numbers: range, flag: StopFlag | None) -> Counts:
    """Returns a row of won, guesses, opened and 3BV for each game."""
    size = group_size(deck)
    groups = (numbers[first : first + size] for first in range(0, len(numbers), size))
    return np.concatenate([_play_group(deck, policy, group, flag) for group in groups])


def _play_group(deck: Deck, policy: Policy, numbers: range, flag: StopFlag | None) -> Counts:
    batch = Batch(**deck._asdict(), size=len(numbers), index=numbers.start)
    slots = np.flatnonzero(batch.status == Status.PLAYING)
    while slots.size:
        if flag:
            flag.raise_if_requested()
        moves = policy(batch.views[slots], batch.indices[slots])
        try:
            opened = batch._step(slots, moves)
        except (TypeError, ValueError, IndexError) as error:
            first, last = batch.indices[slots[[0, -1]]]
            error.args = (f"the policy's answer for game {first} to game {last} is wrong: {error}",)
            raise
        playing = batch.status[slots] == Status.PLAYING
        if (stuck := slots[playing & (opened == 0)]).size:
            raise ValueError(f"the policy named no hidden cell for game {batch.indices[stuck[0]]}")
        slots = slots[playing]
    won, opened = batch.status == Status.WON, (batch.views >= 0).sum(axis=(1, 2))
    return np.column_stack([won, np.full(len(won), -1), opened, measure(batch.layouts).bbbv])
