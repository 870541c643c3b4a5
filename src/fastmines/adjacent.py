"""Neighbour counts of layouts."""

from typing import overload

import numpy as np

from fastmines._base.types import Cells, LayoutLike, View
from fastmines._core.arrays import as_layouts, rectangular
from fastmines._kernel.metrics.adjacency import count_neighbours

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
    except (TypeError, ValueError) as error:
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
        raise TypeError(f"out must be an int8 or uint8 array, not {found}")
    if out.shape != shape:
        raise ValueError(f"out has the shape {out.shape}, but the layout has {shape}")
    if not (out.flags.writeable and out.flags.c_contiguous):
        raise ValueError("out must be writable and C-contiguous: use numpy.empty(shape, 'int8')")
