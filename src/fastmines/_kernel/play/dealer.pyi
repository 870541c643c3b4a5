from fastmines._core.types import Counts, Layout
from fastmines._kernel.base.stopping import StopFlag

class Dealer:
    def __init__(
        self,
        rows: int,
        cols: int,
        mines: int,
        clearance: int,
        start_row: int,
        start_col: int,
        no_guess: bool,
        seed: int,
        repairs: bool = False,
    ) -> None: ...
    def deal_stack(
        self, out: Layout, index: int, count: int, flag: StopFlag | None = None
    ) -> None: ...
    def measure_range(self, out: Counts, index: int, count: int, flag: StopFlag | None) -> None: ...
