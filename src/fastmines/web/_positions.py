"""Positions that belong to no game: pasted, dropped or drawn."""

import re

import numpy as np

from fastmines import formats
from fastmines._base.checks import whole_number
from fastmines.errors import FormatError, ImpossiblePosition
from fastmines.files import MissingTotal, position_of
from fastmines.formats._grids import Kind
from fastmines.solver import analyze
from fastmines.views import EXPLODED
from fastmines.web._advice import STRATEGY, advice_from, candidates_from, named
from fastmines.web.sessions import LETTERS, MOST_SIDE, Json, check_playable, spelled

MOST_FILE_BYTES = 2**20
MOST_POSITION_BYTES = MOST_SIDE**2 + 1024


def _for_the_page(error: ValueError) -> str:
    """The library counts cells from 0, and speaks of its own options."""
    text = re.sub(r"\((\d+), (\d+)\)", lambda at: named((int(at[1]), int(at[2]))), str(error))
    return re.sub(r"--mark (\S+) \(marks= in Python\)", r"\1 in the Marks field of Analyse", text)


def _marks(text: str) -> dict[str, str]:
    marks: dict[str, str] = {}
    for word in text.split():
        mark, equals, meaning = word.rstrip(",").rpartition("=")
        if not equals or marks.setdefault(mark, meaning) != meaning:
            raise ValueError(f"give each mark one meaning, as in x=hidden, not {word!r:.40}")
    return marks


def read(data: bytes, name: str, marks: str) -> Json:
    """`mines` is None if the file gives no total."""
    try:
        with formats.naming(name):
            grid = formats.parse(data, name, None, _marks(marks)).only_grid()
            check_playable(*grid.shape)
            if b"H" in grid.cells or b"F" in grid.cells:
                # Not refused for a number that cannot be met: the page shows it, to be corrected.
                grid = grid._replace(kind=Kind.POSITION)
            mines: int | None
            try:
                view, mines = position_of(grid)
            except MissingTotal:
                view, mines = position_of(grid, 0)[0], None
    except FormatError as error:
        raise FormatError(_for_the_page(error)) from None
    return {"rows": view.shape[0], "cols": view.shape[1], "cells": spelled(view), "mines": mines}


def advise(position: Json) -> Json:
    if unknown := position.keys() - {"rows", "cols", "cells", "mines", "trust_flags"}:
        raise ValueError(f"{min(unknown)!r:.40} is not part of a position")
    rows, cols, cells = position.get("rows", 0), position.get("cols", 0), position.get("cells")
    check_playable(rows, cols)
    if not isinstance(cells, str) or len(cells) != rows * cols or set(cells) - set(LETTERS):
        raise ValueError(f"cells must be {rows * cols} characters out of {LETTERS}")
    view = np.array([LETTERS.index(cell) + EXPLODED for cell in cells], np.int8).reshape(rows, cols)
    mines, trust = whole_number(position.get("mines"), "mines"), position.get("trust_flags", False)
    try:
        analysis = analyze(view, mines, strategy=STRATEGY, trust_flags=trust)
    except ImpossiblePosition as error:
        raise ImpossiblePosition(_for_the_page(error), cell=error.cell) from None
    return advice_from(analysis) | {"candidates": candidates_from(analysis)}
