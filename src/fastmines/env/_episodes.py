"""The games, seeds, rewards and step limit behind both Gymnasium environments."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastmines._core.checks import whole_number, yes_or_no
from fastmines._core.deck import INDEX_LIMIT, make_deck
from fastmines._core.presets import changed_preset
from fastmines._core.types import CellLike, View
from fastmines._kernel.agents.episodes import CHANNELS, Referee
from fastmines.batch import Batch
from fastmines.spec import Spec

Flags = NDArray[np.bool_]
Observations = NDArray[Any]


class Episodes:
    """docs/gymnasium.md has the options."""

    def __init__(
        self,
        size: int,
        preset: Spec | str | None = None,
        *,
        rows: int | None = None,
        cols: int | None = None,
        mines: int | None = None,
        first_click: str = "safe",
        start: CellLike | None = None,
        no_guess: bool | str = False,
        win_reward: float = 1.0,
        loss_reward: float = -1.0,
        progress_reward: float = 1.0,
        idle_reward: float = 0.0,
        max_steps: int | None = None,
        one_hot: bool = False,
    ) -> None:
        if all(option is None for option in (preset, rows, cols, mines)):
            preset = "beginner"
        self.spec = changed_preset(preset, rows, cols, mines)
        deck = make_deck(self.spec, None, first_click, start, no_guess, player_starts=True)
        self.batch = Batch._undealt(deck, deck.dealer(), range(size))
        self.start = None if start is None else deck.start
        self.rewards = tuple(map(float, [win_reward, loss_reward, progress_reward, idle_reward]))
        self.max_steps = 2 * self.spec.cells
        if max_steps is not None:
            self.max_steps = whole_number(max_steps, "max_steps", 1, INDEX_LIMIT)
        self.one_hot = yes_or_no(one_hot, "one_hot")
        self.steps, self.ended = np.zeros(size, np.int64), np.zeros(size, np.bool_)
        self.seeds, self.deck_of = np.full(size, deck.seed, np.uint64), np.zeros(size, np.int64)
        self.next_indices = np.zeros(size, np.int64)
        self.engage()
        self.referee.reset(~self.ended)

    def engage(self) -> None:
        """Hand the state to the kernel. It keeps the arrays, so they are changed only in place."""
        win, loss, progress, idle = self.rewards
        start = -1 if self.start is None else self.start[0] * self.spec.cols + self.start[1]
        state = self.steps, self.ended, self.seeds, self.deck_of, self.next_indices
        self.referee = Referee(
            self.batch._games, start, (win, loss, progress, idle), self.max_steps, *state
        )
        self.shape = (CHANNELS, *self.spec.shape) if self.one_hot else self.spec.shape
        self.dtype = np.dtype(np.uint8 if self.one_hot else np.int8)
        self.status, self.indices = self.batch.status, self.batch.indices

    def take_seeds(self, seeds: int | Sequence[int | None], chosen: Flags, index: int) -> None:
        """One seed deals to all the chosen games in turn. Of a list, each has a game to itself."""
        size = len(chosen)
        deck_of, next_indices = self.deck_of.copy(), self.next_indices.tolist()
        if isinstance(seeds, int):
            self.seeds[chosen], deck_of[chosen] = seeds % 2**64, size
            next_indices.append(index)
        else:
            for slot, seed in enumerate(seeds):
                if seed is not None and chosen[slot]:
                    self.seeds[slot], deck_of[slot] = seed % 2**64, len(next_indices)
                    next_indices.append(index)
        used, self.deck_of[:] = np.unique(deck_of, return_inverse=True)
        self.next_indices[: len(used)] = np.take(next_indices, used)
        self._tell_batch_its_seed()

    def _tell_batch_its_seed(self) -> None:
        """The referee deals by `seeds`, but callers see the batch, and may copy it."""
        self.batch._deck = self.batch._deck._replace(seed=self.seeds.item(0))

    def skip_to(self, index: int, chosen: Flags) -> None:
        self.next_indices[self.deck_of[chosen]] = index

    def step(
        self, actions: ArrayLike, resets: bool
    ) -> tuple[NDArray[np.float64], Flags, Flags, int]:
        """Also returns the number of episodes that have ended."""
        size = len(self.steps)
        is_plain = (
            type(actions) is np.ndarray and actions.dtype == np.int64 and actions.shape == (size,)
        )
        moves = (
            np.ascontiguousarray(actions)
            if is_plain
            else self.batch._checked_moves(self.batch._slots, actions)
        )
        answers = np.empty(size), np.empty(size, np.bool_), np.empty(size, np.bool_)
        ended = self.referee.step(moves, moves.ndim > 1, resets, *answers)
        return *answers, ended

    def observe(self, *leading: int) -> tuple[Observations, View]:
        """New arrays: the observations, and 1 at each hidden cell."""
        views = np.empty(leading + self.shape, self.dtype)
        hidden = np.empty((*leading, self.spec.cells), np.int8)
        self.referee.observe(views, self.one_hot, hidden)
        return views, hidden

    def saved(self) -> dict[str, Any]:
        """Plain values, so that a pickle names no private class, nor one of NumPy's."""
        state = {name: getattr(self, name) for name in _PLAIN}
        return state | {name: getattr(self, name).tolist() for name in _ARRAYS}

    @classmethod
    def restored(cls, saved: dict[str, Any]) -> Self:
        episodes = object.__new__(cls)
        arrays = {name: np.array(saved[name], kind) for name, kind in _ARRAYS.items()}
        vars(episodes).update(saved | arrays)
        episodes.engage()
        episodes._tell_batch_its_seed()
        return episodes


_PLAIN = ["spec", "batch", "start", "rewards", "max_steps", "one_hot"]
_ARRAYS = {"steps": "i8", "ended": "?", "seeds": "u8", "deck_of": "i8", "next_indices": "i8"}
