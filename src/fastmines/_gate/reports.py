"""A comparison as text, Markdown and JSON."""

import re
from collections import Counter, defaultdict
from dataclasses import asdict
from typing import Any, NamedTuple

from fastmines._core.wording import counted
from fastmines._gate import verdicts
from fastmines._gate.causes import Cause, causes_of
from fastmines._gate.comparison import Comparison
from fastmines._gate.verdicts import Result, Verdict

HEADER = ["Test", "Verdict", "Base", "Working tree", "Change"]
MOST_NAMES = 3
INTERRUPTED = 130


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]


class Section(NamedTuple):
    heading: str
    lines: list[str]


def _row(result: Result) -> list[str]:
    counts = [f"{count:,}" if count else "-" for count in (result.base, result.work)]
    change = "-" if result.change is None else f"{result.change:+z.2%}"
    return [result.test, result.verdict, *counts, change]


def _named(tests: list[str], most: int = MOST_NAMES) -> str:
    more = f" and {len(tests) - most} more" if len(tests) > most else ""
    return ", ".join(tests[:most]) + more


def _failures(results: list[Result], causes: list[Cause]) -> Table:
    numbers = defaultdict(list)
    for number, cause in enumerate(causes, 1):
        for test in cause.tests:
            numbers[test].append(str(number))
    rows = [[*_row(result), ", ".join(numbers[result.test]) or "-"] for result in results]
    return Table([*HEADER, "Cause"], rows)


def _notes(comparison: Comparison) -> list[Section]:
    """Each kind once, above the tests that it is about."""
    kinds: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for result in comparison.results:
        for kind, detail in result.notes.items():
            kinds[kind][detail.partition("\n")[0]].append(result.test)
        if result.threshold != comparison.threshold:
            percent = f"{result.threshold * 100:g}%"
            kinds["Its marker sets its own threshold."][percent].append(result.test)
    return [
        Section(f"Note: {kind}", [_named(tests) + (d and f": {d}") for d, tests in details.items()])
        for kind, details in kinds.items()
    ]


def parts(comparison: Comparison) -> list[Table | Section]:
    """What stands between the conclusion and the tally. The worst failure comes first."""
    failures = [result for result in comparison.results if not result.verdict.passes]
    passes = [result for result in comparison.results if result.verdict.passes]
    failures.sort(key=verdicts.badness, reverse=True)
    passes.sort(key=lambda result: result.verdict is Verdict.OK)
    causes = causes_of(failures)
    found: list[Table | Section] = [_failures(failures, causes)] if failures else []
    for number, cause in enumerate(causes, 1):
        found.append(Section(f"Cause {number}, in {_named(cause.tests, 1)}", cause.lines))
    if passes:
        found.append(Table(HEADER, list(map(_row, passes))))
    return found + _notes(comparison)


def tally(comparison: Comparison) -> str:
    counts = Counter(result.verdict for result in comparison.results)
    kinds = [f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict]]
    if comparison.unfinished:
        kinds.append(f"{comparison.unfinished} still to count")
    total = counted(counts.total() + (comparison.unfinished or 0), "benchmark")
    others = f" pytest deselected {comparison.deselected} more." if comparison.deselected else ""
    return f"{total}: {', '.join(kinds)}.{others}"


def status(comparison: Comparison) -> int:
    return verdicts.status_of(comparison.results) if comparison.unfinished is None else INTERRUPTED


def conclusion(comparison: Comparison) -> str:
    results, base = comparison.results, comparison.commit[:12]
    against = f"against {base}, with {comparison.threshold * 100:g}% more instructions allowed"
    failures = sum(not result.verdict.passes for result in results)
    match status(comparison):
        case verdicts.PASSED:
            sentences = [f"Passed {against}."]
            if unjudged := sum(result.verdict is not Verdict.OK for result in results):
                sentences.append(f"{unjudged} of {len(results)} could not be compared.")
            if grown := sum(verdicts.FIRST_CALL_GREW in result.notes for result in results):
                sentences.append(f"The first call grew in {grown} of {len(results)}.")
            return " ".join(sentences)
        case verdicts.FAILED:
            return f"FAILED: {failures} of {len(results)} {against}."
        case verdicts.NOT_COMPARED:
            return f"No count could be compared with {base}."
    return f"Interrupted. So far {failures} of {len(results)} failed {against}."


def _escaped(text: str) -> str:
    """Test ids and messages are the user's text, and must not turn into markup."""
    return re.sub(r"[\\`*_\[\]<>|&~$@#:!]", r"\\\g<0>", " ".join(text.split()))


def _as_markdown(part: Table | Section) -> str:
    if isinstance(part, Section):
        items = (f"- {_escaped(line)}" for line in part.lines)
        return "\n".join([_escaped(part.heading), "", *items])
    flush = ["---"] * 2 + ["---:"] * (len(part.header) - 2)
    rows = [part.header, flush, *(list(map(_escaped, row)) for row in part.rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)


def markdown(comparison: Comparison) -> str:
    body = map(_as_markdown, parts(comparison))
    return "\n\n".join([f"**{conclusion(comparison)}**", *body, tally(comparison)])


def _entry(result: Result) -> dict[str, Any]:
    entry = asdict(result) | {"change": result.change, "passes": result.verdict.passes}
    notes = [entry.pop("cause"), *(f"{kind} {text}".strip() for kind, text in result.notes.items())]
    return entry | {"notes": list(filter(None, notes))}


def as_json(comparison: Comparison) -> dict[str, Any]:
    return {
        "status": status(comparison),
        "base": comparison.commit,
        "threshold": comparison.threshold,
        "deselected": comparison.deselected,
        "tests": list(map(_entry, comparison.results)),
    }
