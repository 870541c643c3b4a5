from threading import RLock

from fastmines._core.types import CellLike, Changed, Layout, Returns, View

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
    def on_copy(self, view: View, lock: RLock) -> Moves: ...
