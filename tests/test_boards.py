import numpy as np
import pytest

from fastmines import to_board, to_cells
from tests.kernel.forms import BOARD_FORMS
from tests.support import board_of

pytestmark = pytest.mark.every_backend

FORMS = BOARD_FORMS | {
    "strings": lambda board: list(map("".join, board)),
    "an array of strings": lambda board: np.array(list(map("".join, board))),
    "tuples": lambda board: tuple(map(tuple, board)),
}


def test_a_board_survives_the_round_trip():
    board = board_of("EMXB", "18Fé")
    cells = to_cells(board)
    assert (cells.dtype, cells.shape, cells[0, 1]) == (np.uint8, (2, 4), ord("M"))
    assert to_board(cells) == board
    assert to_board(cells.T) == board_of("E1", "M8", "XF", "Bé")


@pytest.mark.parametrize(
    ("board", "message"),
    [([], "empty"), (["EE", "E"], "row 1"), (["Ee"], r"\(0, 1\)"), (["E🚩"], "fit in a byte")],
)
def test_to_cells_names_what_it_cannot_convert(board, message):
    with pytest.raises(ValueError, match=message):
        to_cells(board)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_board_gives_the_same_cells(form):
    rng = np.random.default_rng(0)
    for shape in [(1, 1), (3, 31), (2, 64), (3, 65), (2, 200)]:
        board = rng.choice(list("EEEEEMXB18F?éü"), shape).tolist()
        assert to_cells(FORMS[form](board)).tolist() == [list(map(ord, row)) for row in board]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("cell", ["e", "*", "\x1f", "\x9f", "ý", "Ņ", "\U00010045"])
def test_a_cell_that_no_byte_stands_for_is_found_anywhere(form, cell):
    for col in [0, 31, 64, 99]:
        board = board_of("E" * 100, "E" * col + cell + "E" * (99 - col))
        with pytest.raises(ValueError, match=rf"cell \(1, {col}\) is '"):
            to_cells(FORMS[form](board))


def test_to_board_refuses_what_is_not_letters():
    with pytest.raises(ValueError, match=r"\(0, 0\)"):
        to_board(np.zeros((2, 2), np.uint8))
    with pytest.raises(TypeError, match="one byte"):
        to_board(np.zeros((2, 2)))
