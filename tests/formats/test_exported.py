"""Boards as data sets, sites and data frames export them."""

import json
import random
from fractions import Fraction

import numpy as np
import pytest

from fastmines import (
    EXPLODED,
    HIDDEN,
    FormatError,
    Spec,
    analyze,
    deal,
    read_board,
    read_layouts,
    read_position,
    read_recordings,
    write_layouts,
)
from fastmines.files import parse_position
from tests.formats.conftest import as_rows, counts_of, npy
from tests.formats.dialects import random_print
from tests.formats.test_pasted import BITS, ROWS, STARS, VIEW, lines_of, rows_in
from tests.support import corpus, corpus_path

POSITION = "01??\n12??\n????\n"


def position_in(text, mines=None, **options):
    view, mines = parse_position(text.encode(), mines=mines, **options)
    return view.tolist(), mines


def exported(kind):
    cases = corpus("exported/expected.json").items()
    found = [(corpus_path(f"exported/{name}"), case) for name, case in cases if kind in case]
    assert found
    return found


def test_public_layouts():
    for path, case in exported("layout"):
        for key in case.get("key", [None]):
            assert list(map(as_rows, read_layouts(path, key=key))) == [case["layout"]], path


def test_public_flattened_layouts():
    for path, case in exported("layouts"):
        assert list(map(as_rows, read_layouts(path, shape=case["shape"]))) == case["layouts"]
        with pytest.raises(FormatError, match="--shape 9x9"):
            read_layouts(path)


def test_public_positions():
    for path, case in exported("view"):
        view, mines = read_position(path, case["mines"] if "give_mines" in case else None)
        assert (np.maximum(view, HIDDEN).tolist(), mines) == (case["view"], case["mines"]), path
        assert np.argwhere(view == EXPLODED).tolist() == case.get("known_mines", [])
        for row, col, risk in case.get("probabilities", []):
            if view[row, col] == HIDDEN:
                assert analyze(view, mines).probabilities[row, col] == Fraction(risk)


def test_public_recordings():
    for path, case in exported("recording"):
        (recording,) = read_recordings(path)
        found = {name: getattr(recording, name) for name in case["recording"]}
        found["clicks"] = [[click.kind, *click.cell] for click in recording.clicks]
        assert found == case["recording"], path


@pytest.mark.parametrize("seed", range(4))
def test_any_mix_of_habits_reads_unless_blanks_may_be_padding(saved, seed):
    rng, refusals = random.Random(seed), []
    for _ in range(400):
        text, rows, view, has_blanks = random_print(rng, 5, 9)
        total = "".join(rows).count("*")
        try:
            if view is None:
                assert rows_in(saved, text) == [rows], text
            else:
                assert position_in(text, total) == (view, total), text
        except FormatError as error:
            refusals.append((text, has_blanks and "cells or padding" in error.cause))
    assert not [text for text, is_doubtful in refusals if not is_doubtful]
    assert len(refusals) < 20


@pytest.mark.parametrize(
    ("title", "total"),
    [
        *((f"1{mark}500 mines", 1500) for mark in ",.'"),
        *((f"Mines: 1{mark}500", 1500) for mark in ",.' "),
        ("Mines: 12/99", 99),
        ("Mines: 12 of 99", 99),
        ("Mines: -2 / 99", 99),
        ("12/99 mines", 99),
        ("Mines: 99.0", 99),
        ("Expert, Mines: 99, Time: 12", 99),
        ("Rows: 50 Cols: 50 Mines: 99", 99),
        ("rows=50 cols=50 mines=99", 99),
        ("Mines: 99 Flagged: 2", 99),
        ("Number of mines: 99", 99),
        ("Board 50x50,99 mines", 99),
        ("99 mines in the grid", 99),
        ("87 mines left", None),
        ("87 mines are left", None),
        ("Remaining: 87 mines", None),
        ("Remaining mines: 87", None),
        ("Mines: 87 (left)", None),
        ("I think there are 2 mines in the top row", None),
        ("Mines: 10 200 s", None),
        ("Mines: 1,5", None),
        ("Mines: 20%", None),
        ("Level 3 100 mines", None),
    ],
)
@pytest.mark.parametrize("separator", ["", ","])
def test_a_total_is_read_whole_or_not_at_all(title, total, separator):
    grid = lines_of(["?" * 50] * 50, separator.join)
    for text in (f"{title}\n{grid}", f"{grid}{title}", f"{grid}\n{title}\n"):
        assert position_in(text, needs_total=False) == ([[HIDDEN] * 50] * 50, total)


def test_a_lone_number_below_a_grid_is_its_total(saved):
    assert position_in(f"{POSITION}3\n") == (VIEW, 3)
    assert rows_in(saved, f"{STARS}Mines: 3\n\n.*\n..\nMines: 1\n") == [ROWS, [".*", ".."]]
    assert rows_in(saved, f"{STARS}\n{STARS}\nTotal: 6 mines") == [ROWS] * 2
    assert rows_in(saved, "11111\n11111\n00000\n\n10\n") == [["*****", "*****", "....."]]
    for text in (f"{STARS}2\n", f"Mines: 2\n{BITS}"):
        with pytest.raises(FormatError, match="total is 2, but the grid has 3"):
            read_layouts(saved(text))


@pytest.mark.parametrize("label", ["row {}: ", "row {}:", "Row {:2}: ", "row{} ", "  Row {}) "])
@pytest.mark.parametrize("separator", ["", " ", ",", ", ", "\t"])
@pytest.mark.parametrize("around", ["{}", "10x4\n{}\n  \n", "{}\n10 mines"])
def test_rows_may_be_labelled_in_words(saved, label, separator, around):
    rows = ["*...", "..*."] * 5
    lines = [label.format(at) + separator.join(row) for at, row in enumerate(rows)]
    for safe in ".0":
        text = around.format("\n".join(lines).replace(".", safe))
        assert rows_in(saved, text) == [rows], text


def test_a_number_that_fits_as_the_side_is_the_total_if_nothing_else_is():
    text, view = "3\n1??\n???\n???", [[1, HIDDEN, HIDDEN], *[[HIDDEN] * 3] * 2]
    assert position_in(text) == (view, 3)
    assert position_in(text, 2) == position_in(f"Mines: 2\n{text}") == (view, 2)


@pytest.mark.parametrize("mine", ["*", "M", "💣"])
@pytest.mark.parametrize("hidden", "?#")
def test_a_mine_that_shows_beside_hidden_cells_is_known(mine, hidden):
    text = "*1??\n????\n".replace("*", mine).replace("?", hidden)
    found = analyze(*parse_position(text.encode(), mines=2))
    assert set(found.safe) == {(0, 2), (1, 0), (1, 1), (1, 2)}
    assert found.probabilities[0, 3] == found.probabilities[1, 3] == 0.5


@pytest.mark.parametrize(
    "text",
    [
        "01?? \n12?? \n???? \n",
        "01??  \n12??\n????     \n",
        "0 1 ? ? \n1 2 ? ? \n? ? ? ?\t\n",
        "B1EE\n12EE\nEEEE\n",
        "row 0: 0 1 ? ?\nrow 1: 1 2 ? ?\nrow 2: ? ? ? ?\n",
        "Row 1: 01??\nRow 2: 12??\nRow 3: ????\n",
        "col:   0 1 2 3\nrow 0: . 1 # #\nrow 1: 1 2 # #\nrow 2: # # # #\n",
        "0,1,2,3\n0,1,-1,-1\n1,2,-1,-1\n-1,-1,-1,-1\n",
        "Easy | small\n01??\n12??\n????\n",
        "  3x4\n  \n  | 0 | 1 | ? | ? |\n  | 1 | 2 | ? | ? |\n  | ? | ? | ? | ? |\n  \n  3 mines",
    ],
)
def test_ordinary_positions_just_read(text):
    assert position_in(text, 3) == (VIEW, 3)


def test_a_row_of_a_hidden_cell_and_a_count_is_no_numbered_title():
    view, _ = position_in("Mines: 3\n#1   \n#211 \n###11\n#####\n")
    assert view[0] == [HIDDEN, 1, 0, 0, 0]


@pytest.mark.parametrize("shape", [(9, 9), (16, 30), (4, 3), (1, 5), (30, 120)])
@pytest.mark.parametrize("dtype", [bool, int, float])
def test_pandas_may_leave_out_its_index(saved, shape, dtype):
    pd = pytest.importorskip("pandas")
    layout = deal(Spec(*shape, 2), seed=1, first_click="any")
    for name, separator in [("a.csv", ","), ("a.tsv", "\t"), ("a.txt", ";")]:
        text = pd.DataFrame(layout.astype(dtype)).to_csv(index=False, sep=separator)
        assert rows_in(saved, text, name) == [as_rows(layout)]


def test_a_table_of_polars_is_named_with_the_cure(saved):
    table = (
        "shape: (2, 2)\n┌─────┬─────┐\n│ a   ┆ b   │\n│ --- ┆ --- │\n│ i64 ┆ i64 │\n"
        "╞═════╪═════╡\n│ 0   ┆ 1   │\n│ 0   ┆ 0   │\n└─────┴─────┘\n"
    )
    with pytest.raises(FormatError, match=r"polars.*frame\.rows\(\)"):
        read_layouts(saved(table))
    assert rows_in(saved, "[(0, 1), (0, 0)]") == [[".*", ".."]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("######\n#01??#\n#12??#\n#????#\n######", "may be a wall"),
        ("#01??#\n#12??#\n#????#", "may be a wall"),
        ("0 1 ? ? 0\n1 2 ? ? 1\n? ? ? ? 2", "rows at the right"),
        ("0 1 ? ? 3\n1 2 ? ? 2\n? ? ? ? 1", "rows at the right"),
        ("0 1 ? ?\n1 2 ? ?\n? ? ? ?\n1 2 3 4", "columns at the bottom"),
        ("01??\n12??\n????\nABCD", "columns at the bottom"),
        ("1 2\n? ?\n? ?", "columns at the top"),
        ("1 ? ? ?\n2 ? ? ?", "rows at the left"),
        ("1 * . .", "rows at the left"),
        ("1\n*\n.\n.", "a label, a count of cases or a cell"),
        ("1\nM\n.", "a label, a count of cases or a cell"),
        ("+---+\n| * |\n|   |\n+---+", "cells or padding"),
    ],
)
def test_an_edge_that_may_not_be_cells_is_doubted(text, message):
    with pytest.raises(FormatError, match=message):
        position_in(text, needs_total=False)


def test_a_wall_may_be_called_hidden():
    view, _ = position_in("#1?#\n#??#", 1, marks={"#": "hidden"})
    assert view == [[HIDDEN, 1, HIDDEN, HIDDEN], [HIDDEN] * 4]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("+-+\n|*|\n|.|\n+-+", "* ."),
        ("| * |\n| . |", "* ."),
        ("1\n+-+\n|1|\n|*|\n|1|\n+-+", ". * ."),
        ("1\n\n*\n1", "* ."),
        ("1\n* \n  ", "*. .."),
        ("1\n*,\n,", "*. .."),
        ("2 2\n1,*\n1,1", ".* .."),
        (",1,2\n1,*,.", "*."),
        (".*\t", ".*"),
        ("*\t \t \n \t \t \n \t*\t ", "*.. ... .*."),
        ("3\n┌───┐\n│11 │\n│*1 │\n│121│\n│ 2*│\n│ 2*│\n└───┘", "... *.. ... ..* ..*"),
    ],
)
def test_tiny_grids_keep_their_frames_and_headers_apart(saved, text, rows):
    assert rows_in(saved, text) == [rows.split()]


LAYOUTS = deal("beginner", 3, seed=4)
FLAT = LAYOUTS.reshape(3, -1).astype(int)
FLAT_COUNTS = [[cell for row in counts_of(as_rows(one)) for cell in row] for one in LAYOUTS]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", lines_of(FLAT.astype(str), "".join)),
        ("a.txt", lines_of(FLAT_COUNTS, "".join)),
        ("a.txt", lines_of(FLAT_COUNTS, " ".join)),
        ("a.csv", lines_of(FLAT.astype(str), ",".join)),
        ("a.csv", lines_of([map(str, range(81)), *FLAT.astype(str)], ",".join)),
        ("a.json", json.dumps(FLAT.tolist())),
        ("a.jsonl", lines_of(FLAT.tolist())),
        ("a.npy", npy(FLAT)),
    ],
    ids=lambda value: repr(value)[:12],
)
def test_a_board_a_line_needs_its_shape(saved, name, content):
    path = saved(content, name)
    assert np.array_equal(read_layouts(path, shape=(9, 9)), LAYOUTS)
    with pytest.raises(FormatError, match=r"81 cells and 10 mines.*--shape 9x9.* give 3x81"):
        read_layouts(path)
    with pytest.raises(FormatError, match="is 3x81, but one of 8x8 has"):
        read_layouts(path, shape=(8, 8))


def test_a_shape_may_say_that_long_rows_are_one_board(saved):
    assert np.array_equal(read_layouts(saved(npy(FLAT)), shape=(3, 81)), [FLAT])


def test_a_shape_serves_boards_positions_and_objects(saved):
    assert read_board(saved("..*.....*..*"), shape=(3, 4)) == read_board(saved(STARS))
    assert position_in("01??12??????", 3, shape=(3, 4)) == (VIEW, 3)
    games = [{"cells": np.ravel(BITS).tolist(), "mines": 3}] * 2
    assert rows_in(saved, lines_of(games, json.dumps), shape=(3, 4)) == [ROWS] * 2
    assert rows_in(saved, json.dumps({"board": "".join(ROWS)}), shape=(3, 4)) == [ROWS]
    with pytest.raises(FormatError, match=r"no board here.*--shape ROWSxCOLS"):
        read_layouts(saved(json.dumps(games[0])))


@pytest.mark.parametrize("shape", [9, "9x9", (9,), (9, 0), (9, 9.5), (1, 2, 3)])
def test_a_bad_shape_is_refused(saved, shape):
    with pytest.raises((TypeError, ValueError), match="shape"):
        read_layouts(saved(STARS), shape=shape)


def test_a_grid_may_be_nested_and_its_total_a_float(saved):
    game = {"id": 7, "info": {"truth": BITS, "mines": 3.0}}
    for key in (None, "truth", "info.truth"):
        assert rows_in(saved, json.dumps(game), key=key) == [ROWS]
    assert position_in(json.dumps({"mines": 3.0, "state": {"board": VIEW}})) == (VIEW, 3)
    with pytest.raises(FormatError, match="total is 4, but the grid has 3"):
        read_layouts(saved(json.dumps({"board": BITS, "mines": 4.0})))


@pytest.mark.parametrize(
    ("name", "option", "flag"),
    [
        *((name, {"marks": {"x": "mine"}}, "--mark") for name in ["a.mine", "a.mbf", "a.link"]),
        *((name, {"key": "board"}, "--key") for name in ["a.mine", "a.txt", "a.npy", "a.json"]),
        *((name, {"shape": (3, 4)}, "--shape") for name in ["a.mine", "a.uva", "a.hex"]),
    ],
)
def test_an_option_that_a_format_cannot_use_is_an_error(tmp_path, name, option, flag):
    write_layouts(tmp_path / name, BITS)
    with pytest.raises(FormatError, match=f"no use for {flag} "):
        read_layouts(tmp_path / name, **option)
