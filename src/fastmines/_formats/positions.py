"""One grid as a board of letters, or as a view and its total."""

from typing import Any

import numpy as np

from fastmines._core.checks import whole_number
from fastmines._core.types import Board, View
from fastmines._formats.grids import CLOSED, UNSURE, Grids, Kind, neighbours_in
from fastmines._formats.marks import COUNTS, COVERED, MINE, SAFE, WRONG_FLAG
from fastmines.errors import FormatError, MissingTotal
from fastmines.views import EXPLODED, FLAG, HIDDEN

# The total is None only on request, so other callers need not narrow its type.
Position = tuple[View, int | Any]

_AS_LETTER = {MINE: "M", FLAG: "M", COVERED: "M", EXPLODED: "X", 0: "B"}
_AS_LETTER |= {count: str(count) for count in COUNTS}
_IN_A_VIEW = {MINE: HIDDEN, SAFE: HIDDEN, COVERED: HIDDEN, WRONG_FLAG: FLAG}


def board_of(grid: Grids) -> Board:
    marks = grid.legend.marks
    if grid.legend.kind is Kind.LETTERS:
        letters = {code: mark.upper() if mark.isascii() else mark for code, mark in marks.items()}
    else:
        letters = {code: _AS_LETTER.get(meaning, "E") for code, meaning in _played(grid).items()}
    if grid.legend.kind is Kind.PLAIN:  # beside M a 0 stays, as `update_board` takes it as open too
        letters |= {code: "0" for code in grid.codes_for(0) if marks.get(code) == "0"}
    rows = (row.tobytes().decode("latin-1") for row in grid.codes[0])
    return [list(row.translate(letters)) for row in rows]


def position_of(grid: Grids, mines: int | None = None, *, needs_total: bool = True) -> Position:
    """The view, and the total that the caller or the file gives."""
    grid.check_known()
    total = grid.stated.total
    if mines is not None:
        mines = whole_number(mines, "mines")
        if total not in (None, mines):
            raise FormatError(f"the file states {total} mines, but {mines} were given")
        grid = grid.stating(total=mines)
    if hides_mines(grid):
        meanings, total = _hiding_position(grid)
    else:
        meanings, total = _played(grid), int(np.count_nonzero(grid.layouts))
        if mines is not None and meanings != grid.legend.meanings:
            # The caller wants the numbers. None is missing, so a dot is an open 0.
            meanings = _swapped(grid, {SAFE: 0})
    if total is None and needs_total:
        advice = "Give it with --mines N (mines= in Python)"
        raise MissingTotal("the mine total is unknown", advice=advice)
    values = {code: _IN_A_VIEW.get(meaning, meaning) for code, meaning in meanings.items()}
    return grid.translated(values)[0], total


def hides_mines(grids: Grids) -> bool:
    """Whether they are positions, rather than layouts that may be partly played."""
    if grids.legend.kind is Kind.POSITION or grids.has(*UNSURE, COVERED):
        return True
    if grids.legend.kind is not Kind.LETTERS or grids.has(MINE) or not grids.has(SAFE):
        return False
    # No `M` is shown, so a total or a count speaks of mines under `E`.
    return grids.stated.total is not None or (grids.has(*COUNTS) and not grids.has(EXPLODED))


def _hiding_position(grid: Grids) -> tuple[dict[int, int], int | None]:
    total, number = grid.stated.total, grid.stated.side_or_total
    if total is None and number is not None and number <= np.count_nonzero(grid.where(*CLOSED)):
        total = number
    if total is not None and grid.legend.kind is not Kind.POSITION:
        grid.check_room([total])
    # The solver takes only an exploded mine as certain: a flag may be wrong.
    return _swapped(grid, {MINE: EXPLODED} if _states_mines(grid, total) else {}), total


def _states_mines(grid: Grids, total: int | None) -> bool:
    """Whether the mines that show beside hidden cells are known to the player."""
    if grid.legend.kind is Kind.LETTERS or not grid.has(MINE) or not grid.has(HIDDEN):
        return False
    # `Game.to_text` lifts the cover from every mine, and leaves `#` on the safe cells.
    hidden = {grid.legend.marks[code] for code in grid.codes_for(HIDDEN)}
    return hidden != {"#"} or total != np.count_nonzero(grid.where(MINE, EXPLODED, FLAG))


def _played(grid: Grids) -> dict[int, int]:
    """The meanings of a layout's codes, less numbers that are no sign of play."""
    mines = grid.layouts
    is_played = (
        grid.legend.kind is not Kind.COUNTS
        or (grid.has(SAFE) and grid.has(0))
        or (grid.where(SAFE) & (neighbours_in(mines) > 0)).any()
    )
    return _swapped(grid, {} if is_played else dict.fromkeys(range(9), SAFE))


def _swapped(grid: Grids, swaps: dict[int, int]) -> dict[int, int]:
    return {code: swaps.get(meaning, meaning) for code, meaning in grid.legend.meanings.items()}
