"""`fill_counts` gives what the plain reference gives, on every kind of grid that can change."""

import copy
import random

import numpy as np
import pytest

from fastmines import fill_counts
from tests.kernel.reveal.forms import FORMS, TEXT_FORMS, text_of
from tests.reference import reveal as reference
from tests.support import corpus, python

pytestmark = pytest.mark.every_backend

WIDTHS = [31, 32, 33, 62, 63, 64, 65, 125, 126, 127, 128, 189]


def check_grid(rng, shape, form):
    mines = rng.random(shape) < rng.choice([0, 0.05, 0.2, 0.9, 1])
    others = rng.integers(rng.choice([1, 3, 50 if mines.any() else 9]), size=shape)
    mine = [99, frozenset([99]), (99, 98), [97, 98, 99]][rng.integers(4)]
    marks = rng.choice([99] if mine == 99 else list(mine), shape)
    grid = FORMS[form](np.where(mines, marks, others))
    labels = [None, rng.permutation(20)[:9]][rng.integers(2)]
    assert fill_counts(grid, mine, labels) is grid
    counts = np.array(reference.count_adjacent(mines.tolist()))
    expected = np.where(mines, marks, counts if labels is None else labels[counts])
    np.testing.assert_array_equal(np.array(grid, float), expected)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_grid(form):
    rng = np.random.default_rng(list(form.encode()))
    for _ in range(10):
        check_grid(rng, rng.integers(1, 12, 2), form)


@pytest.mark.parametrize("form", ["lists", "i1", "i2", "i4", "f8", "fortran", "inner", "rows"])
def test_every_width_around_a_word(form):
    rng = np.random.default_rng(0)
    for shape in [(200, 1), (40, 40), *((3, cols) for cols in WIDTHS)]:
        check_grid(rng, shape, form)


@pytest.mark.parametrize("form", TEXT_FORMS)
def test_labels_keep_a_board_of_text_as_text(form):
    grid = fill_counts(TEXT_FORMS[form](["*...", "*.*.", "...."]), "*", labels=" 12345678")
    assert text_of(grid) == ["*311", "*3*1", "1211"]


@pytest.mark.parametrize(
    ("grid", "mine", "labels", "expected"),
    [
        ([[None, None, "*"]], "*", None, [[0, 1, "*"]]),
        ([["b", ".", "f"]], {"b", "f"}, None, [["b", 2, "f"]]),
        (np.array([list("b.f")]), ("b", "f"), None, [["b", "2", "f"]]),
        ([[None, 0, np.nan]], [None, np.nan, None], None, [[None, 2, np.nan]]),
        ([[(1, 2), "."]], (1, 2), None, [[(1, 2), 1]]),
        # The last mine is gone, and its counts are still there.
        ([[0, 1, 1.0, "1", b"2"]], "*", None, [[0] * 5]),
        ([list(" 11")], "*", " 12345678", [[" "] * 3]),
        (np.array([[0, 1, 8]], "f4"), -1, None, [[0] * 3]),
        ([[0, 0, None]], None, None, [[0, 1, None]]),
        ([[0, 0, 1]], 1, "abcdefghi", [["a", "b", 1]]),
        ([[0, 0, 9]], 9, {n: f":{n}:" for n in range(9)}, [[":0:", ":1:", 9]]),
        (np.array([list("..*")]), "*", None, [["0", "1", "*"]]),
        (np.array([list("..*")]), "*", ["", *"12345678"], [["", "1", "*"]]),
        (np.array([list("..*")], "S1"), b"*", b"_12345678", [[b"_", b"1", b"*"]]),
        (np.array([[0, 0, 9]], "f4"), 9, np.arange(9) / 8, [[0, 0.125, 9]]),
        (np.array([[0, 0, 9]], "i2"), 9, range(0, -9, -1), [[0, -1, 9]]),
        (np.array([[0, 0, 9]], "u8"), 9, [2**64 - 1] * 9, [[2**64 - 1, 2**64 - 1, 9]]),
    ],
)
def test_marks_and_labels_may_be_any_values(grid, mine, labels, expected):
    grid = fill_counts(copy.deepcopy(grid), mine, labels=labels)
    assert (grid if isinstance(grid, list) else grid.tolist()) == expected


FROZEN = np.broadcast_to(7, 2)


@pytest.mark.parametrize(
    ("grid", "mine", "labels", "error", "message"),
    [
        ([[0, "*"], [0]], "*", None, ValueError, "row 1 of grid has 1 cells"),
        ([[0, "*"], ".."], "*", None, TypeError, r"row 1 of grid is a str.*list\(row\)"),
        ([b".*"], "*", None, TypeError, r"row 0 of grid is a bytes.*bytearray\(row\)"),
        ([list(b".*")], "*", None, TypeError, "as in mine=42"),
        ([[[0, 9]], [[0, 0]]], 9, None, TypeError, r"\(0, 0\) of grid is \[0, 9\].*pass one grid"),
        ([[0, 1]], 1, " 12345678", ValueError, "mine is 1.*count of 1 would show"),
        ([[0, "*"]] * 2, "*", None, ValueError, "rows 0 and 1 are one and the same"),
        ([[7, -1], FROZEN], -1, None, ValueError, "read-only"),
        (np.broadcast_to(7, (2, 2)), -1, None, ValueError, "grid is read-only"),
        ("..*", "*", None, TypeError, "grid is a list of rows or a 2-D array, not str"),
        (np.zeros((2, 2, 2)), -1, None, ValueError, r"shape \(2, 2, 2\)"),
        (np.array(list("..*")), "*", None, ValueError, r"shape \(3,\)"),
        ([[]], -1, None, ValueError, "empty"),
        ([[0, 1]], 1, None, ValueError, "mine is 1.*count of 1 would show"),
        ([[False, True]], True, None, ValueError, "mine is True.*count of 1 would show"),
        ([["0", "1"]], "1", None, ValueError, "mine is '1'.*count of 1 would show"),
        ([[0, 1]], None, None, ValueError, "mine is None, and no cell is"),
        ([[7, 7], [7, 9]], "9", None, TypeError, r"\(1, 1\) of grid is 9.*mine=9"),
        ([list("..M")], "MX", None, TypeError, "as in mine='M', or give a set of all"),
        ([list(".X"), list("..")], "x", None, ValueError, r"'\.' at \(0, 0\) and 'X' at \(0, 1\)"),
        (np.array([list(".X")]), "x", None, ValueError, "no cell of grid equals mine='x'"),
        (np.array([[0, 1, 9]]), -1, None, ValueError, "no cell of grid equals mine=-1"),
        ([[False, True]], "*", None, ValueError, "False at .* and True at"),
        ([[0, 0.5]], {"b", "f"}, None, ValueError, "no cell of grid equals"),
        ([[0, 9]], set(), None, ValueError, "1 to 64 values, not 0"),
        ([[0, 9]], [*range(9, 74)], None, ValueError, "1 to 64 values, not 65"),
        ([[0, 9]], {9, 2}, None, ValueError, "mine is 2.*count of 2 would show"),
        (np.array([[0, 9]], "u1"), {9, -1}, None, ValueError, "grid cannot hold -1"),
        (np.array([[0, 255]], "u1"), -1, None, ValueError, "grid cannot hold -1"),
        ([[".", "*"]], "*", " 1234567*", ValueError, "count of 8 would show"),
        ([[0, np.nan]], np.nan, [np.nan, *range(8)], ValueError, "count of 0 would show"),
        ([[".", "*"]], "*", " 123456789", ValueError, "nine values.*has 10"),
        ([[".", "*"]], "*", set(range(9)), TypeError, "labels is a sequence"),
        ([[".", "*"]], "*", str, TypeError, "labels is a sequence"),
        (np.array([[0, 9]]), 9, "012345678", TypeError, "grid holds numbers, so no cell is '0'"),
        (np.array([[0, 9]]), 9, np.arange(9) / 8, ValueError, "grid cannot hold .*0.125"),
        (np.array([[".", "*"]]), "*", [*"01234567", ":8:"], ValueError, "cannot hold ':8:'"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(grid, mine, labels, error, message):
    before = repr(grid)
    with pytest.raises(error, match=message):
        fill_counts(grid, mine, labels=labels)
    assert repr(grid) == before


def test_cells_that_wreck_the_grid_during_a_call_cannot_crash_it():
    rng, grid, outcomes = random.Random(0), [], set()

    def meddle():
        if grid and rng.random() < 0.03:
            row = rng.choice(grid)
            rng.choice([grid.clear, grid.pop, row.clear, lambda: row.extend([0] * 99)])()

    class Cell:
        def __eq__(self, other):
            meddle()
            return False

        def __del__(self):
            meddle()

    class Row(list):
        def __setitem__(self, col, label):
            meddle()
            super().__setitem__(col, label)

    for _ in range(2000):
        grid[:] = [
            rng.choice([list, Row])(rng.choice([int, Cell])() for _ in range(4)) for _ in range(4)
        ]
        if grid:
            grid[0][:1] = [-1]
        try:
            outcomes.add(fill_counts(grid, -1) is grid)
        except (IndexError, ValueError):
            outcomes.add("refused")
    grid.clear()
    assert outcomes == {True, "refused"}


def test_lists_load_no_numpy():
    script = "import sys, fastmines; print(fastmines.fill_counts([[0, 9]], 9), sys.modules)"
    output = python("-c", script).stdout
    assert output.startswith("[[1, 9]]")
    assert "numpy" not in output


def test_public_cases():
    for case in corpus("annotate.json"):
        if any(case["rows"]):
            grid = fill_counts(list(map(list, case["rows"])), "*", labels=" 12345678")
            assert list(map("".join, grid)) == case["expected"], case["name"]
