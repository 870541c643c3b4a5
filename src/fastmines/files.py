"""Boards, layouts and positions in files. docs/formats.md lists the formats.

The format is told from a file's suffix and content, unless `format` names it. `marks` gives
meanings to a grid's own marks, as in {"x": "hidden", ".": "0"}: mine, safe, hidden, flag or 0 to 8.
`key` names the grid to read, where a JSON object has several. `shape` is each board's (rows, cols),
where a line holds a whole one. An option that the format cannot use is an error.
"""

import os
from collections.abc import Iterable, Mapping
from itertools import chain

from fastmines import _formats as formats
from fastmines._core.types import AnyPath, Board, Layout, LayoutLike
from fastmines._formats.disk import check_size, read_file, write_file
from fastmines._formats.documents import Document
from fastmines._formats.places import naming
from fastmines._formats.positions import Position, board_of, position_of
from fastmines._formats.printing import encode, stacks_of
from fastmines._formats.source import Options, Shape
from fastmines.errors import MissingTotal as MissingTotal

_Marks = Mapping[str, str] | Mapping[int, str] | None


def read_board(
    path: AnyPath,
    marks: _Marks = None,
    *,
    format: str | None = None,
    key: str | None = None,
    shape: Shape | None = None,
) -> Board:
    """The one board in a file. A layout becomes a board with every cell hidden."""
    with naming(os.fsdecode(path)):
        return board_of(_read(path, format, Options.checked(marks, key, shape)).only_grid())


def read_layouts(
    path: AnyPath,
    marks: _Marks = None,
    *,
    format: str | None = None,
    key: str | None = None,
    shape: Shape | None = None,
) -> list[Layout]:
    """Every layout in a file. A board's mines are its `M` and `X` cells."""
    with naming(os.fsdecode(path)):
        stacks = _read(path, format, Options.checked(marks, key, shape)).layouts()
    return list(chain.from_iterable(stacks))


def read_position(
    path: AnyPath,
    mines: int | None = None,
    marks: _Marks = None,
    *,
    format: str | None = None,
    key: str | None = None,
    shape: Shape | None = None,
    needs_total: bool = True,
) -> Position:
    """A view and its mine total.

    If neither the file nor `mines` gives a total, this raises `MissingTotal`, or with
    `needs_total=False` gives None for it.
    """
    with naming(os.fsdecode(path)):
        grid = _read(path, format, Options.checked(marks, key, shape)).only_grid()
        return position_of(grid, mines, needs_total=needs_total)


def parse_position(
    data: bytes,
    name: str = "",
    mines: int | None = None,
    marks: _Marks = None,
    *,
    format: str | None = None,
    key: str | None = None,
    shape: Shape | None = None,
    needs_total: bool = True,
) -> Position:
    """As `read_position`, from a file's bytes. Its `name` gives a suffix, and starts each error."""
    with naming(name):
        check_size(len(data))
        grid = formats.parse(data, name, format, Options.checked(marks, key, shape)).only_grid()
        return position_of(grid, mines, needs_total=needs_total)


def write_layouts(
    path: AnyPath, layouts: LayoutLike | Iterable[LayoutLike], *, format: str | None = None
) -> None:
    """Write a layout, a stack or a list of layouts. After an error the file is as it was."""
    name = os.fsdecode(path)
    with naming(name):
        write_file(name, encode(formats.writer_for(name, format), stacks_of(layouts)))


def _read(path: AnyPath, format: str | None, options: Options) -> Document:
    name = os.fsdecode(path)
    return formats.parse(read_file(name), name, format, options)
