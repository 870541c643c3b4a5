from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastmines._core.types import Counts, Layout, View
from fastmines._kernel.play.batch import Games

Flags = NDArray[np.bool_]
CHANNELS: int

def fill_channels(views: View, count: int, area: int, out: NDArray[np.uint8]) -> None: ...

class Referee:
    def __init__(
        self,
        games: Games,
        start: int,
        rewards: tuple[float, float, float, float],
        max_steps: int,
        steps: Counts,
        ended: Flags,
        seeds: NDArray[np.uint64],
        deck_of: Counts,
        next_indices: Counts,
    ) -> None: ...
    def reset(self, mask: Flags) -> None: ...
    def step(
        self,
        actions: Counts | Layout,
        as_masks: bool,
        resets: bool,
        rewards: NDArray[np.float64],
        terminated: Flags,
        truncated: Flags,
    ) -> int: ...
    def step_one(self, action: int) -> tuple[float, bool, bool]: ...
    def observe(self, views: NDArray[Any], one_hot: bool, hidden: View) -> None: ...
