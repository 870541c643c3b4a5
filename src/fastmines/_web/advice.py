"""What the solver has to say, in the page's terms."""

from dataclasses import asdict
from typing import Any

import numpy as np

from fastmines._core.types import Cell, Chances, View
from fastmines._core.verdicts import Judgement
from fastmines._core.wording import judgement_told, percent
from fastmines.solver import Analysis

STRATEGY = "deep"
_MOST_NAMED = 2  # numbers in a sentence, which must fit a phone's screen


def named(cell: Cell) -> str:
    """The page counts from 1, and makes a button of each cell that is spelled like this."""
    return f"row {cell[0] + 1}, column {cell[1] + 1}"


def evidence(view: View, numbers: list[Cell], with_total: bool) -> str:
    """Names the grounds of a proof or a contradiction. The page marks all the numbers."""
    parts = [f"the {view[cell]} at {named(cell)}" for cell in numbers[:_MOST_NAMED]]
    if len(numbers) > _MOST_NAMED:
        parts[1:] = [f"{len(numbers) - 1} other marked numbers"]
    total = "the total of mines" if with_total else ""
    return " with ".join(filter(None, [" and ".join(parts), total]))


def chances_from(risks: Chances) -> list[float]:
    chances: list[float] = np.nan_to_num(risks, nan=-1).ravel().tolist()
    return chances


def advice_from(analysis: Analysis) -> dict[str, Any]:
    best, proof = analysis.hint, None
    if best is not None and analysis.probabilities[best] == 0:
        found = analysis.proof(best)
        proof = {"numbers": found.numbers, "total": found.total}
        reason = f"It is proved safe by {evidence(analysis.view, found.numbers, found.total)}."
    else:
        reason = analysis.reason
    figures = {"exact": analysis.exact, "chances": chances_from(analysis.probabilities)}
    return {"best": best, "reason": reason, "proof": proof, **figures}


def candidates_from(analysis: Analysis) -> list[dict[str, Any]]:
    return [asdict(candidate) for candidate in analysis.candidates]


def review_of(judgement: Judgement, cell: Cell, risks: Chances) -> dict[str, Any]:
    """Of a fatal click, with the risks of the position before it."""
    is_sound, risk = judgement.verdict == "sound", percent(judgement.risk, judgement.exact)
    opening = f"Bad luck: its risk was {risk}." if is_sound else f"Its risk was {risk}."
    return {
        "verdict": "unlucky" if is_sound else judgement.verdict,
        "reason": f"{opening} {judgement_told(judgement, named)}",
        "cell": cell,
        "risk": judgement.risk,
        "best": judgement.rival,
        "best_risk": judgement.rival_risk,
        "exact": judgement.exact,
        "chances": chances_from(risks),
    }
