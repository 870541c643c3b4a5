import argparse

import numpy as np

from fastmines._cli.common.input import FILE_HELP, add_input_options, reading
from fastmines._cli.common.output import print_grid, print_json
from fastmines._formats.arrays import layouts_of
from fastmines.grids import count_adjacent

EXAMPLE = "fastmines count fields.txt"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=FILE_HELP)
    add_input_options(parser)


def run(arguments: argparse.Namespace) -> int:
    with reading(arguments.file, arguments.format, arguments.marks, arguments.key) as document:
        layouts = layouts_of(document)
    if arguments.json:
        print_json([count_adjacent(layout).tolist() for layout in layouts])
        return 0
    for number, layout in enumerate(layouts, 1):
        if number > 1:
            print()
        if document.format == "counted":
            print(f"Field #{number}:")
        shown = np.where(layout, np.int8(ord("*")), count_adjacent(layout) + np.int8(ord("0")))
        print_grid(row.tobytes().decode() for row in shown)
    return 0
