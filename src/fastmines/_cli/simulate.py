import argparse
from functools import partial

from fastmines._cli.common.bulk import Bulk, add_bulk_options
from fastmines._cli.common.output import check_writable
from fastmines._cli.common.strategies import HELP, player_named
from fastmines._cli.common.sweeps import print_sweep
from fastmines._cli.saving.records import Recorder
from fastmines.errors import WrongValue
from fastmines.results import EFFICIENCY_HEADER, Result

EXAMPLE = "fastmines simulate expert --games 1000000 --seed 1"


def configure(parser: argparse.ArgumentParser) -> None:
    add_bulk_options(parser, "games", "draw the win rate against 3BV, or a sweep's curve")
    parser.add_argument("--strategy", default="greedy", help=f"{HELP}; default: greedy")
    parser.add_argument("--records", metavar="FILE.csv", help="write a row for each game")


def run(arguments: argparse.Namespace) -> int:
    bulk = Bulk[Result](arguments, "games")
    player = player_named(arguments.strategy)
    if arguments.records == "-":
        raise WrongValue("--records needs a file, because standard output carries the report")
    if arguments.records:
        check_writable(arguments.records, in_place=True)
    records = bool(arguments.records or (arguments.plot and not bulk.is_sweep))
    return bulk.run(
        partial(Result._job, player=player, records=records),
        [arguments.strategy],
        partial(_show_sweep, by_density=bulk.sweeps_density) if bulk.is_sweep else _show,
        Recorder(arguments.records, bulk.is_sweep) if records else None,
    )


def _show(results: list[Result]) -> None:
    (result,) = results
    rate, interval, guesses = result._figures()
    counted = "" if result.guesses is None else f", {guesses} guesses a game"
    print(f"Strategy  {result.strategy}{counted}")
    if result.inexact_games:
        print(f"Inexact   {result.inexact_games:,} games passed the solver's budget")
    print(f"Win rate  {rate} (95% interval {interval})")
    if efficiency := result._efficiency_told():
        print(f"Clicks    an efficiency of {efficiency} in the games won")


def _show_sweep(results: list[Result], by_density: bool) -> None:
    print(f"Strategy  {results[0].strategy}\n")
    header = ["Games", "Win rate", "95% interval", "Guesses a game", "Inexact games"]
    rows = {one.spec: [one.games, *one._figures(), one.inexact_games] for one in results}
    if results[0].efficiency is not None:
        header += EFFICIENCY_HEADER
        for one in results:
            rows[one.spec] += one._efficiency_figures()
    print_sweep(header, rows, by_density)
