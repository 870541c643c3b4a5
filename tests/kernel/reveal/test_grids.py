"""`flood` gives what the plain reference gives, on every kind of grid that it takes."""

import array
import copy
import enum
import itertools
import random

import numpy as np
import pytest

from fastmines import Spec, count_adjacent, deal, flood
from tests.kernel.reveal.forms import FORMS, TEXT_FORMS, text_of
from tests.reference import reveal as reference
from tests.support import RETURNS, assert_reports, python

pytestmark = pytest.mark.every_backend


def check_clicks(rng, shape, make_layout, make_opened):
    mines = rng.random(shape) < rng.choice([0, 0.02, 0.1, 0.3])
    closed = rng.random(shape) < rng.choice([1, 0.97, 0.7])
    mine, hidden = [None, 9, {9, 19}][rng.integers(3)], [None, 10][rng.integers(2)]
    marks = rng.choice([9, 19], shape) if mine == {9, 19} else 9
    values = np.where(mines, marks, count_adjacent(mines)) if mine else mines
    expected = np.where(closed, 10, 11) if hidden else (~closed).astype(int)
    layout, opened = make_layout(values.astype(int)), make_opened(expected.copy())
    for cell in rng.integers(shape, size=(3, 2)).tolist():
        shown = reference.flood(mines.tolist(), closed.tolist(), cell)
        returns = rng.choice(RETURNS)
        assert_reports(flood(layout, opened, cell, mine, hidden, returns=returns), returns, shown)
        for place, count in shown.items():
            closed[place], expected[place] = False, count if hidden else 1
        np.testing.assert_array_equal(np.array(opened, float), expected)
    np.testing.assert_array_equal(np.array(layout, float), values)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_grid_beside_any_other(form):
    rng = np.random.default_rng(list(form.encode()))
    for other in rng.choice(list(FORMS), 6):
        check_clicks(rng, rng.integers(1, 12, 2), FORMS[form], FORMS[other])
        check_clicks(rng, rng.integers(1, 12, 2), FORMS[other], FORMS[form])


@pytest.mark.parametrize(
    "shape", [(1, 200), (200, 1), (5, 62), (5, 63), (3, 126), (80, 70), (7, 300)]
)
@pytest.mark.parametrize("form", ["lists", "O", "i1", "u2", "i4", "i8", "f4", "inner", "packed"])
def test_openings_of_any_size_come_in_row_major_order(shape, form):
    rng = np.random.default_rng(shape)
    for _ in range(4):
        check_clicks(rng, shape, FORMS[form], FORMS[form])


class Mark(enum.Enum):
    MINE, SAFE, CLOSED = range(3)


@pytest.mark.parametrize(
    ("layout", "mine"),
    [
        ([[0, 1, "*"]], "*"),
        (["  *"], "*"),
        (np.array([list("..*")]), "*"),
        ([(None, 1, -1)], -1),
        ([[0, 1, 10**30]], 10**30),
        ([[0, 2**63 + 1, 2**63]], 2**63),
        (np.array([[0, 2**63 + 1, 2**63]], "u8"), 2**63),
        (np.array([[0, 1, 0.1]], "f4"), 0.1),
        (np.array([[0, 1, np.nan]]), np.nan),
        ([[0, 1, float("nan")]], np.nan),
        (np.array([[0, 1, -1]]), np.int8(-1)),
        (np.array([[0, 0, 1]], bool), True),
        (np.array([[0, 0, 7]], "u1").view(bool), None),
        (np.array([[1, 1, 0]], bool), False),
        ([[Mark.SAFE, Mark.SAFE, Mark.MINE]], Mark.MINE),
        (np.array([list("..*")], "S1"), "*"),
        (np.array([list("..*")]), b"*"),
        (np.array([["", "", "*"]]), np.str_("*")),
        (np.array([[".", ".", ""]]), ""),
        (np.array([[".", ".", "💣"]]), "💣"),
        ([b"..*"], b"*"),
        ([b"..*"], "*"),
        ([b"..*"], ord("*")),
        (["..*"], b"*"),
        ([array.array("f", [0, 1, 0.1])], 0.1),
        (np.array([[0, 1, 0.1]], "f2"), 0.1),
        (np.array([[0, 1, np.inf]], "f4"), np.inf),
        (np.array([[0, 1, -(2**63)]]), -(2**63)),
        (np.array([[0, 1, 9]]), 9.0),
        ([[0, 1, 10**400]], 10**400),
        ([[(0, 0), (0, 1), (1, 1)]], (1, 1)),
        ([[1, 2, Mark.MINE]], Mark.MINE),
        ([list("..M")], ("M", "X")),
        ([list("..X")], ["M", "X"]),
        (["..M"], {"M", "X"}),
        ([b"..X"], {"M", "X"}),
        ([[0, 1, None]], {None}),
        ([[0, 1, (1, 2)]], [(1, 2)]),
        ([[0, 1, 9]], (9, 9)),
        ([[0, 1, (255, 128, 0)]], (255, 128, 0)),
        ([[0, 1, ["mine", True]]], ["mine", True]),
        ([[0, 0, 2]], (1, 2)),
        (np.array([[0, 1, np.nan]]), {-1, np.nan}),
        ([["é", "é", "".join(["mi", "ne"])]], "mine"),
        # Other cells may hold anything, even what would be a mistake if the mine were absent.
        ([[9, 10, "9"]], "9"),
        ([[42, 43, b"*"]], b"*"),
        ([[0, 1, (255, 0, 0)]], (255, 0, 0)),
        ([[Mark.SAFE, Mark.SAFE, 1]], 1),
        ([[0, 1, check_clicks]], check_clicks),
        ([bytes([9, 9, 57])], 57),
        (np.array([[0, 1, 999]], "i2"), 999),
        (np.array([[0, 1, 9]]), np.array(9.0)),
        (np.array([[0, 0, 1]]), np.True_),
        (np.array([[0, 1, 65535]], "u2"), 65535),
    ],
)
@pytest.mark.parametrize("hidden", ["#", -1, Mark.CLOSED, np.nan, (0, 0, 0)])
def test_mines_and_closed_cells_are_the_equals_of_any_value(layout, mine, hidden):
    opened = [[hidden] * 3]
    assert flood(layout, opened, (0, 2), mine=mine, hidden=hidden) == []
    assert flood(layout, opened, (0, 0), mine=mine, hidden=hidden) == [(0, 0), (0, 1)]
    assert flood(layout, opened, (0, 0), mine=mine, hidden=hidden) == []
    assert opened == [[0, 1, hidden]]


def test_one_grid_may_hold_both_the_mines_and_the_view():
    grid = [["-", "-", "-"], ["-", "F", "M"]]
    assert flood(grid, grid, (0, 0), mine="M", hidden="-") == [(0, 0), (0, 1), (1, 0)]
    assert grid == [[0, 1, "-"], [0, "F", "M"]]


@pytest.mark.parametrize(
    ("closed", "hidden", "shown", "dtype"),
    [(-0.0, None, 1, "f8"), (0, None, 0.5, "f8"), (-np.nan, np.nan, 7, "f8"), (0, None, 2, "u1")],
)
def test_a_value_is_found_in_each_of_its_forms(closed, hidden, shown, dtype):
    opened = np.array([[closed] * 8 + [shown]], dtype)
    assert len(flood(np.full((1, 9), -0.0), opened, (0, 0), hidden=hidden)) == 8


@pytest.mark.parametrize("dtype", ["i1", "i2", "i8", "f4", "f8"])
def test_a_bad_cell_is_found_anywhere_in_a_wide_row(dtype):
    for col, name in itertools.product(range(2, 40), ["layout", "opened"]):
        grids = {"layout": np.zeros((1, 40), dtype), "opened": np.zeros((1, 40), dtype)}
        grids[name][0, col] = -1
        with pytest.raises(ValueError, match=rf"\(0, {col}\) of {name} is -1"):
            flood(**grids, cell=(0, 0))


def test_rows_need_not_share_a_type():
    layout = [np.array([0, 0]), np.array([0, np.nan])]
    assert flood(layout, [[0, 0], [0, 0]], (0, 0), mine=np.nan) == [(0, 0)]


def test_closed_cells_may_spell_a_count():
    opened = [["0"] * 3]
    assert flood([[0, 0, 1]], opened, (0, 0), hidden="0") == [(0, 0), (0, 1)]
    assert flood([[0, 0, 1]], opened, (0, 0), hidden="0") == []


@pytest.mark.parametrize("form", TEXT_FORMS)
def test_labels_keep_a_board_of_text_as_text(form):
    grid = TEXT_FORMS[form](["---", "-FM"])
    cells = flood(grid, grid, (0, 0), mine="M", hidden="-", labels=" 12345678")
    assert cells == [(0, 0), (0, 1), (1, 0)]
    assert text_of(grid) == [" 1-", " FM"]


def test_labels_free_a_count_to_mean_closed():
    opened = np.zeros((1, 3), "u1")
    flood([[0, 0, 1]], opened, (0, 0), hidden=0, labels=range(10, 19))
    assert opened.tolist() == [[10, 11, 0]]


def test_no_label_may_become_a_mine_of_a_shared_grid():
    grid = [["-", "-", "B"]]
    with pytest.raises(ValueError, match=r"mine is 'B'.*count of 0"):
        flood(grid, grid, (0, 0), mine="B", hidden="-", labels="B12345678")
    assert grid == [["-", "-", "B"]]


@pytest.mark.parametrize(
    ("layout", "mine"),
    [
        ([[0, 1, 9]], "9"),
        ([[0.0, 1.0, 9.0]], "9"),
        ([[0, 1, 9]], b"9"),
        ([["0", "1", "9"]], 9),
        ([["0", "1", "9"]], 9.0),
        ([[b".", b".", b"*"]], "*"),
        ([[".", ".", "*"]], b"*"),
        ([list(b"..*")], b"*"),
        ([list("..M")], ("m", "x")),
        ([[0, 1, -1]], "*"),
        ([[0, 1, 9]], {"9", "10"}),
        ([[False, False, True]], "*"),
        ([[None, None, "X"]], "x"),
        ([[object(), object(), object()]], "*"),
        (np.array([list("..X")]), "x"),
        (np.array([list("..X")], "S1"), "x"),
        (np.array([[0, 1, np.nan]]), -1),
        ([list("..M")], "MX"),
        ([list("..M")], {"M": 1}.keys()),
        ([list("..M")], "M".__eq__),
        ([list("001")], True),
        ([[" .", " .", " *"]], "*"),
        ([list(b"..*")], "*"),
        ([list("..*")], ord("*")),
        ([[".", ".", "nan"]], np.nan),
        ([[1, 1, Mark.MINE.value]], Mark.MINE),
        ([[(".", False), (".", False), ("*", False)]], "*"),
        ([[0, 1, 9]], range(9, 2**62)),
        (np.array([[0, 1, 9]], "i2"), 2**15),
        (np.array([[0, 1, 9]], "u2"), 2**16),
        ([[0, 1, 9]], range(9, 20)),
        ([[0, 1, 9]], lambda cell: cell == 9),
        ([[Mark.SAFE, Mark.SAFE, Mark.MINE]], "MINE"),
        ([[Mark.SAFE, Mark.SAFE, Mark.MINE]], Mark.MINE.value),
        ([[None, None, Mark.MINE]], Mark),
        (["..M"], "MX"),
        (["019"], 9),
        ([b"..*"], -1),
        ([b"001"], 1),
        ([b"..*"], "é"),
        (np.array([list("..*")]), "**"),
        (np.array([list("..*")], "S1"), "💣"),
        (np.array([list("..*")], "S1"), -1),
        (np.array([[0, 1, 9]], "O"), "9"),
        (np.array([[0, 1, 9]], "f4"), 1e300),
        (np.array([[0, 1, 9]], "f2"), 10**6),
        (np.array([[0, 1, 9]], "f8"), 10**400),
        (np.array([[0, 1, 9]], "u8"), 2**64),
        (np.array([[0, 1, 9]], "i8"), -(2**63) - 1),
        (np.array([[0, 1, 9]], "i8"), np.inf),
        (np.array([[0, 1, 9]], ">i4"), np.nan),
        (np.array([[0, 1, 9]], "i1"), 128),
        (np.array([[0, 1, 1]], bool), 2),
        ([array.array("B", [0, 1, 255])], -1),
        *((FORMS[form](np.array([[0, 1, 9]])), "9") for form in FORMS),
        *((FORMS[form](np.array([[0, 1, 9]])), (10, 11)) for form in FORMS),
        *((FORMS[form](np.array([[0, 1, 9]])), 10) for form in FORMS),
    ],
)
def test_a_mine_that_equals_no_cell_opens_nothing(layout, mine):
    opened = [[0, 0, 0]]
    with pytest.raises((TypeError, ValueError), match=r"layout|function"):
        flood(layout, opened, (0, 0), mine=mine)
    assert opened == [[0, 0, 0]]


@pytest.mark.parametrize("form", ["lists", "i1", "f8", "scalars"])
def test_counts_are_never_taken_for_mines(form):
    rng = np.random.default_rng(0)
    for mines in deal("beginner", 10, seed=1):
        counts = np.where(mines, rng.choice([-1, 9]), count_adjacent(mines))
        layout, opened = FORMS[form](counts), np.zeros((9, 9))
        for cell in np.ndindex(9, 9):
            with pytest.raises(ValueError, match="name the value of a mine"):
                flood(layout, opened, cell)
        assert not opened.any()


@pytest.mark.parametrize("mine", ["*", "9", -1, b"*", np.nan, Mark.CLOSED, ("M", "X")])
@pytest.mark.parametrize("safe", [0, ".", "", None, Mark.SAFE])
def test_a_layout_may_have_no_mines(mine, safe):
    assert len(flood([[safe] * 3], [[0] * 3], (0, 0), mine=mine)) == 3


@pytest.mark.parametrize("form", ["lists", "i1", "f8", "O"])
def test_a_misnamed_mine_is_noticed_wherever_a_flood_meets_it(form):
    for place in [(0, 199), (99, 0), (99, 199), (30, 62), (50, 124)]:
        values = np.zeros((100, 200), int)
        values[place] = -1
        opened = np.zeros(values.shape, bool)
        with pytest.raises(ValueError, match=rf"-1(.0)? at \({place[0]}, {place[1]}\)"):
            flood(FORMS[form](values), opened, (0, 0), mine=9)
        assert not opened.any()


@pytest.mark.parametrize("labels", [None, " 12345678"])
def test_a_shared_grid_with_no_mines_may_be_partly_open(labels):
    blank = labels[0] if labels else 0
    grid = [["-", blank, "-"]]
    assert flood(grid, grid, (0, 0), mine="M", hidden="-", labels=labels) == [(0, 0)]
    grid[0][1] = "m"
    with pytest.raises(ValueError, match="no cell of layout equals mine='M'"):
        flood(grid, grid, (0, 2), mine="M", hidden="-", labels=labels)


def test_a_distant_mine_vouches_for_its_name():
    grid = [["-", "F", *"-" * 300, "M"]]
    assert flood(grid, grid, (0, 0), mine="M", hidden="-") == [(0, 0)]


def test_a_click_that_meets_no_mine_reads_no_distant_row():
    layout = [[0] * 5 for _ in range(30)] + [None] * 500
    opened = [[0] * 5] + [[1] * 5 for _ in range(529)]
    assert flood(layout, opened, (0, 0), mine="*", returns="count") == 5


@pytest.mark.parametrize("returns", RETURNS)
def test_a_click_that_opens_nothing_reports_that_in_each_form(returns):
    assert_reports(flood([[1, 0]], [[0, 0]], (0, 0), returns=returns), returns, [])


def test_columns_past_the_shared_integers_are_listed():
    opened = np.zeros((1, 9000), bool)
    assert flood(opened.copy(), opened, (0, 0)) == [(0, col) for col in range(9000)]


@pytest.mark.parametrize(
    ("dtype", "labels"),
    [
        ("U1", "⬜12345678"),
        ("U1", " 一二三四五六七八"),
        ("i1", range(-4, 5)),
        ("u1", [7, 253, 254, 255, 0, 1, 2, 3, 4]),
        ("i8", range(2**40, 2**40 + 9)),
        ("f4", np.arange(9) / 8),
    ],
)
def test_any_labels_are_written_across_a_wide_opening(dtype, labels):
    mines = deal(Spec(40, 150, 200), seed=1, first_click="opening")
    hidden = "#" if dtype == "U1" else 99
    opened = np.full(mines.shape, hidden, dtype)
    expected = opened.copy()
    for cell, count in reference.flood(mines.tolist(), [[True] * 150] * 40, (3, 3)).items():
        expected[cell] = labels[count]
    assert flood(mines, opened, (3, 3), hidden=hidden, labels=labels, returns="count") > 1000
    np.testing.assert_array_equal(opened, expected)


def test_a_flag_may_resemble_the_closed_cells():
    opened = [[Mark.CLOSED, Mark.CLOSED.value, "2"]]
    assert flood([[0, 0, 0]], opened, (0, 0), hidden=2, labels="abcdefghi") == []
    assert flood([[0, 0, 0]], opened, (0, 2), hidden=2, labels="abcdefghi") == []
    assert flood([[0, 0, 0]], opened, (0, 1), hidden=2, labels="abcdefghi") == [(0, 1)]


def test_a_shared_grid_asks_for_its_mine():
    grid = [list("--M")]
    with pytest.raises(TypeError, match="name the value of a mine"):
        flood(grid, grid, (0, 0), hidden="-")


def test_a_click_reads_only_near_what_it_opens():
    opened = np.zeros((3, 10**6), bool)
    layout = np.broadcast_to(np.arange(10**6) % 4 == 3, opened.shape).astype(int)
    layout[:, 200:] = 7
    assert len(flood(layout, opened, (1, 1))) == 9


ZEROS = [[0, 0], [0, 0]]


@pytest.mark.parametrize(
    ("layout", "opened", "options", "error", "message"),
    [
        ([[0, 0], [0, -1]], ZEROS, {}, ValueError, r"\(1, 1\) of layout is -1.*mine="),
        (np.array([[0, 0], [9, 0]]), ZEROS, {}, ValueError, r"\(1, 0\) of layout is 9"),
        ([["0", "0"], ["0", "1"]], ZEROS, {}, TypeError, r"\(0, 0\) of layout is '0'"),
        (ZEROS, np.full((2, 2), -1), {}, ValueError, "of opened is -1.*hidden="),
        (ZEROS, [[0, None], [0, 0]], {"hidden": None}, TypeError, "None.*fill the grid.*hidden=-1"),
        ([[0, 1], [1, None]], ZEROS, {"mine": None}, TypeError, "mine=None asks for 0 and 1"),
        (np.full((2, 2), "0"), ZEROS, {}, TypeError, r"\(0, 0\) of layout is '0'"),
        (ZEROS, [[0, 0]], {}, ValueError, "layout is 2x2, but opened is 1x2"),
        (ZEROS, [[0, 0], [0]], {}, ValueError, "row 1 of opened has 1 cells"),
        (ZEROS, [[0, 0], 5], {}, TypeError, "row 1 of opened is 5"),
        (ZEROS, [[0, 0]] * 2, {}, ValueError, "rows 0 and 1 are one and the same"),
        (ZEROS, [[0, 0], (0, 0)], {}, TypeError, "row 1 of opened is a tuple"),
        (ZEROS, {(0, 0)}, {}, TypeError, "opened is a list of rows or a 2-D array, not set"),
        (np.zeros((2, 2, 2)), ZEROS, {}, ValueError, r"shape \(2, 2, 2\)"),
        ([], [], {}, ValueError, "empty"),
        (ZEROS, ZEROS, {"cell": (2, 0)}, IndexError, "outside the 2x2 board"),
        (ZEROS, ZEROS, {"cell": (0.0, 0)}, TypeError, "integers"),
        (ZEROS, ZEROS, {"returns": "list"}, ValueError, "returns must be one of 'cells', 'count'"),
        (ZEROS, ZEROS, {"returns": int}, TypeError, "returns must be one of"),
        (ZEROS, ZEROS, {"hidden": 0}, ValueError, "hidden is 0"),
        (ZEROS, np.zeros((2, 2), bool), {"hidden": -1}, ValueError, "opened cannot hold -1"),
        (np.zeros((2, 2), "u1"), ZEROS, {"mine": -1}, ValueError, "layout cannot hold -1"),
        (np.zeros((2, 2), "i1"), ZEROS, {"mine": 0.5}, ValueError, "layout cannot hold 0.5"),
        (np.zeros((2, 2)), ZEROS, {"mine": "*"}, TypeError, r"no cell is '\*'"),
        ([["0", "0"], ["1", "-1"]], ZEROS, {"mine": -1}, TypeError, "of layout is '-1'.*text"),
        (ZEROS, np.zeros((2, 2), "i8"), {"hidden": 2**63}, ValueError, f"cannot hold {2**63}"),
        (ZEROS, ZEROS, {"labels": " 12345678"}, TypeError, "labels needs hidden"),
        (ZEROS, ZEROS, {"hidden": " ", "labels": " 12345678"}, ValueError, "count of 0 would show"),
        (ZEROS, np.full((2, 2), "3"), {"hidden": "3"}, ValueError, "count of 3 would show"),
        (ZEROS, ZEROS, {"hidden": -1, "labels": "12345678"}, ValueError, "nine values.*has 8"),
        (ZEROS, [[-1, -1], [-1, -1]], {"hidden": "-1"}, TypeError, "as in hidden=-1"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(layout, opened, options, error, message):
    opened, before = copy.deepcopy(opened), repr(opened)
    with pytest.raises(error, match=message):
        flood(layout, opened, **{"cell": (0, 0)} | options)
    assert repr(opened) == before


def test_an_array_that_cannot_take_the_cells_is_refused():
    row = np.zeros(2)
    with pytest.raises(ValueError, match="read-only"):
        flood(ZEROS, np.broadcast_to(row, (2, 2)), (0, 0))
    with pytest.raises(ValueError, match="share memory"):
        flood(ZEROS, np.lib.stride_tricks.as_strided(row, (2, 2), (0, 8)), (0, 0))


def test_a_write_that_fails_is_undone():
    frozen = np.zeros(2)
    frozen.flags.writeable = False
    opened = [[0, 0], frozen]
    with pytest.raises(ValueError, match="read-only"):
        flood(ZEROS, opened, (0, 0))
    assert repr(opened[0]) == "[0, 0]"


def test_cells_that_wreck_the_grids_during_a_call_cannot_crash_it():
    rng, grids, outcomes = random.Random(0), [[], []], set()

    def meddle():
        grid = rng.choice(grids)
        if grid and rng.random() < 0.03:
            row = rng.choice(grid)
            rng.choice([grid.clear, grid.pop, row.clear, lambda: row.extend([0] * 99)])()

    class Zero(int):
        def __eq__(self, other):
            meddle()
            return other == 0

        def __del__(self):
            meddle()

    for _ in range(2000):
        for grid in grids:
            grid[:] = [[rng.choice([int, int, Zero])() for _ in range(4)] for _ in range(4)]
        try:
            outcomes.add(len(flood(*grids, (1, 1))) > 0)
        except (IndexError, ValueError):
            outcomes.add("refused")
    grids[:] = [[]]
    assert outcomes == {True, "refused"}


def test_a_click_on_lists_does_not_wait_for_typing_to_load():
    script = (
        "import sys; sys.modules.pop('typing', None); from fastmines import flood;"
        "flood([[0]], [[0]], (0, 0), returns='count'); print('typing' in sys.modules)"
    )
    assert python("-c", script).stdout == "False\n"


def test_lists_load_no_numpy():
    clicks = "[flood([[0]], [[0]], (0, 0), returns=form) for form in ('cells', 'count')]"
    script = f"import sys; from fastmines import flood; print({clicks}, sys.modules)"
    output = python("-c", script).stdout
    assert output.startswith("[[(0, 0)], 1]")
    assert "numpy" not in output


def test_a_click_that_runs_out_of_memory_says_that_the_grids_are_unchanged():
    class Full(list):
        def __setitem__(self, at, value):
            if at == 1:
                raise MemoryError
            super().__setitem__(at, value)

    opened = [Full([False, False])]
    with pytest.raises(MemoryError, match="the grids are unchanged"):
        flood([[0, 0]], opened, (0, 0))
    assert opened == [[False, False]]
