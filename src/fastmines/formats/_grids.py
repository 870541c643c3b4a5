"""What every reader gives: grids of characters, and their meaning as a board, layout or view.

Nothing in this package uses NumPy, so that small commands start quickly.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fastmines._base.limits import MOST_CELLS
from fastmines.errors import FormatError

Rows = Sequence[str]
"""A layout as the writers take it: `*` for a mine and `.` otherwise."""

BOARD_LETTERS = frozenset("EMBX12345678")
_LAYOUT_AS_BOARD = str.maketrans("*.", "ME")
_POSITION_AS_BOARD = str.maketrans("FH0", "MEB")
_BOARD_AS_POSITION = str.maketrans("MEB", "HH0")


class Grid(NamedTuple):
    """A board. A layout is read as the board on which nothing is open."""

    rows: Rows
    total: int | None = None
    """Set for a position, whose rows hold digits, `F` and `H` instead of board letters."""

    @classmethod
    def of_layout(cls, rows: Iterable[str]) -> "Grid":
        return cls([row.translate(_LAYOUT_AS_BOARD) for row in rows])

    @classmethod
    def of_mines(cls, rows: int, cols: int, mines: Iterable[tuple[int, int]]) -> "Grid":
        if not rows * cols:
            raise FormatError(f"the header gives an empty board, {cols} wide by {rows}")
        cells = bytearray(b"E" * (rows * cols))
        for number, (row, col) in enumerate(mines, 1):
            if not (0 <= row < rows and 0 <= col < cols):
                raise FormatError(
                    f"mine {number} is at ({row}, {col}), outside {rows} rows by {cols} columns"
                )
            if cells[row * cols + col] != ord("E"):
                raise FormatError(f"mine {number} repeats the one at ({row}, {col})")
            cells[row * cols + col] = ord("M")
        return cls(cut(cells.decode(), cols))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    def board(self) -> Rows:
        if self.total is None:
            return self.rows
        if (flags := sum(row.count("F") for row in self.rows)) != self.total:
            raise FormatError(
                f"this is a position, which does not say where the mines are: it has {flags} flags "
                f"for {self.total} mines"
            )
        return [row.translate(_POSITION_AS_BOARD) for row in self.rows]

    def position(self) -> tuple[Rows, int]:
        """Rows of digits, `H`, `F` and `X`, and the mine total."""
        if self.total is not None:
            return self.rows, self.total
        letters = "".join(self.rows)
        if marks := set(letters) - BOARD_LETTERS - {"0"}:
            raise FormatError(
                f"the mark {min(marks)!r} does not say whether a mine lies under it, so the mine "
                "total is unknown: write the position in the .mine format"
            )
        rows = [row.translate(_BOARD_AS_POSITION) for row in self.rows]
        return rows, letters.count("M") + letters.count("X")


class Document(NamedTuple):
    grids: list[Grid]
    click: tuple[int, int] | None = None
    format: str = ""

    def only_grid(self) -> Grid:
        if len(self.grids) != 1:
            raise FormatError(f"expected one board, but found {len(self.grids)}")
        return self.grids[0]


def cut(cells: str, cols: int) -> list[str]:
    return [cells[first : first + cols] for first in range(0, len(cells), cols)]


def check_header(line: int, rows: int, cols: int) -> None:
    if not 0 < rows * cols <= MOST_CELLS:
        raise FormatError(
            f"line {line}: the header gives {rows} rows by {cols} columns, "
            f"but a board has from 1 to {MOST_CELLS} cells"
        )


def check_width(line: int, row: int, found: int, expected: int, source: str) -> None:
    if found != expected:
        raise FormatError(f"line {line}: row {row} has {found} cells, but {source} {expected}")


def only_layout(layouts: Sequence[Rows], name: str) -> Rows:
    if len(layouts) != 1:
        raise FormatError(
            f"{name} holds one layout, not {len(layouts)}: use text, json, counted or link"
        )
    return layouts[0]
