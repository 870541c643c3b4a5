"""A line a row, with blank lines between grids."""

from collections.abc import Sequence

from fastmines._core.types import Cells, Layout
from fastmines._formats.disk import Piece
from fastmines._formats.documents import Document
from fastmines._formats.pasted.readings import grids_in_text
from fastmines._formats.printing import printed, spelled
from fastmines._formats.source import Source


def read(source: Source) -> Document:
    return Document(grids_in_text(source))


def write(stacks: Sequence[Layout]) -> list[Piece]:
    return as_text([spelled(stack, ".", "*") for stack in stacks])


def as_text(stacks: Sequence[Cells]) -> list[Piece]:
    """From stacks of characters."""
    pieces = [printed(characters, before="\n") for characters in stacks]
    return [pieces[0][1:], *pieces[1:]]
