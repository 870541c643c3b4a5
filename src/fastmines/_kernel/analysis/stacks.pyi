import numpy as np
from numpy.typing import NDArray

from fastmines._core.types import Chances, Counts, View
from fastmines._kernel.analysis.analyst import Analyst

def weigh_all(
    analyst: Analyst, views: View, totals: int | Counts, chances: Chances, exact: NDArray[np.bool_]
) -> None: ...
def move_in_all(
    analyst: Analyst, views: View, totals: int | Counts, strategy: str, out: Counts
) -> None: ...
def foresee_in_all(
    analyst: Analyst,
    views: View,
    totals: int | Counts,
    cells: Counts,
    width: int,
    chances: Chances,
    safe: Counts,
    risk: Chances,
) -> None: ...
