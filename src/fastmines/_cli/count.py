import argparse
from collections.abc import Iterator

import numpy as np

from fastmines._cli.common.input import FILE_HELP, add_input_options, reading
from fastmines._cli.common.output import print_json, print_letters
from fastmines._core.types import Layout
from fastmines._formats.printing import printed
from fastmines.grids import count_adjacent

EXAMPLE = "fastmines count fields.txt"
_CELLS_AT_ONCE = 2**19  # few enough to stay in the cache


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=FILE_HELP)
    add_input_options(parser)


def run(arguments: argparse.Namespace) -> int:
    with reading(arguments.file, arguments) as document:
        stacks = document.layouts()
    if arguments.json:
        print_json([counts for stack in stacks for counts in count_adjacent(stack).tolist()])
        return 0
    is_judged = document.format == "counted"
    for number, text in enumerate(_texts(stacks, 1 if is_judged else _CELLS_AT_ONCE), 1):
        if number > 1:
            print()
        if is_judged:
            print(f"Field #{number}:")
        print_letters(text)
    return 0


def _texts(stacks: list[Layout], cells: int) -> Iterator[str]:
    """Each has as many layouts as make up about that many cells, and at least one."""
    for stack in stacks:
        step = max(cells // stack[0].size, 1)
        for mines in (stack[at : at + step] for at in range(0, len(stack), step)):
            digits = count_adjacent(mines).view(np.uint8) + np.uint8(ord("0"))
            shown = digits - mines * (digits - np.uint8(ord("*")))
            yield str(printed(shown, before="\n")[1:], "ascii")
