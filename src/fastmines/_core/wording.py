"""Figures and outcomes in words, the same in the library, the commands and the pages."""

from fastmines._core.types import Cell, View
from fastmines.views import Status

ENDINGS = {Status.WON: "won", Status.LOST: "lost", Status.PLAYING: "abandoned"}
METRIC_NAMES = {"bbbv": "3BV", "openings": "Openings", "islands": "Islands"}


def counted(count: int, one: str, many: str = "") -> str:
    """Such as "1 move" and "1,200 moves"."""
    return f"1 {one}" if count == 1 else f"{count:,} {many or one + 's'}"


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
