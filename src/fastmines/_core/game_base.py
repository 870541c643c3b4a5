"""What `Game` and `Batch` share: settings that cannot change, and how both are saved."""

import threading
from copy import copy
from typing import Any, ClassVar, Self

from fastmines._core.deck import Deck, make_deck
from fastmines._core.types import Cell
from fastmines.errors import WrongValue
from fastmines.spec import Spec

State = dict[str, Any]
_PICKLE_FORMAT = 1


class GameBase:
    # Our own attributes are slots, so `vars` holds just the caller's, which copies carry along.
    __slots__ = ("__dict__", "__weakref__", "_deck", "_has_start", "_index", "_lock")
    _SAVED_OPTIONS: ClassVar[tuple[str, ...]]

    def _take_deck(self, deck: Deck, index: int, has_start: bool) -> None:
        self._deck, self._index, self._has_start = deck, index, has_start
        self._lock = threading.RLock()

    @property
    def spec(self) -> Spec:
        return self._deck.spec

    @property
    def index(self) -> int:
        """The number of the first layout."""
        return self._index

    @property
    def first_click(self) -> str:
        return self._deck.first_click

    @property
    def start(self) -> Cell | None:
        """None while it is left to the player."""
        return self._deck.start if self._has_start else None

    @property
    def no_guess(self) -> bool | str:
        return self._deck.no_guess

    def copy(self) -> Self:
        """An independent copy in the same state."""
        return copy(self)

    def _save(self) -> State:
        """Plain values only, so that a pickle does not depend on NumPy's version."""
        raise NotImplementedError

    def _restore(self, deck: Deck, options: State, state: State) -> None:
        raise NotImplementedError

    def __getstate__(self) -> State:
        with self._lock:
            return {
                "format": _PICKLE_FORMAT,
                "spec": (*self.spec.shape, self.spec.mines),
                "dealing": tuple(getattr(self, name) for name in self._SAVED_OPTIONS),
                "extras": dict(vars(self)),
                **self._save(),
            }

    def __setstate__(self, state: State) -> None:
        if state["format"] != _PICKLE_FORMAT:
            noun = type(self).__name__.lower()
            raise WrongValue(f"this {noun} was saved by a newer fastmines: upgrade to open it")
        options = dict(zip(self._SAVED_OPTIONS, state["dealing"], strict=True))
        dealing = {name: value for name, value in options.items() if name != "index"}
        self._restore(make_deck(Spec(*state["spec"]), **dealing), options, state)
        vars(self).update(state["extras"])
