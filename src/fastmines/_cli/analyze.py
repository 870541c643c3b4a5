import argparse
import math
from dataclasses import asdict

from fastmines._cli.common.input import add_position_options, read_position_argument
from fastmines._cli.common.output import print_in_colour, print_json, print_table, wants_colour
from fastmines._core.limits import OPTIMAL_BUDGET
from fastmines._core.wording import counted, evidence, percent
from fastmines._kernel.strategy.choice import SOLVER_STRATEGIES
from fastmines.answers import Optimum
from fastmines.errors import ImpossiblePosition, MissingTotal, WrongValue
from fastmines.solver import Analysis, Candidate, analyze

EXAMPLE = "fastmines analyze position.mine --strategy deep"
_MOST_PRINTED, _MOST_BLAMED = 5, 12


def configure(parser: argparse.ArgumentParser) -> None:
    add_position_options(parser)
    parser.add_argument(
        "--strategy", choices=SOLVER_STRATEGIES, default="greedy", help="default: greedy"
    )
    parser.add_argument("--trust-flags", action="store_true", help="take flags to be mines")
    parser.add_argument(
        "--no-total", action="store_true", help="use no mine total: each fitting layout counts once"
    )
    parser.add_argument(
        "--density", type=float, metavar="P", help="use no mine total, but this rate, such as 0.2"
    )
    parser.add_argument("--optimal", action="store_true", help="search for perfect play too")
    parser.add_argument(
        "--budget",
        type=int,
        metavar="N",
        help=f"the layouts that --optimal may look at; default: {OPTIMAL_BUDGET}",
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.budget is not None and not arguments.optimal:
        raise WrongValue("--budget is for --optimal")
    analysis, optimum = _analysis_of(arguments), None
    if arguments.optimal:
        budget = OPTIMAL_BUDGET if arguments.budget is None else arguments.budget
        optimum = analysis.optimal(budget=budget)
    if arguments.json:
        print_json(_as_json(analysis, optimum))
        return 0
    if wants_colour():
        print_in_colour(analysis)
    else:
        print(analysis)
    if optimum:
        _print_optimum(optimum, analysis.count)
    elif analysis.candidates:
        print()
        header = ["guess", "basis", "score", "risk", "progress", "note"]
        rows = [_row_of(one, analysis.exact) for one in _worth_printing(analysis.candidates)]
        print_table(header, rows, left=2)
    return 0


def _analysis_of(arguments: argparse.Namespace) -> Analysis:
    has_total = not arguments.no_total and arguments.density is None
    if not has_total and arguments.mines is not None:
        raise WrongValue("--mines cannot go with --no-total or --density")
    try:
        view, mines = read_position_argument(arguments, needs_total=has_total)
    except MissingTotal as error:
        advice = "Give it with --mines N, or do without it by --no-total or --density P"
        raise MissingTotal(error.cause, advice=advice) from None
    options = {name: getattr(arguments, name) for name in ("strategy", "trust_flags", "density")}
    try:
        return analyze(view, mines if has_total else None, **options)
    except ImpossiblePosition as error:
        if len(error.cells) + error.total > 1:
            blamed = evidence(view, error.cells, error.total, _MOST_BLAMED)
            raise WrongValue(f"{error}: {blamed} contradict each other") from None
        raise


def _as_json(analysis: Analysis, optimum: Optimum | None) -> dict[str, object]:
    rows, best = analysis.probabilities.tolist(), analysis.best
    chances = [[None if math.isnan(chance) else chance for chance in row] for row in rows]
    names = ["best", "hint", "reason", "exact", "safe", "mines"]
    answer = {name: getattr(analysis, name) for name in names} | {
        "probabilities": chances,
        "candidates": [asdict(candidate) for candidate in analysis.candidates],
        "proof": asdict(analysis.proof(best)) if best and analysis.safe else None,
    }
    if optimum:
        tallies = {"wins": optimum.wins.tolist(), "layouts": analysis.count}
        answer["optimal"] = asdict(optimum) | tallies
    return answer


def _print_optimum(optimum: Optimum, layouts: int) -> None:
    if optimum.best is None:
        return
    print(
        f"\nWith perfect play, {optimum.best} wins {optimum.wins[optimum.best]:,} of "
        f"{counted(layouts, 'layout')}, {optimum.chance:.2%}. By the cell that is opened first:"
    )
    rows = [["-" if wins < 0 else wins for wins in row] for row in optimum.wins.tolist()]
    header = ["", *map(str, range(len(rows[0])))]
    print_table(header, ([at, *row] for at, row in enumerate(rows)))


def _worth_printing(candidates: list[Candidate]) -> list[Candidate]:
    """The top few, and the safest, as readers will ask why that one lost."""
    safest = min(candidates, key=lambda candidate: round(candidate.risk, 9))
    return list(dict.fromkeys([*candidates[:_MOST_PRINTED], safest]))


def _row_of(candidate: Candidate, is_exact: bool) -> list[object]:
    progress = "?" if candidate.progress is None else f"{candidate.progress:.1%}"
    traits = {"forced 50/50": candidate.forced, "tells nothing": candidate.silent}
    notes = [note for note, holds in traits.items() if holds]
    # Such a score only restates the risk, and would seem to beat those above it.
    score = "-" if candidate.basis in ("safety", "forced guess") else f"{candidate.score:.4f}"
    figures = [score, percent(candidate.risk, is_exact), progress]
    return [candidate.cell, candidate.basis, *figures, ", ".join(notes) or "-"]
