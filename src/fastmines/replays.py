"""One game, simulated or a person's, with each move's risk."""

import operator
import warnings
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fastmines._core import old_pickles, pictures
from fastmines._core.analysts import weigh
from fastmines._core.arrays import read_only
from fastmines._core.checks import one_of
from fastmines._core.pickling import HoldsArrays
from fastmines._core.types import Cell, Counts, Layout, View
from fastmines._core.verdicts import Verdict, chance_that_all_are_safe, verdict_of
from fastmines._core.wording import ENDINGS, counted, percent
from fastmines._kernel.strategy.choice import SOLVER_STRATEGIES
from fastmines._runs.given import AnyDeck
from fastmines._runs.traces import Trace
from fastmines.errors import WrongIndex
from fastmines.game import Game
from fastmines.solver import Analysis, analyze
from fastmines.views import HIDDEN, Status

if TYPE_CHECKING:
    from rich.text import Text

_MOST_TOLD = 20  # guesses, in a story
_Risk = tuple[float, bool]  # the chance of a mine, and whether that is exact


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
        clicks: Counts,
        opened_by: NDArray[np.int32],
        strategy: str = "",
        index: int = 0,
    ) -> None:
        """Of a game that was played by `clicks`: flat indices, of which the first is the start.

        `opened_by` has, for each cell, the number of moves that were made by the time it showed.
        A person has no name for a `strategy`.
        """
        assert game.layout is not None
        self._game, self._layout, self._opened_by = game, game.layout, opened_by
        self._clicks, self._strategy, self._index = clicks, strategy, index

    @classmethod
    def _of(cls, deck: AnyDeck, index: int, strategy: str, trace: Trace) -> Self:
        game = Game.from_layout(deck.layout(index))
        clicks, opened_by = game._reveal_in_turn(trace.clicks)
        replay = cls(game, clicks, opened_by, strategy, index)
        if trace.guesses is not None:  # so the solver need not be asked again
            replay._guesses = {
                opened_by.item(cell) - 1: (risk, is_exact) for cell, risk, is_exact in trace.guesses
            }
        return replay

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(old_pickles.upgraded_replay(state))

    @cached_property
    def _guesses(self) -> dict[int, _Risk]:
        """By the numbers of their moves."""
        return dict(self._unproved_moves())

    def _unproved_moves(self) -> Iterator[tuple[int, _Risk]]:
        """The solver reads the whole board, so it is asked only about a move with no proof yet."""
        risks = np.ones(self._layout.shape)
        for at, click in enumerate(self._clicks[1:].tolist()):
            if risks.item(click):
                risks, exact = weigh(self._view_after(at), self._game.spec.mines)
                if risk := risks.item(click):
                    yield at, (risk, exact.item())

    @cached_property
    def _moves(self) -> list[Move]:
        rows, cols = np.divmod(self._clicks[1:], self._layout.shape[1])
        moves = [Move(cell, False, 0.0) for cell in zip(rows.tolist(), cols.tolist(), strict=True)]
        for at, (risk, _) in self._guesses.items():
            moves[at] = Move(moves[at].cell, True, risk)
        return moves

    def _cell_of(self, move: int) -> Cell:
        """The start is move -1."""
        row, col = divmod(self._clicks.item(move + 1), self._layout.shape[1])
        return row, col

    @property
    def _is_exact(self) -> bool:
        return all(is_exact for _, is_exact in self._guesses.values())

    @property
    def index(self) -> int:
        return self._index

    @property
    def layout(self) -> Layout:
        return read_only(self._layout)

    @property
    def start(self) -> Cell:
        return self._cell_of(-1)

    @property
    def moves(self) -> list[Move]:
        """Those after the start."""
        return list(self._moves)

    @property
    def won(self) -> bool:
        return self._game.status is Status.WON

    def view(self, move: int | None = None) -> View:
        """What the player saw before `moves[move]`; by default, after the last."""
        count = len(self._clicks) - 1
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
        risky = [(at, self._cell_of(at), risk) for at, (risk, _) in self._guesses.items() if risk]
        # The cells of one chord show together.
        for _, together in groupby(risky, lambda guess: self._opened_by.item(guess[1])):
            (at, first, risk), *others = together
            if others:
                cells, view = [first, *(cell for _, cell, _ in others)], self._view_after(at)
                chance *= chance_that_all_are_safe(cells, view, weigh(view, mines)[0], mines)
            else:
                chance *= 1 - risk
        return chance

    def verdicts(self, strategy: str = "deep") -> dict[int, Verdict]:
        """For the number of each move that was a guess: "needless", "worse" or "sound"."""
        strategy, mines = one_of(strategy, "strategy", SOLVER_STRATEGIES), self._game.spec.mines
        self._warn_of_estimates()
        return {
            at: verdict_of(
                analyze(self.view(at), mines, strategy=strategy), self._cell_of(at), mines
            )
            for at in self._guesses
        }

    def _warn_of_estimates(self) -> None:
        if not self._is_exact:
            message = "a guess was made past the solver's budget, so its risk is an estimate"
            warnings.warn(message, RuntimeWarning, stacklevel=3)

    def _summary(self) -> str:
        moves, guesses = len(self._clicks) - 1, len(self._guesses)
        ending = ENDINGS[self._game.status]
        if self._strategy:
            who = f"{self._strategy} {ending} game {self._index}"
        else:
            who = f"The player {ending} the game"
        return (
            f"{who} from {self.start} in {counted(moves, 'move')}, "
            f"with {counted(guesses, 'guess', 'guesses')}."
        )

    def _story(self) -> list[str]:
        lines = [
            f"Move {at}: {self._cell_of(at)} at {percent(risk)} risk was "
            + ("a mine." if self._layout[self._cell_of(at)] else "safe.")
            for at, (risk, _) in self._guesses.items()
        ]
        if (untold := len(lines) - _MOST_TOLD) > 1:
            lines[_MOST_TOLD // 2 : -_MOST_TOLD // 2] = [f"... {untold:,} more guesses ..."]
        if self._layout[self.start]:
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
