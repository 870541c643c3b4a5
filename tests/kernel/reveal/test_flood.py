"""Every way into the flood gives what the plain reference gives."""

import random

import numpy as np
import pytest

from fastmines import reveal, to_board, to_cells, update_board
from tests.kernel.reveal.forms import BOARD_FORMS
from tests.reference import reveal as reference
from tests.support import board_of, copy_of, corpus

pytestmark = pytest.mark.every_backend

EDGE_WIDTHS = [1, 2, 3, 15, 16, 17, 30, 31, 32, 33, 61, 62, 63, 64, 65, 123, 124, 125, 187, 190]


def random_board(rng, rows, cols):
    mines = rng.choice([0, 0.003, 0.02, 0.08, 0.2, 0.7])
    played = rng.choice([0, 0, 0.03, 0.3])

    def cell():
        if rng.random() < mines:
            return rng.choice("MMMX")
        return rng.choice("BB1280F?é") if rng.random() < played else "E"

    return [[cell() for _ in range(cols)] for _ in range(rows)]


def check_click(board, click):
    expected = reference.update_board(copy_of(board), click)
    for form in ["lists", "subclassed rows", "U1", "O"]:
        assert copy_of(update_board(BOARD_FORMS[form](board), click)) == expected, form
    cells = to_cells(board).copy()
    changed = reveal(cells, click)
    assert to_board(cells) == expected
    assert changed == (np.array(board) != np.array(expected)).sum()
    return expected


def check_random_clicks(rng, rows, cols):
    board = random_board(rng, rows, cols)
    for _ in range(3):
        board = check_click(board, (rng.randrange(rows), rng.randrange(cols)))


@pytest.mark.parametrize("width", EDGE_WIDTHS)
def test_widths_around_word_and_vector_edges(width):
    rng = random.Random(width)
    for height in [1, 2, 3, 4, 7, 12] * 2:
        check_random_clicks(rng, height, width)
        check_random_clicks(rng, width, height)


@pytest.mark.parametrize("shape", [(70, 70), (140, 30), (140, 31), (40, 260), (3, 2500), (1200, 5)])
def test_openings_that_outgrow_the_first_window(shape):
    rng = random.Random(str(shape))
    for _ in range(4):
        check_random_clicks(rng, *shape)


@pytest.mark.parametrize("turned", [False, True])
def test_a_winding_corridor_is_followed_to_its_end(turned):
    cells = np.full((71, 200), "E")
    cells[1::4, :-1] = cells[3::4, 1:] = "F"
    board = (cells.T if turned else cells).tolist()
    assert not any("E" in row for row in check_click(board, (0, 0)))


@pytest.mark.parametrize("seed", range(12))
def test_corridors_down_the_board_may_branch_and_cross_words(seed):
    rng = np.random.default_rng(seed)
    cells = np.tile(rng.choice(list("EEFFM" if seed % 2 else "EF"), 140), (130, 1))
    cells[:4] = "E"
    for row, col in rng.integers(cells.shape, size=(12, 2)):
        cells[row, col] = rng.choice(list("EEFM"))
    check_click(cells.tolist(), (0, 0))
    check_click(cells[::-1].tolist(), (129, 70))


@pytest.mark.parametrize("form", BOARD_FORMS)
def test_every_form_of_board(form):
    rng = random.Random(form)
    for shape in [(1, 1), (3, 3), (9, 9), (12, 70), (70, 4)] * 3:
        board = random_board(rng, *shape)
        board[0][0] = "🚩"
        click = rng.randrange(shape[0]), rng.randrange(shape[1])
        dressed = update_board(BOARD_FORMS[form](board), click)
        assert copy_of(dressed) == reference.update_board(board, click)


def test_a_mine_among_eight_others_explodes():
    assert check_click(board_of("MMM", "MMM", "MMM"), (1, 1))[1] == list("MXM")


def test_a_diagonal_passes_between_words():
    board = np.where(np.eye(150, dtype=bool), "E", "F")
    for diagonal in (board, board[::-1]):
        col = int((diagonal[70] == "E").argmax())
        assert not any("E" in row for row in check_click(diagonal.tolist(), (70, col)))


def test_every_count_shows_its_digit():
    for pattern in range(256):
        letters = ["M" if pattern >> bit & 1 else "E" for bit in range(8)]
        letters.insert(4, "E")
        after = check_click([letters[:3], letters[3:6], letters[6:]], (1, 1))
        assert after[1][1] == (str(pattern.bit_count()) if pattern else "B")


def test_an_open_blank_stops_the_flood():
    assert check_click(board_of("EEBEE"), (0, 0)) == board_of("BBBEE")


def test_public_cases():
    for case in corpus("reveal.json"):
        assert check_click(board_of(*case["board"]), case["click"]) == board_of(*case["expected"])
