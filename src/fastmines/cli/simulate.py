import argparse
from contextlib import ExitStack
from dataclasses import replace
from typing import TextIO

import numpy as np

from fastmines.cli._bulk import Bulk, add_bulk_options
from fastmines.cli._output import print_table
from fastmines.cli._strategies import HELP, strategy_named
from fastmines.results import RECORD, Result
from fastmines.simulation import Simulation
from fastmines.surveys import Distribution

EXAMPLE = "fastmines simulate expert --games 1000000 --seed 1"


def configure(parser: argparse.ArgumentParser) -> None:
    add_bulk_options(parser, "games", "draw the win rate against 3BV, or a sweep's curve")
    parser.add_argument("--strategy", default="greedy", help=f"{HELP}; default: greedy")
    parser.add_argument("--records", metavar="FILE.csv", help="write a row for each game")


class _Recorder:
    """Takes the records off each part as it arrives, so that memory does not grow."""

    def __init__(self, file: TextIO | None, with_mines: bool) -> None:
        self.file, self.with_mines = file, with_mines
        self.games = self.wins = Distribution(np.zeros(0, np.int64))
        if file:
            file.write("mines," * with_mines + ",".join(RECORD.names or ()) + "\n")

    def absorb(self, part: Result) -> Result:
        if part.records is not None:
            bbbv = part.records["bbbv"]
            games = np.bincount(bbbv)
            self.games += Distribution(games)
            self.wins += Distribution(np.bincount(bbbv[part.records["won"]], minlength=len(games)))
            if self.file:
                line = f"{part.spec.mines}," * self.with_mines + "%d,%d,%d,%d,%d\n"
                self.file.writelines(map(line.__mod__, part.records.tolist()))
        return replace(part, records=None)


def run(arguments: argparse.Namespace) -> int:
    if arguments.records == "-":
        raise ValueError("--records needs a file, because standard output carries the report")
    bulk = Bulk[Result](arguments, "games")
    records = bool(arguments.records or (arguments.plot and not bulk.is_sweep))
    strategy = strategy_named(arguments.strategy)
    simulations = {deck: Simulation.checked(deck, strategy, records) for deck in bulk.decks}
    plot = None
    if arguments.plot:
        from fastmines.cli._plots import Plot

        plot = Plot(arguments.plot)
    with ExitStack() as stack:
        bulk.connect(stack)
        file = None
        if arguments.records:
            file = stack.enter_context(open(arguments.records, "w", encoding="ascii", newline=""))
        recorder = _Recorder(file, bulk.is_sweep)
        bulk.run(lambda deck, *rest: simulations[deck].parts(*rest), recorder.absorb)
    bulk.report(_show_sweep if bulk.is_sweep else _show)
    if plot and bulk.totals:
        if bulk.is_sweep:
            plot.win_rate_by_mines(bulk.totals)
        else:
            plot.win_rate_by_bbbv(bulk.totals[0], recorder.games.counts, recorder.wins.counts)
    return bulk.finish(f"simulate --strategy {arguments.strategy}")


def _interval(result: Result) -> str:
    return "{:.2%} to {:.2%}".format(*result.interval)


def _guesses(result: Result) -> str:
    return "-" if result.guesses is None else f"{result.guesses / result.games:.2f}"


def _show(results: list[Result]) -> None:
    (result,) = results
    guesses = "" if result.guesses is None else f", {_guesses(result)} guesses a game"
    print(f"Strategy  {result.strategy}{guesses}")
    if result.inexact_games:
        print(f"Inexact   {result.inexact_games:,} games passed the solver's budget")
    print(f"Win rate  {result.win_rate:.2%} (95% interval {_interval(result)})")


def _show_sweep(results: list[Result]) -> None:
    print(f"Strategy  {results[0].strategy}\n")
    print_table(
        ["Mines", "Games", "Win rate", "95% interval", "Guesses a game", "Inexact games"],
        [
            [r.spec.mines, r.games, f"{r.win_rate:.2%}", _interval(r), _guesses(r), r.inexact_games]
            for r in results
        ],
    )
