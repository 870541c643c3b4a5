import argparse
import sys

from fastmines import _formats as formats
from fastmines._cli.common.dealing import add_dealing_options, decks_from, rules_of
from fastmines._cli.common.writing import Destination
from fastmines._core.checks import whole_number
from fastmines._formats.printing import check_writable_cells
from fastmines.game import deal

EXAMPLE = "fastmines deal expert --count 10 --no-guess -o layouts.txt"


def configure(parser: argparse.ArgumentParser) -> None:
    add_dealing_options(parser, sweeps=False)
    parser.add_argument("--count", type=int, default=1, help="default: 1")
    parser.add_argument("-o", "--output", metavar="FILE", default="-", help="default: print them")
    parser.add_argument("--format", choices=formats.WRITABLE, help="default: by the file's suffix")
    parser.add_argument(
        "--json", action="store_true", help="print the layouts, or with -o a summary, as JSON"
    )


def run(arguments: argparse.Namespace) -> int:
    (deck,) = decks_from(arguments)
    count = whole_number(arguments.count, "--count", 1)
    check_writable_cells(count * deck.spec.cells)
    destination = Destination(arguments.output, arguments.format, arguments.json)
    stack = deal(**deck._asdict(), count=count, index=arguments.index)
    destination.write([stack], {**deck.to_dict(), "index": arguments.index, "layouts": count})
    if arguments.seed is None or deck.no_guess:  # else the layouts could not be found again
        print(f"Seed {deck.seed}, {rules_of(deck)}", file=sys.stderr)
    return 0
