"""What a position proves, each cell's chance of a mine, and the move to make."""

import threading
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from fastmines import _pictures
from fastmines._arrays import as_view
from fastmines._base.checks import one_of, whole_number, yes_or_no
from fastmines._base.types import Cell, Chances, View
from fastmines._kernel.strategy.analyst import Analyst
from fastmines._kernel.strategy.choice import SOLVER_STRATEGIES
from fastmines.errors import ImpossiblePosition

if TYPE_CHECKING:
    from rich.text import Text

STRATEGIES = SOLVER_STRATEGIES

_REASONS = {
    "safest": "It has the lowest risk, {risk}.",
    "two moves": "At {risk} risk it has the best outlook over two moves, "
    "and a {figure:.1%} chance to yield a safe cell.",
    "forced guess": "Its {risk} risk is a guess that no number can ever settle, "
    "so nothing is gained by waiting.",
    "endgame": "At {risk} risk it gives the best chance to win, {figure:.1%}, "
    "by a full search of the endgame.",
}
# As the first release pickled them.
_NUMBERED_REASONS = {0: "safest", 1: "two moves", 4: "forced guess", 16: "endgame"}


@dataclass(eq=False, repr=False)
class Analysis:
    """The solver's answer for a view. It prints as a heat map."""

    view: View
    """A copy of the view that was analysed."""
    probabilities: Chances
    """Each closed cell's chance of a mine, and NaN at open cells. Only a proof gives 0 or 1."""
    best: Cell | None
    """The strategy's move, or None if every closed cell is a mine."""
    exact: bool
    """False if the work budget ran out. The chances are then estimates, but proofs still hold."""
    _grounds: tuple[str, float]  # the reason for a guess, and the figure that goes with it

    def __setstate__(self, state: dict[str, Any]) -> None:
        reason, figure = state["_grounds"]
        vars(self).update(state, _grounds=(_NUMBERED_REASONS.get(reason, reason), figure))

    @cached_property
    def safe(self) -> list[Cell]:
        """The closed cells that are proved safe, in row-major order."""
        return [(row, col) for row, col in np.argwhere(self.probabilities == 0).tolist()]

    @cached_property
    def mines(self) -> list[Cell]:
        """The closed cells that are proved to be mines, in row-major order."""
        return [(row, col) for row, col in np.argwhere(self.probabilities == 1).tolist()]

    @property
    def reason(self) -> str:
        """Why `best` is the move, in one line."""
        if self.best is None:
            return "Every closed cell is a mine."
        if not (chance := self.probabilities[self.best]):
            return "It is proved safe."
        reason, figure = self._grounds
        risk = f"{'' if self.exact else 'about '}{chance:.1%}" if chance >= 0.001 else "under 0.1%"
        return _REASONS[reason].format(risk=risk, figure=figure)

    def _caption(self) -> str:
        return f"{'No move' if self.best is None else f'Open {self.best}'}. {self.reason}"

    def _picture(self, most: int | None = None) -> _pictures.Picture:
        corner = slice(most), slice(most)
        return _pictures.of_chances(self.view[corner], self.probabilities[corner], self.best)

    def __repr__(self) -> str:
        return (
            f"<Analysis best={self.best}, {len(self.safe)} safe, {len(self.mines)} mines, "
            f"exact={self.exact}>"
        )

    def __str__(self) -> str:
        return f"{_pictures.as_text(self._picture())}\n{self._caption()}"

    def __rich__(self) -> "Text":
        return _pictures.as_rich(self._picture(), self._caption())

    def _repr_html_(self) -> str:
        picture = self._picture(_pictures.MOST_SHOWN)
        return _pictures.as_html(picture, self._caption(), self.view.shape)


class _Scratch(threading.local):
    """Setting a solver up takes longer than most solves, so a thread keeps its last small one."""

    MOST_CELLS = 10_000

    def __init__(self) -> None:
        self.idle: dict[tuple[int, ...], Analyst] = {}


_scratch = _Scratch()


def analyze(
    view: ArrayLike, mines: int, *, strategy: str = "greedy", trust_flags: bool = False
) -> Analysis:
    """Solve a view, given the board's total of mines.

    With no safe cell, `greedy` names the safest one, and `lookahead` guesses to win the game.
    Flags count as hidden cells unless `trust_flags` makes them mines. Raises `ImpossiblePosition`
    if no layout fits.
    """
    shown = as_view(view)
    strategy = one_of(strategy, "strategy", STRATEGIES)
    mines, trust_flags = whole_number(mines, "mines"), yes_or_no(trust_flags, "trust_flags")
    if mines > shown.size:
        raise ImpossiblePosition(f"a total of {mines} mines does not fit in {shown.size} cells")
    chances = np.empty(shown.shape)
    analyst = _scratch.idle.pop(shown.shape, None) or Analyst(*shown.shape)
    best, exact, grounds = analyst.analyze(shown, mines, trust_flags, strategy, chances)
    if exact and shown.size <= _scratch.MOST_CELLS:
        _scratch.idle = {shown.shape: analyst}
    return Analysis(shown, chances, best, exact, grounds)
