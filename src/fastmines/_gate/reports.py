"""A comparison as table rows, Markdown and JSON."""

import re
from dataclasses import asdict
from typing import Any

from fastmines._gate import verdicts
from fastmines._gate.comparison import Comparison
from fastmines._gate.verdicts import Result

HEADER = ["Test", "Verdict", "Base", "Working tree", "Change"]


def row(result: Result) -> list[str]:
    counts = [f"{count:,}" if count else "-" for count in (result.base, result.work)]
    change = "-" if result.change is None else f"{result.change:+z.2%}"
    return [result.test, result.verdict, *counts, change]


def remarks(result: Result) -> list[str]:
    lines = [line for note in result.notes for line in note.splitlines()]
    return lines + [f"+{g.work - g.base:,} {g.unit} in {g.function}" for g in result.grew]


def conclusion(comparison: Comparison) -> str:
    results, base = comparison.results, comparison.commit[:12]
    against = f"against {base}, with {comparison.threshold * 100:g}% more instructions allowed"
    match verdicts.status_of(results):
        case verdicts.PASSED:
            unjudged = sum(result.verdict is not verdicts.Verdict.OK for result in results)
            caveat = f" {unjudged} of {len(results)} could not be compared." if unjudged else ""
            return f"Passed {against}.{caveat}"
        case verdicts.FAILED:
            failures = sum(not result.verdict.passes for result in results)
            return f"FAILED: {failures} of {len(results)} {against}."
    return f"No count could be compared with {base}."


def _escaped(text: str) -> str:
    """Test ids and messages are the user's text, and must not turn into markup."""
    return re.sub(r"[\\`*_\[\]<>|&~$@#:!]", r"\\\g<0>", " ".join(text.split()))


def markdown(comparison: Comparison) -> str:
    rows = [HEADER, ["---"] * 2 + ["---:"] * 3]
    rows += [list(map(_escaped, row(result))) for result in comparison.results]
    lines = [f"**{conclusion(comparison)}**", "", *(f"| {' | '.join(cells)} |" for cells in rows)]
    for result in comparison.results:
        if found := remarks(result):
            lines += ["", _escaped(result.test), "", *(f"- {_escaped(line)}" for line in found)]
    return "\n".join(lines)


def as_json(comparison: Comparison) -> dict[str, Any]:
    return {
        "status": verdicts.status_of(comparison.results),
        "base": comparison.commit,
        "threshold": comparison.threshold,
        "tests": [
            asdict(result) | {"change": result.change, "passes": result.verdict.passes}
            for result in comparison.results
        ],
    }
