import os
import random
import tracemalloc

import numpy as np
import pytest

from fastmines import (
    FLAG,
    HIDDEN,
    FormatError,
    Spec,
    deal,
    read_board,
    read_layouts,
    read_position,
    write_layouts,
)
from fastmines import _formats as formats
from tests.formats.conftest import as_lists
from tests.support import board_of, corpus, corpus_path, needs_posix

LAYOUT = [[0, 0, 1], [1, 0, 0]]
CLEAN = {
    "board.txt": "EEM\nMEE\n",
    "stars.txt": "..*\n*..\n",
    "digits.txt": "001\n100\n",
    "board.csv": "E,E,M\nM,E,E\n",
    "layout.tsv": "0\t0\t1\n1\t0\t0\n",
    "board.json": '[["E","E","M"],\n["M","E","E"]]\n',
    "counted.txt": "2 3\n..*\n*..\n0 0\n",
    "hex.txt": "03 02 00 02 02 00 00 01\n",
    "link.txt": "https://example.org/#/?b=32&m=60\n",
    "flags.mine": "3x2x2\nHHF\nFHH\n",
}
VARIATIONS = {
    "clean": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "unmarked UTF-16": lambda text: text.encode("utf-16-be"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "blank lines": lambda text: f"\n\n{text}\n \n".encode(),
    "lower case": lambda text: text.lower().encode(),
    "single quotes": lambda text: text.replace('"', "'").encode(),
    "title": lambda text: f"My best board, 2024\n{text}".encode(),
    **{
        title: lambda text, title=title: f"{title}\n\n{text}".encode()
        for title in ["Test", "# 1", "16x30", "2024-05-01"]
    },
    "fence": lambda text: f"Look at this:\n```text\n{text}```\n".encode(),
    "Cyrillic Windows title": lambda text: "Поле\n\n".encode("cp1251") + text.encode(),
    "unmarked UTF-32": lambda text: text.encode("utf-32-le"),
    "Windows title": lambda text: f"Première partie\n\n{text}".encode("cp1252"),
}


@pytest.mark.parametrize("name", CLEAN)
@pytest.mark.parametrize("variation", VARIATIONS)
def test_everyday_variations_read_as_the_clean_file(saved, name, variation):
    content = VARIATIONS[variation](CLEAN[name])
    assert as_lists(read_layouts(saved(content, name))) == [LAYOUT]
    assert read_board(saved(content)) == board_of("EEM", "MEE")


@pytest.mark.parametrize("separator", [" ", ",", ", ", ";", "\t"])
@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("", "EEM MEE"),
        ("", "..* *.."),
        ("", "12* *21"),
        ("", "001 100"),
        ("2 3\n", "..* *.."),
        ("3x2x2\n", "HHF FHH"),
    ],
)
def test_cells_may_be_parted(saved, separator, header, rows):
    text = header + "\n".join(separator.join(row) for row in rows.split())
    assert as_lists(read_layouts(saved(text))) == [LAYOUT]


@pytest.mark.parametrize(
    "text",
    [
        '["EEM", "MEE"]',
        '{"click": [0, 1], "board": [[0, 0, 1], [1, 0, 0]], "name": "Ada\'s"}',
        "Input: board = [['E','E','M'],['M','E','E'],], click = [0,1]",
        '[["E","E","M"],["M","E","E"]]\n[0,1]',
        "[[False, False, True], [true, false, false]]",
        "FALSE;FALSE;TRUE\nTRUE;FALSE;FALSE\n;;\n",
        "0.0 0.0 1.0\n1.000e+00 0.0 0.0",
        "Board,,,\n,,,\n,E,E,M,\n,M,E,E,",
        "'E','E','M'\n'M','E','E'",
        ",,*\n*,,",
        "  *\n*  ",
        "12*  \n*21  ",
        "Expert\n  EEM\n  MEE",
        "Field #1:\n12*\n*21",
        "Set\nEEM\nMEE",
        'Input: board = ["EEM","MEE"], click = [0,1]\nOutput: ["E2M","MEE"]',
    ],
)
def test_other_spellings(saved, text):
    assert as_lists(read_layouts(saved(text))) == [LAYOUT]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("* *\n   \n\n \n", [[[1, 0, 1], [0, 0, 0]], [[0]]]),
        ("*1 \n221\n1*1", [[[1, 0, 0], [0, 0, 0], [0, 1, 0]]]),
        ("1*1 1*\n111 11", [[[0, 1, 0, 0, 0, 1], [0] * 6]]),
        ("*.\n \n\n.\n*", [[[1, 0]], [[0], [1]]]),
        ("0 1\n1 0", [[[0, 1], [1, 0]]]),
        ("232\n***\n232", [[[0] * 3, [1] * 3, [0] * 3]]),
        ("0 0\n", []),
        ("?b=811&m=" + "0" * 18, [[[0] * 8] * 11]),
    ],
)
def test_spaces_blank_lines_and_sizes_mean_what_the_format_says(saved, text, expected):
    assert as_lists(read_layouts(saved(text))) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no board"),
        ("EEM\nEE\n", "line 2: row 1 has 2 cells"),
        ("EQ\nEEM\n", "line 2: row 1 has 3 cells"),
        ("* *\n*\n", "line 2: row 1 has 1 cells"),
        ("EM\n.*\n", r"line 2: '\.'"),
        ("*1 \n11 \n", "line 1: its spaces may be cells or padding"),
        ("LEVEL\nEEMEE\n", "line 1: this may be a title or a row"),
        ("1,2,3\nE,E,M\n", "line 1: .*labels"),
        ("a,b,c\nE,E,M\n", "line 1: .*labels"),
        ("E,E,M\nE,,E\n", "line 2: an empty cell"),
        ("NaN,0,1\n1,0,0\n", "line 1: 'NaN' is not one cell"),
        ("NaN 0 1\n1 0 0\n", "line 1: this may be a title or a row"),
        ("..ac\n*...\n", "line 1: this may be a title or a row"),
        ("E,EE\n", "line 1: 'EE' is not one cell"),
        ("012\n", "line 1: '2'"),
        ('[["E"],\n["E","E"]]', "line 2: row 1 has 2 cells"),
        ('[["E"],\n[null]]', "line 2: 'null' .*--mark null="),
        ('{"board": [["E"]], "click": [0.5, 0]}', "two integers"),
        ('{"board": [["E"]], "board": [["M"]]}', "more than one board"),
        ("[" * 200_000, "nested too deeply"),
        ("3 2\n..*\n*..\n0 0", "line 2: row 0 has 3 cells, but the header gives 2"),
        ("3 1\n.\n", "line 1: the header gives 3 rows, but 1 follow"),
        ("99999999 99999999\n.\n", "line 1: .*67108864 cells"),
        ("1 1\n.\n0 0\n1 1", "line 4: there is more"),
        ("2x3x2\nHHF\nFHH", "line 2: row 0 has 3 cells"),
        ("99999x99999x1\nH", "line 1: .*67108864 cells"),
        ("3x2x2\nHHH\nFHH", "does not say where the mines are"),
        ("?b=9999999999&m=0", "line 1: .*67108864 cells"),
        ("?b=32&m=6", "line 1: .*m is 2 characters"),
        ("?b=32&m=61", "past the last cell"),
        ("03 02 00 02 02 00", "has 8 bytes, not 6"),
        (bytes([3, 2, 0, 1, 0, 2]), r"mine 1 is at \(2, 0\), outside"),
        (bytes([3, 2, 0, 2, 1, 1, 1, 1]), "mine 2 repeats"),
        (bytes([9, 9, 9, 9, 9, 5, 1, 1]), "ends at byte 8"),
        (b"..\n.\x1b[0m", "line 2: the byte 0x1B is not text"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_or_ambiguous_file_is_refused_with_the_place_and_cause(saved, content, message):
    with pytest.raises(FormatError, match=f"file: .*{message}"):
        read_layouts(saved(content))


@pytest.mark.parametrize("cols", range(38, 46))
def test_a_long_row_of_truth_values_is_no_title(saved, cols):
    text = " " * (cols % 6) + " ".join(["False"] * cols)
    assert as_lists(read_layouts(saved(f"{text}\n{text}"))) == [[[0] * cols] * 2]


def test_a_path_that_names_a_folder_is_not_written(tmp_path):
    with pytest.raises(IsADirectoryError):
        write_layouts(f"{tmp_path}/new/", LAYOUT, format="text")
    assert not list(tmp_path.iterdir())


def test_an_empty_row_within_a_table_is_refused(saved):
    with pytest.raises(FormatError, match="line 2: a table holds one grid"):
        read_layouts(saved("E,M\n,\nE,E\n", "board.csv"))


def test_a_file_past_the_limit_is_refused_unread(saved):
    path = saved("")
    os.truncate(path, 2**28 + 1)
    tracemalloc.start()
    with pytest.raises(FormatError, match="256 MiB"):
        read_board(path)
    assert tracemalloc.get_traced_memory()[1] < 10**6
    tracemalloc.stop()


def test_a_part_played_board_keeps_its_cells_and_marks(saved):
    assert read_board(saved("b1f\nB1x")) == board_of("B1F", "B1X")
    assert read_board(saved('[["1"]]')) == [["1"]]
    with pytest.raises(FormatError, match="expected one board, but found 2"):
        read_board(saved("E\n\nE"))


def test_positions(saved):
    view, mines = read_position(saved("4x2x3\n01FO\n8HI?"))
    assert (view.tolist(), mines) == ([[0, 1, FLAG, FLAG], [8, HIDDEN, HIDDEN, HIDDEN]], 3)
    view, mines = read_position(saved("B1M\nB1E"))
    assert (view.dtype, view.tolist(), mines) == (np.int8, [[0, 1, HIDDEN]] * 2, 1)
    with pytest.raises(FormatError, match="mine total is unknown"):
        read_position(saved("B1F\nB1E"))


def test_public_cases(saved):
    for case in corpus("layouts.json"):
        content = corpus_path(case["file"]).read_bytes() if "file" in case else case["text"]
        expected = [[[cell == "*" for cell in row] for row in case["rows"]]]
        for name in ("file", os.path.basename(case.get("file", "pasted.txt"))):
            assert as_lists(read_layouts(saved(content, name))) == expected
    view, mines = read_position(corpus_path("files/tall.mine"))
    (layout,) = read_layouts(corpus_path("files/tall.mbf"))
    assert ((view == FLAG).tolist(), mines) == (layout.tolist(), 7)


@pytest.mark.filterwarnings("ignore:the sites that take links")
@pytest.mark.parametrize("name", formats.WRITABLE)
def test_every_writer_round_trips(tmp_path, name):
    rng, suffix = random.Random(name), formats.FORMATS[name].suffixes.split()[0]
    sides = [1, 1, 2, 2, 3, 4, 9, 10, 13, 16, 30, 32, 101, 255]
    for seed in range(120):
        rows, cols = rng.choice(sides), rng.choice(sides[:-2] if seed % 9 else sides)
        mines = rng.choice([0, rng.randrange(rows * cols)])
        layout = deal(Spec(rows, cols, mines), seed=seed, first_click="any") ^ (seed % 7 == 0)
        path = tmp_path / f"layout{suffix}"
        write_layouts(path, layout)
        assert as_lists(read_layouts(path)) == [layout.tolist()]
        assert as_lists(read_layouts(path.replace(tmp_path / "plain"), format=name)) == [
            layout.tolist()
        ]


def test_a_link_too_large_for_the_sites_is_written_with_a_warning(tmp_path, recwarn):
    write_layouts(tmp_path / "a.link", np.zeros((100, 100), bool))
    assert not recwarn
    with pytest.warns(UserWarning, match="100 cells a side") as caught:
        write_layouts(tmp_path / "a.link", np.zeros((2, 101), bool))
    assert caught[0].filename == __file__
    assert read_layouts(tmp_path / "a.link")[0].shape == (2, 101)


@pytest.mark.parametrize("suffix", [".txt", ".json", ".uva", ".link"])
def test_several_layouts_of_any_shapes_round_trip(tmp_path, suffix):
    layouts = [LAYOUT, [[1]], deal("expert", seed=1).tolist(), [[0], [0]]]
    write_layouts(tmp_path / f"all{suffix}", iter(layouts))
    assert as_lists(read_layouts(tmp_path / f"all{suffix}")) == layouts


@pytest.mark.parametrize(
    ("name", "layouts", "message"),
    [
        ("x.mbf", [LAYOUT, LAYOUT], "holds one layout"),
        ("x.mbf", np.zeros((1, 256), bool), "at most 255"),
        ("x.npy", [LAYOUT, [[1]]], "one shape"),
        ("x.avf", [LAYOUT], "not written"),
        ("x.doc", [LAYOUT], "names no format"),
        ("x.txt", [], "no layout"),
        ("x.txt", [LAYOUT, [[2]]], "0 and 1"),
    ],
)
def test_a_refused_write_leaves_the_target_alone(saved, name, layouts, message):
    path = saved("precious", name)
    with pytest.raises(ValueError, match=message):
        write_layouts(path, layouts)
    assert (path.read_text(), list(path.parent.iterdir())) == ("precious", [path])


def test_a_write_that_fails_midway_leaves_the_target_alone(saved, monkeypatch):
    path = saved("precious", "x.txt")
    monkeypatch.setattr(os, "fsync", lambda _: os.close(-1))
    with pytest.raises(OSError, match=r"x\.txt"):
        write_layouts(path, LAYOUT)
    assert (path.read_text(), list(path.parent.iterdir())) == ("precious", [path])


@needs_posix
def test_a_write_keeps_links_and_permissions(saved, tmp_path):
    path = saved("old", "x.txt")
    path.chmod(0o640)
    (tmp_path / "link.txt").symlink_to(path)
    write_layouts(tmp_path / "link.txt", LAYOUT)
    assert (path.read_text(), path.stat().st_mode & 0o777) == (CLEAN["stars.txt"], 0o640)
