"""A line a row, with blank lines between grids."""

from collections.abc import Sequence

from fastmines._formats.grids import Document, Rows
from fastmines._formats.marks import NO_MARKS, Marks
from fastmines._formats.splitting import grids_under, split
from fastmines._formats.text import Sample, decode


def recognise(sample: Sample) -> bool:
    return bool(sample.text)


def read(data: bytes, marks: Marks = NO_MARKS) -> Document:
    return Document(grids_under(*split(decode(data), marks), marks))


def write(layouts: Sequence[Rows]) -> bytes:
    return "\n".join("\n".join(rows) + "\n" for rows in layouts).encode()
