import argparse
import math
from dataclasses import asdict

from fastmines.cli._input import add_position_options, read_position_argument
from fastmines.cli._output import print_in_colour, print_json, print_table, wants_colour
from fastmines.solver import STRATEGIES, Analysis, Candidate, analyze

EXAMPLE = "fastmines analyze position.mine --strategy deep"
_MOST_PRINTED = 5


def configure(parser: argparse.ArgumentParser) -> None:
    add_position_options(parser)
    parser.add_argument("--strategy", choices=STRATEGIES, default="greedy", help="default: greedy")
    parser.add_argument("--trust-flags", action="store_true", help="take flags to be mines")


def run(arguments: argparse.Namespace) -> int:
    view, mines = read_position_argument(arguments)
    analysis = analyze(view, mines, strategy=arguments.strategy, trust_flags=arguments.trust_flags)
    if arguments.json:
        print_json(_as_json(analysis))
        return 0
    if wants_colour():
        print_in_colour(analysis)
    else:
        print(analysis)
    if analysis.candidates:
        print()
        header = ["guess", "basis", "score", "risk", "progress", "note"]
        print_table(header, map(_row_of, _worth_printing(analysis.candidates)), left=2)
    return 0


def _as_json(analysis: Analysis) -> dict[str, object]:
    rows = analysis.probabilities.tolist()
    chances = [[None if math.isnan(chance) else chance for chance in row] for row in rows]
    names = ["best", "reason", "exact", "safe", "mines"]
    return {name: getattr(analysis, name) for name in names} | {
        "probabilities": chances,
        "candidates": [asdict(candidate) for candidate in analysis.candidates],
    }


def _worth_printing(candidates: list[Candidate]) -> list[Candidate]:
    """The top few, and the safest, as readers will ask why that one lost."""
    safest = min(candidates, key=lambda candidate: round(candidate.risk, 9))
    return list(dict.fromkeys([*candidates[:_MOST_PRINTED], safest]))


def _row_of(candidate: Candidate) -> list[object]:
    progress = "?" if candidate.progress is None else f"{candidate.progress:.1%}"
    notes = ["forced 50/50"] * candidate.forced + ["tells nothing"] * candidate.silent
    # Such a score only restates the risk, and would seem to beat those above it.
    score = "-" if candidate.basis in ("safety", "forced guess") else f"{candidate.score:.4f}"
    figures = [score, f"{candidate.risk:.1%}", progress]
    return [candidate.cell, candidate.basis, *figures, ", ".join(notes) or "-"]
