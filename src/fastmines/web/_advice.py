"""What the solver has to say, in the page's terms."""

from dataclasses import asdict
from typing import Any

import numpy as np

from fastmines._base.types import Cell
from fastmines.solver import Analysis

STRATEGY = "deep"
# Guesses whose figures are within this share of each other count as equally good.
_TOLERANCE = 0.01


def named(cell: Cell) -> str:
    """The page counts from 1."""
    return f"row {cell[0] + 1}, column {cell[1] + 1}"


def advice_from(analysis: Analysis) -> dict[str, Any]:
    return {
        "best": analysis.best,
        "reason": analysis.reason,
        "exact": analysis.exact,
        "chances": np.nan_to_num(analysis.probabilities, nan=-1).ravel().tolist(),
    }


def candidates_from(analysis: Analysis) -> list[dict[str, Any]]:
    return [asdict(candidate) for candidate in analysis.candidates]


def review_of(analysis: Analysis, cell: Cell) -> dict[str, Any]:
    """Judge a fatal click, from the analysis of the position before it."""
    assert analysis.best is not None  # the game was not yet won
    risk, best_risk = (float(analysis.probabilities[at]) for at in (cell, analysis.best))
    verdict, reason = _verdict(analysis, cell, analysis.best)
    figures = {"cell": cell, "risk": risk, "best": analysis.best, "best_risk": best_risk}
    return {"verdict": verdict, "reason": reason, **figures}


def _verdict(analysis: Analysis, cell: Cell, best: Cell) -> tuple[str, str]:
    risk, best_risk = analysis.probabilities[cell], analysis.probabilities[best]

    def percent(chance: float) -> str:
        return f"{'' if analysis.exact else 'about '}{min(max(chance, 0.001), 0.999):.1%}"

    taken = "the cell was a proved mine" if risk == 1 else f"its risk was {percent(risk)}"
    if best_risk == 0:
        return "needless", f"A needless risk: {taken}, and {named(best)} was proved safe."
    if risk == 1:
        return "needless", f"A needless risk: {taken}."
    weighed = {candidate.cell: candidate for candidate in analysis.candidates}
    ours, top = weighed.get(cell), weighed.get(best)
    if ours and top and ours.basis == top.basis:
        is_worse = ours.score < top.score * (1 - _TOLERANCE)
    else:
        is_worse = 1 - risk < (1 - best_risk) * (1 - _TOLERANCE)
    if not is_worse:
        return "unlucky", f"Bad luck: a guess was due, and at {percent(risk)} risk yours was sound."
    other = f"{named(best)}, at {percent(best_risk)},"
    edge = "was safer" if best_risk < risk - 0.001 else "had the better outlook"
    return "worse", f"A worse guess than was available: {taken}, and {other} {edge}."
