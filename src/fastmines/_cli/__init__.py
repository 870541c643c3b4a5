"""The `fastmines` command. Each subcommand is a module, imported only when it is called.

Such a module has an `EXAMPLE`, `configure(parser)` and `run(arguments) -> exit status`.
With `TAKES_OTHER_ARGUMENTS`, it finds the words that its parser does not know in `others`.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from fastmines._cli.common.output import (
    EXPECTED,
    FAILED,
    INTERRUPTED,
    MISUSED,
    PIPE_CLOSED,
    is_closed_pipe,
    report_error,
)
from fastmines._version import __version__

COMMANDS = {
    "reveal": "click a cell of a board and print the result",
    "count": "print each cell's count of neighbouring mines",
    "measure": "give the 3BV, openings, islands and ZiNi of layouts",
    "analyze": "draw a position's mine probabilities and name the move",
    "deal": "write random layouts",
    "convert": "write a file's layouts in another format",
    "simulate": "play many games and report the win rate",
    "compare": "play several strategies on the same layouts",
    "replay": "show one simulated game move by move",
    "review": "give the time, clicks and guesses of people's recorded games",
    "solve": "tell whether layouts can be cleared without a guess",
    "survey": "measure many random layouts",
    "play": "play in your browser",
    "gate": "fail if your pytest benchmarks do more work than on a git revision",
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        keeps_lines = argparse.RawDescriptionHelpFormatter
        super().__init__(formatter_class=keeps_lines, allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        report_error(f"{message} (see {self.prog} --help)")
        sys.exit(MISUSED)


def _parse(words: list[str]) -> argparse.Namespace:
    if not words or words[0] not in COMMANDS:
        _answer_without_command(words)
    name, summary = words[0], COMMANDS[words[0]]
    module = import_module(f"fastmines._cli.{name}")
    parser = _Parser(
        prog=f"fastmines {name}",
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog=f"example:\n  {module.EXAMPLE}",
    )
    # The name is parsed too: intermixed parsing honours `--` only after a first plain word.
    parser.add_argument("command", help=argparse.SUPPRESS)
    module.configure(parser)
    parser.set_defaults(run=module.run, command_line=words)
    if not getattr(module, "TAKES_OTHER_ARGUMENTS", False):
        return parser.parse_intermixed_args(words)
    arguments, others = parser.parse_known_args(words)
    arguments.others = [word for word in others if word != "--"]
    return arguments


def _answer_without_command(words: list[str]) -> NoReturn:
    parser = _Parser(prog="fastmines", description="A fast, exact Minesweeper engine.")
    parser.add_argument("--version", action="version", version=f"fastmines {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    parser.parse_args(words or ["--help"])
    parser.error("the command comes first")


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else list(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a legacy code page lacks most letters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments = _parse(words)
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except EXPECTED as error:
        if is_closed_pipe(error):
            # Python flushes once more as it exits, and would complain of the same pipe.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return PIPE_CLOSED
        report_error(error)
        return FAILED
    return status
