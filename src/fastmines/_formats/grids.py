"""What every reader gives: arrays of cells, to be taken as layouts, a board or a position."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastmines._core.arrays import first_place
from fastmines._core.types import Cell, Cells, Layout, View
from fastmines._formats.marks import COVERED, MINE, SAFE, UNKNOWN, WRONG_FLAG, advice_for
from fastmines._formats.places import on_line
from fastmines._kernel.metrics.adjacency import count_neighbours
from fastmines.errors import FormatError
from fastmines.views import EXPLODED, FLAG, HIDDEN

Mask = NDArray[np.bool_]

CLAIMED = (MINE, EXPLODED, FLAG, COVERED)  # what counts as a mine in a layout
UNSURE = (HIDDEN, FLAG, WRONG_FLAG)
CLOSED = (*CLAIMED, HIDDEN, WRONG_FLAG, SAFE)
_NO_LAYOUT = "this is a position, which does not say where the mines are"


class Kind(Enum):
    PLAIN = auto()
    LETTERS = auto()
    """In the letters of `update_board`, which keeps marks of the user's own."""
    COUNTS = auto()
    """With numbers that only annotate the mines, unless some are left unopened."""
    POSITION = auto()
    """A position by its format. Whether it is possible is for the solver to say."""


class Legend(NamedTuple):
    """What the codes of a file's cells stand for."""

    meanings: Mapping[int, int]
    marks: Mapping[int, str]
    """Empty in a format whose marks the caller cannot change."""
    kind: Kind = Kind.PLAIN


class Facts(NamedTuple):
    """What a file says of a grid."""

    total: int | None = None
    start: Cell | None = None
    """The first click."""
    side_or_total: int | None = None
    """A number that fits as either. It is the total if nothing else gives one."""


_BOOLEANS = Legend({0: SAFE, 1: MINE}, {})
_NO_FACTS = Facts()


@dataclass(frozen=True, eq=False)
class Grids:
    """One or more grids of one shape, which follow each other in a file."""

    codes: Cells
    """(n, rows, cols)"""
    legend: Legend
    lines: NDArray[np.int32] | None = None
    """(n, rows): where each row stands in a file of text."""
    facts: Sequence[Facts] = ()
    """One for each grid, or none at all."""

    @classmethod
    def of_layouts(cls, layouts: NDArray[Any]) -> "Grids":
        """From a layout or a stack, of booleans or of bytes that are 0 or 1."""
        return cls(layouts.view(np.uint8).reshape(-1, *layouts.shape[-2:]), _BOOLEANS)

    @classmethod
    def of_mines(cls, rows: int, cols: int, mines: Iterable[Cell]) -> "Grids":
        _check_not_empty(rows, cols)
        cells = bytearray(rows * cols)
        for number, (row, col) in enumerate(mines, 1):
            if not (0 <= row < rows and 0 <= col < cols):
                outside = f", outside {rows} rows by {cols} columns"
                raise FormatError(f"mine {number} is at ", outside, cell=(row, col))
            if cells[row * cols + col]:
                raise FormatError(f"mine {number} repeats the one at ", cell=(row, col))
            cells[row * cols + col] = 1
        return cls.of_layouts(np.ndarray((rows, cols), np.uint8, cells))

    @classmethod
    def of_bits(cls, rows: int, cols: int, data: bytes) -> "Grids":
        """A bit a cell, row after row, high bit first."""
        _check_not_empty(rows, cols)
        bits = np.unpackbits(np.frombuffer(data, np.uint8))
        if bits[rows * cols :].any():
            raise FormatError("there is a mine past the last cell")
        return cls.of_layouts(bits[: rows * cols].reshape(rows, cols))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, number: int) -> "Grids":
        one = slice(number, number + 1)
        lines = None if self.lines is None else self.lines[one]
        return Grids(self.codes[one], self.legend, lines, self.facts[one])

    def __iter__(self) -> Iterator["Grids"]:
        return map(self.__getitem__, range(len(self)))

    @property
    def shape(self) -> tuple[int, int]:
        return self.codes.shape[1], self.codes.shape[2]

    @property
    def stated(self) -> Facts:
        """Of the first grid, which is the only one where this is asked."""
        return self.facts[0] if self.facts else _NO_FACTS

    @property
    def start(self) -> Cell | None:
        return self.stated.start

    def stating(self, **facts: Any) -> "Grids":
        return replace(self, facts=[self.stated._replace(**facts)])

    def is_safe(self, row: int, col: int) -> bool:
        rows, cols = self.shape
        is_inside = 0 <= row < rows and 0 <= col < cols
        return is_inside and self.legend.meanings[self.codes.item(0, row, col)] == SAFE

    def codes_for(self, *meanings: int) -> list[int]:
        return [code for code, meaning in self.legend.meanings.items() if meaning in meanings]

    def has(self, *meanings: int) -> bool:
        return any(code in self.codes for code in self.codes_for(*meanings))

    def where(self, *meanings: int) -> Mask:
        codes = self.codes_for(*meanings)
        found: Mask = self.codes == codes[0] if codes else np.zeros(self.codes.shape, bool)
        for code in codes[1:]:
            found |= self.codes == code
        return found

    def translated(self, values: Mapping[int, int]) -> View:
        """Each cell's value, by its code."""
        table = np.zeros(256, np.int8)
        table[list(values)] = list(values.values())
        cells = bytearray(self.codes.data).translate(table.tobytes())  # quicker than indexing
        return np.ndarray(self.codes.shape, np.int8, cells)

    @cached_property
    def layouts(self) -> Layout:
        """A stack, once the totals and every number are seen to agree with the mines."""
        self.check_known()
        mines = self.where(*CLAIMED)
        if self.facts or self.codes_for(*UNSURE):
            self._check_totals(mines)
        if self.codes_for(*range(9)):
            numbers, counts = self.translated(self.legend.meanings), neighbours_in(mines)
            if (wrong := (numbers >= 0) & (numbers != counts)).any():
                place = first_place(wrong)
                complaint = f"disagrees with the mines around it, {counts[place]} in all"
                raise self._fault(place, complaint, suspects=CLAIMED)
        return mines

    def check_layouts(self) -> None:
        _ = self.layouts

    def check_known(self) -> None:
        if self.has(UNKNOWN):
            raise self._fault(first_place(self.where(UNKNOWN)), "has no known meaning")

    def check_room(self, totals: Sequence[int | None]) -> None:
        """As positions: no number, and no total, asks for more mines than there is room for."""
        closed = self.where(*CLOSED)
        if (high := self.translated(self.legend.meanings) > neighbours_in(closed)).any():
            raise self._fault(first_place(high), "exceeds the closed cells around it", suspects=[0])
        for number, total in enumerate(totals):
            if total is not None and total > (room := np.count_nonzero(closed[number])):
                cause = f"{total} mines do not fit in the {room} closed cells"
                raise self._doubt(self[number]._first_mark([0]), cause)

    def _check_totals(self, mines: Mask) -> None:
        """Hidden cells and flags are taken as they look only where a total vouches for them."""
        unsure = self.where(*UNSURE)
        counts = np.count_nonzero(mines, axis=(1, 2)).tolist()
        are_unsure = np.count_nonzero(unsure, axis=(1, 2)).tolist()
        for number, facts in enumerate(self.facts or [_NO_FACTS] * len(self)):
            total, count = facts.total, counts[number]
            if total is None and are_unsure[number]:
                place = number, *first_place(unsure[number])
                raise self._fault(place, f"is hidden or flagged: {_NO_LAYOUT}")
            if total is None or total == count:
                continue
            if are_unsure[number]:
                raise FormatError(f"{_NO_LAYOUT}: it marks {count} cells for {total} mines")
            cause = f"the mine total is {total}, but the grid has {count}"
            raise self._doubt(self[number]._first_mark(CLAIMED), self.place_of(number) + cause)

    def place_of(self, number: int, row: int = 0) -> str:
        """To start a message with."""
        if self.lines is not None:
            return on_line(self.lines.item(number, row))
        return f"grid {number}: " if len(self) > 1 else ""

    def _fault(
        self, place: tuple[int, ...], complaint: str, suspects: Sequence[int] = ()
    ) -> FormatError:
        """About one cell. A mark with one of the `suspects`, or else its own, may be misread."""
        number, row, col = place
        code, start = self.codes.item(place), self.place_of(number, row)
        mark = self.legend.marks.get(code, chr(code))
        name = "an empty cell" if mark == " " else f"{mark!r:.40}"
        if len(mark) > 1 and mark.isalpha():
            parts = f"{start}{name} is not one cell: at ", f" it {complaint}"
        else:
            parts = f"{start}{name} at ", f" {complaint}"
        suspect = self[number]._first_mark(suspects) if suspects else self.legend.marks.get(code)
        return self._doubt(suspect, *parts, cell=(row, col))

    def _first_mark(self, meanings: Sequence[int]) -> str | None:
        """One that has the first of the meanings that occurs, or else that of a safe cell."""
        codes = (code for meaning in (*meanings, SAFE) for code in self.codes_for(meaning))
        found = next((code for code in codes if code in self.codes), self.codes.item(0))
        return self.legend.marks.get(found)

    @staticmethod
    def _doubt(mark: str | None, *parts: str, cell: Cell | None = None) -> FormatError:
        return FormatError(*parts, cell=cell, mark=mark, advice=advice_for(mark) if mark else "")


def neighbours_in(mask: Mask) -> View:
    counts = np.empty(mask.shape, np.int8)
    count_neighbours(mask, counts)
    return counts


def _check_not_empty(rows: int, cols: int) -> None:
    if not rows * cols:
        raise FormatError(f"the header gives an empty board, {cols} wide by {rows}")
