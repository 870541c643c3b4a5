import argparse

from fastmines._cli.common.input import FILE_HELP, add_input_options, reading
from fastmines._cli.common.output import print_json, print_letters
from fastmines._formats.positions import board_of
from fastmines._kernel.reveal.lists import update_board
from fastmines.errors import WrongValue

EXAMPLE = "fastmines reveal board.json 3 0"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=FILE_HELP)
    for name in ("row", "col"):
        parser.add_argument(
            name,
            metavar=name.upper(),
            type=int,
            nargs="?",
            help="from 0; default: the file's click",
        )
    add_input_options(parser)


def run(arguments: argparse.Namespace) -> int:
    with reading(arguments.file, arguments) as document:
        grid = document.only_grid()
        board = board_of(grid)
    stated = document.click or grid.start
    click = stated if arguments.row is None else (arguments.row, arguments.col)
    if click is None or click[1] is None:
        raise WrongValue("give ROW and COL, or a file that has a click")
    update_board(board, click)
    if arguments.json:
        print_json(board)
    else:
        print_letters("".join(f"{''.join(row)}\n" for row in board))
    return 0
