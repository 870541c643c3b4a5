"""Judges one test's measurements."""

from dataclasses import dataclass, field
from enum import StrEnum
from itertools import takewhile
from typing import NamedTuple

from fastmines._gate import differences, profiles
from fastmines._gate.probe.records import Batch, Measurement, Notes, Outcome

PASSED, FAILED, NOT_COMPARED = 0, 1, 2
NOISE = 1 / 3  # of the threshold: counts that are this close agree
MOST_FUNCTIONS = 3
LEAST_SHARE = 0.05  # of all growth, for a function to be named
FEW_CALLS = 5  # a test that asks for no more is not looking for a rare cost

FIRST_CALL_GREW = (
    "Its first call grew, and the later ones did not. That is right for a new cache. If the first "
    "call does the work, give each round fresh input with benchmark.pedantic(f, setup=...)."
)
ONLY_COLD = "Only its first call is compared, so first-call costs such as imports are included."
OVER_BUDGET = "It asks for more rounds than the budget covers, so a rare cost may go unseen."
UNSTABLE_COUNT = "Its count is unstable. Look for a clock, an unseeded random source or a race."
UNSTABLE_VALUE = "Its value cannot be compared: it differs from run to run."
UNREADABLE_VALUE = "Its value cannot be compared: pickle cannot read all of it."
VALUE_CHANGED = "If its value was meant to change, pass --ignore-values."
PRIVATE_FIELDS = "Its value has private fields on one side only, and they are not compared."
OTHER_PROCESSES = "It starts other processes, whose work is not counted."
NEVER_CALLS = "It never calls the benchmark fixture."
BASE_FAILS = "The base cannot run it."
SKIPPED = "pytest skips it."
ENDS_EARLY = "It is skipped, or fails as expected, after the calls that were counted."
SEVERAL_CALLS = (
    "It calls several benchmark fixtures. Each call is judged, and its row has the worst."
)


class Verdict(StrEnum):
    """From the worst to the best. Those in capitals fail."""

    FAILED = "FAILED"
    OUTPUT_CHANGED = "OUTPUT CHANGED"
    SLOWER = "SLOWER"
    VANISHED = "VANISHED"
    UNSTABLE = "unstable"
    NOT_COUNTED = "not counted"
    SKIPPED = "skipped"
    NEW = "new"
    OK = "ok"

    @property
    def passes(self) -> bool:
        return self.islower()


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
    threshold: float
    base: int | None = None
    work: int | None = None
    """As `base`, the mean instructions of a compared call."""
    calls: int = 0
    """How many were compared."""
    first_call: dict[str, int] | None = None
    cause: str | None = None
    """The error, or the first difference between the values."""
    raised_at: str | None = None
    notes: Notes = field(default_factory=dict)
    grew: list[Growth] = field(default_factory=list)

    @property
    def change(self) -> float | None:
        return self.work / self.base - 1 if self.base and self.work else None


def badness(result: Result) -> tuple[int, float]:
    return -list(Verdict).index(result.verdict), result.change or 0


Outcomes = tuple[Outcome, Outcome]
"""The base and the working tree, from runs of pytest that were started together."""
Pair = tuple[Measurement, Measurement]
"""One call of a fixture, in such runs."""
Batches = tuple[list[Batch], list[Batch]]
"""The same calls on the base and on the working tree."""


class Call(NamedTuple):
    """One call of a fixture, in each run. A test's calls are matched by their order."""

    counted: list[Pair]
    traced: list[Pair]


@dataclass
class Evidence:
    """All that is known of one test so far."""

    test: str
    threshold: float
    counted: list[Outcomes] = field(default_factory=list)
    traced: list[Outcomes] = field(default_factory=list)

    def calls(self) -> list[Call]:
        """At least one, which may be empty. A side on which the test fails has made none."""
        base, work = (Outcome() if side.error else side for side in self.counted[0])
        counted = [(base, work), *self.counted[1:]]
        return [
            Call(_pairs(counted, number), _pairs(self.traced, number))
            for number in range(max(len(base.calls), len(work.calls), 1))
        ]


def _pairs(runs: list[Outcomes], number: int) -> list[Pair]:
    return [(base.call(number), work.call(number)) for base, work in runs]


def ran(measurement: Measurement) -> bool:
    return bool(measurement.batches or measurement.uncounted)


def _measured(pairs: list[Pair]) -> list[Pair]:
    return [(base, work) for base, work in pairs if base.batches and work.batches]


def compared(pairs: list[Pair]) -> list[Batches]:
    """The later calls that every run counted or, if there are none, the first call."""
    rows = zip(*(side.batches for pair in pairs for side in pair), strict=False)
    shared = len(list(takewhile(lambda row: len({batch.calls for batch in row}) == 1, rows)))
    part = slice(1, shared) if shared > 1 else slice(1)
    return [(base.batches[part], work.batches[part]) for base, work in pairs]


def _calls(batches: list[Batch]) -> int:
    return sum(batch.calls for batch in batches)


def _mean(batches: list[Batch]) -> float:
    return max(sum(batch.cost for batch in batches), 1) / _calls(batches)


def _own_count(measurement: Measurement) -> int | None:
    if not measurement.batches or measurement.uncounted:
        return None
    return round(_mean(measurement.batches[1:] or measurement.batches))


def _agree(these: Batches, those: Batches, threshold: float) -> bool:
    """Whether two changes are the same, batch by batch, so that chance gaps cannot cancel."""
    gap = weight = 0.0
    for batches in zip(*these, *those, strict=True):
        base, work, other_base, other_work = (max(batch.cost, 1) for batch in batches)
        gap += abs((work / base) / (other_work / other_base) - 1) * (base + work)
        weight += base + work
    return gap / weight <= threshold * NOISE


def _differs(pair: Pair, threshold: float) -> bool:
    ((base, work),) = compared([pair])
    is_same_count = _agree((base, work), (base, base), threshold)
    return not is_same_count or (pair[0].value != pair[1].value and not pair[0].unreadable)


def needs_second_run(evidence: Evidence) -> bool:
    """Sides that agree confirm each other. A difference has to show itself twice."""
    pairs = _measured([call.counted[0] for call in evidence.calls()])
    return len(evidence.counted) == 1 and any(_differs(pair, evidence.threshold) for pair in pairs)


def lacks_values(evidence: Evidence) -> bool:
    """Whether both sides can make a call, but not both under Valgrind."""
    return any(
        all(map(ran, counted[0])) and not _measured(counted) for counted, _ in evidence.calls()
    )


def _grown(batches: Batches, unit: str) -> list[Growth]:
    calls = _calls(batches[0])
    base, work = map(profiles.own_costs, batches)
    gains = work - base
    least = max(LEAST_SHARE * gains.total(), calls)
    return [
        Growth(name, unit, base[name] // calls, work[name] // calls)
        for name, gain in gains.most_common(MOST_FUNCTIONS)
        if gain >= least
    ]


def _judge_counts(result: Result, pairs: list[Pair], traced: list[Pair]) -> None:
    runs, threshold = compared(pairs), result.threshold
    kindest = min(runs, key=lambda run: _mean(run[1]) / _mean(run[0]))
    base, work = map(_mean, kindest)
    result.base, result.work, result.calls = round(base), round(work), _calls(kindest[0])
    if _agree(runs[0], runs[-1], threshold):
        is_slower = work - base > base * threshold
    else:
        bases, works = ([_mean([batch]) for run in runs for batch in run[side]] for side in (0, 1))
        result.notes[UNSTABLE_COUNT] = (
            f"{min(bases):,.0f} to {max(bases):,.0f} on the base, and "
            f"{min(works):,.0f} to {max(works):,.0f} on the working tree"
        )
        # A few counts understate the noise, so the gap must exceed it once more.
        is_slower = min(works) > max(bases) * (max(bases) / min(bases) + threshold)
        if max(works) > min(bases) * (1 + threshold):
            result.verdict = Verdict.UNSTABLE
    if is_slower:
        result.verdict = Verdict.SLOWER
        result.grew = _grown(compared(traced)[0], "bytecodes") if traced else []
        result.grew += _grown(kindest, "instructions")


def _note_other_calls(result: Result, pairs: list[Pair]) -> None:
    """Say what the compared calls leave out."""
    firsts = [(max(base.batches[0].cost, 1), work.batches[0].cost) for base, work in pairs]
    before, after = min(firsts, key=lambda costs: costs[1] / costs[0])
    result.first_call = {"base": before, "work": after}
    work = pairs[0][1]
    if compared(pairs)[0][1] == work.batches[:1]:
        result.notes[ONLY_COLD] = ""
    elif result.verdict is Verdict.OK and after - before > before * result.threshold:
        result.notes[FIRST_CALL_GREW] = f"{before:,} to {after:,} ({after / before - 1:+.2%})"
    if work.asked > max(result.calls, FEW_CALLS):
        result.notes[OVER_BUDGET] = ""
    if profiles.starts_a_process(work.batches):
        result.notes[OTHER_PROCESSES] = ""


def _judge_values(result: Result, pairs: list[Pair]) -> None:
    base = pairs[0][0]
    if base.value is None:
        result.notes |= base.notes
        return
    if base.unreadable:
        result.notes[UNREADABLE_VALUE] = base.unreadable
        return
    if base.value != pairs[-1][0].value:
        result.notes[UNSTABLE_VALUE] = ""
        return
    for _, work in pairs:
        if work.value is None:
            result.cause = "The base's value can be compared, and the working tree's cannot."
        else:
            difference = differences.between(base.value, work.value)
            result.cause = difference.first
            if difference.private_fields:
                result.notes[PRIVATE_FIELDS] = ", ".join(difference.private_fields)
        if result.cause:
            result.verdict, result.notes[VALUE_CHANGED] = Verdict.OUTPUT_CHANGED, ""
            return


def judge(evidence: Evidence) -> Result:
    base, work = evidence.counted[0]
    results = [_judge_call(evidence, call) for call in evidence.calls()]
    result = max([each for each in results if each.verdict != Verdict.NEW] or results, key=badness)
    if work.error:
        result.verdict, result.cause, result.raised_at = Verdict.FAILED, work.error, work.raised_at
        return result
    if len(results) > 1:
        shown = ", ".join(f"call {at} {_in_brief(each)}" for at, each in enumerate(results, 1))
        notes = {kind: detail for each in results for kind, detail in each.notes.items()}
        result.notes = notes | result.notes | {SEVERAL_CALLS: shown}
    if result.verdict is Verdict.VANISHED:
        result.cause = _why_vanished(work)
        return result
    latest = work if work.exists else base
    if latest.skip and latest.calls:
        result.notes[ENDS_EARLY] = latest.skip
    elif latest.skip:
        result.verdict, result.notes[SKIPPED] = Verdict.SKIPPED, latest.skip
    elif not (latest.calls or latest.error):
        result.notes[NEVER_CALLS] = ""
    elif base.error or (base.skip and not base.calls):
        result.notes[BASE_FAILS] = base.error or base.skip or ""
    return result


def _in_brief(result: Result) -> str:
    return result.verdict if result.change is None else f"{result.verdict} {result.change:+z.2%}"


def _why_vanished(work: Outcome) -> str:
    if work.skip:
        return f"It is now skipped: {work.skip}"
    if not work.exists:
        return "It is removed or renamed."
    return "It no longer makes a call of a benchmark fixture that the base makes."


def _judge_call(evidence: Evidence, call: Call) -> Result:
    base, work = call.counted[0]
    result = Result(evidence.test, Verdict.OK, evidence.threshold)
    result.base, result.work = _own_count(base), _own_count(work)
    if not ran(work):
        result.verdict = Verdict.VANISHED if ran(base) else Verdict.NOT_COUNTED
    elif not ran(base):
        result.verdict = Verdict.NOT_COUNTED if work.uncounted else Verdict.NEW
        result.notes |= work.uncounted
    else:
        _judge_both(result, call)
    return result


def _judge_both(result: Result, call: Call) -> None:
    base, work = call.counted[0]
    counted, traced = _measured(call.counted), _measured(call.traced)
    result.notes = base.uncounted | work.uncounted | work.notes
    # A count that misses some work can still show a slowdown, unless only the base's misses it.
    if counted and (work.uncounted or not base.uncounted):
        _judge_counts(result, counted, traced)
    if not (base.uncounted or work.uncounted):
        _note_other_calls(result, counted)
    elif result.verdict.passes:
        result.verdict, result.base, result.work, result.calls = Verdict.NOT_COUNTED, None, None, 0
    if counted or traced:
        _judge_values(result, counted or traced)


def status_of(results: list[Result]) -> int:
    verdicts = {result.verdict for result in results}
    if not all(verdict.passes for verdict in verdicts):
        return FAILED
    return PASSED if Verdict.OK in verdicts else NOT_COMPARED
