"""What the writers share. Each takes stacks of layouts, and gives the pieces of a file."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

import numpy as np

from fastmines._core.arrays import as_many_layouts
from fastmines._core.types import Cells, Layout, LayoutLike
from fastmines._formats.disk import Piece, check_size
from fastmines.errors import FormatError

Writer = Callable[[Sequence[Layout]], list[Piece]]


def stacks_of(layouts: LayoutLike | Iterable[LayoutLike]) -> list[Layout]:
    """A caller's layouts, as a stack for each run of one shape."""
    many = as_many_layouts(layouts)
    if not isinstance(many, list):
        return [many]
    return [np.array(list(run)) for _, run in groupby(many, np.shape)]


def check_writable_cells(cells: int) -> None:
    check_size(cells // 5)  # links, the densest format for several layouts, hold five cells a byte


def encode(writer: Writer, stacks: Sequence[Layout]) -> list[Piece]:
    if not stacks or not all(stack.size for stack in stacks):
        raise FormatError("there is no layout to write, or one has no cells")
    check_writable_cells(sum(stack.size for stack in stacks))
    pieces = writer(stacks)
    check_size(sum(map(len, pieces)))  # a larger file could not be read back
    return pieces


def only_layout(stacks: Sequence[Layout], name: str) -> Layout:
    if (count := sum(map(len, stacks))) != 1:
        raise FormatError(f"{name} holds one layout, not {count}: use text, json, counted or link")
    layout: Layout = stacks[0][0]
    return layout


def spelled(mines: Layout, safe: str, mine: str) -> Cells:
    """A character a cell. Sums that wrap around are many times as quick as `np.where`."""
    characters: Cells = mines * np.uint8((ord(mine) - ord(safe)) % 256)
    characters += np.uint8(ord(safe))
    return characters


def printed(
    characters: Cells,
    *,
    before: str = "",
    between_cells: str = "",
    between_rows: str = "\n",
    after: str = "\n",
) -> memoryview:
    """Each grid of a stack in turn, with the same text around and between its cells."""
    count, rows, cols = characters.shape
    row = f"?{between_cells}" * (cols - 1) + "?"
    template = (before + (row + between_rows) * (rows - 1) + row + after).encode()
    text = np.empty((count, len(template)), np.uint8)
    text[:] = np.frombuffer(template, np.uint8)
    strides = len(template), len(row) + len(between_rows), 1 + len(between_cells)
    np.ndarray(characters.shape, np.uint8, text, len(before), strides)[:] = characters
    return text.ravel().data
