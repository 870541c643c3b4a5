"""What every reader gives: grids of meanings, to be taken as a board, a layout or a position.

Only the reader of NumPy's own files imports it, so that small commands start quickly.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from typing import NamedTuple

from fastmines._core.limits import MOST_CELLS
from fastmines._formats import numbers
from fastmines._formats.marks import UNKNOWN, advice_for
from fastmines._formats.mouse import Tape
from fastmines.errors import FormatError

Rows = Sequence[str]
"""A layout as the writers take it: `*` for a mine and `.` otherwise."""

Block = list[tuple[int, Sequence[str]]]
"""Rows of marks, with the numbers of their lines (0 for none). An empty cell is a space."""

_UPPER = str.maketrans("abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
_FROM_LAYOUT = bytes.maketrans(b"*.10", b"MEME")
_AS_BOARD = bytes.maketrans(b"FCH", b"MME")
_AS_POSITION = bytes.maketrans(b"MECB", b"HHH0")
_CLOSE_NUMBERS = bytes.maketrans(b"012345678", b"E" * 9)
_CLAIMS = b"MXFC"  # what counts as a mine in a layout
_NO_LAYOUT = "this is a position, which does not say where the mines are"
_IS_MINE = bytes(byte in _CLAIMS for byte in range(256))
_IS_CLOSED = bytes(byte in _CLAIMS + b"EH" for byte in range(256))


class Kind(Enum):
    PLAIN = auto()
    LETTERS = auto()
    """In the letters of `update_board`, which keeps marks of the user's own."""
    COUNTS = auto()
    """With numbers that only annotate the mines, unless some are left unopened."""
    POSITION = auto()
    """A position by its format. Whether it is possible is for the solver to say."""


class FileGrid(NamedTuple):
    cells: bytes
    """A meaning for each cell, row after row."""
    cols: int
    total: int | None = None
    """The mine total, if the file states it."""
    kind: Kind = Kind.PLAIN
    written: Block | None = None
    """The marks, in a format that lets the caller give them meanings."""
    start: tuple[int, int] | None = None
    """The first click, if the file states it."""

    @classmethod
    def of_layout(cls, cells: str, cols: int) -> "FileGrid":
        """From `*` and `.`, or from 1 and 0."""
        return cls(cells.encode().translate(_FROM_LAYOUT), cols)

    @classmethod
    def of_mines(cls, rows: int, cols: int, mines: Iterable[tuple[int, int]]) -> "FileGrid":
        _check_not_empty(rows, cols)
        cells = bytearray(b"E" * (rows * cols))
        for number, (row, col) in enumerate(mines, 1):
            if not (0 <= row < rows and 0 <= col < cols):
                raise FormatError(
                    f"mine {number} is at ",
                    f", outside {rows} rows by {cols} columns",
                    cell=(row, col),
                )
            if cells[row * cols + col] != ord("E"):
                raise FormatError(f"mine {number} repeats the one at ", cell=(row, col))
            cells[row * cols + col] = ord("M")
        return cls(bytes(cells), cols)

    @classmethod
    def of_bits(cls, rows: int, cols: int, data: bytes) -> "FileGrid":
        """A bit a cell, row after row, high bit first."""
        _check_not_empty(rows, cols)
        bits = f"{int.from_bytes(data):0{8 * len(data)}b}"
        if "1" in bits[rows * cols :]:
            raise FormatError("there is a mine past the last cell")
        return cls.of_layout(bits[: rows * cols], cols)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.cells) // self.cols, self.cols

    @property
    def rows(self) -> Rows:
        return cut(self.cells.decode(), self.cols)

    def holds(self, row: int, col: int) -> bool:
        return 0 <= row < self.shape[0] and 0 <= col < self.cols

    def starting_at(self, click: tuple[int, int] | None) -> "FileGrid":
        return self._replace(start=click) if click and self.holds(*click) else self

    def is_safe(self, row: int, col: int) -> bool:
        return self.holds(row, col) and self.cells[row * self.cols + col] == ord("E")

    def layout(self) -> bytes:
        """A byte a cell, 1 for a mine, once the total and every number are seen to agree."""
        cells, mines = self.cells, self.cells.translate(_IS_MINE)
        if self.total is None and not cells.translate(None, b"ME"):
            return mines
        self.check_known()
        unsure = _first_of(cells, b"HF")
        if self.total is None and unsure is not None:
            raise self._fault(unsure, f"is hidden or flagged: {_NO_LAYOUT}", unsure)
        if self.total not in (None, count := mines.count(1)):
            if unsure is not None:
                raise FormatError(f"{_NO_LAYOUT}: it marks {count} cells for {self.total} mines")
            cause = f"the mine total is {self.total}, but the grid has {count}"
            raise self._doubt(self._suspect(_CLAIMS), cause)
        if wrong := numbers.find(numbers.WRONG_NUMBER, cells, mines, self.cols):
            complaint = f"disagrees with the mines around it, {wrong[1]} in all"
            raise self._fault(wrong[0], complaint, self._suspect(_CLAIMS))
        return mines

    def board(self) -> Rows:
        if self.kind is Kind.LETTERS and self.written:
            return ["".join(row).translate(_UPPER) for _, row in self.written]
        letters = self._played(self.layout()).translate(_AS_BOARD).decode()
        # Beside M, a 0 stays as it was written: `update_board` takes it as open too.
        return cut(letters if self.kind is Kind.PLAIN else letters.replace("0", "B"), self.cols)

    def position(self, mines: int | None = None) -> tuple[Rows, int | None]:
        """Rows of digits, `H`, `F` and `X`, and the mine total if it is known."""
        self.check_known()
        if mines is not None and self.total not in (None, mines):
            raise FormatError(f"the file states {self.total} mines, but {mines} were given")
        cells, total = self.cells, self.total if mines is None else mines
        if self.kind is not Kind.POSITION and _first_of(cells, b"HFC") is None:
            layout = self._replace(total=total).layout()
            cells, total = self._played(layout), layout.count(1)
            if mines is not None and cells != self.cells:  # all is open, so a dot is an open 0
                cells = self.cells.replace(b"E", b"0")
        elif total is not None and self.kind is not Kind.POSITION:
            self._check_room(total)
        return cut(cells.translate(_AS_POSITION).decode(), self.cols), total

    def is_possible(self) -> bool:
        """Whether its numbers could be true."""
        try:
            self.position(None if _first_of(self.cells, b"HFC") is None else 0)
        except FormatError:
            return False
        return True

    def check_known(self) -> None:
        if (at := self.cells.find(ord(UNKNOWN))) >= 0:
            raise self._fault(at, "has no known meaning", at)

    def _played(self, mines: bytes) -> bytes:
        """The cells, less numbers that are no sign of play."""
        is_played = (
            self.kind is not Kind.COUNTS
            or (b"E" in self.cells and b"0" in self.cells)
            or numbers.find(numbers.UNOPENED_NUMBER, self.cells, mines, self.cols)
        )
        return self.cells if is_played else self.cells.translate(_CLOSE_NUMBERS)

    def _check_room(self, total: int) -> None:
        closed = self.cells.translate(_IS_CLOSED)
        if high := numbers.find(numbers.NUMBER_TOO_HIGH, self.cells, closed, self.cols):
            raise self._fault(high[0], "exceeds the closed cells around it", self._suspect(b"0B"))
        if total > (room := closed.count(1)):
            cause = f"{total} mines do not fit in the {room} closed cells"
            raise self._doubt(self._suspect(b"0B"), cause)

    def _fault(self, at: int, complaint: str, suspect: int | None = None) -> FormatError:
        """About one cell. The mark of the `suspect` cell may have been taken wrongly."""
        cell, mark = divmod(at, self.cols), self._mark(at)
        name = "an empty cell" if mark == " " else f"{mark!r:.40}"
        line = on_line(self.written[cell[0]][0] if self.written else 0)
        if mark[1:] and mark.isalpha():
            parts = f"{line}{name} is not one cell: at ", f" it {complaint}"
        else:
            parts = f"{line}{name} at ", f" {complaint}"
        return self._doubt(suspect, *parts, cell=cell)

    def _doubt(
        self, suspect: int | None, *parts: str, cell: tuple[int, int] | None = None
    ) -> FormatError:
        if suspect is None or not self.written:
            return FormatError(*parts, cell=cell)
        mark = self._mark(suspect)
        return FormatError(*parts, cell=cell, mark=mark, advice=advice_for(mark))

    def _suspect(self, meanings: bytes) -> int:
        return next((at for at in map(self.cells.find, meanings + b"E") if at >= 0), 0)

    def _mark(self, at: int) -> str:
        row, col = divmod(at, self.cols)
        return self.written[row][1][col] if self.written else chr(self.cells[at])


class Document(NamedTuple):
    grids: Sequence[FileGrid]
    click: tuple[int, int] | None = None
    format: str = ""
    tapes: Sequence[Callable[[], Tape]] = ()
    """In a recording, what decodes the mouse events of each grid's game."""

    @classmethod
    def of_game(
        cls, grid: FileGrid, click: tuple[int, int] | None = None, bbbv: int = 0
    ) -> "Document":
        """A layout, checked against its total and its 3BV. A 3BV of 0 is none."""
        mines = grid.layout()
        if bbbv and bbbv != (found := numbers.bbbv_of(mines, grid.shape[1])):
            raise FormatError(f"it states a 3BV of {bbbv}, but its layout has {found}")
        return cls([grid], click)

    def game_numbers(self) -> range:
        if not self.tapes:
            raise FormatError(f"its format is {self.format}, which holds no recording of a game")
        return range(len(self.tapes))

    def only_grid(self) -> FileGrid:
        if len(self.grids) != 1:
            raise FormatError(f"expected one board, but found {len(self.grids)}")
        return self.grids[0]


def _first_of(cells: bytes, meanings: bytes) -> int | None:
    return min((at for at in map(cells.find, meanings) if at >= 0), default=None)


def _check_not_empty(rows: int, cols: int) -> None:
    if not rows * cols:
        raise FormatError(f"the header gives an empty board, {cols} wide by {rows}")


@contextmanager
def naming(path: str) -> Iterator[None]:
    """Put a file's name, if it has one, in front of the format errors that it causes."""
    try:
        yield
    except FormatError as error:
        if path:
            error._locate(path)
        raise


def on_line(line: int) -> str:
    return f"line {line}: " if line else ""


def cut(cells: str, cols: int) -> list[str]:
    return [cells[first : first + cols] for first in range(0, len(cells), cols)]


def check_header(line: int, rows: int, cols: int) -> None:
    if not 0 < rows * cols <= MOST_CELLS:
        raise FormatError(
            f"{on_line(line)}the header gives {rows} rows by {cols} columns, "
            f"but a board has from 1 to {MOST_CELLS} cells"
        )


def check_width(line: int, row: int, found: int, expected: int, source: str) -> None:
    if found != expected:
        raise FormatError(on_line(line), f" has {found} cells, but {source} {expected}", row=row)


def only_layout(layouts: Sequence[Rows], name: str) -> Rows:
    if len(layouts) != 1:
        raise FormatError(
            f"{name} holds one layout, not {len(layouts)}: use text, json, counted or link"
        )
    return layouts[0]
