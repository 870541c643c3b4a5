"""What the solver has to say, in the page's terms."""

from dataclasses import asdict
from typing import Any

import numpy as np

from fastmines._core.types import Cell, View
from fastmines._core.verdicts import is_forced, verdict_of
from fastmines._core.wording import percent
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


def chances_from(analysis: Analysis) -> list[float]:
    chances: list[float] = np.nan_to_num(analysis.probabilities, nan=-1).ravel().tolist()
    return chances


def advice_from(analysis: Analysis) -> dict[str, Any]:
    best, proof = analysis.best, None
    if best is not None and analysis.probabilities[best] == 0:
        found = analysis.proof(best)
        proof = {"numbers": found.numbers, "total": found.total}
        reason = f"It is proved safe by {evidence(analysis.view, found.numbers, found.total)}."
    else:
        reason = analysis.reason
    figures = {"exact": analysis.exact, "chances": chances_from(analysis)}
    return {"best": best, "reason": reason, "proof": proof, **figures}


def candidates_from(analysis: Analysis) -> list[dict[str, Any]]:
    return [asdict(candidate) for candidate in analysis.candidates]


def judged(analysis: Analysis, cell: Cell, mines: int) -> tuple[str, str]:
    """The verdict on opening a cell, and its reason."""
    assert analysis.best is not None  # the game was not yet won
    best, verdict = analysis.best, verdict_of(analysis, cell, mines)
    risk, best_risk = analysis.probabilities[cell], analysis.probabilities[best]

    share, best_share = (percent(chance, analysis.exact) for chance in (risk, best_risk))
    taken = "the cell was a proved mine" if risk == 1 else f"its risk was {share}"
    if verdict == "needless":
        instead = f", and {named(best)} was proved safe" * bool(best_risk == 0)
        return verdict, f"A needless risk: {taken}{instead}."
    if verdict == "worse":
        edge = "was safer" if best_risk < risk - 0.001 else "had the better outlook"
        return verdict, f"A worse guess: {taken}, and {named(best)}, at {best_share}, {edge}."
    if is_forced(analysis, cell, mines):
        return verdict, f"A sound guess: {taken}, all from a 50/50 that no number could settle."
    return verdict, f"A sound guess: nothing was proved safe, and {taken}."


def review_of(analysis: Analysis, cell: Cell, mines: int) -> dict[str, Any]:
    """Judge a fatal click, from the analysis of the position before it."""
    verdict, reason = judged(analysis, cell, mines)
    if verdict == "sound":
        verdict, reason = "unlucky", f"Bad luck. {reason}"
    risk, best_risk = (float(analysis.probabilities[at]) for at in (cell, analysis.best))
    figures = {"cell": cell, "risk": risk, "best": analysis.best, "best_risk": best_risk}
    return {"verdict": verdict, "reason": reason, **figures, "chances": chances_from(analysis)}
