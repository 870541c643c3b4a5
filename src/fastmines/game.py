"""Dealing layouts, and playing one game a move at a time."""

from typing import TYPE_CHECKING, Literal, NamedTuple, Self, TypedDict, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from fastmines._core import pictures
from fastmines._core.arrays import as_layout, read_only
from fastmines._core.checks import whole_number
from fastmines._core.deck import INDEX_LIMIT, Deck, checked_index, make_deck
from fastmines._core.game_base import GameBase, State
from fastmines._core.presets import SpecLike
from fastmines._core.types import (
    Board,
    Cell,
    CellLike,
    Changed,
    ClickKind,
    Counts,
    Layout,
    LayoutLike,
    OneLayout,
    Returns,
    Stack,
    View,
)
from fastmines._kernel.base.arguments import checked_cell
from fastmines._kernel.base.stopping import StopFlag
from fastmines._kernel.play.moves import Moves
from fastmines._kernel.reveal.changes import no_changes
from fastmines.errors import WrongValue
from fastmines.grids import to_board
from fastmines.spec import Spec
from fastmines.views import EXPLODED, FLAG, HIDDEN, Status

if TYPE_CHECKING:
    from rich.text import Text


class Click(NamedTuple):
    seconds: float
    """Since the first cell was opened, so it is negative for an early flag that has a time."""
    kind: ClickKind
    """One of "open", "flag" or "chord"."""
    cell: Cell | None
    """None off the board."""
    effective: bool
    """Whether it changed the view: it opened a cell, or set or cleared a mark."""


class _Options(TypedDict, total=False):
    seed: int | None
    index: int
    first_click: str
    start: CellLike | None
    no_guess: bool | str


@overload
def deal(spec: SpecLike, count: None = None, **options: Unpack[_Options]) -> OneLayout: ...
@overload
def deal(spec: SpecLike, count: int, **options: Unpack[_Options]) -> Stack: ...
def deal(
    spec: SpecLike,
    count: int | None = None,
    *,
    seed: int | None = None,
    index: int = 0,
    first_click: str = "safe",
    start: CellLike | None = None,
    no_guess: bool | str = False,
) -> Layout:
    """Deal layout number `index` of a seed, or a stack of `count` layouts from that number on.

    `first_click` is "safe" (no mine at `start`), "opening" (nor beside it) or "any". With
    `no_guess`, the layout can be cleared from `start` by proof alone. Every permitted layout is
    equally likely, except with `no_guess="repair"`, which moves mines and so works at any density.
    The same arguments give the same layouts on every machine.
    """
    deck = make_deck(spec, seed, first_click, start, no_guess)
    rows, cols = deck.spec.rows, deck.spec.cols
    size = 1 if count is None else whole_number(count, "count", 0, INDEX_LIMIT)
    first = checked_index(index, size)
    layouts = np.empty((rows, cols) if count is None else (size, rows, cols), np.bool_)
    deck.dealer().deal_stack(layouts, first, size)
    return layouts


class Game(GameBase):
    """A game on layout number `index` of a seed, as `deal` gives it.

    With a `start`, the layout is dealt and that cell opened at once. Without one, the first reveal
    becomes the start. Several threads may share a game: each move is made whole.
    """

    __slots__ = ("_flags", "_is_given", "_layout", "_moves", "_shown", "_view")
    _SAVED_OPTIONS = ("seed", "index", "first_click", "start", "no_guess")

    def __init__(
        self,
        spec: SpecLike,
        *,
        seed: int | None = None,
        index: int = 0,
        first_click: str = "safe",
        start: CellLike | None = None,
        no_guess: bool | str = False,
    ) -> None:
        deck = make_deck(spec, seed, first_click, start, no_guess, player_starts=True)
        self._set_up(deck, checked_index(index, 1))
        if start is not None:
            self._deal(deck).move(deck.start, False, "count")

    @classmethod
    def from_layout(cls, layout: LayoutLike) -> "Game":
        """A game on a copy of a layout, with every cell hidden."""
        given = as_layout(layout)
        rows, cols = given.shape
        mines: Layout = np.ndarray(given.shape, np.bool_, given.tobytes())  # so it is read-only
        game = cls(Spec(rows, cols, int(np.count_nonzero(mines))), seed=0, first_click="any")
        game._is_given = True
        game._adopt(mines)
        return game

    def _set_up(self, deck: Deck, index: int) -> None:
        self._take_deck(deck, index, False)
        self._view = np.empty(deck.spec.shape, np.int8)
        self._view.fill(HIDDEN)
        self._is_given, self._flags = False, 0
        self._shown: View | None = None  # made on first use, as that costs more than a move
        self._layout: Layout | None = None
        self._moves: Moves | None = None

    def _adopt(self, layout: Layout, opened: int = 0, exploded: bool = False) -> Moves:
        rows, cols = layout.shape
        safe_left = rows * cols - self._deck.spec.mines - opened
        self._moves = Moves(layout, self._view, rows, cols, safe_left, exploded, self._lock)
        self._layout = layout
        return self._moves

    @property
    def seed(self) -> int | None:
        """None for a game made from a layout, which also has no start."""
        return None if self._is_given else self._deck.seed

    @property
    def view(self) -> View:
        """What the player sees, as a live read-only array."""
        if self._shown is None:
            self._shown = read_only(self._view)
        return self._shown.view()

    @property
    def layout(self) -> Layout | None:
        """Where the mines are, as a read-only array; None until dealt."""
        return None if self._layout is None else self._layout.view()

    @property
    def status(self) -> Status:
        return Status(self._moves.status) if self._moves else Status.PLAYING

    @property
    def mines_left(self) -> int:
        """The mines less the flags. Too many flags make it negative."""
        return self._deck.spec.mines - self._flags

    @overload
    def reveal(self, cell: CellLike, returns: Literal["cells"] = "cells") -> list[Cell]: ...
    @overload
    def reveal(self, cell: CellLike, returns: Literal["count"]) -> int: ...
    @overload
    def reveal(self, cell: CellLike, returns: Literal["array"]) -> NDArray[np.int64]: ...
    def reveal(self, cell: CellLike, returns: Returns = "cells") -> Changed:
        """Open a hidden cell, and flood from it.

        Returns the cells that changed as a list, or their "count", or an (n, 2) "array" of them.
        """
        if self._moves:
            return self._moves.move(cell, False, returns)
        start, unchanged = checked_cell(cell, *self._view.shape), no_changes(returns)
        with self._lock:
            if self._view[start] != HIDDEN:
                return unchanged
            # Another thread may have dealt meanwhile.
            moves = self._moves or self._deal(self._deck._replace(start=start))
            return moves.move(start, False, returns)

    def _reveal_in_turn(self, clicks: Counts) -> tuple[Counts, NDArray[np.int32]]:
        """Returns the flat indices that opened something, and which of those opened each cell.

        A cell that stays closed has a number past them all.
        """
        assert self._moves
        clicks, opened_by = clicks.copy(), np.empty(self._view.shape, np.int32)
        opened_by.fill(opened_by.size)
        return clicks[: self._moves.reveal_in_turn(clicks, len(clicks), opened_by)], opened_by

    def _deal(self, deck: Deck, flag: StopFlag | None = None) -> Moves:
        """Take this game's layout from a deck that has its start. An error changes nothing."""
        moves = self._adopt(read_only(deck.layout(self._index, flag)))
        self._deck, self._has_start = deck, True
        return moves

    @overload
    def chord(self, cell: CellLike, returns: Literal["cells"] = "cells") -> list[Cell]: ...
    @overload
    def chord(self, cell: CellLike, returns: Literal["count"]) -> int: ...
    @overload
    def chord(self, cell: CellLike, returns: Literal["array"]) -> NDArray[np.int64]: ...
    def chord(self, cell: CellLike, returns: Returns = "cells") -> Changed:
        """Reveal around an open number that has as many flags. It returns what `reveal` does."""
        if self._moves:
            return self._moves.move(cell, True, returns)
        checked_cell(cell, *self._view.shape)
        return no_changes(returns)

    def toggle_flag(self, cell: CellLike) -> None:
        """Flag a hidden cell, or clear its flag. An open cell stays as it is."""
        place = checked_cell(cell, *self._view.shape)
        with self._lock:
            if self.status == Status.PLAYING and self._view[place] in (HIDDEN, FLAG):
                is_hidden = self._view[place] == HIDDEN
                self._view[place] = FLAG if is_hidden else HIDDEN
                self._flags += 1 if is_hidden else -1

    def to_board(self) -> Board:
        """The game in the letters of `update_board`, without its flags."""
        with self._lock:
            if self._layout is None:
                raise WrongValue("the game has no layout yet: reveal a cell, or give it a start")
            letters = np.frombuffer(b"XEEB12345678", np.uint8)[self._view - EXPLODED]
            letters[self._layout & (self._view != EXPLODED)] = ord("M")
        return to_board(letters)

    def __copy__(self) -> Self:
        """The layout never changes, so the two share it."""
        twin = object.__new__(type(self))
        with self._lock:
            twin._take_deck(self._deck, self._index, self._has_start)
            twin._view, twin._shown, twin._flags = self._view.copy(), None, self._flags
            twin._is_given, twin._layout = self._is_given, self._layout
            twin._moves = self._moves and self._moves.on_copy(twin._view, twin._lock)
        twin.__dict__.update(self.__dict__)
        return twin

    def _save(self) -> State:
        layout = None if self._layout is None else self._layout.tobytes()
        return {"view": self._view.tobytes(), "layout": layout}

    def _restore(self, deck: Deck, options: State, state: State) -> None:
        self._set_up(deck, options["index"])
        self._is_given, self._has_start = options["seed"] is None, options["start"] is not None
        self._view[:] = np.frombuffer(state["view"], np.int8).reshape(deck.spec.shape)
        self._flags = int(np.count_nonzero(self._view == FLAG))
        if state["layout"] is not None:
            layout = np.frombuffer(state["layout"], np.bool_).reshape(deck.spec.shape)
            self._adopt(layout, int(np.count_nonzero(self._view >= 0)), EXPLODED in self._view)

    def _caption(self) -> str:
        return f"{self.spec}, {self.status.name.lower()}, {self.mines_left} left to flag"

    def __repr__(self) -> str:
        return f"<Game {self._caption()}, seed={self.seed}, index={self.index}>"

    def __str__(self) -> str:
        return pictures.as_text(pictures.of_view(self._view))

    def _picture(self, mines: bool, most: int | None = None) -> pictures.Picture:
        view = self._view[:most, :most]
        if mines and self._layout is not None:
            view = pictures.with_mines_shown(view, self._layout[:most, :most])
        return pictures.of_view(view)

    def to_text(self, mines: bool | None = None) -> str:
        """The view with its coordinates. By default the mines show once the game is over."""
        shows_mines = bool(self.status) if mines is None else mines
        return pictures.as_labelled_text(self._picture(shows_mines))

    def __rich__(self) -> "Text":
        return pictures.as_rich(self._picture(bool(self.status)), self._caption())

    def _repr_html_(self) -> str:
        picture = self._picture(bool(self.status), pictures.MOST_SHOWN)
        return pictures.as_html(picture, self._caption(), self.spec.shape)
