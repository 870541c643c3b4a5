"""Judges one test's measurements."""

from dataclasses import dataclass, field
from enum import StrEnum
from statistics import median, median_low

from fastmines._gate.probe.records import Measurement

PASSED, FAILED, NOT_COMPARED = 0, 1, 2
NOISE = 1 / 3  # of the threshold: counts that are this close agree
MOST_FUNCTIONS = 3
LEAST_SHARE = 0.05  # of all growth, for a function to be named


class Verdict(StrEnum):
    OK = "ok"
    NEW = "new"
    NOT_COUNTED = "not counted"
    UNSTABLE = "unstable"
    SLOWER = "SLOWER"
    OUTPUT_CHANGED = "OUTPUT CHANGED"
    VANISHED = "VANISHED"
    FAILED = "FAILED"

    @property
    def passes(self) -> bool:
        return self in (Verdict.OK, Verdict.NEW, Verdict.NOT_COUNTED, Verdict.UNSTABLE)


@dataclass(frozen=True)
class Growth:
    function: str
    unit: str
    base: int
    work: int


@dataclass
class Result:
    test: str
    verdict: Verdict
    base: int | None = None
    work: int | None = None
    notes: list[str] = field(default_factory=list)
    grew: list[Growth] = field(default_factory=list)

    @property
    def change(self) -> float | None:
        return self.work / self.base - 1 if self.base and self.work else None


Pair = tuple[Measurement, Measurement]
"""The base and the working tree, from runs of pytest that were started together."""


def ran(measurement: Measurement) -> bool:
    return bool(measurement.counts) and not measurement.error


def _ratios(pair: Pair) -> list[float]:
    """Call by call, since a test's calls may differ in a way that itself repeats."""
    return [work / base for base, work in zip(pair[0].counts, pair[1].counts, strict=False)]


def _agree(these: list[float], those: list[float], threshold: float) -> bool:
    gaps = [abs(this / that - 1) for this, that in zip(these, those, strict=False)]
    return median(gaps) <= threshold * NOISE


def needs_second_run(pair: Pair, threshold: float) -> bool:
    """Sides that agree confirm each other. A difference has to show itself twice."""
    if not all(map(ran, pair)):
        return False
    ratios = _ratios(pair)
    return pair[0].digest != pair[1].digest or not _agree(ratios, [1.0] * len(ratios), threshold)


def grown(pair: Pair, unit: str) -> list[Growth]:
    base, work = (measurement.functions for measurement in pair)
    gains = {name: max(count - base.get(name, 0), 0) for name, count in work.items()}
    least = max(LEAST_SHARE * sum(gains.values()), 1)
    most = sorted(gains, key=lambda name: -gains[name])[:MOST_FUNCTIONS]
    return [Growth(n, unit, base.get(n, 0), work[n]) for n in most if gains[n] >= least]


def _typical(pair: Pair) -> tuple[int, int]:
    calls = len(_ratios(pair))
    return median_low(pair[0].counts[:calls]), median_low(pair[1].counts[:calls])


def _by_counts(test: str, pairs: list[Pair], threshold: float) -> Result:
    kindest = min(pairs, key=lambda pair: _typical(pair)[1] / _typical(pair)[0])
    base, work = _typical(kindest)
    result = Result(test, Verdict.OK, base, work, list(kindest[1].notes))
    if _agree(_ratios(pairs[0]), _ratios(pairs[-1]), threshold):
        is_slower = work - base > base * threshold
    else:
        bases, works = ([n for pair in pairs for n in pair[side].counts] for side in (0, 1))
        result.notes.append(
            f"Its count is unstable: {min(bases):,} to {max(bases):,} on the base, and "
            f"{min(works):,} to {max(works):,} on the working tree. Look for a clock, an "
            "unseeded random source or racing threads."
        )
        result.base, result.work = median_low(bases), median_low(works)
        # A few counts understate the noise, so the gap must exceed it once more.
        is_slower = min(works) > max(bases) * (max(bases) / min(bases) + threshold)
        if max(works) > min(bases) * (1 + threshold):
            result.verdict = Verdict.UNSTABLE
    if is_slower:
        result.verdict, result.grew = Verdict.SLOWER, grown(kindest, "instructions")
    return result


def judge(test: str, pairs: list[Pair], threshold: float, is_counted: bool = True) -> Result | None:
    """None for a test that neither side measured, such as a skipped one."""
    base, work = pairs[0]
    counts = [
        median_low(side.counts) if ran(side) and is_counted else None for side in (base, work)
    ]
    if work.error:
        return Result(test, Verdict.FAILED, counts[0], None, [work.error])
    if not ran(work):
        return Result(test, Verdict.VANISHED, counts[0]) if ran(base) else None
    if not ran(base):
        notes = [f"The base cannot run it: {base.error}"] if base.error else []
        return Result(test, Verdict.NEW, None, counts[1], notes)

    # A test that leans on another may be unable to run again without it.
    pairs = [pair for pair in pairs if all(map(ran, pair))]
    if is_counted:
        result = _by_counts(test, pairs, threshold)
    else:
        note = "Valgrind does not know one of its instructions, such as those of AVX-512."
        result = Result(test, Verdict.NOT_COUNTED, notes=[note, *work.notes])
    if base.digest != pairs[-1][0].digest:
        result.notes.append("Its value has no stable digest (it differs from run to run).")
    elif base.digest is None:
        result.notes += [note for note in base.notes if note not in result.notes]
    elif any(pair[1].digest != base.digest for pair in pairs):
        result.verdict = Verdict.OUTPUT_CHANGED
    return result


def status_of(results: list[Result]) -> int:
    verdicts = {result.verdict for result in results}
    if not all(verdict.passes for verdict in verdicts):
        return FAILED
    return PASSED if Verdict.OK in verdicts else NOT_COMPARED
