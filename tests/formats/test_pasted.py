"""Boards as programs, notebooks and chats print them."""

import json
import random
import re
import sys

import numpy as np
import pytest

from fastmines import FormatError, Game, Spec, deal, read_layouts, read_position
from fastmines import _formats as formats
from fastmines._formats.marks import marks_from
from fastmines.files import parse_position
from tests.formats.conftest import as_rows, counts_of, npy
from tests.support import corpus, corpus_path

ROWS = ["..*.", "....", "*..*"]
BITS = [[int(cell == "*") for cell in row] for row in ROWS]
CELLS = list(map(list, ROWS))
STARS = "..*.\n....\n*..*\n"
VIEW = [[0, 1, -1, -1], [1, 2, -1, -1], [-1, -1, -1, -1]]


def rows_in(saved, text, name="file", **options):
    return list(map(as_rows, read_layouts(saved(text, name), **options)))


def lines_of(rows, spell=repr):
    return "".join(f"{spell(row)}\n" for row in rows)


def test_public_prints():
    for name, case in corpus("pasted/expected.json").items():
        path, marks = corpus_path(f"pasted/{name}"), case.get("marks")
        if "raises" in case:
            with pytest.raises(FormatError, match="cut short"):
                read_layouts(path)
        elif "layout" in case:
            assert list(map(as_rows, read_layouts(path, marks))) == [case["layout"]], name
        else:
            mines = case["mines"] if "give_mines" in case else None
            view, mines = read_position(path, mines, marks)
            assert (view.tolist(), mines) == (case["view"], case["mines"]), name


@pytest.mark.parametrize("spell", [str, repr])
@pytest.mark.parametrize("dtype", [bool, np.int8, float, str])
@pytest.mark.parametrize("shape", [(40, 40), (6, 200), (300, 4), (20, 8, 8)])
def test_a_print_that_numpy_shortened_is_refused_with_the_cure(saved, spell, dtype, shape):
    array = np.zeros(shape, int).astype(dtype)
    with pytest.raises(FormatError, match=r"cut short at \.\.\..*print\(array\.tolist\(\)\)"):
        read_layouts(saved(spell(array)))
    assert np.array(read_layouts(saved(str(array.tolist())))).size == array.size


def test_tables_of_pandas_read_back_unless_it_shortened_them(saved):
    pd = pytest.importorskip("pandas")
    layout = deal(Spec(70, 30, 300), seed=1)
    for frame in (pd.DataFrame(layout), pd.DataFrame(layout.astype(int))):
        named = frame.rename_axis("row")
        for text in (frame.to_string(), frame.to_csv(), named.to_csv(), frame.to_csv(sep="\t")):
            assert rows_in(saved, text) == [as_rows(layout)]
        for text in (named.to_string(), named.rename_axis(columns="col").to_string()):
            assert rows_in(saved, text) == [as_rows(layout)]
        narrow, short = frame.iloc[:, :3], frame.iloc[:5]
        cut = [frame.to_string(max_rows=9, max_cols=9), narrow.to_string(max_rows=9)]
        for text in (*cut, short.to_string(max_cols=9), short.to_string(line_width=50)):
            with pytest.raises(FormatError, match=r"cut short.*to_string"):
                read_layouts(saved(text))


@pytest.mark.parametrize(
    "row", ["A*Cd", "Ab.d", "Qz*y", "*Abc", "Abc.", "A1Cd", "abcd", "*Abc*", "A*C d", " Q*z "]
)
def test_a_line_that_could_be_a_row_is_never_dropped(saved, row):
    below = "*   *" if " " in row else "." * len(row)
    with pytest.raises(FormatError, match="line 1: this may be a title or a row"):
        read_layouts(saved(f"{row}\n{below}\n{below}\n"))


@pytest.mark.parametrize("text", ["#100\n1100", "#1\n11", "# 1\n1 1", "# 1"])
def test_a_row_that_looks_like_a_numbered_title_stays(text):
    assert parse_position(text.encode(), mines=1)[0][0, :2].tolist() == [-1, 1]


@pytest.mark.parametrize("text", ["Board: [0, 1]\n[0, 0]", "first array([0, 1])\narray([0, 0])"])
def test_a_row_behind_words_is_not_dropped_as_a_title(saved, text):
    with pytest.raises(FormatError, match="line 1: this may be a title or a row"):
        read_layouts(saved(f"{text}\n[1, 0]"))


@pytest.mark.parametrize(
    "title",
    [
        *("Test", "Board", "board", "Map:", "Field #1:", "Level-1", "Level_1"),
        *("**Board**", "*Easy*", "__Expert__", "board.txt", "game1.csv"),
    ],
)
def test_plain_words_are_a_title_at_any_width(saved, title):
    row = "*".ljust(len(title), ".")
    assert rows_in(saved, f"{title}\n{row}\n{row}\n") == [[row, row]]


SPELLINGS = [
    *(spell(np.array(BITS, dtype)) for spell in (str, repr) for dtype in (bool, "i1", "f4", "O")),
    *(spell(np.array(CELLS, dtype)) for spell in (str, repr) for dtype in "US"),
    repr([list(row) for row in np.array(BITS, np.int8)]),
    repr([list(row) for row in np.array(BITS, bool)]),
    repr(list(np.array(BITS))),
    repr(tuple(map(tuple, BITS))),
    f"tensor({BITS}, dtype=torch.int8)",
    f"Out[3]: \n{np.array(BITS)!r}",
    f">>> game.layout\n{np.array(BITS)!r}",
    f">>> a\n{np.array(BITS)!r}\n>>> ",
    repr({"note": "[1 2] or ['x']", "rows": CELLS}),
    f"[Easy]\n{ROWS}",
    f"field = {CELLS}",
    f"    self.mine_map = np.array(\n        {BITS},  # by row\n  dtype=int,\n)",
    f"n = 4\nmines = 3\ngrid = {ROWS}",
    f"Board: {BITS}",
    f"Help:\n```python\n{BITS}\n```\nWhich cell is safe?",
    repr({"seed": None, "rows": CELLS, "won": False}),
    lines_of(BITS),
    lines_of(CELLS),
    lines_of(np.array(BITS), str),
    lines_of(BITS, "{},".format),
    lines_of([[int(x) if x != "*" else x for x in row] for row in counts_of(ROWS)]),
]


@pytest.mark.parametrize("text", SPELLINGS)
def test_spellings_of_python_and_numpy(saved, text):
    assert rows_in(saved, text) == [ROWS]


def test_a_blank_line_parts_grids_of_one_list_a_line(saved):
    assert rows_in(saved, f"{lines_of(BITS)}\n{lines_of(BITS[1:])}") == [ROWS, ROWS[1:]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[0, 1]] * 2", r"'\*' is no plain value"),
        ("[[0]*3, [1]*3]", r"'\*3' is no plain value"),
        ("np.flipud([[0, 1], [0, 0]])", "'np.flipud.' is no plain value"),
        ("np.array([[0, 1], [0, 0]]).T", "'.T' is no plain value"),
        ("[[0, 1], [0, 0]][::-1]", "':' is no plain value"),
        ("[[0, print('run')]]", "nothing is evaluated"),
        ("[[0, f'{print(1)}']]", "nothing is evaluated|no known meaning"),
        ("[[0, 2-1]]", "'2-1' is no plain value"),
        ("[['.', '.' '*'],\n['.', '.', '*']]", "line 1: a comma is missing"),
        ("[[0, 1]]\nsaved", "line 2: there is no board here"),
        ("[0, 1] x\n[1, 0]\n0", "not a list|but the first has"),
        ("[['.',\n'*'],\n['.',\n'*'], 1-1]", "line 4: '1-1' is no plain value"),
        ("[[0,,1]]", "comma is missing or doubled"),
        ("[[0, 1],\n[0, 1]", "ends before its brackets are closed"),
        ("[0][1]\n[1][0]", "row 1 is not a list"),
        ("[['.', '*'],\n['.']]", "line 2: row 1 has 1 cells"),
        ("grid = " + "(" * 10**6, "nested too deeply"),
        ("[[" + "-" * 10**4 + "1]]", "no plain value"),
        ("[[" + "1" * 10**4 + "]]", "no plain value"),
    ],
    ids=lambda value: value[:30],
)
def test_python_is_parsed_and_never_evaluated(saved, capsys, text, message):
    with pytest.raises(FormatError, match=message):
        read_layouts(saved(text))
    assert not capsys.readouterr().out


@pytest.mark.parametrize(
    "text",
    [
        "  0 1 2 3\n0 0 1 ? ?\n1 1 2 ? ?\n2 ? ? ? ?",
        "0 1 2 3\n0 0 1 ? ?\n1 1 2 ? ?\n2 ? ? ? ?",
        "My game\n3 4\n   A B C D\n1: 0 1 ? ?\n2: 1 2 ? ?\n3: ? ? ? ?\n3 left to flag",
        "x 1 2 3 4\na . 1 # #\nb 1 2 # #\nc # # # #",
        "  0123\n0 01??\n1 12??\n2 ????",
        "  1 2 3 4\n1   1 ? ?\n2 1 2 ? ?\n3 ? ? ? ?",
        "  | 0 1 2 3\n--+--------\n0 | 0 1 ? ?\n1 | 1 2 ? ?\n2 | ? ? ? ?",
        "   0123\n  +----+\n0 | 1??|\n1 |12??|\n2 |????|\n  +----+",
        "| | a | b | c | d |\n|-|:-:|-|-|-|\n| 1 | | 1 | ? | ? |\n|2|1|2|?|?|\n|3|?|?|?|?|",
        "┏━┳━┳━┳━┳━┓\n┃ ┃0┃1┃2┃3┃\n┡━╇━╇━╇━╇━┩\n│0│0│1│?│?│\n│1│1│2│?│?│\n│2│?│?│?│?│\n└─┴─┴─┴─┴─┘",
        "| |**A**|**B**|**C**|**D**|\n|-|-|\n|**1**|0|1|?|?|\n|**2**|1|2|?|?|\n|**3**|?|?|?|?|",
        "Game;;;;\n;;;;\n;A;B;C;D\n1;;1;?;?\n2;1;2;?;?\n3;?;?;?;?\n;;;;\n",
        '"","0","1","2","3"\n"0",0,1,-1,-1\n"1",1,2,-1,-1\n"2",-1,-1,-1,-1',
    ],
)
def test_a_top_row_and_a_left_column_that_count_up_are_labels(text):
    assert parse_position(text.encode(), mines=3)[0].tolist() == VIEW


def test_letters_count_on_past_z(saved):
    labels = [*"ABCDEFGHIJKLMNOPQRSTUVWXYZ", "AA", "AB"]
    text = f",{','.join(labels)}\n1{',*' * 28}\n2{',' * 28}\n"
    assert rows_in(saved, text, "a.csv") == [["*" * 28, "." * 28]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("  0 1 2\n0 . . *\n1 . .\n2 . . .", "line 3: row 1 has 2 cells, but the first has 3"),
        (",0,1,2\n0,0,0,1\n2,0,0,0\n", "labels of the columns"),
        (",0,1\n1,0,0\n", "an empty cell"),
    ],
)
def test_a_labelled_table_must_be_whole(saved, text, message):
    with pytest.raises(FormatError, match=message):
        read_layouts(saved(text))


@pytest.mark.parametrize("separator", ["", " ", ","])
def test_no_small_layout_of_0_and_1_is_taken_for_labels_or_a_header(separator):
    for rows, cols in [(1, 1), (1, 3), (3, 1), (2, 2), (2, 3), (3, 2), (3, 3)]:
        for number in range(2 ** (rows * cols)):
            bits = f"{number:0{rows * cols}b}"
            text = lines_of(re.findall("." * cols, bits), separator.join)
            grid = formats.parse(text.encode()).only_grid()
            assert (grid.shape, grid.layouts.tobytes()) == ((rows, cols), bytes(map(int, bits))), (
                text
            )


def test_all_that_a_game_prints_reads_back():
    rng = random.Random(3)
    sizes = [(1, 2), (2, 1), (1, 12), (12, 1), (2, 2), (3, 3), (9, 9), (11, 11), (16, 30), (3, 102)]
    for seed in range(200):
        rows, cols = sizes[seed % len(sizes)]
        game = Game(Spec(rows, cols, mines := 1 + rows * cols // 8), seed=seed, first_click="any")
        for _ in range(seed % 9):
            cell = rng.randrange(rows), rng.randrange(cols)
            rng.choice([game.reveal, game.reveal, game.toggle_flag])(cell)
        if seed % 7 == 1 and game.layout is not None:
            for cell in np.argwhere(~game.layout):
                game.reveal(cell)
        shown = [game.to_text(mines=mines) for mines in (None, False, True)]
        for text in (str(game), *shown, str(game.view), repr(game.view)):
            view, _ = parse_position(text.encode(), mines=mines)
            assert view.tolist() == game.view.tolist(), text


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("grid", [STARS, lines_of(BITS, lambda row: " ".join(map(str, row)))])
@pytest.mark.parametrize(
    "header", ["3 4", "4 3", "3\n4", "3 4\n3", "3\n4\n3", "1\n3 4", "1\n\n3 4 3", "1 3 4 3", "3"]
)
def test_numbers_that_fit_the_grid_are_a_header(saved, header, grid, gap):
    assert rows_in(saved, f"{header}\n{gap}{grid}") == [ROWS]


@pytest.mark.parametrize(
    ("text", "grids"),
    [
        ("2\n3\n..*\n..*\n**.\n2\n.*\n..", ["..* ..* **.", ".* .."]),
        ("2\n2 2\n0 1\n1 0\n2 2\n1 1\n0 0", [".* *.", "** .."]),
        ("2\nCase 1\n1 3 1\n001\nCase 2\n2 3 2\n100\n001", ["..*", "*.. ..*"]),
        ("3\n\n;;1\n;;1\n;1;", ["..* ..* .*."]),
        ("2\n\n.*\n\n*.", [".*", "*."]),
        ("3 3 1\n. * .\n. . .\n. . .", [".*. ... ..."]),
        ("3x3\nEEE\nEEE\nEEM", ["... ... ..*"]),
        ("2 3 2\n* * *\n2 3 2", ["... *** ..."]),
        ("1\n\n0 1\n1 0", [".* *."]),
        ("1 9\n\n" + ".\n" * 9, [". " * 9]),
        ("10 1 0\n\n..........", [".........."]),
        ("1 9\n\n9 1", [".*", "*."]),
        ("2024-05-01\n9,9,0\n" + ",,,,,,,,\n" * 9, ["......... " * 9]),
        ("1x1\n0\n\n1x2\n01", [".", ".*"]),
        ("1 2\n| 1 | 10 |\n\n1 3\n|  0 |\n|  1 |\n| 10 |", [".*", ". . *"]),
        ("Map  \n  \n2\n+--+\n|  |\n|* |\n+--+", [".. *."]),
    ],
)
def test_numbers_are_rows_where_they_can_be_and_else_headers(saved, text, grids):
    assert rows_in(saved, text) == [grid.split() for grid in grids]


@pytest.mark.parametrize(
    ("text", "rows"),
    [("111  1 ", ["***..*."]), ("1 1 \n 1 1", ["*.*.", ".*.*"]), ("|11|\n|  |", ["**", ".."])],
)
def test_uneven_spaces_among_ones_need_a_meaning(saved, text, rows):
    with pytest.raises(FormatError, match="spaces may be cells or padding"):
        read_layouts(saved(text))
    assert rows_in(saved, text, marks={" ": "safe", "1": "mine"}) == [rows]


@pytest.mark.parametrize(
    ("header", "total"),
    [("3 4\n5", 5), ("1\n3 4 5", 5), ("5", 5), ("1\n5", 5), ("1", None), ("1\n3 4", None)],
)
def test_a_header_gives_a_total_only_where_it_is_no_count_of_cases(header, total):
    text = f"{header}\n01??\n12??\n????"
    view, mines = parse_position(text.encode(), needs_total=False)
    assert (view.tolist(), mines) == (VIEW, total)


@pytest.mark.parametrize("header", ["2\n3 4", "3 5\n3", "3 4\n2", "3 4 3\n3", "99", "4 0"])
def test_numbers_that_do_not_fit_are_refused(saved, header):
    with pytest.raises(FormatError, match=r"(does not fit:|0, but) the grid has|total is 2, but"):
        read_layouts(saved(f"{header}\n{STARS}"))


def test_the_one_grid_of_an_object_is_its_board(saved):
    others = {"size": [3, 4], "moves": ["L(1,1)"], "log": [["open", 1, 1]], "tags": ["easy"]}
    for grid in (BITS, ROWS, CELLS):
        assert rows_in(saved, json.dumps({**others, "field": grid})) == [ROWS]


def test_a_key_picks_one_of_several_grids(saved):
    path = saved(json.dumps({"seen": VIEW, "truth": BITS}))
    with pytest.raises(FormatError, match=r"several grids: 'seen', 'truth'\. .*--key NAME"):
        read_layouts(path)
    assert as_rows(read_layouts(path, key="truth")[0]) == ROWS
    assert read_position(path, 3, key="seen")[0].tolist() == VIEW
    with pytest.raises(FormatError, match="no grid called 'other', only 'seen', 'truth'"):
        read_layouts(path, key="other")
    with pytest.raises(TypeError, match="key"):
        read_layouts(path, key=1)
    both = json.dumps({"solved": BITS[1:], "board": BITS})
    assert (rows_in(saved, both), rows_in(saved, both, key="solved")) == ([ROWS], [ROWS[1:]])


@pytest.mark.parametrize("name", ["file", "a.jsonl"])
def test_json_lines_is_a_list_of_objects(saved, name):
    games = [{"map": BITS, "mines": 3, "click": [0, 1]}, {"map": BITS[1:], "mines": 2}]
    for text in (lines_of(games, json.dumps), json.dumps(games, indent=1)):
        assert rows_in(saved, text, name) == [ROWS, ROWS[1:]]
        assert formats.parse(text.encode()).starts() == [(0, 1), None]
    with pytest.raises(FormatError, match="line 3: there is no board"):
        read_layouts(saved(lines_of([*games, {"mines": 1}], json.dumps), name))


@pytest.mark.parametrize(
    "url", ["https://puzz.link/p?mines/4/3/01h12l", "http://pzv.jp/p.html?mines/4/3/01h12l/"]
)
def test_a_puzzle_link_is_a_position_with_no_total(url):
    view, mines = parse_position(f"Try this:\n{url}".encode(), needs_total=False)
    assert (view.tolist(), mines) == (VIEW, None)


@pytest.mark.parametrize(
    ("body", "message"),
    [("4/3/01h12", "has 6 cells"), ("4/3/01h12m", "has 13 cells"), ("2/1/.g", r"'\.' is not")],
)
def test_a_puzzle_link_must_give_every_cell(body, message):
    with pytest.raises(FormatError, match=message):
        parse_position(f"https://puzz.link/p?mines/{body}".encode(), mines=1)


@pytest.mark.parametrize("name", ["file", "a.txt", "a.csv", "a.json", "a.mbf", "a.avf", "a.npy"])
@pytest.mark.parametrize(
    "start", [b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff\xe0", b"GIF89a", b"BM6\1\0\0", b"RIFF1234WEBP"]
)
def test_an_image_is_named_as_one(saved, name, start):
    with pytest.raises(FormatError, match="this is an image"):
        read_layouts(saved(start + bytes(9) + bytes(range(256)), name))


@pytest.mark.parametrize(
    "text", ["#\xa01\xa0#\n# 1 #", "Jeu été\n.\xa0*", "field =\xa0[[0, 1]]", "\xa0\xa0\xa01\n??11"]
)
def test_a_no_break_space_in_windows_1252_is_named(saved, text):
    with pytest.raises(FormatError, match=r"0xA0 .*Windows-1252, a no-break space.* as UTF-8"):
        read_layouts(saved(text.encode("cp1252")))


def test_a_message_quotes_only_what_the_file_has():
    rng, samples = random.Random(4), [*SPELLINGS, "| 0 | 1 |\n|   | * |", "E,M\nE,E", "2 2\n.*\n.."]
    for _ in range(1500):
        data = bytearray(rng.choice(samples).encode())
        data[rng.randrange(len(data))] = rng.choice(b"q,'\" \n(]\xa0\xe9-")
        try:
            formats.parse(bytes(data)).layouts()
        except FormatError as error:
            cause = error.cause
        else:
            continue
        assert cause.isascii(), data
        assert "\\u" not in cause, data
        assert all(mark.encode() in data for mark in re.findall(r"'([^\w\\])'", cause)), data


def test_an_error_has_its_place_and_its_advice_as_data(saved):
    with pytest.raises(FormatError) as caught:
        read_layouts(saved("...\n..@"))
    assert (caught.value.cell, caught.value.mark) == ((1, 2), "@")
    assert caught.value.cause.endswith("file: line 2: '@' at (1, 2) has no known meaning")
    advised = re.search(r"--mark (\S+)", caught.value.advice)[1].replace("MEANING", "mine")
    assert marks_from([advised]) == {"@": "mine"}
    with pytest.raises(FormatError, match="row 1 has") as caught:
        read_layouts(saved("...\n.."))
    assert (caught.value.row, caught.value.advice) == (1, "")


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("x=hidden,.=0", {"x": "hidden", ".": "0"}),
        (" x = hidden; '#=flag' =0 ", {"x": "hidden", "#": "flag", "": "0"}),
        (",=safe,==mine", {",": "safe", "=": "mine"}),
        ("", {}),
    ],
)
def test_marks_as_people_type_them(text, marks):
    assert marks_from([text]) == marks


@pytest.mark.parametrize("text", ["x", "x=hidden y", "a=b=mine", "x=hidden.=0", "x=mine x=safe"])
def test_marks_that_could_mean_something_else_are_refused(text):
    with pytest.raises(ValueError, match=r"MARK=MEANING|two meanings"):
        marks_from([text])


def test_a_stack_of_counts_is_checked_grid_by_grid(saved):
    layouts = deal("beginner", 5, seed=2)
    counts = np.array([counts_of(as_rows(layout)) for layout in layouts])
    stack = np.where(layouts, "-1", counts).astype(int)
    read = read_layouts(saved(npy(stack)))
    assert (read == layouts).all()
    assert all(layout.flags.writeable and layout.flags.c_contiguous for layout in read)
    row, col = np.argwhere(stack[3] == 0)[0]
    stack[3, row, col] = 1
    with pytest.raises(FormatError, match=rf"'1' at \({row}, {col}\) disagrees"):
        read_layouts(saved(npy(stack)))


@pytest.mark.parametrize("value", [256, -255, 0.5, np.nan, np.inf, sys.maxsize])
def test_a_value_that_is_no_byte_is_not_taken_for_one(saved, value):
    with pytest.raises(FormatError, match=r"at \(0, 1\).* no known meaning"):
        read_layouts(saved(npy([[0, value, 1]])))
