from fastmines._core.types import ByteBuffer, CellLike

def reveal(cells: ByteBuffer, click: CellLike) -> int:
    """Click on a writable 2-D byte buffer of board letters; return how many cells changed."""
