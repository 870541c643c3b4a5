"""Readers and writers of board files. docs/formats.md describes the formats.

Every reader takes a `Source`, and gives a `Document` of arrays. Every writer takes stacks of
layouts, and gives the pieces of a file.
"""

from collections.abc import Callable, Collection
from typing import NamedTuple

from fastmines._core.checks import one_of
from fastmines._formats.causes import real_cause
from fastmines._formats.documents import Document
from fastmines._formats.exact import counted, link, mbf, mine, npy, tatham
from fastmines._formats.pasted import delimited, lists, text
from fastmines._formats.printing import Writer
from fastmines._formats.recorded import avf, evf, mvf, rawvf, rmv
from fastmines._formats.source import NO_OPTIONS, Options, Source, suffix_of
from fastmines.errors import FormatError


class Format(NamedTuple):
    suffixes: str
    read: Callable[[Source], Document]
    write: Writer | None
    recognise: Callable[[Source], bool] | None = None
    options: Collection[str] = ()
    """Those of `Options` that it can use."""
    yields_to: Collection[str] | None = ()
    """The other formats that people save under its suffixes. None stands for all."""


_FOR_GRIDS = ("marks", "shape")
# The first to recognise a file takes it, so those that can be surest come first.
FORMATS = {
    "npy": Format(".npy", npy.read, npy.write, npy.recognise, _FOR_GRIDS),
    "rmv": Format(".rmv", rmv.read, None, rmv.recognise),
    "mbf": Format(".mbf .abf", mbf.read, mbf.write, mbf.recognise, yields_to=["hex"]),
    "mvf": Format(".mvf", mvf.read, None, mvf.recognise),
    "evfs": Format(".evfs", evf.read_set, None, evf.recognise_set),
    "evf": Format(".evf", evf.read, None, evf.recognise),
    "avf": Format(".avf", avf.read, None, avf.recognise),
    "rawvf": Format(".rawvf", rawvf.read, None, rawvf.recognise),
    "json": Format(
        ".json .jsonl .ndjson", lists.read, lists.write, lists.recognise, (*_FOR_GRIDS, "key")
    ),
    "mine": Format(".mine", mine.read, mine.write, mine.recognise),
    "link": Format(".link .url", link.read, link.write, link.recognise, yields_to=None),
    "tatham": Format("", tatham.read, None, tatham.recognise),
    "hex": Format(".hex", mbf.read_hex, mbf.write_hex, mbf.recognise_hex),
    "counted": Format(".uva .in", counted.read, counted.write, counted.recognise, ["marks"], None),
    "text": Format(".txt", text.read, text.write, None, _FOR_GRIDS, None),
    "csv": Format(".csv", delimited.read, delimited.write_csv, None, _FOR_GRIDS, ["counted"]),
    "tsv": Format(".tsv", delimited.read, delimited.write_tsv, None, _FOR_GRIDS, ["counted"]),
}
WRITABLE = [name for name, entry in FORMATS.items() if entry.write]
BY_SUFFIX = {suffix: name for name, entry in FORMATS.items() for suffix in entry.suffixes.split()}
RECORDINGS = ("avf", "rmv", "evf", "evfs", "mvf", "rawvf")
_FLAGS = {"marks": "--mark", "key": "--key", "shape": "--shape"}


def parse(
    data: bytes, name: str = "", format: str | None = None, options: Options = NO_OPTIONS
) -> Document:
    source = Source(data, name, options)
    format = format_of(source) if format is None else one_of(format, "format", FORMATS)
    if not data:
        raise FormatError("it is empty, so there is no board in it")
    try:
        _check_options(format, options)
        document = FORMATS[format].read(source)
        if not document.stacks and format != "counted":  # whose `0 0` may say that there is none
            raise FormatError("there is no board in it")
    except FormatError as error:
        raise real_cause(error, source) from None
    return document._replace(format=format)


def format_of(source: Source) -> str:
    """By its suffix, unless people save other formats under that and the content shows one."""
    by_suffix = BY_SUFFIX.get(source.suffix, "text")
    others = FORMATS[by_suffix].yields_to
    if others is None:
        return _recognised(source)
    return found if others and (found := _recognised(source)) in others else by_suffix


def _recognised(source: Source) -> str:
    found = (name for name, entry in FORMATS.items() if entry.recognise and entry.recognise(source))
    return next(found, "text")


def _check_options(format: str, options: Options) -> None:
    for option in options.given():
        if option not in FORMATS[format].options:
            raise FormatError(
                f"its format is {format}, which has no use for {_FLAGS[option]} "
                f"({option}= in Python)"
            )


def writer_for(path: str, format: str | None = None) -> Writer:
    if format is None:
        format = BY_SUFFIX.get(suffix_of(path) or ".txt")
        if format is None:
            raise FormatError(f"its suffix names no format: choose one of {', '.join(WRITABLE)}")
    writer = FORMATS[one_of(format, "format", FORMATS)].write
    if writer is None:
        raise FormatError(f"{format.upper()} can be read but not written")
    return writer
