"""The size of a board and its number of mines."""

from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from typing import TypeAlias

from fastmines._base.checks import one_of, whole_number
from fastmines._base.limits import MOST_CELLS, MOST_SOLVER_CELLS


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
            raise ValueError(
                f"a board has at most {MOST_CELLS} cells, "
                f"but {self.rows}x{self.cols} has {self.cells}"
            )
        if self.mines >= rows * cols:
            mines = "1 mine leaves" if self.mines == 1 else f"{self.mines} mines leave"
            raise ValueError(
                f"{mines} no safe cell on {self.rows}x{self.cols}: at most {self.cells - 1} fit"
            )

    @classmethod
    def from_density(cls, rows: int, cols: int, density: float) -> "Spec":
        """The spec whose mines are that share of the cells, rounded half up."""
        empty = cls(rows, cols, 0)
        if isinstance(density, bool) or not isinstance(density, Real):
            raise TypeError(f"density must be a number, not {density!r:.60}")
        if not 0 <= density <= 1:
            raise ValueError(f"density must be from 0 to 1 (20% is 0.2), not {density}")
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
        return f"{self.rows}x{self.cols} with {self.mines} mine{'s' * (self.mines != 1)}"


SpecLike: TypeAlias = Spec | str

PRESETS = {
    "beginner": Spec(9, 9, 10),
    "intermediate": Spec(16, 16, 40),
    "expert": Spec(16, 30, 99),
}


def as_spec(spec: SpecLike) -> Spec:
    if isinstance(spec, Spec):
        return spec
    if not isinstance(spec, str):
        raise TypeError(f"a spec is Spec(rows, cols, mines) or a preset's name, not {spec!r:.60}")
    return PRESETS.get(spec) or PRESETS[one_of(spec, "a preset", PRESETS)]


def check_solver_size(rows: int, cols: int) -> None:
    if rows * cols > MOST_SOLVER_CELLS:
        raise ValueError(
            f"the solver takes at most {MOST_SOLVER_CELLS} cells, "
            f"but {rows}x{cols} has {rows * cols}"
        )
