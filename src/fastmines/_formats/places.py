"""Errors that say where in a file they lie."""

from collections.abc import Iterator
from contextlib import contextmanager

from fastmines._core.limits import MOST_CELLS
from fastmines.errors import FormatError


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Put a place, such as a file's name, in front of the format errors that it causes."""
    try:
        yield
    except FormatError as error:
        if place:
            error._locate(place)
        raise


def on_line(line: int) -> str:
    return f"line {line}: " if line else ""


def check_header(line: int, rows: int, cols: int) -> None:
    if not 0 < rows * cols <= MOST_CELLS:
        raise FormatError(
            f"{on_line(line)}the header gives {rows} rows by {cols} columns, "
            f"but a board has from 1 to {MOST_CELLS} cells"
        )


def check_width(line: int, row: int, found: int, expected: int, source: str) -> None:
    if found != expected:
        raise FormatError(on_line(line), f" has {found} cells, but {source} {expected}", row=row)
