"""Figures and outcomes in words, the same in the library, the commands and the pages."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from fastmines._core.types import Cell, View
from fastmines.views import Status

if TYPE_CHECKING:
    from fastmines._core.verdicts import Judgement

ENDINGS = {Status.WON: "won", Status.LOST: "lost", Status.PLAYING: "abandoned"}
METRIC_NAMES = {"bbbv": "3BV", "openings": "Openings", "islands": "Islands"}
ESTIMATES = "This position is too tangled to count, so its risks are estimates."
SOME_ESTIMATES = "Some positions were too tangled to count, so their risks are estimates."


def counted(count: int, one: str, many: str = "") -> str:
    """Such as "1 move" and "1,200 moves"."""
    return f"1 {one}" if count == 1 else f"{count:,} {many or one + 's'}"


def clicks_told(clicks: int, bbbv: int) -> str:
    """Of a game that was won."""
    took = f"It took {counted(clicks, 'click')} for a 3BV of {bbbv:,}"
    return f"{took}, an efficiency of {bbbv / clicks:.0%}."


def percent(chance: float, is_exact: bool = True) -> str:
    """Only a certainty rounds to 0 or 100."""
    if 0 < chance < 0.0005:
        return "under 0.1%"
    if 0.9995 <= chance < 1:
        return "over 99.9%"
    return f"{chance:.1%}" if is_exact else f"about {chance:.1%}"


def evidence(view: View, numbers: list[Cell], with_total: bool, most: int = 4) -> str:
    """Such as "the 1 at (0, 2), the 2 at (1, 2) and the mine total"."""
    named = numbers if len(numbers) <= most else numbers[: most - 1]
    parts = [f"the {view[cell]} at {cell}" for cell in named]
    if named != numbers:
        parts.append(f"{len(numbers) - len(named):,} more numbers")
    if with_total:
        parts.append("the mine total")
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else "".join(parts)


def outcome_told(guess: str, risk: float, is_exact: bool, is_mine: bool) -> str:
    """Such as "(1, 0) at 50.0% risk was safe."."""
    return f"{guess} at {percent(risk, is_exact)} risk was {'a mine' if is_mine else 'safe'}."


def judgement_told(judgement: "Judgement", named: Callable[[Cell], str] = str) -> str:
    """The verdict, and the reason for it."""
    reason = _REASONS_BY_VERDICT[judgement.verdict](judgement, named(judgement.rival))
    told = f"{judgement.verdict.capitalize()}: {reason}."
    return told if judgement.exact else f"{told} {ESTIMATES}"


def _why_needless(judgement: "Judgement", rival: str) -> str:
    if judgement.risk < 1:
        return f"{rival} was proved safe"
    if judgement.rival_risk == 0:
        return f"it was proved a mine, and {rival} was proved safe"
    return "it was proved a mine"


def _why_worse(judgement: "Judgement", rival: str) -> str:
    rival += f", at {percent(judgement.rival_risk, judgement.exact)} risk,"
    if judgement.basis == "endgame":
        best, own = percent(judgement.rival_value), percent(judgement.value)
        if best == own:  # as when many 50/50s wait elsewhere
            return f"{rival} would win {judgement.rival_value / judgement.value - 1:.0%} more often"
        return f"{rival} had the better chance to win: {best} against {own}"
    is_safer = judgement.basis == "safest" or judgement.rival_risk < judgement.risk - 0.001
    return f"{rival} was safer" if is_safer else f"{rival} had the better outlook"


def _why_sound(judgement: "Judgement", rival: str) -> str:
    if judgement.risk == 0:
        return "it could be proved safe"
    if judgement.basis == "forced guess" and judgement.risk < 0.499:
        return "it was either safe anyway, or part of a 50/50 that no number could settle"
    if judgement.basis == "forced guess":
        return "its only risk was a 50/50 that no number could settle"
    if judgement.rival_risk == 0:
        return "it had as good a chance to win as the cell that was proved safe"
    return "nothing was proved safe, and no guess looked clearly better"


_REASONS_BY_VERDICT = {"needless": _why_needless, "worse": _why_worse, "sound": _why_sound}
