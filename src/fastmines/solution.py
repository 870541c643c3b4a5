"""The reveal under the name that callers of the classic problem already use."""

from __future__ import annotations

from fastmines._kernel.reveal.lists import update_board

TYPE_CHECKING = False  # importing `typing` would take longer than the rest of the package
if TYPE_CHECKING:
    from fastmines._base.types import AnyBoard, CellLike


class Solution:
    """A drop-in for the class of the same name in the classic reveal problem."""

    def updateBoard(self, board: AnyBoard, click: CellLike) -> AnyBoard:
        """Click on the board in place and return it, as `update_board` does."""
        return update_board(board, click)
