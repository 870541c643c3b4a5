"""For strategies of the caller's own: many games in step, and views as a network takes them."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastmines._core.arrays import as_mask, as_views, read_only, rectangular
from fastmines._core.checks import whole_number
from fastmines._core.deck import Deck, checked_range, make_deck
from fastmines._core.game_base import GameBase, State
from fastmines._core.presets import SpecLike
from fastmines._core.types import CellLike, Chances, Counts, Layout, View
from fastmines._kernel.agents.episodes import CHANNELS, fill_channels
from fastmines._kernel.play.batch import Games
from fastmines._kernel.play.dealer import Dealer
from fastmines.errors import WrongType, WrongValue
from fastmines.solver import probabilities


class Batch(GameBase):
    """`size` games with the rules of `Game`, on the layouts from number `index` on.

    With a `start`, each layout is dealt and that cell opened at once. Without one, each game's
    first move becomes its start. The arrays are live and read-only, with a game along the first
    axis: copy them to keep them.
    """

    __slots__ = (
        "_dealer",
        "_games",
        "_indices",
        "_layouts",
        "_next_index",
        "_slots",
        "_status",
        "_views",
    )
    _SAVED_OPTIONS = ("seed", "first_click", "start", "no_guess")

    def __init__(
        self,
        spec: SpecLike,
        size: int,
        *,
        seed: int | None = None,
        index: int = 0,
        first_click: str = "safe",
        start: CellLike | None = None,
        no_guess: bool | str = False,
    ) -> None:
        deck = make_deck(spec, seed, first_click, start, no_guess, player_starts=True)
        self._set_up(deck, deck.dealer(), size, index, start is not None)
        self.reset()

    @classmethod
    def _undealt(cls, deck: Deck, dealer: Dealer, numbers: range) -> "Batch":
        """Games that wait for their first moves, and then take their layouts from the dealer."""
        batch = cls.__new__(cls)
        batch._set_up(deck, dealer, len(numbers), numbers.start, False)
        batch.reset()
        return batch

    def _set_up(self, deck: Deck, dealer: Dealer, size: int, index: int, has_start: bool) -> None:
        size = whole_number(size, "size", 1)
        self._take_deck(deck, checked_range(index, size, "size").start, has_start)
        self._next_index, shape = self.index, (size, *deck.spec.shape)
        layouts, views = np.empty(shape, np.bool_), np.empty(shape, np.int8)
        status, indices = np.empty(size, np.int8), np.empty(size, np.int64)
        self._dealer = dealer
        self._games = Games(self._dealer, size, layouts, views, status, indices)
        self._layouts, self._views = read_only(layouts), read_only(views)
        self._status, self._indices = read_only(status), read_only(indices)
        self._slots = np.arange(size, dtype=np.int64)

    @property
    def seed(self) -> int:
        return self._deck.seed

    @property
    def size(self) -> int:
        return len(self._slots)

    @property
    def views(self) -> View:
        return self._views.view()

    @property
    def layouts(self) -> Layout:
        """All False in a game that has not been dealt."""
        return self._layouts.view()

    @property
    def status(self) -> NDArray[np.int8]:
        """The values of `Status`."""
        return self._status.view()

    @property
    def indices(self) -> Counts:
        """Each game's layout number."""
        return self._indices.view()

    def step(self, moves: ArrayLike) -> Counts:
        """Move in every game, and return how many safe cells each opened.

        `moves` is a flat index (`row * cols + col`) for each game, or a bool stack of cells, which
        are opened in row-major order until a loss. A move on an open cell or in a finished game
        changes nothing.
        """
        return self._step(self._slots, moves)

    def _step(self, slots: Counts, moves: ArrayLike) -> Counts:
        checked, opened = self._checked_moves(slots, moves), np.empty(len(slots), np.int64)
        with self._lock:
            self._games.step(slots, len(slots), checked, checked.ndim > 1, opened)
        return opened

    def _checked_moves(self, slots: Counts, moves: ArrayLike) -> NDArray[Any]:
        """A copy, so that no other thread can change the moves once they are checked."""
        array, stack = rectangular(moves, "moves"), (len(slots), *self.spec.shape)
        if array.shape != (stack if array.dtype == np.bool_ else stack[:1]):
            raise WrongValue(
                f"moves must be integers of the shape {stack[:1]} or booleans of the shape "
                f"{stack}, not {array.dtype} of the shape {array.shape}"
            )
        if array.dtype.kind in "bi":  # the kernel checks that these are on the board
            return array.astype(np.int64 if array.ndim == 1 else np.bool_, order="C")
        if not all(type(move) is int for move in array.tolist()):
            raise WrongType(f"moves must be integers, not {array.dtype}")
        if (outside := np.flatnonzero((array < 0) | (array >= self.spec.cells))).size:
            raise self._games.outside_board(array[outside[0]], slots[outside[0]])
        return array.astype(np.int64)

    def reset(self, mask: ArrayLike | None = None) -> None:
        """Restart all games, or those of a bool mask, on the next unused layouts in slot order."""
        slots = self._slots if mask is None else self._slots.compress(as_mask(mask, self.size))
        with self._lock:
            numbers, fresh = checked_range(self._next_index, len(slots), "size"), None
            if self.start is not None:  # dealt apart, as a no-guess search may fail
                fresh = np.empty((len(slots), *self.spec.shape), np.bool_)
                self._dealer.deal_stack(fresh, numbers.start, len(slots))
            self._games.restart(slots, len(slots), numbers.start, fresh)
            self._next_index = numbers.stop
            if self.start is not None:
                starts = np.full(
                    len(slots), self.start[0] * self.spec.cols + self.start[1], np.int64
                )
                self._games.step(slots, len(slots), starts, False, np.empty_like(starts))

    def probabilities(self) -> Chances:
        """For each game, `analyze(view, mines).probabilities`."""
        with self._lock:
            return probabilities(self._views, self.spec.mines)

    def _save(self) -> State:
        return {
            "numbers": (self.index, self._next_index, self._indices.tolist()),
            "arrays": [one.tobytes() for one in (self._layouts, self._views, self._status)],
        }

    def _restore(self, deck: Deck, options: State, state: State) -> None:
        index, next_index, indices = state["numbers"]
        layouts, views, status = state["arrays"]
        self._set_up(deck, deck.dealer(), len(indices), index, options["start"] is not None)
        self._games.load(layouts, views, status, np.array(indices, np.int64))
        self._next_index = next_index

    def __len__(self) -> int:
        return self.size

    def __repr__(self) -> str:
        playing, won, lost = np.bincount(self._status, minlength=3)
        return (
            f"<Batch of {self.spec}, seed={self.seed}: {playing} playing, {won} won, {lost} lost>"
        )


def one_hot(views: ArrayLike) -> NDArray[np.uint8]:
    """A view or a stack, as the environments show it with `one_hot=True`.

    Each view becomes (11, rows, cols), with channels for 0 to 8, hidden and exploded. A flag counts
    as hidden.
    """
    shown = as_views(views, for_solver=False)
    *leading, rows, cols = shown.shape
    channels = np.empty((*leading, CHANNELS, rows, cols), np.uint8)
    fill_channels(shown, math.prod(leading), rows * cols, channels)
    return channels
