"""The kernel's judgement of a move, for reviews of every kind."""

from typing import Literal, NamedTuple

from fastmines._core.types import Cell, View
from fastmines._kernel.analysis.analyst import Analyst, Question
from fastmines._kernel.analysis.judging import judge_move

Verdict = Literal["needless", "worse", "sound"]


class Judgement(NamedTuple):
    verdict: Verdict
    basis: str
    """What the two values are, as a reason for a guess: "endgame" if they are chances to win."""
    exact: bool
    risk: float
    value: float
    rival: Cell
    """The move that it was held against. A safe cell or a forced guess is its own."""
    rival_risk: float
    rival_value: float


def judge(analyst: Analyst, view: View, mines: int, cell: Cell, strategy: str) -> Judgement:
    return Judgement(**judge_move(Question(analyst, view, mines), strategy, cell))
