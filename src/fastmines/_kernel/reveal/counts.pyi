from typing import TypeVar

from fastmines._core.types import GridLike, Labels

_AnyGrid = TypeVar("_AnyGrid", bound=GridLike)

def fill_counts(grid: _AnyGrid, mine: object, labels: Labels | None = None) -> _AnyGrid:
    """Give each cell that is no mine its count, in place; return the same grid."""
