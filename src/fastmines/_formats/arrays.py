"""Between a file's grids and NumPy's arrays. Commands that need no array do not import this."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from fastmines._core.arrays import as_many_layouts
from fastmines._core.checks import whole_number
from fastmines._core.types import Layout, LayoutLike, View
from fastmines._formats import Writer
from fastmines._formats.disk import check_size
from fastmines._formats.grids import Document, FileGrid, Rows, cut
from fastmines._formats.npy import Stack
from fastmines.errors import FormatError, MissingTotal
from fastmines.views import EXPLODED, FLAG, HIDDEN

# The total is None only on request, so other callers need not narrow its type.
Position = tuple[View, int | Any]

_VIEW_BYTES = bytes.maketrans(
    b"012345678HFX", np.array([*range(9), HIDDEN, FLAG, EXPLODED], np.int8).tobytes()
)


def layout_of(grid: FileGrid) -> Layout:
    return np.frombuffer(bytearray(grid.layout()), np.bool_).reshape(grid.shape)


def layouts_of(document: Document) -> list[Layout]:
    if isinstance(document.grids, Stack):
        return list(document.grids.layouts())
    return [layout_of(grid) for grid in document.grids]


def position_of(grid: FileGrid, mines: int | None = None, *, needs_total: bool = True) -> Position:
    rows, total = grid.position(None if mines is None else whole_number(mines, "mines"))
    if total is None and needs_total:
        advice = "Give it with --mines N (mines= in Python)"
        raise MissingTotal("the mine total is unknown", advice=advice)
    values = bytearray("".join(rows).encode().translate(_VIEW_BYTES))
    return np.frombuffer(values, np.int8).reshape(grid.shape), total


def check_writable_cells(cells: int) -> None:
    check_size(cells // 5)  # links, the densest format for several layouts, hold five cells a byte


def encode(writer: Writer, layouts: LayoutLike | Iterable[LayoutLike]) -> bytes:
    each = list(as_many_layouts(layouts))
    if not each or not all(layout.size for layout in each):
        raise FormatError("there is no layout to write, or one has no cells")
    check_writable_cells(sum(layout.size for layout in each))
    data = writer([_rows_of(layout) for layout in each])
    check_size(len(data))  # a larger file could not be read back
    return data


def _rows_of(layout: Layout) -> Rows:
    cells = np.where(layout, np.uint8(ord("*")), np.uint8(ord(".")))
    return cut(cells.tobytes().decode(), layout.shape[1])
