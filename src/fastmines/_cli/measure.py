import argparse
from collections.abc import Iterator
from itertools import chain

import numpy as np

from fastmines import _formats as formats
from fastmines._cli.common.input import add_input_options
from fastmines._cli.common.many_files import Column, Row, Walk, add_files, print_rows
from fastmines._core.checks import whole_number
from fastmines._core.limits import FEWEST_BUDGET
from fastmines._core.types import Layout
from fastmines._runs.fewest import fewest_of_stack
from fastmines.errors import WrongValue
from fastmines.metrics import measure, zini

EXAMPLE = "fastmines measure replays/ --csv"
COLUMNS = {
    "file": "File", "layout": "Layout", "rows": "Rows", "cols": "Cols", "mines": "Mines",
    "bbbv": "3BV", "openings": "Openings", "islands": "Islands", "zini": "ZiNi",
}  # fmt: skip


def configure(parser: argparse.ArgumentParser) -> None:
    add_files(parser, "board")
    parser.add_argument("--fewest", action="store_true", help="add the fewest clicks that win")
    parser.add_argument(
        "--budget",
        type=int,
        metavar="N",
        help=f"the work that --fewest may do for a layout; default: {FEWEST_BUDGET}",
    )
    add_input_options(parser)


def run(arguments: argparse.Namespace) -> int:
    budget = _budget_of(arguments)
    titles = COLUMNS | {"fewest_clicks": "Fewest"} if budget else COLUMNS
    walk = Walk(arguments, "board", formats.BY_SUFFIX)
    rows = _rows(walk, list(titles), budget)
    print_rows(arguments, {name: Column(title) for name, title in titles.items()}, rows)
    return walk.status


def _budget_of(arguments: argparse.Namespace) -> int | None:
    """None if the fewest clicks are not wanted."""
    if arguments.budget is None:
        return FEWEST_BUDGET if arguments.fewest else None
    if not arguments.fewest:
        raise WrongValue("--budget is for --fewest")
    return whole_number(arguments.budget, "--budget", 1)


def _rows(walk: Walk, names: list[str], budget: int | None) -> Iterator[Row]:
    for file, document in walk:
        with walk.passing_over(file):
            # A file gives all its rows or none.
            stacks, tables, first = document.layouts(), [], 0
            for stack in stacks:
                tables.append(_figures_of(stack, first, budget))
                first += len(stack)
            for row in chain.from_iterable(tables):
                yield dict(zip(names, (file, *row), strict=True))


def _figures_of(stack: Layout, first: int, budget: int | None) -> Iterator[tuple[int, ...]]:
    """`first` is the number of its first layout in the file."""
    count, rows, cols = stack.shape
    figures = [np.count_nonzero(stack, axis=(1, 2)), *measure(stack), zini(stack)]
    if budget:
        figures.append(fewest_of_stack(stack, budget, None, first))
    columns = [np.asarray(column).tolist() for column in figures]
    return zip(range(first, first + count), [rows] * count, [cols] * count, *columns, strict=True)
