import argparse
from collections.abc import Iterator

import numpy as np

from fastmines import _formats as formats
from fastmines._cli.common.input import add_input_options
from fastmines._cli.common.many_files import Column, Row, Walk, add_files, print_rows
from fastmines._core.types import Layout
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
            stacks = document.layouts()  # a file gives all its rows or none
            figures = (row for stack in stacks for row in _figures_of(stack))
            for number, row in enumerate(figures):
                yield dict(zip(COLUMNS, (file, number, *row), strict=True))


def _figures_of(stack: Layout) -> Iterator[tuple[int, ...]]:
    count, rows, cols = stack.shape
    mines = np.count_nonzero(stack, axis=(1, 2))
    columns = [np.asarray(column).tolist() for column in (mines, *measure(stack), zini(stack))]
    return zip([rows] * count, [cols] * count, *columns, strict=True)
