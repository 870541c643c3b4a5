import json
import random

import numpy as np
import pytest

from fastmines import (
    FLAG,
    HIDDEN,
    FormatError,
    Game,
    Spec,
    deal,
    read_board,
    read_layouts,
    read_position,
    to_cells,
)
from fastmines.files import MissingTotal, parse_position
from tests.formats.conftest import as_lists, as_rows, counts_of, npy
from tests.support import board_of, corpus, corpus_path

ROWS = ["*...", "....", "....", "*..*"]
COUNTS = counts_of(ROWS)
WORDS = ["zero", "one", "two"]


def spelled(rows, separator="", around="{}"):
    return "".join(around.format(separator.join(row)) + "\n" for row in rows)


def swapped(rows, table):
    return [[table.get(cell, cell) for cell in row] for row in rows]


BINARY = swapped(ROWS, {"*": "1", ".": "0"})
SPOILERS = swapped(COUNTS, {"*": "||:bomb:||", **{str(n): f"||:{WORDS[n]}:||" for n in range(3)}})
KEYCAPS = swapped(COUNTS, {"*": "||💣||", "1": "||1\ufe0f\u20e3||", "0": "0\ufe0f\u20e3"})
LAYOUTS = {
    **{
        f"{mine} parted by {separator!r}": spelled(swapped(COUNTS, {"*": mine}), separator)
        for mine in ["-1", "9", "10", "X", "m", "\u22121", "-1.0", "1.000e+01"]
        for separator in " ,\t"
    },
    "9 unparted": spelled(swapped(COUNTS, {"*": "9"})),
    "JSON counts": json.dumps([[-1 if c == "*" else int(c) for c in row] for row in COUNTS]),
    "printed array": str(np.array(swapped(COUNTS, {"*": "-1"}), float)),
    "dots for none": spelled(swapped(COUNTS, {"0": "."})),
    "empty fields for none": spelled(swapped(COUNTS, {"0": ""}), ","),
    "0 for safe": spelled(swapped(ROWS, {".": "0"})),
    "size": "4 4\n" + spelled(BINARY, " "),
    "size and total": "4 4 3\n\n" + spelled(BINARY),
    "size above a table": "4 4\n" + spelled(BINARY, ","),
    "side of a square": "4\n" + spelled(BINARY, " "),
    "size in a table": "4,4,,\n" + spelled(BINARY, ","),
    "size and end": "4 4\n" + spelled(BINARY, " ") + "0 0\n",
    "size above spaces": "4 4\n" + spelled(swapped(ROWS, {".": " "})),
    "totals": "#mines 3\n" + spelled(ROWS) + "\nThat was 3 mines.\n",
    "frame": "+----+\n" + spelled(swapped(ROWS, {".": " "}), around="|{}|") + "+----+\n",
    "padded box": "Mine\n┌─────────┐\n" + spelled(ROWS, " ", "│ {} │") + "└─────────┘\n",
    "ruled": spelled(swapped(COUNTS, {"0": " "}), " | ", "| {} |\n+---+---+---+---+"),
    "gap in a frame": "+----+\n" + spelled(ROWS, around="|{}|\n").rstrip() + "\n+----+",
    "fence with a language": "```bash\n" + spelled(ROWS) + "```",
    "side above a table": "4\n" + spelled(BINARY, ","),
    "inline fence": "```" + spelled(ROWS).rstrip() + "```",
    "spoilers": spelled(SPOILERS, " "),
    "unparted spoilers": spelled(SPOILERS),
    "keycaps": spelled(KEYCAPS),
    **{
        f"{mine} and empty fields, {separator!r}": spelled(
            swapped(ROWS, {"*": mine, ".": ""}), separator
        )
        for mine in "M*x1"
        for separator in ",;\t"
    },
    "M and spaces": spelled(swapped(ROWS, {"*": "M", ".": " "})),
    "empty row of fields": spelled([*BINARY[:1], [""] * 4, *BINARY[1:]], ","),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_ordinary_layouts_just_read(saved, name):
    assert list(map(as_rows, read_layouts(saved(LAYOUTS[name])))) == [ROWS]


def test_a_table_of_0_and_1_may_have_a_stray_empty_line_but_not_two_layouts(saved):
    table = spelled([*BINARY[:2], [], *BINARY[2:]], ",")
    assert list(map(as_rows, read_layouts(saved(table, "a.csv")))) == [ROWS]
    two = saved(spelled([*BINARY, [], *BINARY], ","), "a.csv")
    with pytest.raises(FormatError, match=r"line 5: .*--format text"):
        read_layouts(two)
    assert list(map(as_rows, read_layouts(two, format="text"))) == [ROWS, ROWS]


@pytest.mark.parametrize(
    ("text", "message", "marks", "rows"),
    [
        ("__*\n___", r"line 1: '_' at \(0, 0\) .*--mark _=", {"_": "safe"}, "..* ..."),
        ("XXM\nXXX", r"line 1: 'X' at \(0, 0\) .*--mark X=", {"X": "safe"}, "..* ..."),
        ("X.*\n...", "--mark X=", {"x": "safe"}, "..* ..."),
        ("..#\n...", "hidden or flagged.*--mark '#=", {"#": "mine"}, "..* ..."),
        ("EEF\nEEE", "hidden or flagged.*--mark F=", {"F": "mine"}, "..* ..."),
        ("EEB\nEEE", "--mark B=", {"B": "mine"}, "..* ..."),
        ("..0\n...", "--mark 0=", {0: "mine"}, "..* ..."),
        ("1m-\n11-", r"'-' at \(0, 2\)", {"-": "safe"}, ".*. ..."),
        ("qze\neem", "title or a row.*--mark q=", {"q": "mine", "z": "safe"}, "*.. ..*"),
        ("ooq\nqoo", "title or a row.*--mark o=", {"o": "safe", "q": "mine"}, "..* *.."),
        ("qzq\n..*", "title or a row", {"q": "safe", "z": "mine"}, ".*. ..*"),
        ("0 1 99\n0 1 1", "--mark 99=", {"99": "mine"}, "..* ..."),
        ("no,yes\nno,no", "no board|title|one cell", {"no": "safe", "yes": "mine"}, ".* .."),
        ("[[0, 1, null]]", "--mark null=", {"null": "mine"}, "..*"),
        ("9 1 1\n1 1 10", "--mark 9=", {"9": "mine", "1": "safe"}, "*.. ..*"),
        ("M,\nM,", "cells or padding.*--mark =safe", {"": "safe"}, "*. *."),
        ("None None 1\n0 0 1", "--mark None=", {"None": "safe", 0: "safe", 1: "mine"}, "..* ..*"),
        ("nan,nan\n.,*", "--mark nan=", {"nan": "safe"}, ".. .*"),
        ("*1 \n11 ", "cells or padding.*--mark =0", {"": "0"}, "*.. ..."),
    ],
)
def test_a_doubtful_mark_is_refused_with_the_option_that_settles_it(
    saved, text, message, marks, rows
):
    with pytest.raises(FormatError, match=message):
        read_layouts(saved(text))
    assert list(map(as_rows, read_layouts(saved(text), marks))) == [rows.split()]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("*2\n11", r"line 1: '2' at \(0, 1\) disagrees with the mines around it, 1 in all"),
        ("BM\n1E", r"line 1: 'B' at \(0, 0\) disagrees"),
        ("0 1 -1\n0 1 -1", "disagrees"),
        ("-1 -1\n-1 -1", "does not say where the mines are"),
        ("3x1x1\n1HF", r"'1' at \(0, 0\) disagrees"),
        ("4x1x1\n?1HF", "marks 2 cells for 1 mines"),
        ("Mines: 2\n..*", "total is 2, but the grid has 1"),
        ("Mines: 2\nOnly 1 mines\n..*", "line 2: it states 1 mines"),
        ('{"mines": 2, "board": ["..*"]}', "total is 2, but the grid has 1"),
        ("3 4\n0 0 1 0\n0 0 0 0", "line 1: the size is given as 3 by 4, but the grid has 2 rows"),
        ("9x9\n....\n...*", "line 1: the size is given as 9 by 9"),
        ("..*\n\n*..\n\n3 3\n", "line 5: no grid follows"),
        ("Board,,\n,,\n,,M", "line 2: .*a gap under the title"),
        ("0,,1\n1,0,0", r"line 1: an empty cell at \(0, 1\)"),
        ("qzwyk\neemee", "line 1: this may be a title or a row"),
        (b"\xa0\xa0EM\n\nEE", "line 1: .*save the file as UTF-8"),
        (b'[["E",\xa0"M"]]', "line 1: .*save the file as UTF-8"),
        (b"..\xa4\n...", "line 1: .*save the file as UTF-8"),
    ],
)
def test_what_a_file_states_must_agree(saved, content, message):
    with pytest.raises(FormatError, match=message):
        read_layouts(saved(content))


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("2,2\nM,E,\nE,E,", "*. .."),
        ("MM \nMM ", "** **"),
        (" M \n M ", ".*. .*."),
        ("0,0,1\n,,\n1,0,0", "..* *.."),
    ],
)
def test_blanks_are_cells_only_where_they_are_no_padding(saved, text, rows):
    assert list(map(as_rows, read_layouts(saved(text)))) == [rows.split()]


def test_any_one_wrong_count_is_found(saved):
    rng = random.Random(1)
    for seed in range(60):
        spec = Spec(rng.randrange(3, 20), rng.randrange(4, 70), 6)
        rows = as_rows(deal(spec, seed=seed, first_click="any"))
        counts = counts_of(rows)
        assert list(map(as_rows, read_layouts(saved(spelled(counts))))) == [rows]
        row, col = rng.choice(np.argwhere(np.array(counts) != "*").tolist())
        counts[row][col] = str((int(counts[row][col]) + rng.randrange(1, 9)) % 9)
        with pytest.raises(
            FormatError, match=rf"line {row + 1}: '.' at \({row}, {col}\) disagrees"
        ):
            read_layouts(saved(spelled(counts)))


def test_a_part_played_board_of_stars_keeps_its_numbers(saved):
    path = saved("01*.\n011.\n")
    assert read_board(path) == board_of("B1ME", "B11E")
    view, mines = read_position(path)
    assert (view.tolist(), mines) == ([[0, 1, HIDDEN, HIDDEN], [0, 1, 1, HIDDEN]], 1)


def test_counts_that_only_annotate_a_layout_are_not_open(saved):
    assert read_board(saved(".1*\n.11")) == board_of("EEM", "EEE")
    assert read_board(saved("1💥💥\n122")) == board_of("EMM", "EEE")
    assert read_board(saved("x,,\n,,x")) == board_of("MEE", "EEM")
    assert (read_position(saved("01*\n011"))[0] == HIDDEN).all()
    assert read_position(saved("01*\n011"), 1)[0].tolist() == [[0, 1, HIDDEN], [0, 1, 1]]


def test_a_board_keeps_marks_of_the_users_own_but_is_then_no_layout(saved):
    assert read_board(saved("Eq?\nEEM")) == board_of("EQ?", "EEM")
    with pytest.raises(FormatError, match="--mark q="):
        read_layouts(saved("Eq?\nEEM"))
    assert read_board(saved("Eq\nEM"), {"q": "mine"}) == board_of("EM", "EM")


def test_unflagged_mines_of_a_mine_file_are_hidden_in_its_position(saved):
    path = saved("3x2x2\n?2H\nm2H")
    assert as_lists(read_layouts(path)) == [[[1, 0, 0]] * 2]
    assert read_position(path)[0].tolist() == [[HIDDEN, 2, HIDDEN]] * 2


def games():
    rng = random.Random(2)
    for seed in range(40):
        game = Game(Spec(rng.randrange(3, 10), rng.randrange(2, 12), 4), seed=seed)
        for _ in range(seed % 7):
            cell = rng.randrange(game.spec.rows), rng.randrange(game.spec.cols)
            rng.choice([game.reveal, game.reveal, game.toggle_flag])(cell)
        yield game


def test_a_printed_game_reads_back():
    for game in games():
        view, mines = parse_position(str(game).encode(), mines=4)
        assert (view.tolist(), mines) == (game.view.tolist(), 4), str(game)


@pytest.mark.parametrize(
    ("closed", "separator", "marks"),
    [
        ("X F ?", "", None),
        ("X F #", ",", None),
        ("x f h", "\t", None),
        ("-3 -2 -1", " ", None),
        ("💥 🚩 ⬜\ufe0f", "", None),
        ("X 10 11", " ", {"10": "flag", 11: "hidden"}),
        ("💥 * x", "", {"x": "hidden", "*": "flag"}),
        ("X ! -", "", {"-": "hidden", "!": "flag"}),
    ],
)
def test_a_position_reads_in_any_alphabet(closed, separator, marks):
    spelling = [*"012345678", *closed.split()]
    for game in games():
        text = spelled([[spelling[value] for value in row] for row in game.view], separator)
        assert parse_position(text.encode(), "", 4, marks)[0].tolist() == game.view.tolist(), text


def test_a_missing_total_is_told_from_other_errors():
    with pytest.raises(MissingTotal, match=r"^pasted: .*--mines N"):
        parse_position(b"1 -1\n1 -1", "pasted")
    for data in (b"Mines: 1\n1 ?\n1 F", b'{"board": ["1?", "1F"], "mines": 1}'):
        view, mines = parse_position(data)
        assert (view.tolist(), mines) == ([[1, HIDDEN], [1, FLAG]], 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2x1x1\n1H", "states 1 mines, but 3 were given"),
        ("B1M", "total is 3, but the grid has 1"),
        ("1?\n1?", "3 mines do not fit in the 2 closed cells"),
        ("..1F\n....\n.2..", r"'2' at \(2, 1\) exceeds the closed cells.*--mark \.="),
        ("01F.\n01..", r"'\.' at \(0, 3\) has no known meaning"),
        ("1x\nxx\nxx", r"--mark x="),
        ("⬛1⬜\n⬛1⬜", "'⬛' at .* has no known meaning"),
        ("A,B,C\n?,?,?\n?,1,?", "labels of the columns"),
        ("0 ? ?\n1 ? 1\n2 ? ?", "labels of the rows"),
        ("0 1 2 3\n? ? ? ?", "labels"),
    ],
)
def test_a_doubtful_position_is_refused(text, message):
    with pytest.raises(FormatError, match=message) as caught:
        parse_position(text.encode(), mines=3)
    assert not isinstance(caught.value, MissingTotal)


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"marks": {"x": "bomb"}}, ValueError),
        ({"marks": {"1": "mine", 1: "safe"}}, ValueError),
        ({"marks": "x=hidden"}, TypeError),
        ({"marks": {None: "mine"}}, TypeError),
        ({"mines": -1}, ValueError),
        ({"mines": 1.5}, TypeError),
    ],
)
def test_bad_options_are_refused(options, error):
    with pytest.raises(error, match=r"mark|meaning|mines"):
        parse_position(b"1?", **options)


@pytest.mark.parametrize(
    "array",
    [
        np.array(BINARY) == "1",
        (np.array(BINARY, np.uint8) * np.arange(1, 5, dtype=np.uint8)).view(bool),
        np.asfortranarray(np.array(BINARY, ">i2")),
        np.array(swapped(COUNTS, {"*": "-1"}), np.float32),
        np.array(swapped(COUNTS, {"*": "9"}), np.uint8),
        np.array(COUNTS),
        np.array(COUNTS, "S1"),
        to_cells(swapped(ROWS, {"*": "M", ".": "E"})),
    ],
    ids=lambda array: str(array.dtype),
)
def test_arrays_and_stacks(saved, array):
    assert list(map(as_rows, read_layouts(saved(npy(array))))) == [ROWS]
    assert list(map(as_rows, read_layouts(saved(npy([array] * 3), "a.npy")))) == [ROWS] * 3


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (npy(np.array([[print]]), allow_pickle=True), "allow_pickle=False"),
        (npy([0, 1]), r"not \(2,\)"),
        (npy([[0.5, 1]]), r"'0.5' at \(0, 0\)"),
        (npy([[0, 1]])[:-1], "not a readable"),
        (npy([[0, 1]]) * 2, "more after its array"),
        (npy([[0, 1]]).replace(b"(1, 2), }" + b" " * 12, b"(99999999999, 1, 2),}"), "readable"),
        (npy([[0, 1]])[:20], "not a readable"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else value,
)
def test_a_bad_array_is_refused(saved, data, message):
    with pytest.raises(FormatError, match=message):
        read_layouts(saved(data))


def test_public_habits():
    for name, case in corpus("everyday/expected.json").items():
        path, marks = corpus_path(f"everyday/{name}"), case.get("marks")
        if "raises" in case:
            with pytest.raises(FormatError):
                read_layouts(path)
        elif "layout" in case:
            assert list(map(as_rows, read_layouts(path, marks))) == [case["layout"]], name
        else:
            view, mines = read_position(
                path, case["mines"] if "give_mines" in case else None, marks
            )
            assert (np.maximum(view, HIDDEN).tolist(), mines) == (case["view"], case["mines"]), name
