"""Readers and writers of board files, a module a format. docs/formats.md describes them.

Patterns that most files never need are plain strings, so that start-up does not compile them.
"""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from fastmines._core.checks import one_of
from fastmines._formats import (
    avf,
    counted,
    delimited,
    evf,
    json_text,
    link,
    mbf,
    mine,
    mvf,
    npy,
    rawvf,
    rmv,
    tatham,
    text_grid,
)
from fastmines._formats.causes import real_cause
from fastmines._formats.grids import Document, Rows
from fastmines._formats.marks import checked_marks
from fastmines._formats.text import Sample, decode
from fastmines.errors import FormatError, WrongType

Writer = Callable[[Sequence[Rows]], bytes]


class Format(NamedTuple):
    suffixes: str
    read: Callable[..., Document]
    write: Writer | None
    recognise: Callable[[Sample], bool] | None = None
    takes_marks: bool = False
    """Whether `read` takes marks after the bytes."""
    yields_to: Collection[str] | None = ()
    """The other formats that people save under its suffixes. None stands for all."""


# The first to recognise a file takes it, so those that can be surest come first.
FORMATS = {
    "npy": Format(".npy", npy.read, npy.write, npy.recognise, True),
    "rmv": Format(".rmv", rmv.read, None, rmv.recognise),
    "mbf": Format(".mbf .abf", mbf.read, mbf.write, mbf.recognise, yields_to=["hex"]),
    "mvf": Format(".mvf", mvf.read, None, mvf.recognise),
    "evfs": Format(".evfs", evf.read_set, None, evf.recognise_set),
    "evf": Format(".evf", evf.read, None, evf.recognise),
    "avf": Format(".avf", avf.read, None, avf.recognise),
    "rawvf": Format(".rawvf", rawvf.read, None, rawvf.recognise),
    "json": Format(
        ".json .jsonl .ndjson", json_text.read, json_text.write, json_text.recognise, True
    ),
    "mine": Format(".mine", mine.read, mine.write, mine.recognise),
    "link": Format(".link .url", link.read, link.write, link.recognise, yields_to=None),
    "tatham": Format("", tatham.read, None, tatham.recognise),
    "hex": Format(".hex", mbf.read_hex, mbf.write_hex, mbf.recognise_hex),
    "counted": Format(".uva .in", counted.read, counted.write, counted.recognise, True, None),
    "text": Format(".txt", text_grid.read, text_grid.write, text_grid.recognise, True, None),
    "csv": Format(".csv", delimited.read, delimited.write_csv, None, True, ["counted"]),
    "tsv": Format(".tsv", delimited.read, delimited.write_tsv, None, True, ["counted"]),
}
WRITABLE = [name for name, entry in FORMATS.items() if entry.write]
BY_SUFFIX = {suffix: name for name, entry in FORMATS.items() for suffix in entry.suffixes.split()}
RECORDINGS = ("avf", "rmv", "evf", "evfs", "mvf", "rawvf")


def suffix_of(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def parse(
    data: bytes,
    path: str = "",
    format: str | None = None,
    marks: Mapping[Any, Any] | None = None,
    key: str | None = None,
) -> Document:
    meanings = checked_marks(marks)
    if not isinstance(key, str | None):
        raise WrongType(f"key must be a string, not {key!r:.60}")
    try:
        name = _format_of(data, suffix_of(path)) if format is None else format
        entry = FORMATS[name := one_of(name, "format", FORMATS)]
        options = (meanings, key) if name == "json" else (meanings,) * entry.takes_marks
        document = entry.read(data, *options)
        if not document.grids and name != "counted":  # whose `0 0` may say that there is none
            raise FormatError("there is no board in it")
    except FormatError as error:
        raise real_cause(error, data) from None
    return document._replace(format=name)


def detect(data: bytes) -> str:
    """The format that a file's content shows."""
    if name := recognised(data):
        return name
    decode(data)  # says why it is not text, unless it is empty
    return "text"


def recognised(data: bytes) -> str | None:
    sample = Sample.of(data)
    found = (name for name, entry in FORMATS.items() if entry.recognise and entry.recognise(sample))
    return next(found, None)


def _format_of(data: bytes, suffix: str) -> str:
    name = BY_SUFFIX.get(suffix, "text")
    if (others := FORMATS[name].yields_to) is None:
        return detect(data)
    found = recognised(data) if others else None
    return found if found and found in others else name


def writer_for(path: str, format: str | None = None) -> Writer:
    if format is None:
        format = BY_SUFFIX.get(suffix_of(path) or ".txt")
        if format is None:
            raise FormatError(f"its suffix names no format: choose one of {', '.join(WRITABLE)}")
    writer = FORMATS[one_of(format, "format", FORMATS)].write
    if writer is None:
        raise FormatError(f"{format.upper()} can be read but not written")
    return writer
