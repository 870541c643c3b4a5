"""The board files that commands read."""

import argparse
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from fastmines import _formats as formats
from fastmines._formats.disk import read_file, read_stream
from fastmines._formats.grids import Document, naming
from fastmines._formats.marks import marks_from
from fastmines.errors import BadInput

if TYPE_CHECKING:
    from fastmines._core.types import View

FILE_HELP = "a board file, or - for standard input"


class _AddMark(argparse.Action):
    def __call__(self, _: Any, arguments: Any, value: Any, option: str | None = None) -> None:
        earlier = [f"{mark}={meaning}" for mark, meaning in (arguments.marks or {}).items()]
        try:
            arguments.marks = marks_from([*earlier, value])
        except BadInput as error:
            raise argparse.ArgumentError(self, str(error)) from None


def add_format_option(parser: argparse.ArgumentParser) -> None:
    """`--format`, `--mark` and `--key`, for `reading`."""
    parser.add_argument(
        "--format", choices=formats.FORMATS, help="the input's; default: by suffix and content"
    )
    parser.add_argument(
        "--mark",
        dest="marks",
        action=_AddMark,
        metavar="MARK=MEANING",
        help="read a mark as mine, safe, hidden, flag or 0 to 8, as in x=hidden; may be repeated. "
        "For a mark that starts with a dash, write --mark=-1=mine",
    )
    parser.add_argument("--key", metavar="NAME", help="which grid of a JSON object to read")


def add_input_options(parser: argparse.ArgumentParser) -> None:
    add_format_option(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_position_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=FILE_HELP)
    parser.add_argument(
        "--mines", type=int, metavar="N", help="the mine total, flagged ones too, if FILE lacks it"
    )
    add_input_options(parser)


@contextmanager
def reading(
    path: str, format: str | None, marks: Mapping[str, str] | None = None, key: str | None = None
) -> Iterator[Document]:
    """Format errors within the block name the file too."""
    with naming("standard input" if path == "-" else path):
        data = read_stream(sys.stdin.buffer) if path == "-" else read_file(path)
        yield formats.parse(data, path, format, marks, key)


def read_position_argument(
    arguments: argparse.Namespace, *, needs_total: bool = True
) -> tuple["View", int | Any]:
    """The view and the mine total that the options of `add_position_options` give."""
    from fastmines._formats.arrays import position_of  # `reveal` starts without NumPy

    with reading(arguments.file, arguments.format, arguments.marks, arguments.key) as document:
        return position_of(document.only_grid(), arguments.mines, needs_total=needs_total)
