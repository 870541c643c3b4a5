import argparse

from fastmines._cli.common.dealing import add_dealing_options, decks_from
from fastmines._cli.common.output import print_in_colour, print_json, wants_colour
from fastmines._cli.common.strategies import HELP, player_named
from fastmines._core.deck import checked_index
from fastmines._core.limits import check_solver_size
from fastmines._runs.traces import trace_alone
from fastmines.errors import WrongValue
from fastmines.replays import Replay

EXAMPLE = "fastmines replay expert --seed 1 --index 7"


def configure(parser: argparse.ArgumentParser) -> None:
    add_dealing_options(parser, sweeps=False)
    parser.add_argument("--strategy", default="greedy", help=f"{HELP}; default: greedy")
    parser.add_argument("--move", type=int, help="draw the odds before this move; -1 is the last")
    parser.add_argument("--json", action="store_true", help="print every move as JSON")


def run(arguments: argparse.Namespace) -> int:
    if arguments.seed is None:
        raise WrongValue("give the --seed of the run, and the --index of the game")
    (deck,) = decks_from(arguments)
    player = player_named(arguments.strategy)
    index = checked_index(arguments.index, 1)
    check_solver_size(*deck.spec.shape)
    replay = Replay._of(deck, index, player.name, trace_alone(player, deck, index))
    if arguments.json:
        game = {"index": replay.index, "strategy": player.name, "won": replay.won}
        moves = {"exact": replay._is_exact, "moves": [move._asdict() for move in replay._moves]}
        if replay.clicks is not None:
            moves["clicks"] = [{"kind": click.kind, "cell": click.cell} for click in replay.clicks]
        print_json(deck.to_dict() | game | moves)
        return 0
    shown = replay if arguments.move is None else replay.analysis(arguments.move)
    if wants_colour():
        print_in_colour(shown)
    else:
        print(f"{replay._game.to_text()}\n{replay}" if shown is replay else shown)
    return 0
