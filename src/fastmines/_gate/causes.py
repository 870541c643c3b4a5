"""Gathers the failures that have one cause."""

from dataclasses import dataclass

from fastmines._gate.probe.meters import Bytecodes
from fastmines._gate.probe.records import function_of
from fastmines._gate.verdicts import LEAST_SHARE, Result, Verdict


@dataclass
class Cause:
    signs: list[str]
    """What tells it from others, the most telling first."""
    lines: list[str]
    """What it did to its first test."""
    tests: list[str]

    def is_like(self, other: "Cause") -> bool:
        # With inputs of another size, the same functions may grow in another order.
        return self.signs[0] in other.signs and other.signs[0] in self.signs


def _functions_at_fault(result: Result) -> list[str]:
    """Python's, if they matter, since any Python code makes the interpreter's functions grow."""
    python = [growth for growth in result.grew if growth.unit == "bytecodes"]
    compiled = [growth for growth in result.grew if growth.unit != "bytecodes"]
    gain = sum(growth.work - growth.base for growth in python) * Bytecodes.instructions_a_unit
    matters = gain >= LEAST_SHARE * ((result.work or 0) - (result.base or 0))
    return [growth.function for growth in (python if matters else compiled) or result.grew]


def _own_causes(result: Result) -> list[Cause]:
    causes = []
    if lines := (result.cause or "").splitlines():
        # The cases of one test differ in their figures, though one change is behind them all.
        sign = result.raised_at or lines[0]
        if result.raised_at:
            lines.append(f"It was raised at {result.raised_at}.")
        elif result.verdict is Verdict.OUTPUT_CHANGED:
            sign = function_of(result.test)
        causes.append(Cause([sign], lines, [result.test]))
    if result.grew:
        lines = [f"+{g.work - g.base:,} {g.unit} in {g.function}" for g in result.grew]
        causes.append(Cause(_functions_at_fault(result), lines, [result.test]))
    return causes


def causes_of(failures: list[Result]) -> list[Cause]:
    causes: list[Cause] = []
    for new in (cause for result in failures for cause in _own_causes(result)):
        if known := next(filter(new.is_like, causes), None):
            known.tests += new.tests
        else:
            causes.append(new)
    return causes
