"""Readers and writers of board files, a module a format. docs/formats.md describes them."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from fastmines._base.checks import one_of
from fastmines.errors import FormatError
from fastmines.formats import avf, counted, delimited, json_text, link, mbf, mine, text_grid
from fastmines.formats._detection import detect
from fastmines.formats._grids import Document, Rows

Writer = Callable[[Sequence[Rows]], bytes]


class Format(NamedTuple):
    suffixes: str
    read: Callable[[bytes], Document]
    write: Writer | None


FORMATS = {
    "json": Format(".json", json_text.read, json_text.write),
    "text": Format(".txt", text_grid.read, text_grid.write),
    "counted": Format(".uva .in", counted.read, counted.write),
    "csv": Format(".csv", delimited.read, delimited.write_csv),
    "tsv": Format(".tsv", delimited.read, delimited.write_tsv),
    "mbf": Format(".mbf .abf", mbf.read, mbf.write),
    "hex": Format(".hex", mbf.read_hex, mbf.write_hex),
    "avf": Format(".avf", avf.read, None),
    "link": Format(".link .url", link.read, link.write),
    "mine": Format(".mine", mine.read, mine.write),
}
WRITABLE = [name for name, entry in FORMATS.items() if entry.write]
BY_SUFFIX = {suffix: name for name, entry in FORMATS.items() for suffix in entry.suffixes.split()}
OTHER_REPLAYS = (".rmv", ".evf", ".mvf")


def suffix_of(path: str) -> str:
    return os.path.splitext(path)[1].lower()


@contextmanager
def naming(path: str) -> Iterator[None]:
    """Put a file's name in front of the format errors that it causes."""
    try:
        yield
    except FormatError as error:
        raise FormatError(f"{path}: {error}") from None


def parse(data: bytes, path: str = "", format: str | None = None) -> Document:
    name = (
        _format_of(data, suffix_of(path)) if format is None else one_of(format, "format", FORMATS)
    )
    return FORMATS[name].read(data)._replace(format=name)


def _format_of(data: bytes, suffix: str) -> str:
    if suffix in OTHER_REPLAYS:
        raise FormatError(f"{suffix[1:].upper()} replays cannot be read, only AVF ones")
    name = BY_SUFFIX.get(suffix)
    if name == "mbf" and len(data) != mbf.expected_size(data):
        with suppress(FormatError):
            return "hex" if detect(data) == "hex" else name
    if name in ("csv", "tsv"):
        return "counted" if detect(data) == "counted" and b"." in data else name
    # People save anything under the other suffixes.
    return name if name in ("json", "mbf", "hex", "avf", "mine") else detect(data)


def writer_for(path: str, format: str | None = None) -> Writer:
    if format is None:
        format = BY_SUFFIX.get(suffix_of(path) or ".txt")
        if format is None:
            raise FormatError(f"its suffix names no format: choose one of {', '.join(WRITABLE)}")
    writer = FORMATS[one_of(format, "format", FORMATS)].write
    if writer is None:
        raise FormatError(f"{format.upper()} can be read but not written")
    return writer
