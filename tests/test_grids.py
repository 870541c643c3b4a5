import numpy as np
import pytest

from fastmines import count_adjacent, to_board, to_cells
from tests.kernel.reveal.forms import BOARD_FORMS
from tests.reference import reveal as reference
from tests.support import board_of, corpus

pytestmark = pytest.mark.every_backend


@pytest.mark.parametrize("cols", [1, 2, 16, 17, 18, 19, 33, 34, 35, 64, 67, 131])
def test_matches_the_reference(cols):
    rng = np.random.default_rng(cols)
    for rows in (1, 2, 5):
        stack = rng.random((3, rows, cols)) < np.array([0.2, 0.6, 1])[:, None, None]
        expected = [reference.count_adjacent(layout) for layout in stack]
        assert count_adjacent(stack).tolist() == expected
        assert count_adjacent(stack[0].T).T.tolist() == expected[0]


@pytest.mark.parametrize(
    "layout",
    [
        [[0, 1, 1]],
        [[0.0, 1.0, True]],
        board_of("FMX"),
        ["EMX"],
        ["011"],
        [["0", "1", "1"]],
        ["🚩MX"],
    ],
)
def test_takes_any_spelling_of_a_layout(layout):
    counts = count_adjacent(layout)
    assert counts.dtype == np.int8
    assert counts.tolist() == [[1, 1, 1]]


def test_a_table_of_text_is_read_by_rows():
    table = pytest.importorskip("pandas").DataFrame([list("010"), list("000")])
    assert count_adjacent(table).tolist() == [[1, 0, 1], [1, 1, 1]]


def test_the_counts_mix_with_negative_marks():
    layout = np.array([[False, True]])
    assert np.where(layout, -1, count_adjacent(layout)).tolist() == [[1, -1]]


@pytest.mark.parametrize("dtype", ["i1", "u1"])
def test_out_may_be_signed_or_not(dtype):
    out = np.empty((1, 2), dtype)
    assert count_adjacent([[0, 1]], out) is out
    assert out.tolist() == [[1, 0]]


@pytest.mark.parametrize("shape", [(1, 1), (2, 3), (31, 64), (61, 65), (3, 127), (4, 200)])
def test_lists_give_what_an_array_gives(shape):
    layout = np.random.default_rng(shape).random(shape) < 0.3
    numbers = [layout.astype(kind).tolist() for kind in (bool, int, float)]
    texts = [np.where(layout, *letters).tolist() for letters in ("ME", "XB", "10")]
    rows_as_text = [list(map("".join, text)) for text in texts]
    for lists in [*numbers, *texts, *rows_as_text, tuple(map(tuple, numbers[1]))]:
        assert count_adjacent(lists).tolist() == reference.count_adjacent(layout)
    assert count_adjacent(texts).tolist() == [reference.count_adjacent(layout)] * 3


@pytest.mark.parametrize("shape", [(1, 1), (1, 3), (5, 1), (3, 3), (9, 9), (4, 32), (130, 127)])
def test_no_count_leaks_between_the_layouts_of_a_stack_at_any_alignment(shape):
    stack = np.random.default_rng(shape).random((2 + 300 // shape[0] // shape[1], *shape)) < 0.7
    expected, room = (
        [reference.count_adjacent(one) for one in stack],
        np.ones(stack.size + 40, "u1"),
    )
    for skipped in range(0, 33, 3):
        room.fill(99)
        out = room[skipped : skipped + stack.size].reshape(stack.shape)
        assert count_adjacent(stack, out=out).tolist() == expected
        assert (room == 99).sum() == 40


@pytest.mark.skipif(not hasattr(np.dtypes, "StringDType"), reason="needs NumPy 2")
def test_takes_numpys_strings_of_any_length():
    for rows in (["EMX"], [list("011")]):
        assert count_adjacent(np.array(rows, np.dtypes.StringDType())).tolist() == [[1, 1, 1]]


def test_any_non_zero_byte_of_a_bool_array_is_one_mine():
    for col in range(70):
        raw = np.zeros((2, 70), np.uint8)
        raw[1, col] = 254
        assert count_adjacent(raw.view(bool)).tolist() == reference.count_adjacent(raw)


def test_out_may_be_the_layouts_own_memory():
    layout = np.random.default_rng(0).random((9, 70)) < 0.3
    expected, out = reference.count_adjacent(layout), layout.view(np.uint8)
    assert count_adjacent(layout, out=out) is out
    assert out.tolist() == expected


@pytest.mark.parametrize(
    ("layout", "out", "error", "message"),
    [
        ([[0, 2]], None, ValueError, r"\(0, 1\) is 2"),
        ([[0, 10**400]], None, ValueError, r"\(0, 1\) is 1000"),
        ([[0, None]], None, ValueError, r"\(0, 1\) is None"),
        ([["E", 0]], None, TypeError, r"\(0, 1\)"),
        ([[0, 1], [0]], None, ValueError, "row 1"),
        (["*."], None, ValueError, "no board letter"),
        ([["#", "o"]], None, ValueError, r"\(0, 0\) is '#', and no cell is 'M'"),
        (["01", "19"], None, ValueError, r"\(1, 1\) is '9'"),
        (["0 1 0"], None, ValueError, r"\(0, 1\) is ' '"),
        (["OBO"], None, ValueError, r"\(0, 0\) is 'O'"),
        (
            [np.ones((2, 2)), np.ones((2, 3))],
            None,
            ValueError,
            "layout 1 is 2x3, but layout 0 is 2x2",
        ),
        ([["01", "10"], ["01"]], None, ValueError, "layout 1 is 1x2, but layout 0 is 2x2"),
        ([[["E"]], [["E", "M"]]], None, ValueError, "layout 1 is 1x2, but layout 0 is 1x1"),
        ([0, 1], None, ValueError, "shape"),
        ([[0, 1]], np.zeros((1, 2)), TypeError, "uint8"),
        ([[0, 1]], np.zeros((2, 1), np.uint8), ValueError, "shape"),
        ([[0, 1]], np.zeros((1, 4), np.uint8)[:, ::2], ValueError, "contiguous"),
    ],
)
def test_bad_input_is_named(layout, out, error, message):
    with pytest.raises(error, match=message):
        count_adjacent(layout, out=out)


@pytest.mark.parametrize("grid", [[[None, "*"]], [[0, -1]], [[" ", "*"]], [".*"], [[b".", b"*"]]])
def test_a_grid_with_other_marks_is_sent_to_fill_counts(grid):
    with pytest.raises((TypeError, ValueError), match="call fill_counts"):
        count_adjacent(grid)


def test_public_cases():
    for case in corpus("annotate.json"):
        rows = case["rows"]
        layout = np.array([[cell == "*" for cell in row] for row in rows], bool, ndmin=2)
        shown = np.where(layout, "*", np.array(list(" 12345678"))[count_adjacent(layout)])
        assert ["".join(row) for row in shown][: len(rows)] == case["expected"], case["name"]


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
