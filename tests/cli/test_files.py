import argparse
import csv
import json
import os
import subprocess
import sys

import numpy as np
import pytest

from fastmines import FormatError, deal, fewest_clicks, measure, read_layouts, write_layouts, zini
from fastmines._cli import COMMANDS
from fastmines._cli.common.input import add_position_options, read_position_argument
from tests.support import assert_one_line_error, command, needs_posix, python
from tests.web.harness import call, serving


def test_reveal_takes_the_click_from_the_file_unless_given_one():
    statement = 'board = [["E","E","M"]], click = [0,0]'
    assert command("reveal", "-", stdin=statement).stdout == "B1M\n"
    assert command("reveal", "-", "--format", "json", 0, 2, stdin=statement).stdout == "EEX\n"
    assert_one_line_error(command("reveal", "-", stdin="..*"), "ROW and COL")


def test_count_prints_the_judges_form_for_counted_grids():
    done = command("count", "-", stdin="2 3\n*..\n...\n1 1\n.\n0 0\n")
    assert done.stdout == "Field #1:\n*10\n110\n\nField #2:\n0\n"
    assert command("count", "-", stdin="*..").stdout == "*10\n"
    assert json.loads(command("count", "-", "--json", stdin="**.").stdout) == [[[1, 1, 1]]]


def test_measure_walks_folders_and_goes_on_past_bad_files(tmp_path):
    layout = deal("expert", seed=1)
    (tmp_path / "replays/deep").mkdir(parents=True)
    write_layouts(tmp_path / "replays/deep/good.mbf", layout)
    write_layouts(tmp_path / "=cmd().txt", layout)
    for name in ("bad.avf", "other.rmv"):
        (tmp_path / "replays" / name).write_bytes(b"\0\1")
    done = command("measure", "replays", "=cmd().txt", "--csv", cwd=tmp_path)
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert [row["file"] for row in rows] == [
        os.path.normpath("replays/deep/good.mbf"),
        "'=cmd().txt",
    ]
    assert [int(rows[0][name]) for name in ("bbbv", "zini")] == [measure(layout).bbbv, zini(layout)]
    assert done.returncode == 1
    assert [line.split(": ")[1] for line in done.stderr.splitlines()] == [
        os.path.join("replays", name) for name in ("bad.avf", "other.rmv")
    ]


@needs_posix
def test_measure_does_not_wait_on_a_pipe_in_a_folder(tmp_path):
    os.mkfifo(tmp_path / "pipe.txt")
    assert "pipe.txt: not a regular file" in command("measure", tmp_path).stderr


@pytest.mark.parametrize("code_page", ["cp437", "cp1252"])
@pytest.mark.parametrize("form", [[], ["--csv"], ["--json"]])
def test_a_legacy_code_page_gets_escapes_for_the_letters_that_it_lacks(tmp_path, code_page, form):
    (tmp_path / "поле.txt").write_text("..*.")
    done = command("measure", ".", *form, env={"PYTHONIOENCODING": code_page}, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert r"\u043f\u043e\u043b\u0435.txt" in done.stdout


@pytest.mark.parametrize(
    "line",
    [
        "analyze examples/board.json --strategy deep",
        "solve examples/board.json 4 0",
        "replay expert --seed 1 --index 7",
        "simulate beginner --games 9 --mines 8:10",
        "compare beginner simple greedy --games 9",
        "survey beginner --boards 9",
        *(f"{name} --help" for name in COMMANDS),
    ],
)
def test_piped_output_fits_every_code_page(line):
    done = command(*line.split())
    assert done.returncode == 0, done.stderr
    assert done.stdout.isascii()


def test_measure_prints_a_table_or_json():
    assert command("measure", "-", stdin="..*.").stdout.split()[-4:] == ["2", "1", "1", "2"]
    assert json.loads(command("measure", "-", "--json", stdin="..*.").stdout)[0]["bbbv"] == 2


def test_measure_adds_the_fewest_clicks_only_if_asked(tmp_path):
    stack = deal("expert", 3, seed=1)
    write_layouts(tmp_path / "boards.npy", stack)
    plain, fuller = (
        list(csv.DictReader(command("measure", tmp_path, "--csv", *more).stdout.splitlines()))
        for more in ([], ["--fewest"])
    )
    assert [int(row.pop("fewest_clicks")) for row in fuller] == fewest_clicks(stack).tolist()
    assert fuller == plain
    assert command("measure", tmp_path, "--fewest").stdout.splitlines()[0].endswith("Fewest")


def test_measure_names_a_layout_that_is_past_the_budget_and_goes_on(tmp_path):
    write_layouts(tmp_path / "a.txt", [np.zeros((3, 3), bool), deal("expert", seed=1)])
    (tmp_path / "b.txt").write_text("..*.")
    done = command("measure", "a.txt", "b.txt", "--fewest", "--budget=9000", "--json", cwd=tmp_path)
    assert [row["file"] for row in json.loads(done.stdout)] == ["b.txt"]
    assert "a.txt: layout 1: the fewest clicks are at least" in done.stderr
    assert done.returncode == 1
    assert_one_line_error(command("measure", "-", "--budget=9"), "--budget is for --fewest")


def test_analyze_names_the_move():
    assert "Open (0, 3)" in command("analyze", "-", stdin="4x1x1\nH1HH").stdout
    answer = json.loads(command("analyze", "-", "--json", stdin="4x1x1\nH1HH").stdout)
    assert (answer["best"], answer["probabilities"]) == ([0, 3], [[0.5, None, 0.5, 0]])
    assert answer["reason"].startswith("It is proved safe")
    guess = command("analyze", "-", "--strategy", "lookahead", stdin="3x1x1\nHHH").stdout
    assert "Open (0, 0). At 33.3% risk it gives the best chance to win, 66.7%" in guess
    assert_one_line_error(command("analyze", "-", stdin="2x1x1\nH3"), "the 3 at (0, 1)")


def test_analyze_takes_the_total_for_a_file_or_standard_input(tmp_path):
    (path := tmp_path / "pasted.txt").write_text(text := "# 1 # #\n")
    for source in (path, "-"):
        assert "Open (0, 3)" in command("analyze", source, "--mines", 1, stdin=text).stdout
        assert_one_line_error(command("analyze", source, stdin=text), "--mines N")


def position_from(*words):
    add_position_options(parser := argparse.ArgumentParser(allow_abbrev=False))
    view, mines = read_position_argument(parser.parse_args(list(map(str, words))))
    return view.tolist(), mines


def test_a_position_takes_its_total_and_marks_from_options(tmp_path):
    (path := tmp_path / "pasted").write_text("-1--")
    assert position_from(path, "--mark=-=hidden", "--mines", 1) == ([[-1, 1, -1, -1]], 1)
    with pytest.raises(FormatError, match=r"pasted: .*--mines N"):
        position_from(path, "--mark=-=hidden")


@pytest.mark.parametrize("words", [["count"], ["measure"], ["reveal", 0, 0], ["convert", "-"]])
def test_every_reading_command_takes_marks(words):
    name, *rest = words
    assert_one_line_error(command(name, "-", *rest, stdin="_ _ -1"), "--mark _=")
    marked = command(name, "-", *rest, "--mark", "_=safe", "--mark=-1=mine", stdin="_ _ -1")
    assert marked.stdout == command(name, "-", *rest, stdin="..*").stdout != ""


@pytest.mark.parametrize(
    "words",
    [["count"], ["measure"], ["reveal", 0, 0], ["convert", "-"], ["analyze"], ["solve", 0, 0]],
)
def test_every_reading_command_takes_a_key(words):
    name, *rest = words
    done = command(name, "-", *rest, "--key", "b", stdin='{"a": ["*.."], "b": ["..*"]}')
    assert (done.returncode, done.stderr) == (0, "")


def test_reveal_clicks_where_a_recording_starts():
    replay = (
        "Width: 3\nHeight: 1\nMines: 1\nBoard:\n00*\nEvents:\n0.00 lc 1 1 (8 8)\n0.10 lr 1 1 (8 8)"
    )
    assert command("reveal", "-", stdin=replay).stdout == "B1M\n"


@pytest.mark.parametrize(
    ("marks", "phrase"),
    [(["x"], "MARK=MEANING"), (["x=bomb"], "'hidden'"), (["x=mine", "x=safe"], "two meanings")],
)
def test_a_bad_mark_option_is_one_line(marks, phrase):
    assert_one_line_error(command("count", "-", *(f"--mark={mark}" for mark in marks)), phrase)


def test_writing_a_link_too_large_for_the_sites_says_so():
    done = command("convert", "-", "-", "--to", "link", stdin="." * 101)
    assert (done.returncode, done.stdout) == (0, f"?b=101001&m={'0' * 21}\n")
    assert done.stderr.startswith("fastmines: warning: the sites that take links stop at 100")


@pytest.mark.parametrize(
    ("text", "cells"),
    [("4x1:0,0,2", "01##"), ('{"board": ["...*"], "click": [0, 3]}', "####")],
)
def test_play_starts_at_a_files_first_click_if_it_is_safe(tmp_path, text, cells):
    (tmp_path / "game").write_text(text)
    with serving(tmp_path / "game") as (address, _):
        assert call(address, "games", {})[1]["cells"] == cells


def test_deal_and_convert_write_the_seeds_layouts(tmp_path):
    words = ["deal", "beginner", "--count", 3, "--no-guess", "-o", "a.txt", "--json"]
    seed = json.loads(command(*words, cwd=tmp_path).stdout)["seed"]
    expected = deal("beginner", 3, seed=seed, no_guess=True)
    assert command("convert", "a.txt", "b.link", cwd=tmp_path).returncode == 0
    assert (read_layouts(tmp_path / "b.link") == expected).all()
    printed = command("convert", "b.link", "-", "--json", cwd=tmp_path).stdout
    assert json.loads(printed) == expected.tolist()
    assert_one_line_error(command("convert", "a.txt", "c.mbf", cwd=tmp_path), "one layout")
    assert not (tmp_path / "c.mbf").exists()


@pytest.mark.parametrize("name", COMMANDS)
def test_every_help_has_an_example(name):
    assert f"example:\n  fastmines {name}" in command(name, "--help").stdout


def test_reveal_starts_without_rich():
    script = "import sys, fastmines._cli as c; c.main(); print('rich' in sys.modules)"
    assert python("-c", script, "reveal", "-", 0, 0, stdin="E").stdout == "B\nFalse\n"


@needs_posix
@pytest.mark.parametrize("words", [["reveal", "-", "0", "0"], ["analyze", "-"]])
@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_colour_unless_no_color_is_set(words, no_color):
    ours, theirs = os.openpty()
    env = os.environ | {"NO_COLOR": no_color, "TERM": "xterm-256color"}
    program = [sys.executable, "-m", "fastmines", *words]
    subprocess.run(program, input=b"EEM", stdout=theirs, env=env, check=True)
    assert (b"\x1b[" in os.read(ours, 9999)) == (not no_color)
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize("line", ["deal expert --count 999 --seed 1", "survey beginner --boards 9"])
def test_a_closed_pipe_ends_quietly(line):
    reader, writer = os.pipe()
    os.close(reader)
    program = [sys.executable, "-m", "fastmines", *line.split()]
    done = subprocess.run(program, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")
