"""CSV and TSV: one grid, with a cell a field."""

from collections.abc import Sequence

import numpy as np

from fastmines._core.types import Layout
from fastmines._formats.disk import Piece
from fastmines._formats.documents import Document
from fastmines._formats.grids import Grids
from fastmines._formats.pasted.readings import grids_in_text
from fastmines._formats.places import check_width
from fastmines._formats.printing import only_layout, printed, spelled
from fastmines._formats.source import Source
from fastmines.errors import FormatError


def read(source: Source) -> Document:
    stacks = grids_in_text(source, is_table=True)
    if source.options.shape or sum(map(len, stacks)) == 1:
        return Document(stacks)
    return Document([_joined(stacks, source.text)])


def _joined(stacks: list[Grids], text: str) -> Grids:
    """A table of 0 and 1 may have stray empty lines, unless they seem to part layouts."""
    lines = np.concatenate([grids.lines.ravel() for grids in stacks if grids.lines is not None])
    rows, cols = stacks[0].shape
    is_usual = rows == cols > 2 or {rows, cols} == {16, 30}
    are_several = len(stacks) == 1 and rows > 1 and (len(stacks[0]) > 2 or is_usual)
    spanned = text.split("\n")[lines[0] - 1 : lines[-1]]
    is_titled = sum(bool(line.strip(" \t,;")) for line in spanned) > len(lines)
    if are_several or is_titled or not set(stacks[0].legend.marks.values()) <= {"0", "1", " "}:
        raise FormatError(
            f"line {lines[rows - 1] + 1}: a table holds one grid, so this empty row may be a "
            "slip or part two grids: delete it",
            advice="Or read several with --format text (format= in Python)",
        )
    parts, row = [], 0
    for grids in stacks:
        check_width(lines[row], row, grids.shape[1], cols, "the first has")
        parts.append(grids.codes.reshape(-1, cols))
        row += len(parts[-1])
    return Grids(np.concatenate(parts)[None], stacks[0].legend, lines[None], stacks[0].facts[:1])


def write_csv(stacks: Sequence[Layout]) -> list[Piece]:
    return [printed(spelled(only_layout(stacks, "CSV")[None], "0", "1"), between_cells=",")]


def write_tsv(stacks: Sequence[Layout]) -> list[Piece]:
    return [printed(spelled(only_layout(stacks, "TSV")[None], "0", "1"), between_cells="\t")]
