"""One game, simulated or a person's, with each move's risk."""

import operator
import warnings
from collections.abc import Container, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fastmines._core import old_pickles, pictures
from fastmines._core.analysts import weigh
from fastmines._core.arrays import read_only
from fastmines._core.checks import one_of
from fastmines._core.limits import check_solver_size
from fastmines._core.pickling import HoldsArrays
from fastmines._core.types import Cell, Layout, View
from fastmines._core.verdicts import Verdict, chance_that_all_are_safe, verdict_of
from fastmines._core.wording import ENDINGS, counted, percent
from fastmines._kernel.strategy.choice import SOLVER_STRATEGIES
from fastmines._runs.given import AnyDeck
from fastmines._runs.players import Player
from fastmines.errors import WrongIndex
from fastmines.game import Game
from fastmines.solver import Analysis, analyze
from fastmines.views import HIDDEN, Status

if TYPE_CHECKING:
    from rich.text import Text

_MOST_TOLD = 20  # guesses, in a story


class Move(NamedTuple):
    cell: Cell
    guess: bool
    """Whether the strategy had no proof. For a policy or a person, whether there was none."""
    risk: float
    """The cell's chance of a mine, given all that was in view."""


class Replay(HoldsArrays):
    """A game from `Result.replay` or `Recording.review`. It prints as a short story."""

    def __init__(
        self,
        game: Game,
        cells: Sequence[Cell],
        opened_by: NDArray[np.int32],
        guesses: Container[Cell] | None = None,
        strategy: str = "",
        index: int = 0,
    ) -> None:
        """Of a game that was played by opening `cells`, of which the first is the start.

        `opened_by` has, for each cell, the number of moves that were made by the time it showed.
        A player that knows its `guesses` had a proof for every other move. A person has no name
        for a `strategy`.
        """
        assert game.layout is not None
        self._game, self._layout, self._opened_by = game, game.layout, opened_by
        self._index, self._strategy, self._start = index, strategy, cells[0]
        self._is_exact = True
        self._moves = list(self._weighed(cells[1:], guesses))

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(old_pickles.upgraded_replay(state))

    def _weighed(self, cells: Sequence[Cell], guesses: Container[Cell] | None) -> Iterator[Move]:
        """The solver reads the whole board, so it is asked only about a move with no proof yet."""
        risks, mines = np.ones(self._layout.shape), self._game.spec.mines
        for at, cell in enumerate(cells):
            risk, is_guess = 0.0, guesses is not None and cell in guesses
            if (is_guess or guesses is None) and risks.item(cell):
                risks, exact = weigh(self._view_after(at), mines)
                risk = risks.item(cell)
                self._is_exact &= not risk or exact.item()
            yield Move(cell, is_guess or risk > 0, risk)

    @classmethod
    def _of(cls, deck: AnyDeck, player: Player, index: int, run: range | None = None) -> Self:
        """A game of a deck. `run` has the layouts that were played with it, if they are known."""
        check_solver_size(*deck.spec.shape)
        layout, cols = deck.layout(index), deck.spec.cols
        game, trace = Game.from_layout(layout), player.trace(deck, index, run)
        cells, opened_by = list[Cell](), np.full(layout.shape, layout.size, np.int32)
        for cell in (divmod(at, cols) for at in trace.clicks):
            if opened := game.reveal(cell):
                opened_by[tuple(zip(*opened, strict=True))] = len(cells)
                cells.append(cell)
        known = trace.guesses
        guesses = None if known is None else {c for c in cells if c[0] * cols + c[1] in known}
        return cls(game, cells, opened_by, guesses, player.name, index)

    @property
    def index(self) -> int:
        return self._index

    @property
    def layout(self) -> Layout:
        return read_only(self._layout)

    @property
    def start(self) -> Cell:
        return self._start

    @property
    def moves(self) -> list[Move]:
        """Those after the start."""
        return list(self._moves)

    @property
    def won(self) -> bool:
        return self._game.status is Status.WON

    def view(self, move: int | None = None) -> View:
        """What the player saw before `moves[move]`; by default, after the last."""
        count = len(self._moves)
        made = count if move is None else operator.index(move)
        if not -count <= made <= count:
            raise WrongIndex(f"there is no move {made}: the game has {count} after its start")
        return self._view_after(made + count if made < 0 else made)

    def _view_after(self, moves: int) -> View:
        # HIDDEN has every bit set, so this hides a cell without the branches of `np.where`.
        view: View = self._game.view | ((self._opened_by > moves).view(np.int8) * np.int8(HIDDEN))
        return view

    def analysis(self, move: int | None = None) -> Analysis:
        """The solver's answer for that view, with this strategy's move if it is built in."""
        strategy = self._strategy if self._strategy in SOLVER_STRATEGIES else "greedy"
        return analyze(self.view(move), self._game.spec.mines, strategy=strategy)

    @property
    def survival(self) -> float:
        """The chance of surviving all its guesses, a fatal one too."""
        self._warn_of_estimates()
        chance, mines = 1.0, self._game.spec.mines
        risky = ((at, move) for at, move in enumerate(self._moves) if move.risk)
        # The cells of one chord show together.
        for _, together in groupby(risky, lambda item: self._opened_by[item[1].cell]):
            (at, first), *others = together
            if others:
                cells = [first.cell, *(move.cell for _, move in others)]
                view = self._view_after(at)
                chance *= chance_that_all_are_safe(cells, view, weigh(view, mines)[0], mines)
            else:
                chance *= 1 - first.risk
        return chance

    def verdicts(self, strategy: str = "deep") -> dict[int, Verdict]:
        """For the number of each move that was a guess: "needless", "worse" or "sound"."""
        strategy, mines = one_of(strategy, "strategy", SOLVER_STRATEGIES), self._game.spec.mines
        self._warn_of_estimates()
        return {
            at: verdict_of(analyze(self.view(at), mines, strategy=strategy), move.cell, mines)
            for at, move in enumerate(self._moves)
            if move.guess
        }

    def _warn_of_estimates(self) -> None:
        if not self._is_exact:
            message = "a guess was made past the solver's budget, so its risk is an estimate"
            warnings.warn(message, RuntimeWarning, stacklevel=3)

    def _summary(self) -> str:
        moves, guesses = len(self._moves), sum(move.guess for move in self._moves)
        ending = ENDINGS[self._game.status]
        if self._strategy:
            who = f"{self._strategy} {ending} game {self._index}"
        else:
            who = f"The player {ending} the game"
        return (
            f"{who} from {self._start} in {counted(moves, 'move')}, "
            f"with {counted(guesses, 'guess', 'guesses')}."
        )

    def _story(self) -> list[str]:
        lines = [
            f"Move {at}: {move.cell} at {percent(move.risk)} risk was "
            + ("a mine." if self._layout[move.cell] else "safe.")
            for at, move in enumerate(self._moves)
            if move.guess
        ]
        if (untold := len(lines) - _MOST_TOLD) > 1:
            lines[_MOST_TOLD // 2 : -_MOST_TOLD // 2] = [f"... {untold:,} more guesses ..."]
        if self._layout[self._start]:
            lines.append("The start was a mine.")
        return [self._summary(), *lines]

    def __repr__(self) -> str:
        return f"<Replay: {self._summary()}>"

    def __str__(self) -> str:
        return "\n".join(self._story())

    def __rich__(self) -> "Text":
        return pictures.as_rich(self._game._picture(True), str(self))

    def _repr_html_(self) -> str:
        picture = self._game._picture(True, pictures.MOST_SHOWN)
        return pictures.as_html(picture, str(self), self._layout.shape)
