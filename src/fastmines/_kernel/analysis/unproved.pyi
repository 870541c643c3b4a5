import numpy as np
from numpy.typing import NDArray

from fastmines._core.types import Counts, Layout
from fastmines._kernel.analysis.analyst import Analyst

def unproved_moves(
    analyst: Analyst, layout: Layout, moves: Counts, opened_by: NDArray[np.int32]
) -> list[tuple[int, float, bool]]: ...
