from fastmines._core.types import Cell, View

class Shortlister:
    def __init__(self, rows: int, cols: int) -> None: ...
    def outlooks(
        self, view: View, mines: int, length: int
    ) -> dict[Cell, tuple[float, list[float], bytes]]: ...
