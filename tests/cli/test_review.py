import csv
import json
import os

import pytest

from fastmines import read_recordings
from tests.formats import replays
from tests.formats.replays import EVENTS, ROWS, START, events_of
from tests.support import assert_one_line_error, command

# A wrong flag keeps a safe cell waiting. The first guess is a forced 50/50, and the next a mine.
WIDE = ["*....*...*....", ".............*"]
CLICKS = [("flag", (1, 2)), ("open", (0, 2)), ("open", (1, 0)), ("open", (0, 9))]
LOST = replays.played(WIDE, CLICKS)


def test_one_game_is_told_with_its_mistake_drawn():
    lines = command("review", "-", stdin=LOST).stdout.splitlines()
    assert lines[2:] == [
        "0 * 1 . . 1 * # # # X # # # #",
        "1 1 1 W . 1 # # # # # # # # *",
        "The player lost 2x14 with 4 mines in 2.00 s.",
        "3BV 1 of 7, at 0.50 a second. Clicks: 3 to open, 1 to flag and 0 to chord, "
        "for an efficiency of 25%.",
        "With the layout known, 7 clicks were enough, for an efficiency of 100%.",
        "Guesses: 1 sound, 0 worse and 1 needless. The chance of surviving them was 43.8%.",
        "",
        "At 1.00 s, (1, 0) at 50.0% risk was safe. "
        "Sound: its only risk was a 50/50 that no number could settle.",
        "",
        "      0     1     2     3     4     5     6     7     8     9    10    11",
        "0     *     1     .     .     1   50%   12%   12%   12% [12%]   12%   12%",
        "1     1     1    ok     .     1   50%   12%   12%   12%   12%   12%   12%",
        "At 2.00 s, (0, 9) at 12.5% risk was a mine. Needless: (1, 2) was proved safe.",
    ]


@pytest.mark.parametrize(("col", "shown"), [(12, range(1, 14)), (13, range(8, 19))])
def test_a_picture_takes_in_the_better_cell_only_if_it_fits_80_columns(col, shown):
    rows = ["*....*".ljust(col, ".") + "*.....*", "." * (col + 7)]
    lost = replays.played(rows, [*CLICKS[:2], ("open", (0, col))])
    *_, header, _, _, caption = command("review", "-", stdin=lost).stdout.splitlines()
    assert caption.endswith("(1, 2) was proved safe.")
    assert header.split() == [str(number) for number in shown]
    assert len(header) <= 80


def test_the_first_click_of_an_avf_starts_solve(tmp_path):
    (tmp_path / "game.avf").write_bytes(replays.avf(ROWS, EVENTS))
    (report,) = json.loads(command("solve", tmp_path / "game.avf", "--json").stdout)
    assert tuple(report["start"]) == START


def test_a_tree_gives_a_row_a_game_and_a_bad_file_is_named(tmp_path):
    (tmp_path / "games/old").mkdir(parents=True)
    pair = replays.evfs(replays.evf(ROWS, EVENTS), replays.evf(WIDE, events_of(CLICKS)))
    files = {
        "=lost.rawvf": LOST,
        "games/cheat.rmv": replays.rmv(ROWS, EVENTS, mode=2),
        "games/cut.avf": replays.avf(ROWS, EVENTS)[:-60],
        "games/notes.txt": b"*..",
        "games/old/pair.evfs": pair,
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    done = command("review", "games", "=lost.rawvf", "--csv", cwd=tmp_path)
    rows = list(csv.DictReader(done.stdout.splitlines()))
    name = os.path.normpath("games/old/pair.evfs")
    assert [(row["file"], row["game"], row["won"]) for row in rows] == [
        (name, "0", "True"),
        (name, "1", "False"),
        ("'=lost.rawvf", "0", "False"),
    ]
    survival = read_recordings(tmp_path / "=lost.rawvf")[0].review().survival
    assert (float(rows[2]["survival"]), rows[2]["exact"]) == (survival, "True")
    assert done.returncode == 1
    skipped, cheat, cut = done.stderr.splitlines()
    assert "notes.txt" in skipped
    assert "cheat.rmv: it was played in the mode 'cheat'" in cheat
    assert "cut.avf: the recording ends" in cut


def test_a_set_is_a_table_unless_one_game_is_picked():
    pair = replays.evfs(replays.evf(ROWS, EVENTS), replays.evf(WIDE, events_of(CLICKS)))
    header, won, lost = command("review", "-", stdin=pair).stdout.splitlines()
    assert dict(zip(header.split(), won.split(), strict=True)).items() >= {
        ("Won", "yes"), ("Seconds", "5.00"), ("3BV/s", "0.60"), ("Efficiency", "50%"),
    }  # fmt: skip
    assert " no " in lost
    told = command("review", "-", "--game", 1, stdin=pair).stdout
    assert told == command("review", "-", stdin=LOST).stdout


def test_a_game_of_a_set_is_reviewed_though_another_is_refused():
    pair = replays.evfs(replays.evf(ROWS, EVENTS, mode=2), replays.evf(ROWS, EVENTS))
    done = command("review", "-", stdin=pair)
    assert done.returncode == 1
    assert done.stderr.startswith("fastmines: standard input: game 0: it was played in the mode")
    assert [line.split()[1] for line in done.stdout.splitlines()] == ["Game", "1"]
    (game,) = json.loads(command("review", "-", "--game", 1, "--json", stdin=pair).stdout)
    assert (game["game"], game["won"]) == (1, True)


def test_json_has_every_guess():
    (game,) = json.loads(command("review", "-", "--json", stdin=LOST).stdout)
    assert (game["guesses"], game["needless"], game["worse"]) == (2, 1, 0)
    assert game["verdicts"][0] == {
        "move": 0, "seconds": 1, "kind": "open", "cell": [1, 0], "risk": 0.5, "mine": False,
        "verdict": "sound", "better": None, "exact": True,
        "reason": "Sound: its only risk was a 50/50 that no number could settle.",
    }  # fmt: skip


def test_a_long_story_is_cut_to_its_riskiest_guesses():
    rows = [".*" * 30]
    clicks = [("open", (0, col)) for col in [*range(0, 60, 4), 59]]
    story = command("review", "-", stdin=replays.played(rows, clicks)).stdout
    assert story.count("% risk was ") == 12
    assert "(0, 59) at" in story
    assert story.endswith("and 3 more, which --json lists.\n")


@pytest.mark.parametrize(
    ("words", "data", "message"),
    [
        ([], b"*..\n...", "holds no recording"),
        ([], LOST[:-40], "cut or damaged"),
        (["--game", 1], LOST, "no game 1"),
        (["--csv", "--json"], LOST, "either"),
    ],
    ids=["layout", "cut", "game", "both"],
)
def test_an_error_is_one_line(words, data, message):
    assert_one_line_error(command("review", "-", *words, stdin=data), message)
