"""What a position proves, each cell's chance of a mine, and the move to make."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from fastmines._core import analysts, old_pickles, pictures
from fastmines._core.arrays import as_view
from fastmines._core.checks import one_of, whole_number, yes_or_no
from fastmines._core.deck import checked_seed
from fastmines._core.limits import OPTIMAL_BUDGET
from fastmines._core.pickling import HoldsArrays
from fastmines._core.types import Cell, CellLike, Chances, Grounds, Layout, View
from fastmines._core.wording import ESTIMATES, evidence, percent
from fastmines._kernel.analysis.analyst import Question, no_count
from fastmines._kernel.analysis.hints import find_hint
from fastmines._kernel.analysis.perfect import find_wins
from fastmines._kernel.analysis.rollouts import sample, weigh_moves
from fastmines._kernel.base.arguments import checked_cell
from fastmines._kernel.strategy.choice import SOLVER_STRATEGIES, TOTAL_STRATEGIES
from fastmines.answers import Optimum, Proof
from fastmines.errors import WrongType, WrongValue
from fastmines.views import EXPLODED, FLAG, HIDDEN

if TYPE_CHECKING:
    from rich.text import Text

_REASONS = {
    "safest": "It has the lowest risk, {risk}.",
    "two moves": "At {risk} risk it has the best outlook over two moves, "
    "and a {figure:.1%} chance to yield a safe cell.",
    "forced guess": "Its {risk} risk is a guess that no number can ever settle, "
    "so nothing is gained by waiting.",
    "endgame": "At {risk} risk it gives the best chance to win, {figure:.1%}, "
    "by a full search of the endgame.",
    "outlook": "At {risk} risk it has the best outlook over the next few moves.",
    "narrow search": "At {risk} risk it gives a chance to win of at least {figure:.1%}, "
    "the most that a narrow search of the endgame found.",
}
_EVEN = 0.5  # the density at which all layouts weigh the same
_LEAST_DENSITY = 1e-30  # the count's weights have room for no less


@dataclass(frozen=True)
class Candidate:
    """A guess that a strategy weighed."""

    cell: Cell
    risk: float
    """Its chance of a mine."""
    score: float
    """The figure that ranked it. Higher is better, among candidates with the same basis."""
    basis: str
    """What the score is: the chance to win by "endgame" or "narrow search", the outlook over "two
    moves" or "four moves", or the chance to survive: "forced guess" or "safety"."""
    progress: float | None
    """The chance that it is safe and proves another useful cell safe. None past the budget."""
    forced: bool
    """It is safe or in a 50/50 that no number can ever settle, and no move wins more often."""
    silent: bool
    """It can show only one number, so opening it tells nothing."""


@dataclass(eq=False, repr=False)
class Analysis(HoldsArrays):
    """The solver's answer for a view. It prints as a heat map.

    Its arrays are yours to change: that alters none of its other answers.
    """

    view: View
    """A copy of the view that was analysed."""
    probabilities: Chances
    """Each closed cell's chance of a mine, and NaN at open cells. Only a proof gives 0 or 1."""
    best: Cell | None
    """The strategy's move, or None if every closed cell is a mine."""
    exact: bool
    """False if the work budget ran out. The chances are then estimates, but proofs still hold."""
    _grounds: Grounds
    _total: int | None
    _trust_flags: bool
    _density: float  # without a total

    def __post_init__(self) -> None:
        # Later answers come from this, as the caller may change the arrays.
        self._solved = self._snapshot()

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        if self._solved == self._snapshot():
            del state["_solved"]
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(old_pickles.upgraded_analysis(state))
        self._solved = state.get("_solved") or self._snapshot()

    @cached_property
    def safe(self) -> list[Cell]:
        """The closed cells that are proved safe, in row-major order."""
        return [(row, col) for row, col in np.argwhere(self._risks == 0).tolist()]

    @cached_property
    def mines(self) -> list[Cell]:
        """The closed cells that are proved to be mines, in row-major order."""
        return [(row, col) for row, col in np.argwhere(self._risks == 1).tolist()]

    @cached_property
    def hint(self) -> Cell | None:
        """The safe cell with the shortest proof, and then the first. With none safe, `best`."""
        if self.best is None or self._risks[self.best] > 0:
            return self.best
        with self._question() as question:
            return find_hint(question)

    @cached_property
    def count(self) -> int:
        """The layouts that fit: exact up to 2**40, and to 11 digits above."""
        self._need("the number of layouts")
        with self._question(_EVEN) as question:
            return question.count()

    @property
    def reason(self) -> str:
        """Why `best` is the move, in one line."""
        if self.best is None:
            return "Every closed cell is a mine."
        if not (chance := self._risks[self.best]):
            proof = self.proof(self.best)
            return f"It is proved safe by {evidence(self._shown, proof.numbers, proof.total)}."
        reason, figure, *_ = self._grounds
        return _REASONS[reason].format(risk=percent(chance, self.exact), figure=figure)

    @cached_property
    def candidates(self) -> list[Candidate]:
        """The guesses that were weighed, best first, then the safest others. Empty if no guess."""
        if self.best is None or self._risks[self.best] == 0:
            return []
        with self._question() as question:
            weighed = question.candidates(self.best, self._grounds)
        return [Candidate(**figures) for figures in weighed]

    def proof(self, cell: CellLike) -> Proof:
        """Numbers that suffice to prove a cell safe or a mine, of which none can go."""
        cell = self._closed(cell)
        if 0 < (risk := self._risks[cell]) < 1:
            share = percent(risk, self.exact)
            raise WrongValue(f"the cell {cell} is not proved: its risk is {share}")
        with self._question() as question:
            return Proof(*question.proof(cell, risk == 1))

    def outcomes(self, cell: CellLike) -> Chances:
        """The chances that a closed cell shows 0 to 8. With its risk they sum to 1."""
        row, col = cell = self._closed(cell)
        if self.exact:
            with self._question() as question:
                counted = question.outcomes(cell)
            if counted is not None:
                return np.array(counted)
            warnings.warn(f"the outcomes of {cell} are estimates", RuntimeWarning, stacklevel=2)
        # Take the neighbours to be independent.
        top, left = max(row - 1, 0), max(col - 1, 0)
        block = np.s_[top : row + 2, left : col + 2]
        risks = np.nan_to_num(self._risks[block]) + (self._shown[block] == EXPLODED)
        risks[row - top, col - left] = 0
        chances: Chances = (1 - self._risks[cell]) * np.eye(9)[0]
        for risk in risks.flat:
            chances = np.convolve(chances, [1 - risk, risk])[:9]
        return chances

    def sample(self, n: int, seed: int | None = None) -> Layout:
        """A stack of `n` layouts that fit, drawn as the probabilities weigh them."""
        self._need("a sample")
        seed, stack = checked_seed(seed), np.empty((whole_number(n, "n"), *self._shown.shape), bool)
        with self._question() as question:
            sample(question, seed, len(stack), stack)
        return stack

    def rollouts(
        self,
        cells: Iterable[CellLike],
        n: int,
        strategy: str = "greedy",
        seed: int | None = None,
    ) -> tuple[Chances, Chances]:
        """Each cell's chance to win if it is opened and the strategy plays on, and its error.

        All cells meet the same `n` random layouts. The errors are standard errors.
        """
        self._need("a rollout", total=True)
        if callable(strategy):
            raise WrongType(
                "rollouts take a built-in strategy: for your own, use "
                "solve(analysis.sample(n), cell, strategy=..., view=analysis.view)"
            )
        listed = list(cells) if isinstance(cells, Iterable) else [cells]
        if any(isinstance(cell, Real) for cell in listed):
            raise WrongType(
                f"cells must be a list of (row, col) pairs, such as [(0, 2)], not {cells!r:.60}"
            )
        closed, n = [self._closed(cell) for cell in listed], whole_number(n, "n", 1, 2**62)
        strategy, seed = one_of(strategy, "strategy", SOLVER_STRATEGIES), checked_seed(seed)
        with self._question() as question:
            chances, errors = weigh_moves(question, closed, n, strategy, seed)
        return np.array(chances), np.array(errors)

    def optimal(self, budget: int = OPTIMAL_BUDGET) -> Optimum:
        """Perfect play, or a `ValueError` if that takes looking at more than `budget` layouts."""
        self._need("perfect play", total=True)
        budget = min(whole_number(budget, "budget", 1), 2**62)
        wins = np.empty(self._shown.shape, np.int64)
        with self._question() as question:
            find_wins(question, budget, wins)
        if (most := int(wins.max())) <= 0:
            return Optimum(wins, None, 1.0)
        at = int(np.where(wins == most, self._risks, 1).argmin())
        return Optimum(wins, divmod(at, len(wins[0])), most / self.count)

    def _snapshot(self) -> tuple[tuple[int, ...], bytes, bytes]:
        """As bytes, which are much quicker to make than copies of the arrays."""
        return self.view.shape, self.view.tobytes(), self.probabilities.tobytes()

    @property
    def _shown(self) -> View:
        return np.ndarray(self._solved[0], np.int8, self._solved[1])

    @property
    def _risks(self) -> Chances:
        return np.ndarray(self._solved[0], np.float64, self._solved[2])

    @contextmanager
    def _question(self, density: float | None = None) -> Iterator[Question]:
        view, density = self._shown, density or self._density
        with analysts.borrowed(view.shape) as analyst:
            yield Question(analyst, view, self._total, self._trust_flags, density)

    def _need(self, purpose: str, *, total: bool = False) -> None:
        """An exact count, and perhaps a total too."""
        if not self.exact:
            raise no_count(purpose)
        if total and self._total is None:
            raise WrongValue(f"{purpose} needs the mine total, and this analysis has none")

    def _closed(self, cell: CellLike) -> Cell:
        cell = checked_cell(cell, *self._shown.shape)
        if self._shown[cell] not in (HIDDEN, FLAG):
            raise WrongValue(f"the cell {cell} is open already")
        return cell

    def _caption(self) -> str:
        caption = f"{'No move' if self.best is None else f'Open {self.best}'}. {self.reason}"
        return caption if self.exact else f"{caption}\n{ESTIMATES}"

    def _picture(self, most: int | None = None) -> pictures.Picture:
        corner = slice(most), slice(most)
        return pictures.of_chances(self.view[corner], self.probabilities[corner], self.best)

    def __repr__(self) -> str:
        return (
            f"<Analysis best={self.best}, {len(self.safe)} safe, {len(self.mines)} mines, "
            f"exact={self.exact}>"
        )

    def __str__(self) -> str:
        return f"{pictures.as_labelled_text(self._picture())}\n{self._caption()}"

    def __rich__(self) -> "Text":
        return pictures.as_rich(self._picture(), self._caption())

    def _repr_html_(self) -> str:
        picture = self._picture(pictures.MOST_SHOWN)
        return pictures.as_html(picture, self._caption(), self.view.shape)


def _checked_density(density: object, total: int | None) -> float:
    if total is not None:
        raise WrongValue("give a mine total or a density, not both")
    if not isinstance(density, Real):
        raise WrongType(f"density must be a number, such as 0.2, not {density!r:.60}")
    if not _LEAST_DENSITY <= float(density) < 1:
        least = f"at least {_LEAST_DENSITY}" if 0 < float(density) < 1 else "above 0"
        raise WrongValue(f"density must be {least} and below 1, such as 0.2, not {density}")
    return float(density)


def analyze(
    view: ArrayLike,
    mines: int | None,
    *,
    strategy: str = "greedy",
    trust_flags: bool = False,
    density: float | None = None,
) -> Analysis:
    """Solve a view, given the board's total of mines.

    With no safe cell, `greedy` names the safest one, `lookahead` guesses to win the game, and
    `deep` takes longer to guess better still. `efficient` guesses as `greedy` does. Flags count as
    hidden cells unless `trust_flags` makes them mines. Raises `ImpossiblePosition` if no layout
    fits.

    With None for `mines` there is no total. Each layout that fits then counts once, or is weighed
    as if each cell had been a mine with the chance `density`.
    """
    shown = as_view(view)
    strategy = one_of(strategy, "strategy", SOLVER_STRATEGIES)
    trust_flags = yes_or_no(trust_flags, "trust_flags")
    total = None if mines is None else analysts.checked_total(mines, shown.size)
    rate = _EVEN if density is None else _checked_density(density, total)
    if total is None and strategy in TOTAL_STRATEGIES:
        raise WrongValue(f"{strategy} needs the mine total: without one, use greedy")
    analyst, chances = analysts.take(shown.shape), np.empty(shown.shape)
    question = Question(analyst, shown, total, trust_flags, rate)
    best, exact, grounds = question.analyze(strategy, chances)
    analysts.give_back(analyst)
    return Analysis(shown, chances, best, exact, grounds, total, trust_flags, rate)


def probabilities(views: ArrayLike, mines: ArrayLike) -> Chances:
    """`analyze(view, mines).probabilities` for a view, or for each in a stack.

    `mines` is one total, or one for each view. Estimates come with a `RuntimeWarning`.
    """
    chances, exact = analysts.weigh(views, mines)
    if estimates := len(exact) - np.count_nonzero(exact):
        others = f" and {estimates - 1:,} more" if estimates > 1 else ""
        where = f" of view {exact.argmin()}{others}" if chances.ndim > 2 else ""
        warnings.warn(
            f"the probabilities{where} are estimates, past the solver's budget: "
            "Positions.from_views(views, mines).exact marks them without a warning",
            RuntimeWarning,
            stacklevel=2,
        )
    return chances
