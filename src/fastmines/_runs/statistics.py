"""Intervals and tests for win rates, and the mean efficiency."""

import math
from collections.abc import Iterable

Z_95 = 1.959963984540054
_BISECTIONS = 60
# Ratios are added as whole numbers of these parts, so that no sum depends on how a run was cut.
_PARTS = 2**60
# Student's t for 95% with 1 to 4 degrees of freedom. With more, a series gives it within 0.02%.
_FIRST_TS = [12.7062, 4.3027, 3.1824, 2.7764]


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    if not games:
        return 0.0, 1.0
    centre, scale = wins + Z_95**2 / 2, games + Z_95**2
    spread = Z_95 * math.sqrt(wins * (games - wins) / games + Z_95**2 / 4)
    low = (centre - spread) / scale if wins else 0.0
    return low, (centre + spread) / scale if wins < games else 1.0


def paired_gain(ahead: int, behind: int, games: int) -> tuple[float, tuple[float, float], float]:
    """From the games that only the first strategy won, and those that only the second did."""
    if not games:
        return math.nan, (-1.0, 1.0), 1.0

    def is_plausible(gain: float) -> bool:
        # The likeliest share of games won by only the second, were the true gain this one.
        slope = ahead + behind - gain * (2 * games - ahead + behind)
        root = math.sqrt(max(slope**2 + 8 * games * behind * gain * (1 - gain), 0))
        variance = games * ((slope + root) / (2 * games) + gain * (1 - gain))
        return (ahead - behind - games * gain) ** 2 <= Z_95**2 * variance

    def limit(outside: float) -> float:
        inside = mean
        for _ in range(_BISECTIONS):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if is_plausible(middle) else (inside, middle)
        return inside

    mean = (ahead - behind) / games
    p = math.erfc(abs(ahead - behind) / math.sqrt(2 * max(ahead + behind, 1)))
    return mean, (limit(-1), limit(1)), p


def ratio_sums(tops: Iterable[int], bottoms: Iterable[int]) -> dict[str, int]:
    parts = [top * _PARTS // bottom for top, bottom in zip(tops, bottoms, strict=True)]
    return {"ratios": sum(parts), "squares": sum(part * part for part in parts)}


def mean_ratio(sums: dict[str, int], count: int) -> float:
    return sums["ratios"] / (count * _PARTS) if count else math.nan


def ratio_interval(sums: dict[str, int], count: int) -> tuple[float, float]:
    """Student's 95% interval of the mean. It takes two ratios."""
    if count < 2:
        return math.nan, math.nan
    variance = (count * sums["squares"] - sums["ratios"] ** 2) / (count * (count - 1) * _PARTS**2)
    mean, spread = mean_ratio(sums, count), _student_t(count - 1) * math.sqrt(variance / count)
    return mean - spread, mean + spread


def _student_t(freedom: int) -> float:
    """The series is 26.7.5 of Abramowitz and Stegun."""
    if freedom <= len(_FIRST_TS):
        return _FIRST_TS[freedom - 1]
    z = Z_95
    terms = [
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    ]
    return sum(term / freedom**power for power, term in enumerate(terms))
