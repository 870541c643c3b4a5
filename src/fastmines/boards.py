"""Conversions between boards of strings and byte buffers of the same letters."""

import numpy as np

from fastmines._base.types import Board, BoardLike, ByteBuffer, Cells
from fastmines._kernel.reveal.packing import pack_board, unpack_board


def to_cells(board: BoardLike) -> Cells:
    """Copy a board to a `uint8` array of its letters, for many clicks with `reveal`."""
    packed, rows, cols = pack_board(board)
    return np.ndarray((rows, cols), np.uint8, packed)


def to_board(cells: ByteBuffer) -> Board:
    """Copy a 2-D byte buffer of letters to lists of one-character strings."""
    array = np.asarray(cells)
    if array.dtype.itemsize != 1 or array.dtype.kind not in "uiS":
        raise TypeError(f"cells must be one byte each (uint8, int8 or S1), not {array.dtype}")
    if array.ndim != 2:
        raise ValueError(f"cells must have 2 dimensions, not {array.ndim}: use (rows, cols)")
    rows, cols = array.shape
    return unpack_board(np.ascontiguousarray(array), rows, cols, array.dtype.kind == "i")
