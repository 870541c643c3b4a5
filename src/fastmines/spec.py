"""The size of a board and its number of mines."""

from dataclasses import dataclass
from fractions import Fraction
from numbers import Real

from fastmines._core.checks import whole_number
from fastmines._core.limits import MOST_CELLS
from fastmines.errors import WrongType, WrongValue


@dataclass(frozen=True)
class Spec:
    """A board of `rows` by `cols` with a fixed number of mines, and at least one safe cell."""

    rows: int
    cols: int
    mines: int

    def __post_init__(self) -> None:
        rows, cols = whole_number(self.rows, "rows", 1), whole_number(self.cols, "cols", 1)
        vars(self).update(rows=rows, cols=cols, mines=whole_number(self.mines, "mines"))
        if rows * cols > MOST_CELLS:
            raise WrongValue(f"a board has at most {MOST_CELLS} cells, but {rows}x{cols} has more")
        if self.mines >= rows * cols:
            mines = "1 mine leaves" if self.mines == 1 else f"{self.mines} mines leave"
            raise WrongValue(
                f"{mines} no safe cell on {self.rows}x{self.cols}: at most {self.cells - 1} fit"
            )

    @classmethod
    def from_density(cls, rows: int, cols: int, density: float) -> "Spec":
        """The spec whose mines are that share of the cells, rounded half up."""
        empty = cls(rows, cols, 0)
        if isinstance(density, bool) or not isinstance(density, Real):
            raise WrongType(f"density must be a number, not {density!r:.60}")
        if not 0 <= density <= 1:
            raise WrongValue(f"density must be from 0 to 1 (20% is 0.2), not {density}")
        # The decimal that the caller wrote: 0.145 of 100 cells is 14.5, though the float is less.
        return cls(rows, cols, int(Fraction(str(density)) * empty.cells + Fraction(1, 2)))

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.cols

    @property
    def cells(self) -> int:
        return self.rows * self.cols

    @property
    def density(self) -> float:
        return self.mines / self.cells

    def __str__(self) -> str:
        noun = "mine" if self.mines == 1 else "mines"
        return f"{self.rows}x{self.cols} with {self.mines} {noun}"
