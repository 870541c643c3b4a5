"""What every command prints with: errors, JSON, and grids of letters."""

import errno
import json
import os
import sys
from collections.abc import Iterable, Sequence

from fastmines._core import tables
from fastmines.errors import BadInput, ClusterError

FAILED, MISUSED, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141

_LETTER_COLOURS = {
    "1": "94", "2": "32", "3": "91", "4": "34", "5": "31", "6": "36", "7": "35", "8": "1",
    "B": "2", "0": "2", "M": "1;33", "*": "1;33", "X": "1;97;41",
}  # fmt: skip


class StrategyError(Exception):
    """The user's own code raised an error. The message is its traceback, which no worker loses."""


# A command fails by one of these. Any other error is a bug of ours.
EXPECTED = (BadInput, StrategyError, ClusterError, OSError, ImportError, MemoryError)


def printable(text: str) -> str:
    """Escape what a terminal would obey or could not encode, as found in file names."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def describe(error: object) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error) or type(error).__name__


def report_error(error: Exception | str) -> None:
    """One line for what can be mended without reading code, and else a traceback."""
    if isinstance(error, StrategyError):
        print(error, end="", file=sys.stderr)
    elif isinstance(error, (str, *EXPECTED)):
        print(f"fastmines: {printable(describe(error))}", file=sys.stderr)
    else:
        import traceback

        traceback.print_exception(error)


def is_closed_pipe(error: BaseException) -> bool:
    """Windows reports one as an invalid argument."""
    closed = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)
    return isinstance(error, OSError) and error.errno in closed and not error.filename


def check_writable(path: str, *, in_place: bool = False) -> None:
    """Refuses a bad name before the work is done, and leaves an old file as it is."""
    folder, exists = os.path.dirname(os.path.realpath(path)), os.path.exists(path)
    needed = [path] if exists else []
    if not (exists and in_place):
        needed.append(folder)
    is_file_name = os.path.basename(path) and not os.path.isdir(path)
    if not (is_file_name and os.path.isdir(folder) and all(os.access(p, os.W_OK) for p in needed)):
        raise OSError(f"{path}: cannot write there")


def quoted(words: list[str]) -> str:
    """A command line for this platform's shell."""
    import shlex
    import subprocess

    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False))


def wants_colour() -> bool:
    # Windows' classic console would print the codes as they are; Windows Terminal obeys them.
    is_able = "WT_SESSION" in os.environ if os.name == "nt" else os.environ.get("TERM") != "dumb"
    return is_able and sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def print_in_colour(renderable: object) -> None:
    from rich.console import Console

    # Left to itself, Rich 13 would take an empty NO_COLOR as set.
    Console(soft_wrap=True, no_color=False).print(renderable)


def print_letters(text: str) -> None:
    """Lines of cells. Rich is not used here: it takes long to import, and longer to colour them."""
    if wants_colour():
        colours = _LETTER_COLOURS.items()
        text = text.translate({ord(cell): f"\x1b[{code}m{cell}\x1b[0m" for cell, code in colours})
    sys.stdout.write(text)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], left: int = 0) -> None:
    """The first `left` columns are flush left."""
    texts = ([printable(str(value)) for value in row] for row in rows)
    print(tables.as_text([header, *texts], left))
