"""Positions that belong to no game: pasted, dropped or drawn."""

import numpy as np

from fastmines._core.types import View
from fastmines._web.advice import STRATEGY, advice_from, candidates_from, evidence
from fastmines._web.refusals import Refusal
from fastmines._web.sessions import LETTERS, MOST_SIDE, Json, check_playable, spelled
from fastmines.errors import ImpossiblePosition, WrongValue
from fastmines.solver import analyze
from fastmines.views import EXPLODED

MOST_POSITION_BYTES = MOST_SIDE**2 + 1024


def _conflict(error: ImpossiblePosition, view: View) -> Refusal:
    """An impossible position in the page's words. The page marks what the details name."""
    numbers = evidence(view, error.cells, error.total)
    reason = f"no layout fits {numbers}" if error.cells else str(error)
    return Refusal(reason, cell=error.cell, cells=error.cells, total=error.total)


def as_position(view: View, mines: int | None) -> Json:
    return {"rows": view.shape[0], "cols": view.shape[1], "cells": spelled(view), "mines": mines}


def advise(position: Json) -> Json:
    if unknown := position.keys() - {"rows", "cols", "cells", "mines", "trust_flags"}:
        raise WrongValue(f"{min(unknown)!r:.40} is not part of a position")
    rows, cols, cells = position.get("rows", 0), position.get("cols", 0), position.get("cells")
    check_playable(rows, cols)
    if not isinstance(cells, str) or len(cells) != rows * cols or set(cells) - set(LETTERS):
        raise WrongValue(f"cells must be {rows * cols} characters out of {LETTERS}")
    view = np.array([LETTERS.index(cell) + EXPLODED for cell in cells], np.int8).reshape(rows, cols)
    if "mines" not in position:
        raise WrongValue("mines must be an integer, or null for no total")
    mines, trust = position["mines"], position.get("trust_flags", False)
    strategy = "greedy" if mines is None else STRATEGY  # which needs the total
    try:
        analysis = analyze(view, mines, strategy=strategy, trust_flags=trust)
    except ImpossiblePosition as error:
        raise _conflict(error, view) from None
    return advice_from(analysis) | {"candidates": candidates_from(analysis)}
