"""For commands that make a table from many files: the walk through folders, and the printing."""

import argparse
import csv
import os
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from fastmines._cli.common.input import reading
from fastmines._cli.common.output import FAILED, print_json, print_table, printable, report_error
from fastmines._cli.common.progress import progress_bar
from fastmines._formats.documents import Document
from fastmines._formats.source import suffix_of
from fastmines.errors import BadInput, FormatError, WrongValue

Row = dict[str, Any]


class Column(NamedTuple):
    title: str
    shown: Callable[[Any], str] = str
    """How a value looks in the table. CSV and JSON have it in full."""


def add_files(parser: argparse.ArgumentParser, noun: str) -> None:
    parser.add_argument(
        "files", metavar="FILE", nargs="+", help=f"a {noun} file, a folder, or - for standard input"
    )
    parser.add_argument("--csv", action="store_true", help="print CSV")


class Walk:
    """Reads the files and folder trees of a command line. A bad file is named, and passed over."""

    def __init__(self, arguments: argparse.Namespace, noun: str, suffixes: Collection[str]) -> None:
        if arguments.csv and arguments.json:
            raise WrongValue("choose either --csv or --json")
        self._arguments, self._noun, self._suffixes = arguments, noun, suffixes
        self.status = 0
        """The command's exit status."""

    def __iter__(self) -> Iterator[tuple[str, Document]]:
        given = self._arguments
        files = [file for path in given.files for file in self._files_at(path)]
        with progress_bar("files", 0, len(files)) as advance:
            for file in files:
                try:
                    with reading(file, given) as document:
                        yield file, document
                except (FormatError, OSError) as error:
                    self._fail(error)
                advance(1)

    @contextmanager
    def passing_over(self, file: str) -> Iterator[None]:
        """For the work on a file, or on a part of it: bad input is named, and the walk goes on."""
        try:
            yield
        except BadInput as error:
            self._fail(f"{'standard input' if file == '-' else file}: {error}")

    def _fail(self, error: Exception | str) -> None:
        self.status = FAILED
        report_error(error)

    def _files_at(self, top: str) -> list[str]:
        if top == "-" or not os.path.isdir(top):
            return [top]
        found, passed_over = [], []
        for folder, subfolders, names in os.walk(top, onerror=self._fail):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            for path in (os.path.join(folder, n) for n in sorted(names) if not n.startswith(".")):
                if not (self._arguments.format or suffix_of(path) in self._suffixes):
                    passed_over.append(path)
                elif not os.path.isfile(path):  # opening a pipe would wait for ever
                    self._fail(f"{path}: not a regular file")
                else:
                    found.append(path)
        if passed_over:
            report_error(
                f"no {self._noun} suffix, so not read: {passed_over[0]} ({len(passed_over)} in all)"
            )
        if not found:
            self._fail(f"{top}: there is no {self._noun} file in this folder")
        return found


def print_rows(
    arguments: argparse.Namespace, columns: Mapping[str, Column], rows: Iterable[Row]
) -> None:
    """The first column is the file. Only JSON shows what a row holds besides the columns."""
    if arguments.json:
        print_json(list(rows))
    elif arguments.csv:
        # On a terminal the rows wait, as the progress bar would be drawn among them.
        _print_csv(list(columns), list(rows) if sys.stdout.isatty() else rows)
    elif table := [[column.shown(row[name]) for name, column in columns.items()] for row in rows]:
        print_table([column.title for column in columns.values()], table, left=1)


def _print_csv(names: list[str], rows: Iterable[Row]) -> None:
    print(",".join(names))
    # Names are quoted, so that a semicolon in one cannot start a field in any locale.
    writer = csv.writer(sys.stdout, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    figures_of = itemgetter(*names[1:])
    for file, own in groupby(rows, itemgetter(names[0])):
        name = _as_text(printable(file))
        writer.writerows((name, *figures_of(row)) for row in own)


def _as_text(name: str) -> str:
    """A spreadsheet runs a field that starts with one of these, unless a quote comes first."""
    return f"'{name}" if name.lstrip()[:1] in tuple("=+-@") else name
