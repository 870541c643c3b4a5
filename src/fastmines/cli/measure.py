import argparse
import csv
import os
import sys
from collections.abc import Iterator
from typing import Any

from fastmines import formats
from fastmines.cli._input import add_input_options, reading
from fastmines.cli._output import FAILED, print_json, print_table, printable, report_error
from fastmines.files import layout_of
from fastmines.metrics import measure, zini

EXAMPLE = "fastmines measure replays/ --csv"
COLUMNS = {
    "file": "File", "layout": "Layout", "rows": "Rows", "cols": "Cols", "mines": "Mines",
    "bbbv": "3BV", "openings": "Openings", "islands": "Islands", "zini": "ZiNi",
}  # fmt: skip

Row = tuple[Any, ...]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", metavar="FILE", nargs="+", help="a board file, a folder, or - for standard input"
    )
    add_input_options(parser)
    parser.add_argument("--csv", action="store_true", help="print CSV")


class _Measurer:
    def __init__(self, format: str | None, marks: dict[str, str] | None) -> None:
        self.format, self.marks, self.failures = format, marks, 0

    def fail(self, error: object) -> None:
        self.failures += 1
        report_error(error)

    def rows(self, paths: list[str]) -> Iterator[Row]:
        for path in paths:
            for file in self._files_in(path) if path != "-" and os.path.isdir(path) else [path]:
                try:
                    with reading(file, self.format, self.marks) as document:
                        layouts = [layout_of(grid) for grid in document.grids]
                except (ValueError, OSError) as error:
                    self.fail(error)
                    continue
                for number, layout in enumerate(layouts):
                    mines = int(layout.sum())
                    yield file, number, *layout.shape, mines, *measure(layout), zini(layout)

    def _files_in(self, top: str) -> Iterator[str]:
        found, passed_over = 0, []
        for folder, subfolders, names in os.walk(top, onerror=self.fail):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            for path in (os.path.join(folder, n) for n in sorted(names) if not n.startswith(".")):
                if not (self.format or formats.suffix_of(path) in formats.BY_SUFFIX):
                    passed_over.append(path)
                elif not os.path.isfile(path):  # opening a pipe would wait for ever
                    self.fail(f"{path}: not a regular file")
                else:
                    found += 1
                    yield path
        if passed_over:
            report_error(
                f"no board suffix, so not read: {passed_over[0]} ({len(passed_over)} in all)"
            )
        if not found:
            self.fail(f"{top}: there is no board file in this folder")


def _as_text(name: str) -> str:
    """A spreadsheet runs a field that starts with one of these, unless a quote comes first."""
    return f"'{name}" if name.lstrip()[:1] in tuple("=+-@") else name


def run(arguments: argparse.Namespace) -> int:
    if arguments.csv and arguments.json:
        raise ValueError("choose either --csv or --json")
    measurer = _Measurer(arguments.format, arguments.marks)
    rows = measurer.rows(arguments.files)
    if arguments.csv:
        # Names are quoted, so that a semicolon in one cannot start a field in any locale.
        print(",".join(COLUMNS))
        writer = csv.writer(sys.stdout, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows((_as_text(printable(file)), *numbers) for file, *numbers in rows)
    elif arguments.json:
        print_json([dict(zip(COLUMNS, row, strict=True)) for row in rows])
    elif table := list(rows):
        print_table(list(COLUMNS.values()), table, left=1)
    return FAILED if measurer.failures else 0
