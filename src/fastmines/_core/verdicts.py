"""How risky a guess was, and whether it was a mistake, by what was in view and nothing else."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

import numpy as np

from fastmines._core.analysts import weigh
from fastmines._core.types import Cell, Chances, View
from fastmines.errors import ImpossiblePosition
from fastmines.views import EXPLODED

if TYPE_CHECKING:
    from fastmines.solver import Analysis

Verdict = Literal["needless", "worse", "sound"]

# Guesses whose figures are within this share of each other count as equally good.
_TOLERANCE = 0.01
# The search for a 50/50 takes about a step for each of its cells.
_MOST_STEPS = 1000


def verdict_of(analysis: "Analysis", cell: Cell, mines: int) -> Verdict:
    """Judge the opening of a closed cell against the move of the analysis's strategy."""
    risks, best = analysis.probabilities, analysis.best
    if best is None or risks[cell] == 1:
        return "needless"
    if cell == best or risks[cell] == 0 or is_forced(analysis, cell, mines):
        return "sound"
    if risks[best] == 0:
        return "needless"
    weighed = {candidate.cell: candidate for candidate in analysis.candidates}
    taken, top = weighed.get(cell), weighed[best]
    if taken and taken.basis == top.basis:
        score, mark = taken.score, top.score
    else:
        # A forced guess is best whatever its risk, so that risk is no yardstick for the others.
        rivals = weighed.values() if top.forced else [top]
        score, mark = 1 - risks[cell], 1 - min(rival.risk for rival in rivals)
    return "worse" if score < mark * (1 - _TOLERANCE) else "sound"


def is_forced(analysis: "Analysis", cell: Cell, mines: int) -> bool:
    """Whether all of a cell's risk is that of a 50/50 which no number can ever settle.

    Suppose that it is a mine. If it can then change places with a safe cell, perhaps along with
    other such pairs, and no other cell would show another number, the two layouts look the same
    until one of those cells is opened. Half of such layouts are lost however long one waits.
    """
    risks = analysis.probabilities
    if not (0 < risks[cell] < 1 and (with_mine := _supposing_a_mine(cell, analysis.view, mines))):
        return False
    view, supposed = with_mine  # its proofs hold even where the rest is estimated
    supposed[cell] = 1
    # What a swap adds to the numbers around a cell: a mine goes, or one comes.
    settled = np.argwhere(((supposed == 0) | (supposed == 1)) & (supposed != risks)).tolist()
    changes = {(row, col): -1 if supposed[row, col] else 1 for row, col in settled}
    swaps = [{cell: -1}]
    for _ in range(_MOST_STEPS):
        if not swaps:
            break
        swap = swaps.pop()
        # A witness is silenced by joining the swap, or by a neighbour that changes the other way.
        place, excess = _witness_of(swap, supposed)
        if not excess:
            return True
        near = changes if place is None else block_around(place, view.shape)
        swaps += [
            swap | {other: changes[other]}
            for other in near
            if other in changes and other not in swap
            if changes[other] * excess < 0 or other == place
        ]
    return False


def _witness_of(swap: dict[Cell, int], risks: Chances) -> tuple[Cell | None, int]:
    """A cell outside the swap that may be safe and whose number it changes, and by how much.

    Failing that, None and the change in the mine total.
    """
    excess = Counter[Cell]()
    for cell, change in swap.items():
        excess.update(dict.fromkeys(block_around(cell, risks.shape), change))
    found = (item for item in excess.items() if item[1] and item[0] not in swap)
    return next((item for item in found if risks[item[0]] != 1), (None, sum(swap.values())))


def chance_that_all_are_safe(cells: list[Cell], view: View, risks: Chances, mines: int) -> float:
    """The chance that the others are safe, less the chance that they are and the first is not."""
    first, *others = cells
    risk = risks.item(first)
    if risk == 1 or not others:
        return 1 - risk
    whole = chance_that_all_are_safe(others, view, risks, mines)
    if not (risk and whole and (with_mine := _supposing_a_mine(first, view, mines))):
        return whole
    part = risk * chance_that_all_are_safe(others, *with_mine, mines)
    return 0.0 if part > whole or math.isclose(part, whole) else whole - part


def _supposing_a_mine(cell: Cell, view: View, mines: int) -> tuple[View, Chances] | None:
    """The view with a mine there, and its risks. None if there can be none.

    Past the solver's budget, a cell that no layout has a mine in may be given a risk above 0.
    """
    with_mine = view.copy()
    with_mine[cell] = EXPLODED
    try:
        return with_mine, weigh(with_mine, mines)[0]
    except ImpossiblePosition:
        return None


def block_around(cell: Cell, shape: tuple[int, ...]) -> Iterator[Cell]:
    for row in range(max(cell[0] - 1, 0), min(cell[0] + 2, shape[0])):
        for col in range(max(cell[1] - 1, 0), min(cell[1] + 2, shape[1])):
            yield row, col
