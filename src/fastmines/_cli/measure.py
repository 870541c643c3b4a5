import argparse
from collections.abc import Iterator

from fastmines import _formats as formats
from fastmines._cli.common.input import add_input_options
from fastmines._cli.common.many_files import Column, Row, Walk, add_files, print_rows
from fastmines._formats.arrays import layout_of
from fastmines.metrics import measure, zini

EXAMPLE = "fastmines measure replays/ --csv"
COLUMNS = {
    "file": "File", "layout": "Layout", "rows": "Rows", "cols": "Cols", "mines": "Mines",
    "bbbv": "3BV", "openings": "Openings", "islands": "Islands", "zini": "ZiNi",
}  # fmt: skip


def configure(parser: argparse.ArgumentParser) -> None:
    add_files(parser, "board")
    add_input_options(parser)


def run(arguments: argparse.Namespace) -> int:
    walk = Walk(arguments, "board", formats.BY_SUFFIX)
    print_rows(arguments, {name: Column(title) for name, title in COLUMNS.items()}, _rows(walk))
    return walk.status


def _rows(walk: Walk) -> Iterator[Row]:
    for file, document in walk:
        with walk.passing_over(file):
            # A file gives all its rows or none.
            for number, layout in enumerate([layout_of(grid) for grid in document.grids]):
                figures = *layout.shape, int(layout.sum()), *measure(layout), zini(layout)
                yield dict(zip(COLUMNS, (file, number, *figures), strict=True))
