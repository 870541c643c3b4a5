"""Callers' grids as arrays: the neighbour counts of layouts, and boards as bytes."""

from typing import overload

import numpy as np

from fastmines._core.arrays import as_layouts, rectangular
from fastmines._core.types import Board, BoardLike, ByteBuffer, Cells, LayoutLike, View
from fastmines._kernel.metrics.adjacency import count_neighbours
from fastmines._kernel.reveal.packing import pack_board, unpack_board
from fastmines.errors import BadInput, WrongType, WrongValue

_BYTES = np.dtype(np.uint8), np.dtype(np.int8)


@overload
def count_adjacent(layout: LayoutLike, out: View | None = None) -> View: ...
@overload
def count_adjacent(layout: LayoutLike, out: Cells) -> Cells: ...
def count_adjacent(layout: LayoutLike, out: View | Cells | None = None) -> View | Cells:
    """Count the mines among each cell's 8 neighbours, for a layout or a stack.

    A mine does not count itself. The counts are `int8`, as a view is. `out` is a contiguous `int8`
    or `uint8` array of the same shape to fill.
    """
    try:
        mines = as_layouts(layout)
    except BadInput as error:
        cells = rectangular(layout, "layout")
        if cells.ndim == 2 or cells.dtype.kind in "US":  # so the fault is in a value, not the shape
            raise type(error)(
                f"{error}; for your own marks, call fill_counts(grid, mine)"
            ) from None
        raise
    if out is None:
        out = np.empty(mines.shape, np.int8)
    else:
        _check_out(out, mines.shape)
        if np.may_share_memory(mines, out):
            mines = mines.copy()
    count_neighbours(mines, out)
    return out


def _check_out(out: object, shape: tuple[int, ...]) -> None:
    if not isinstance(out, np.ndarray) or out.dtype not in _BYTES:
        found = getattr(out, "dtype", type(out))
        raise WrongType(f"out must be an int8 or uint8 array, not {found}")
    if out.shape != shape:
        raise WrongValue(f"out has the shape {out.shape}, but the layout has {shape}")
    if not (out.flags.writeable and out.flags.c_contiguous):
        raise WrongValue("out must be writable and C-contiguous: use numpy.empty(shape, 'int8')")


def to_cells(board: BoardLike) -> Cells:
    """Copy a board to a `uint8` array of its letters, for many clicks with `reveal`."""
    packed, rows, cols = pack_board(board)
    return np.ndarray((rows, cols), np.uint8, packed)


def to_board(cells: ByteBuffer) -> Board:
    """Copy a 2-D byte buffer of letters to lists of one-character strings."""
    array = np.asarray(cells)
    if array.dtype.itemsize != 1 or array.dtype.kind not in "uiS":
        raise WrongType(f"cells must be one byte each (uint8, int8 or S1), not {array.dtype}")
    if array.ndim != 2:
        raise WrongValue(f"cells must have 2 dimensions, not {array.ndim}: use (rows, cols)")
    rows, cols = array.shape
    return unpack_board(np.ascontiguousarray(array), rows, cols, array.dtype.kind == "i")
