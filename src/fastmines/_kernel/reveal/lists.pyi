from fastmines._core.types import AnyBoard, CellLike

def update_board(board: AnyBoard, click: CellLike) -> AnyBoard:
    """Click on a board of one-character strings, in place, and return the same board."""

class Solution:
    """A drop-in for the class of the same name in the classic reveal problem."""

    def updateBoard(self, board: AnyBoard, click: CellLike) -> AnyBoard:
        """Click on the board in place and return it, as `update_board` does."""
