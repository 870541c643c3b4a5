from typing import Literal, overload

import numpy as np
from numpy.typing import NDArray

from fastmines._core.types import Cell, CellLike, GridLike, Labels

@overload
def flood(
    layout: GridLike,
    opened: GridLike,
    cell: CellLike,
    mine: object = None,
    hidden: object = None,
    labels: Labels | None = None,
    *,
    returns: Literal["cells"] = "cells",
) -> list[Cell]:
    """Open a cell on a program's own two grids, in place; return the cells opened."""

@overload
def flood(
    layout: GridLike,
    opened: GridLike,
    cell: CellLike,
    mine: object = None,
    hidden: object = None,
    labels: Labels | None = None,
    *,
    returns: Literal["count"],
) -> int: ...
@overload
def flood(
    layout: GridLike,
    opened: GridLike,
    cell: CellLike,
    mine: object = None,
    hidden: object = None,
    labels: Labels | None = None,
    *,
    returns: Literal["array"],
) -> NDArray[np.int64]: ...
