import argparse
from typing import Any

from fastmines._cli.common.input import FILE_HELP, add_input_options, reading
from fastmines._cli.common.output import print_json
from fastmines._cli.common.strategies import HELP, player_named
from fastmines._core.types import Cell, Layout
from fastmines._core.wording import counted, percent
from fastmines._formats.arrays import layout_of
from fastmines._runs.given import given_decks
from fastmines._runs.players import Player
from fastmines._runs.tasks import play_given
from fastmines.errors import WrongValue
from fastmines.replays import Replay
from fastmines.views import HIDDEN

EXAMPLE = "fastmines solve board.mbf --start 4 4"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=FILE_HELP)
    parser.add_argument("cell", type=int, nargs="*", metavar="ROW COL", help="the same as --start")
    parser.add_argument(
        "--start", type=int, nargs=2, metavar=("ROW", "COL"), help="default: the file's first click"
    )
    parser.add_argument("--strategy", default="greedy", help=f"{HELP}; default: greedy")
    add_input_options(parser)


def run(arguments: argparse.Namespace) -> int:
    start, player = _start_of(arguments), player_named(arguments.strategy)
    with reading(arguments.file, arguments.format, arguments.marks, arguments.key) as document:
        layouts = [layout_of(grid) for grid in document.grids]
        starts = [cell for grid in document.grids if (cell := start or grid.start)]
    if len(starts) < len(layouts):
        raise WrongValue("the file has no first click: give --start ROW COL")
    records = play_given(layouts, starts, None, player).tolist()
    games = [_report(player, *game) for game in zip(layouts, starts, records, strict=True)]
    if arguments.json:
        print_json([report for report, _ in games])
        return 0
    for report, was_needed in games:
        label = f"Layout {report['index']}: " if len(games) > 1 else ""
        print(label + _told(report, was_needed, arguments.strategy))
    return 0


def _start_of(arguments: argparse.Namespace) -> Cell | None:
    if arguments.start and arguments.cell:
        raise WrongValue("give either ROW COL or --start ROW COL")
    match arguments.start or arguments.cell:
        case []:
            return None
        case [row, col]:
            return row, col
        case numbers:
            raise WrongValue(
                f"the start is a row and a column, not {counted(len(numbers), 'number')}"
            )


def _report(
    player: Player, layout: Layout, start: Cell, record: Any
) -> tuple[dict[str, Any], bool]:
    """Also whether it is certain that no player could have done without a guess."""
    index, won, guesses, opened, bbbv = record
    first, was_needed = None, False
    if guesses:  # all is then told from one replay, as a function may play otherwise in company
        (deck,) = given_decks(layout, start)
        deck.first = index
        replay = Replay._of(deck, player, index, range(index, index + 1))
        made = [(at, move) for at, move in enumerate(replay.moves) if move.guess]
        won, opened = replay.won, int((replay.view() >= 0).sum())
        guesses = len(made) if guesses > 0 else guesses
        for at, move in made[:1]:
            safe_left = int(((replay.view(at) == HIDDEN) & ~layout).sum())
            first = {"cell": move.cell, "risk": move.risk, "safe_left": safe_left}
        was_needed = player.uses_solver and replay._is_exact
    report = {"index": index, "start": start, "won": won, "guesses": guesses}
    return report | {"opened": opened, "bbbv": bbbv, "first_guess": first}, was_needed


def _told(report: dict[str, Any], was_needed: bool, strategy: str) -> str:
    first, start = report["first_guess"], report["start"]
    if first is None:
        return f"Cleared from {start} without a guess." if report["won"] else f"{start} is a mine."
    guessing = "a guess is needed" if was_needed else f"{strategy} makes a guess"
    return (
        f"From {start} {guessing} with {counted(first['safe_left'], 'safe cell')} left. "
        f"The first falls at {first['cell']}, at {percent(first['risk'])} risk, "
        f"and {strategy} {'wins' if report['won'] else 'loses'}."
    )
