"""Edges that would pass for cells, but are more likely labels or a wall."""

import numpy as np

from fastmines._core.types import Cells
from fastmines._formats.alphabets import QUESTION_MARKS, sign_of
from fastmines._formats.grids import Grids
from fastmines._formats.marks import doubt
from fastmines._formats.pasted.labels import counts_up
from fastmines._formats.pasted.sheets import FIELD, Sheet
from fastmines._formats.positions import hides_mines
from fastmines.errors import FormatError

_MOST_COMPARED = 30  # labels, which leaves nothing to chance


def check_edges(grid: Grids, sheet: Sheet) -> None:
    """Of a file's first grid, which stands for the others."""
    _check_labels(grid, sheet)
    if "#" not in sheet.marks:
        _check_wall(grid)


def _check_labels(grid: Grids, sheet: Sheet) -> None:
    """Counts cannot rise into a corner, as its cell has no neighbour that the next one lacks."""
    codes, marks = grid.codes[0], grid.legend.marks
    last_row = len(codes) - 1
    for name, side, row, edge, rest in [
        ("columns", "top", 0, codes[0], codes[1:]),
        ("rows", "left", 0, codes[:, 0], codes[:, 1:]),
        ("columns", "bottom", last_row, codes[-1], codes[:-1]),
        ("rows", "right", 0, codes[:, -1], codes[:, :-1]),
    ]:
        if not rest.size:
            continue
        forwards = [marks[code] for code in edge[:_MOST_COMPARED].tolist()]
        backwards = [marks[code] for code in edge[::-1][:_MOST_COMPARED].tolist()]
        for labels in forwards, backwards:
            labels = _without_corners(labels)
            if not counts_up(labels) or labels[0] in sheet.marks:
                continue
            if len(labels) >= 3 or _are_few_labels(grid, edge, rest, sheet):
                raise FormatError(grid.place_of(0, row) + _complaint(name, side, len(edge)))


def _complaint(name: str, side: str, length: int) -> str:
    if (side, length) == ("top", 1):
        return "this may be a label, a count of cases or a cell: delete it, unless it is a cell"
    return (
        f"it seems to have labels of the {name} at the {side}: delete them, as labels are read "
        "only at the top and the left together"
    )


def _without_corners(labels: list[str]) -> list[str]:
    first = 1 if labels[0] == " " else 0
    return labels[first : -1 if labels[-1] == " " else None]


def _are_few_labels(grid: Grids, edge: Cells, rest: Cells, sheet: Sheet) -> bool:
    """For an edge of one or two digits that count up, as those of real cells often do."""
    if hides_mines(grid):  # `0 1` and `1 2` fit no corner, unless a blank shifts them from it
        return len(edge) == 2 and ord(" ") not in (grid.codes.item(0), grid.codes.item(-1))
    # A plain layout has no digits. In touching characters, they are more likely cells in play.
    others = {sign_of(grid.legend.marks[code]) for code in np.unique(rest).tolist()}
    is_parted = grid.shape[1] == 1 or not sheet.characters.isdisjoint(f" \t{FIELD}")
    return is_parted and "." in others and others <= {".", "*", "M", "X"}


def _check_wall(grid: Grids) -> None:
    """`#` all down both sides, around nothing but another mark for hidden cells."""
    codes, marks = grid.codes[0], grid.legend.marks
    if min(codes.shape) < 2 or (codes[:, [0, -1]] != ord("#")).any():
        return
    rows = codes[(codes != ord("#")).any(axis=1), 1:-1]
    inside = {marks[code] for code in np.unique(rows).tolist()}
    if "#" not in inside and inside & QUESTION_MARKS:
        cause = "the # around it may be a wall or hidden cells: delete a wall"
        raise doubt(grid.place_of(0) + cause, "#", "hidden")
