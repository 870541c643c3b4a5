"""One game, simulated or a person's, with each move's risk."""

import math
import operator
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fastmines._core import analysts, old_pickles, pictures
from fastmines._core.arrays import read_only
from fastmines._core.checks import one_of
from fastmines._core.pickling import HoldsArrays
from fastmines._core.types import Cell, Counts, Layout, View
from fastmines._core.verdicts import Judgement, Verdict, judge
from fastmines._core.wording import (
    ENDINGS,
    SOME_ESTIMATES,
    clicks_told,
    counted,
    judgement_told,
    outcome_told,
)
from fastmines._kernel.analysis.analyst import Analyst, Question
from fastmines._kernel.analysis.unproved import unproved_moves
from fastmines._kernel.strategy.choice import SOLVER_STRATEGIES
from fastmines._runs.given import AnyDeck
from fastmines._runs.traces import Trace
from fastmines.errors import WrongIndex
from fastmines.game import Click, Game
from fastmines.metrics import measure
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


@dataclass(frozen=True)
class Guess:
    """A move that had no proof, with its verdict. From `Replay.guesses`."""

    move: int
    """Its index in the replay's `moves`."""
    cell: Cell
    risk: float
    verdict: Verdict
    """One of "needless", "worse" or "sound"."""
    better: Cell | None
    """The cell to open instead, or None if the guess was sound."""
    in_chord: bool
    seconds: float | None
    """The time of its click, or None in a simulated game."""
    exact: bool
    """False if the risk and the verdict rest on estimates."""
    _judgement: tuple[Any, ...] = field(repr=False)  # plain, so that a pickle names no inner class

    @property
    def reason(self) -> str:
        """The verdict and why, in one line."""
        return self._reason(str)

    def _reason(self, named: Callable[[Cell], str]) -> str:
        return judgement_told(Judgement(*self._judgement), named)


class Replay(HoldsArrays):
    """A game from `Result.replay` or `Recording.review`. It prints as a short story."""

    def __init__(
        self,
        game: Game,
        clicks: Counts,
        opened_by: NDArray[np.int32],
        strategy: str = "",
        index: int = 0,
        by_hand: NDArray[np.void] | None = None,
        made: list[Click] | None = None,
    ) -> None:
        """Of a game that was played by `clicks`: flat indices, of which the first is the start.

        `opened_by` has, for each cell, the number of moves that were made by the time it showed.
        A person has no name for a `strategy`, but a `BY_HAND` for each of the clicks.
        `made` is the opens, flags and chords of a player who counts them.
        """
        assert game.layout is not None
        self._game, self._layout, self._opened_by = game, game.layout, opened_by
        self._clicks, self._strategy, self._index = clicks, strategy, index
        self._by_hand, self._made = by_hand, made

    @classmethod
    def _of(cls, deck: AnyDeck, index: int, strategy: str, trace: Trace) -> Self:
        game = Game.from_layout(deck.layout(index))
        clicks, opened_by = game._reveal_in_turn(trace.clicks)
        made, cols = None, game.spec.cols
        if trace.made is not None:
            made = [Click(0.0, kind, divmod(at, cols), True) for kind, at in trace.made]
        replay = cls(game, clicks, opened_by, strategy, index, made=made)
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
        with analysts.borrowed(self._layout.shape) as analyst:
            found = unproved_moves(analyst, self._layout, self._clicks[1:], self._opened_by)
        risks = {
            at: (risk, True) if is_exact else self._weigh_afresh(at) for at, risk, is_exact in found
        }
        return {at: (risk, is_exact) for at, (risk, is_exact) in risks.items() if risk}

    def _weigh_afresh(self, move: int) -> _Risk:
        """An estimate depends on the route to it, so this one must take that of `analyze`."""
        risks, exact = analysts.weigh(self._view_after(move), self._game.spec.mines)
        return risks.item(self._cell_of(move)), exact.item()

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
    def clicks(self) -> list[Click] | None:
        """The opens, flags and chords of a recording, or of a strategy that counts them."""
        return None if self._made is None else list(self._made)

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
        return self._survival()

    def _survival(self) -> float:
        if self._by_hand is None:  # so there is no chord
            return math.prod([1 - risk for risk, _ in self._guesses.values()], start=1.0)
        chance = 1.0
        with analysts.borrowed(self._layout.shape) as analyst:
            for _, together in groupby(self._guesses, self._shown_after):
                chance *= self._safety_of(list(together), analyst)
        return chance

    def _shown_after(self, move: int) -> int:
        """How many moves were made by the time its cell showed. Those of a chord show together."""
        made: int = self._opened_by.item(self._clicks.item(move + 1))
        return made

    def _safety_of(self, moves: list[int], analyst: Analyst) -> float:
        """Of guesses that were made at once. Past the budget, they are taken to be independent."""
        if len(moves) > 1:
            view, cells = self._view_after(moves[0]), [self._cell_of(at) for at in moves]
            counted = Question(analyst, view, self._game.spec.mines).safety(cells)
            if counted is not None:
                return counted
        return math.prod(1 - self._guesses[at][0] for at in moves)

    def guesses(self, strategy: str = "deep") -> list[Guess]:
        """Each move that was a guess, judged by that strategy from what was in view."""
        strategy = one_of(strategy, "strategy", SOLVER_STRATEGIES)
        self._warn_of_estimates()
        return list(self._judged(strategy))

    def verdicts(self, strategy: str = "deep") -> dict[int, Verdict]:
        """The verdicts of `guesses`, by the numbers of their moves."""
        strategy = one_of(strategy, "strategy", SOLVER_STRATEGIES)
        self._warn_of_estimates()
        return {guess.move: guess.verdict for guess in self._judged(strategy)}

    def _judged(self, strategy: str) -> Iterator[Guess]:
        mines = self._game.spec.mines
        with analysts.borrowed(self._layout.shape) as analyst:
            for at in self._guesses:
                view, cell = self._view_after(at), self._cell_of(at)
                yield self._guess_at(at, judge(analyst, view, mines, cell, strategy))

    def _guess_at(self, move: int, judgement: Judgement) -> Guess:
        risk, is_exact = self._guesses[move]
        seconds, in_chord = self._how_made(move)
        return Guess(
            move=move,
            cell=self._cell_of(move),
            risk=risk,
            verdict=judgement.verdict,
            better=None if judgement.verdict == "sound" else judgement.rival,
            in_chord=in_chord,
            seconds=seconds,
            exact=is_exact and judgement.exact,
            _judgement=tuple(judgement),
        )

    def _how_made(self, move: int) -> tuple[float | None, bool]:
        """Its time, and whether it was part of a chord."""
        if self._by_hand is None:
            return None, False
        seconds, in_chord = self._by_hand.item(move + 1)
        return None if math.isnan(seconds) else seconds, bool(in_chord)  # old pickles have no times

    def _tell(self, guess: Guess, named: Callable[[Cell], str] = str) -> str:
        """A person's guess: when it came, how it went, and its verdict."""
        how = ", in a chord" if guess.in_chord else ""
        is_mine = self._layout.item(guess.cell)
        outcome = outcome_told(named(guess.cell), guess.risk, guess.exact, is_mine)
        return f"At {guess.seconds:.2f} s{how}, {outcome} {guess._reason(named)}"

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
        lines = []
        for at, (risk, is_exact) in self._guesses.items():
            cell = self._cell_of(at)
            lines.append(outcome_told(f"Move {at}: {cell}", risk, is_exact, self._layout[cell]))
        if (untold := len(lines) - _MOST_TOLD) > 1:
            lines[_MOST_TOLD // 2 : -_MOST_TOLD // 2] = [f"... {untold:,} more guesses ..."]
        if self._layout[self.start]:
            lines.append("The start was a mine.")
        if self._strategy and self._made and self.won:
            lines.append(clicks_told(len(self._made), measure(self._layout).bbbv))
        if not self._is_exact:
            lines.append(SOME_ESTIMATES)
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
