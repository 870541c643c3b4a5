from threading import RLock

import numpy as np
from numpy.typing import NDArray

from fastmines._core.types import CellLike, Changed, Counts, Layout, Returns, View

class Moves:
    def __init__(
        self,
        layout: Layout,
        view: View,
        rows: int,
        cols: int,
        safe_left: int,
        exploded: bool,
        lock: RLock,
    ) -> None: ...
    @property
    def status(self) -> int: ...
    def move(self, cell: CellLike, chord: bool, returns: Returns, /) -> Changed: ...
    def reveal_in_turn(self, clicks: Counts, count: int, opened_by: NDArray[np.int32]) -> int: ...
    def on_copy(self, view: View, lock: RLock) -> Moves: ...
