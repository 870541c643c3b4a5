from fastmines._base.types import AnyBoard, CellLike

def update_board(board: AnyBoard, click: CellLike) -> AnyBoard:
    """Click on a board of one-character strings, in place, and return the same board."""
