"""The board files that commands read."""

import argparse
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fastmines import _formats as formats
from fastmines._formats.disk import read_file, read_stream
from fastmines._formats.documents import Document
from fastmines._formats.marks import marks_from
from fastmines._formats.places import naming
from fastmines._formats.positions import Position, position_of
from fastmines._formats.source import Options, Shape
from fastmines.errors import BadInput

FILE_HELP = "a board file, or - for standard input"


class _AddMark(argparse.Action):
    def __call__(self, _: Any, arguments: Any, value: Any, option: str | None = None) -> None:
        earlier = [f"{mark}={meaning}" for mark, meaning in (arguments.marks or {}).items()]
        try:
            arguments.marks = marks_from([*earlier, value])
        except BadInput as error:
            raise argparse.ArgumentError(self, str(error)) from None


def _shape(text: str) -> Shape:
    if not (sides := re.fullmatch("([1-9][0-9]{0,8})[xX×]([1-9][0-9]{0,8})", text)):
        raise argparse.ArgumentTypeError(f"expected ROWSxCOLS, such as 16x30, not {text!r:.40}")
    return int(sides[1]), int(sides[2])


def add_format_option(parser: argparse.ArgumentParser) -> None:
    """`--format`, `--mark`, `--key` and `--shape`, for `reading`."""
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
    parser.add_argument(
        "--shape",
        type=_shape,
        metavar="ROWSxCOLS",
        help="of each board, if a line holds a whole one",
    )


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
def reading(path: str, arguments: argparse.Namespace) -> Iterator[Document]:
    """Format errors within the block name the file too."""
    options = Options.checked(arguments.marks, arguments.key, arguments.shape)
    with naming("standard input" if path == "-" else path):
        yield formats.parse(_bytes_at(path), path, arguments.format, options)


def _bytes_at(path: str) -> bytes:
    return read_stream(sys.stdin.buffer) if path == "-" else read_file(path)


def read_position_argument(arguments: argparse.Namespace, *, needs_total: bool = True) -> Position:
    """The view and the mine total that the options of `add_position_options` give."""
    with reading(arguments.file, arguments) as document:
        return position_of(document.only_grid(), arguments.mines, needs_total=needs_total)
