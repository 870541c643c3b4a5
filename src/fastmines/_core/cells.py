"""The cells around a cell."""

from collections.abc import Iterator
from itertools import product

from fastmines._core.types import Cell


def cells_around(cell: Cell, shape: tuple[int, ...]) -> Iterator[Cell]:
    """The part of its 3x3 that is on the board, row by row."""
    rows, cols = (
        range(max(at - 1, 0), min(at + 2, size)) for at, size in zip(cell, shape, strict=True)
    )
    return product(rows, cols)
