"""From marks to grids: the step that text, CSV, lists and arrays share.

Rows come as *coded text*, which has one character below 256 for each cell and a blank line between
grids. A plain grid is its own coded text, so a million of them take only a few array operations.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastmines._core.presets import PRESETS
from fastmines._core.types import Cells
from fastmines._formats.alphabets import has_board_letters, meanings_of, sign_of
from fastmines._formats.grids import CLAIMED, Grids, Kind, Legend
from fastmines._formats.lines import bytes_in
from fastmines._formats.marks import COVERED, MINE, Marks, given_among, mark_of
from fastmines._formats.places import check_width, on_line
from fastmines._formats.source import Options, Shape
from fastmines.errors import FormatError

_FIRST_FREE, _LAST = 128, 255
_TOO_MANY = "..."  # stands for each mark past the last code. Long before, one had no meaning.


class Codebook(dict[object, str]):
    """The code of each field that is looked up. A printable ASCII character is its own."""

    def __init__(self) -> None:
        super().__init__()
        self._codes: dict[str, int] = {}

    def __missing__(self, field: object) -> str:
        mark = mark_of("null" if field is None else str(field))
        if len(mark) == 1 and " " <= mark <= "~":
            self[field] = mark
        elif mark in self._codes or _FIRST_FREE + len(self._codes) < _LAST:
            self[field] = chr(self._codes.setdefault(mark, _FIRST_FREE + len(self._codes)))
        return self.get(field, chr(_LAST))

    def row(self, fields: Sequence[object]) -> str:
        return "".join(map(self.__getitem__, fields))

    def characters(self, text: str) -> str:
        """For lines in which each character is a cell."""
        if text.isascii():
            return text
        others = (character for character in dict.fromkeys(text) if not character.isascii())
        return text.translate({ord(character): self[character] for character in others})

    def marks(self) -> dict[int, str]:
        """What each code stands for."""
        own = {code: chr(code) for code in range(_FIRST_FREE)}
        return own | {code: mark for mark, code in self._codes.items()} | {_LAST: _TOO_MANY}


class Coded(NamedTuple):
    text: str
    codebook: Codebook
    numbers: Sequence[int] | None = None
    """The line of the file that each of its own comes from, unless that is the same."""


class Block(NamedTuple):
    """As `Grids`, before the codes have meanings."""

    codes: Cells
    lines: NDArray[np.int32] | None


def grids_in(coded: Coded, options: Options) -> list[Grids]:
    cells, blocks = _blocks_in(coded)
    marks = coded.codebook.marks()
    return grids_of(blocks, {code: marks[code] for code in bytes_in(cells)}, options)


def grids_of(blocks: list[Block], marks: Mapping[int, str], options: Options) -> list[Grids]:
    """All the blocks of a file share one alphabet. `marks` has the codes that they use."""
    if options.shape:
        blocks = [_in_shape(block, options.shape) for block in blocks]
    legend = _legend_of(blocks, dict(sorted(marks.items())), options.marks)
    return [Grids(codes, legend, lines) for codes, lines in blocks]


def check_marks(stacks: Sequence[Grids]) -> None:
    """A board of letters may have marks of the user's own, until its mines are asked for."""
    for grids in stacks:
        if grids.legend.kind is not Kind.LETTERS:
            grids.check_known()


def check_not_flattened(stacks: Sequence[Grids], options: Options) -> None:
    """Data sets often hold a board a line, which would pass for one long, low board."""
    if options.shape:
        return
    for name, preset in PRESETS.items():
        if all(grids.shape[1] == preset.cells for grids in stacks) and all(
            (np.count_nonzero(grids.where(*CLAIMED), axis=2) == preset.mines).all()
            for grids in stacks
        ):
            raise FormatError(
                f"each row has the {preset.cells} cells and {preset.mines} mines of a whole "
                f"{name} board, so it may be one",
                advice=f"Say so with --shape {preset.rows}x{preset.cols} (shape= in Python), or "
                f"give {stacks[0].shape[0]}x{preset.cells} for the grid as it stands",
            )


def _blocks_in(coded: Coded) -> tuple[bytes, list[Block]]:
    """All the cells, and those of each run of grids that have one shape."""
    cells, lengths = _cells_and_line_lengths(coded.text)
    filled = np.flatnonzero(lengths).astype(np.int32)
    if not filled.size:
        raise FormatError("there is no board in it")
    # From here on, rows are counted without the blank lines.
    widths = lengths[filled]
    lines = filled + 1 if coded.numbers is None else np.asarray(coded.numbers, np.int32)[filled]
    is_top = np.diff(filled, prepend=np.int32(-2)) > 1
    tops = np.flatnonzero(is_top)
    if (is_uneven := (widths[1:] != widths[:-1]) & ~is_top[1:]).any():
        row = int(is_uneven.argmax()) + 1
        top = tops[tops.searchsorted(row) - 1]
        check_width(lines[row], int(row - top), widths[row], widths[top], "the first has")
    heights = np.diff(tops, append=len(filled))
    changes = np.flatnonzero(np.diff(heights) | np.diff(widths[tops])) + 1
    blocks, offset = [], 0
    for first, stop in pairwise([0, *changes.tolist(), len(tops)]):
        count, rows, top = stop - first, heights.item(first), tops.item(first)
        codes: Cells = np.ndarray((count, rows, widths.item(top)), np.uint8, cells, offset)
        blocks.append(Block(codes, lines[top : top + count * rows].reshape(count, rows)))
        offset += codes.size
    return cells, blocks


def _cells_and_line_lengths(text: str) -> tuple[bytes, NDArray[np.int32]]:
    data = text.encode("latin-1")
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
    lengths = np.diff(ends, prepend=-1, append=len(data)).astype(np.int32) - 1
    return data.replace(b"\n", b""), lengths


def _in_shape(block: Block, shape: Shape) -> Block:
    """A grid has the shape already, or else each of its rows is one that has."""
    (codes, lines), (rows, cols) = block, shape
    if codes.shape[1:] == shape:
        return block
    if codes.shape[2] != rows * cols:
        raise FormatError(
            f"{on_line(0 if lines is None else lines.item(0))}the grid is {codes.shape[1]}x"
            f"{codes.shape[2]}, but one of {rows}x{cols} has that shape, or {rows * cols} cells "
            "in one row"
        )
    each = None if lines is None else np.broadcast_to(lines.reshape(-1, 1), (lines.size, rows))
    return Block(codes.reshape(-1, rows, cols), each)


def _legend_of(blocks: list[Block], marks: Mapping[int, str], callers: Marks) -> Legend:
    used = set(marks.values())
    x_codes = [code for code, mark in marks.items() if sign_of(mark, callers) == "X"]
    has_many_x = bool(x_codes) and any(
        np.isin(block.codes, x_codes).sum(axis=(1, 2)).max() > 1 for block in blocks
    )
    meanings = meanings_of(used, callers, has_many_x)
    mines = {mark.upper() for mark in used if meanings[mark] in (MINE, COVERED)}
    if (
        has_board_letters(used)
        and all(map(_suits_a_board, used))
        and not given_among(used, callers)
    ):
        kind = Kind.LETTERS
    else:
        kind = Kind.COUNTS if mines - {"M"} else Kind.PLAIN
    return Legend({code: meanings[mark] for code, mark in marks.items()}, marks, kind)


def _suits_a_board(mark: str) -> bool:
    """`update_board` takes nearly any character as a mark of the user's own."""
    return len(mark) == 1 and mark.isprintable() and mark not in "*. \ufffd"
