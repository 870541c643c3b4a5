"""The answers to questions about positions."""

from dataclasses import dataclass

from fastmines._core.pickling import HoldsArrays
from fastmines._core.types import Cell, Chances, Counts


@dataclass(frozen=True)
class Proof:
    """Why a cell is safe, or a mine. From `Analysis.proof`."""

    numbers: list[Cell]
    """The open cells whose numbers it takes, in row-major order."""
    total: bool
    """Whether it takes the mine total too."""
    minimal: bool = True
    """None of these can go. False if the budget ran out before that was certain."""


@dataclass(frozen=True, eq=False)
class Optimum(HoldsArrays):
    """Perfect play from a position. From `Analysis.optimal`."""

    wins: Counts
    """For each closed cell, the layouts that are won if it is opened first; -1 at open cells."""
    best: Cell | None
    """The safest of the cells that win the most, or None if every closed cell is a mine."""
    chance: float
    """The chance to win."""


@dataclass(frozen=True, eq=False)
class Outlook(HoldsArrays):
    """What opening some cells would lead to. From `Positions.outlook`.

    Each array has the shape (n, k, 9): by position, by cell, and by the number that it shows.
    """

    chances: Chances
    """The chance that the cell is safe and shows that number."""
    safe: Counts
    """How many other closed cells are then proved safe; 0 where the chance is 0."""
    risk: Chances
    """The lowest risk then among the other closed cells: 0 if one is safe or the game is won, and
    NaN where the chance is 0."""
