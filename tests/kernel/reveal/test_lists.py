import collections
import re

import numpy as np
import pytest

from fastmines import Solution, update_board
from tests.support import board_of, copy_of

BEFORE = ("EEEEE", "EEMEE", "EEEEE", "EEEEE")
AFTER = ("B1E1B", "B1M1B", "B111B", "BBBBB")


class Letter(str):
    pass


class Rows(collections.UserList):
    shape = (4, 5)


def test_the_board_and_its_rows_stay_the_same_objects():
    board = board_of(*BEFORE)
    rows = list(board)
    assert Solution().updateBoard(board=board, click=[3, 0]) is board
    assert board == board_of(*AFTER)
    assert all(new is old for new, old in zip(board, rows, strict=True))


@pytest.mark.parametrize(
    "dress",
    [
        tuple,
        Rows,
        np.array,
        lambda board: np.fromiter(board, object),
        lambda board: np.array(board, dtype=object),
        lambda board: [np.array(row) for row in board],
        lambda board: [[Letter(cell) for cell in row] for row in board],
        lambda board: [[cell.lower().upper() for cell in row] for row in board],
    ],
)
def test_takes_what_the_recursion_takes(dress):
    board = dress(board_of(*BEFORE))
    assert update_board(board, np.array([3, 0])) is board
    assert copy_of(board) == board_of(*AFTER)
    assert update_board(board, (1, 2))[1][2] == "X"


def test_any_character_serves_as_a_mark():
    assert update_board(board_of("E🚩E"), (0, 0)) == board_of("B🚩E")


def test_a_subclass_sees_its_assignments_and_a_failed_one_is_undone():
    class Guarded(list):
        def __setitem__(self, col, letter):
            if col == 2:
                raise PermissionError
            super().__setitem__(col, letter)

    board = [list("EEE"), Guarded("EEE")]
    with pytest.raises(PermissionError):
        update_board(board, (0, 0))
    assert board == board_of("EEE", "EEE")


@pytest.mark.parametrize(
    ("board", "error", "message"),
    [
        ([], ValueError, "empty"),
        ([[]], ValueError, "empty"),
        (None, TypeError, "list of rows"),
        (["EE", "EE"], TypeError, r"row 0 is a str.*list\(row\)"),
        ([list("EE"), ("E", "E")], TypeError, "row 1 is a tuple"),
        ([list("EE"), 7], TypeError, "row 1 is 7"),
        (board_of("EE", "EE", "EE", "E"), ValueError, "row 3 has 1 cells"),
        (board_of("EE", "EEE"), ValueError, "row 1 has 3 cells"),
        (np.broadcast_to("E", (2, 2)), ValueError, "read-only"),
        (np.full((2, 2, 2), "E"), ValueError, r"shape \(2, 2, 2\)"),
        (np.array(["EE", "EE"]), TypeError, r"row 0 is a str.*list\(row\)"),
        (np.zeros((2, 2), int), TypeError, r"\(0, 0\) is 0, not a string"),
        ([np.full(3, "E")] * 3, ValueError, "rows 0 and 1 are one and the same"),
        ([["E"] * 3] * 3, ValueError, "rows 0 and 1 are one and the same"),
        ([["M"] * 3] * 3, ValueError, "one and the same"),
        ([["E"], ["E"], ["E"]] * 2, ValueError, "rows 0 and 3"),
        ([["E"] for _ in range(90)] * 2, ValueError, "rows 0 and 90"),
    ],
)
def test_a_bad_board_is_named_and_left_alone(board, error, message):
    before = repr(board)
    with pytest.raises(error, match=message):
        update_board(board, (0, 0))
    assert repr(board) == before


@pytest.mark.parametrize(
    "cell", ["e", "m", "*", ".", "\0", "\x7f", "\x85", "EE", "", 0, None, b"E"]
)
def test_a_bad_cell_at_the_far_end_of_a_flood_changes_nothing(cell):
    board = [["E"] * 150 for _ in range(80)]
    board[79][149] = cell
    before = copy_of(board)
    with pytest.raises(ValueError if isinstance(cell, str) else TypeError, match=r"\(79, 149\)"):
        update_board(board, (0, 0))
    assert board == before


@pytest.mark.parametrize("dtype", ["U1", "U2", "O"])
@pytest.mark.parametrize("cell", ["e", "*", "\x85", ""])
def test_a_bad_cell_in_an_array_changes_nothing(dtype, cell):
    board = np.full((80, 150), "E", dtype)
    board[79, 149] = cell
    with pytest.raises(ValueError, match=rf"\(79, 149\) is .*{re.escape(repr(cell))}"):
        update_board(board, (0, 0))
    assert (board.ravel()[:-1] == "E").all()


@pytest.mark.parametrize(
    ("click", "error"),
    [
        ((-1, 0), IndexError),
        ((0, 5), IndexError),
        ((4, 0), IndexError),
        ((2**70, 0), IndexError),
        ((1.0, 0), TypeError),
        (np.array([1.0, 0.0]), TypeError),
        ("10", TypeError),
        ({0, 1}, TypeError),
        (None, TypeError),
        ((1, 2, 3), ValueError),
    ],
)
def test_a_bad_click_changes_nothing(click, error):
    board = board_of(*BEFORE)
    with pytest.raises(error, match="cell"):
        update_board(board, click)
    assert board == board_of(*BEFORE)


def test_a_small_opening_reads_no_distant_row():
    board = [list("EEM" + "E" * 500), list("EEM" + "E" * 500)]
    board += [["M"] * 503 for _ in range(20)] + [None] * 500
    assert update_board(board, (0, 0))[0][:2] == ["B", "2"]
