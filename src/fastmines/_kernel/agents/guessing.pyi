import numpy as np
from numpy.typing import NDArray

from fastmines._core.types import Chances, Counts, View
from fastmines._kernel.base.stopping import StopFlag
from fastmines._kernel.play.dealer import Dealer

class Tables:
    inexact_games: int
    def __init__(
        self,
        dealer: Dealer,
        size: int,
        index: int,
        count: int,
        out: Counts,
        trails: NDArray[np.uint64],
    ) -> None: ...
    def play(
        self,
        guesses: Counts,
        views: View,
        chances: Chances,
        turns: Counts,
        exact: NDArray[np.bool_],
        flag: StopFlag | None,
    ) -> int: ...

def fill_noise(seed: int, turns: Counts, count: int, cells: int, out: Chances) -> None: ...
