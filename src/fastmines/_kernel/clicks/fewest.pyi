from fastmines._core.types import Cell, Layout
from fastmines._kernel.base.stopping import StopFlag

def bound_clicks(
    stack: Layout, budget: int, flag: StopFlag | None, chords: list[list[Cell]] | None = None
) -> list[tuple[int, int, bool]]: ...
