import argparse

from fastmines import _formats as formats
from fastmines._cli.common.input import FILE_HELP, add_input_options, reading
from fastmines._cli.common.writing import Destination
from fastmines._core.types import Layout

EXAMPLE = "fastmines convert replay.avf board.mbf"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="IN", help=FILE_HELP)
    parser.add_argument("output", metavar="OUT", help="the file to write, or - to print")
    parser.add_argument("--to", choices=formats.WRITABLE, help="the output's; default: by suffix")
    add_input_options(parser)


def run(arguments: argparse.Namespace) -> int:
    destination = Destination(arguments.output, arguments.to, arguments.json)
    stacks = _layouts_in(arguments)
    destination.write(stacks, {"layouts": sum(map(len, stacks))})
    return 0


def _layouts_in(arguments: argparse.Namespace) -> list[Layout]:
    """The rest of the document is let go before the writing starts."""
    with reading(arguments.input, arguments) as document:
        return document.layouts()
