"""Files and texts that are dropped or pasted on a page."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from fastmines import _formats as formats
from fastmines._formats.documents import Document
from fastmines._formats.grids import UNSURE, Grids, Kind
from fastmines._formats.marks import COVERED, MINE, marks_from
from fastmines._formats.places import naming
from fastmines._formats.positions import position_of
from fastmines._formats.source import Options, Source
from fastmines._web.advice import named
from fastmines._web.positions import as_position
from fastmines._web.reviews import listed, reviewed
from fastmines._web.sessions import Json, check_playable
from fastmines.errors import FormatError
from fastmines.recordings import Recording

MOST_FILE_BYTES = 2**20
_LAYOUT_NOTE = (
    "This is a layout: it says where the mines are, but has no open cell to reason from. "
    "To play it, run “fastmines play FILE”."
)
_LAYOUTS_NOTE = "A layout among them is shown with every cell hidden: it has no open cell."


def read_position(data: bytes, name: str, marks: str) -> Json:
    """`mines` is None if the file gives no total."""
    with _errors_for_the_page(name):
        return _position_in(_parsed(data, name, marks).only_grid())


def open_file(data: bytes, name: str, marks: str) -> Json:
    """A position, a review if there is more to see, and notes on what one might not expect."""
    with _errors_for_the_page(name):
        document = _parsed(data, name, marks)
        for grids in document.stacks:
            check_playable(*grids.shape)
        games, notes = _games_in(document)
        reading = reviewed(games) if games else _boards_in(document)
    if marks.strip() and _cells_of(document) != _cells_without_marks(data, name):
        notes.append(f"It was read with the marks {marks.strip()}.")
    return reading | {"notes": notes + reading["notes"]}


def _parsed(data: bytes, name: str, marks: str) -> Document:
    """The page's field of marks stays filled from file to file, so it holds only where it can."""
    options, format = Options.checked(marks_from([marks])), formats.format_of(Source(data, name))
    takes_marks = "marks" in formats.FORMATS[format].options
    return formats.parse(data, name, format, options if takes_marks else Options())


def _games_in(document: Document) -> tuple[dict[str, Recording], list[str]]:
    """The games that can be replayed, as `reviewed` takes them, and a note on any others."""
    games, faults, is_set = {}, [], len(document.tapes) > 1
    for number, (grid, tape) in enumerate(zip(document.stacks, document.tapes, strict=False), 1):
        try:
            recording = Recording._of(Document([grid], tapes=[tape]), 0)
        except FormatError as error:
            game = f"Game {number}" if is_set else "The game"
            faults.append(f"{game} cannot be reviewed: {_reworded(error)}.")
        else:
            games[f"Game {number}. " if is_set else ""] = recording
    if len(faults) > 1:
        faults[1:] = [f"Nor can {len(faults) - 1:,} more."]
    return games, faults


def _boards_in(document: Document) -> Json:
    if document.grid_count > 1:
        reading = listed(_each_position_in(document), document.grid_count)
    else:
        reading = {"position": _position_in(document.only_grid()), "notes": []}
    if document.stacks[0][0].has(MINE, COVERED) and set(reading["position"]["cells"]) == {"#"}:
        reading["notes"].append(_LAYOUT_NOTE if document.grid_count == 1 else _LAYOUTS_NOTE)
    return reading


def _each_position_in(document: Document) -> Iterator[Json]:
    for number, grid in enumerate(document.grids(), 1):
        with naming(f"board {number}"):
            position = _position_in(grid)
        yield position


def _position_in(grid: Grids) -> Json:
    check_playable(*grid.shape)
    if grid.has(*UNSURE) and grid.legend.kind is not Kind.LETTERS:
        # Not refused for a number that cannot be met: the page shows it, to be corrected.
        grid = replace(grid, legend=grid.legend._replace(kind=Kind.POSITION))
    return as_position(*position_of(grid, needs_total=False))


def _cells_of(document: Document) -> list[bytes]:
    return [grids.translated(grids.legend.meanings).tobytes() for grids in document.stacks]


def _cells_without_marks(data: bytes, name: str) -> list[bytes] | None:
    try:
        return _cells_of(formats.parse(data, name))
    except FormatError:
        return None


@contextmanager
def _errors_for_the_page(name: str) -> Iterator[None]:
    try:
        yield
    except FormatError as error:
        with naming(name):
            raise FormatError(_reworded(error)) from None


def _reworded(error: FormatError) -> str:
    """The library counts from 0, and advises options that the page does not have."""
    if error.cell is not None:
        text = error._cause_naming(named(error.cell))
    elif error.row is not None:
        text = error._cause_naming(f"row {error.row + 1}")
    else:
        text = error.cause
    if error.mark is not None:
        return (
            f"{text}. Give a meaning in the Marks field of Analyse, as in "
            f"{error.mark.strip():.40}=hidden, or mine, safe, flag or 0"
        )
    # The other options choose a grid out of several.
    return f"{text}. Copy the grid that you want, and paste it on its own" if error.advice else text
