import csv
import json

import pytest

from fastmines import Spec, simulate, survey
from tests.support import assert_one_line_error, command, python


def test_simulate_reports_the_rules_the_seed_and_the_interval():
    result = simulate("beginner", 500, seed=5)
    text = command("simulate", "beginner", "--games", 500, "--seed", 5).stdout
    for phrase in ["9x9 with 10 mines, safe first click at (0, 0)", "Seed      5", "a second"]:
        assert phrase in text
    assert f"{result.win_rate:.2%} (95% interval {result.interval[0]:.2%}" in text


def test_json_and_records_are_those_of_the_function(tmp_path):
    options = "--rows 8 --cols 5 --density .2 --seed 0 --index 3 --first-click opening --start 2 1"
    path = tmp_path / "games.csv"
    done = command("simulate", *options.split(), "--games", 300, "--json", "--records", path)
    expected = simulate(
        Spec(8, 5, 8), 300, seed=0, index=3, first_click="opening", start=(2, 1), records=True
    )
    assert json.loads(done.stdout) == expected.to_dict()
    header, *rows = csv.reader(path.read_text().splitlines())
    assert tuple(header) == expected.records.dtype.names
    assert [tuple(map(int, row)) for row in rows] == expected.records.tolist()


def test_survey_draws_a_histogram_or_prints_json():
    arguments = ["survey", "beginner", "--boards", 400, "--seed", 1, "--no-guess"]
    assert "#" * 50 in command(*arguments).stdout
    expected = survey("beginner", 400, seed=1, no_guess=True).to_dict()
    assert json.loads(command(*arguments, "--json").stdout) == expected


def test_a_sweep_includes_its_last_count_and_shares_a_seed():
    done = command("simulate", "beginner", "--mines", "5:15:5", "--games", 50, "--json")
    results = json.loads(done.stdout)
    assert [result["spec"]["mines"] for result in results] == [5, 10, 15]
    assert len({result["seed"] for result in results}) == 1


@pytest.mark.parametrize(
    ("densities", "counts"), [("0.1:0.3:0.1", [8, 16, 24]), (".1:.11:.002", [8, 9])]
)
def test_densities_sweep_to_their_last_and_play_each_count_once(densities, counts):
    done = command("simulate", "beginner", "--density", densities, "--games", 5, "--json")
    assert [result["spec"]["mines"] for result in json.loads(done.stdout)] == counts


@pytest.mark.parametrize("name", ["simulate --games", "survey --boards"])
@pytest.mark.parametrize("mines", ["10", "8:12:2"])
def test_plots_are_written(name, mines, tmp_path):
    plot = tmp_path / "plot.svg"
    done = command(*name.split(), 300, "beginner", "--mines", mines, "--plot", plot)
    assert done.returncode == 0, done.stderr
    assert ("Mines" if ":" in mines else "3BV") in plot.read_text()


@pytest.mark.parametrize("name", ["simulate --games", "survey --boards", "compare --games"])
def test_a_sweep_of_densities_is_labelled_with_those_that_were_played(name, tmp_path):
    words = [*name.split(), 30, "beginner", *(["simple", "greedy"] if "compare" in name else [])]
    assert "ensity" not in command(*words, "--mines", "8:16:8").stdout
    words += ["--density", "0.1:0.2:0.1"]
    text, steps = command(*words).stdout, json.loads(command(*words, "--json").stdout)
    assert all(phrase in text for phrase in ("ensity", "0.0988", "0.1975"))
    assert [step["density"] for step in steps] == [8 / 81, 16 / 81]
    if "compare" not in name:
        command(*words, "--plot", tmp_path / "plot.svg")
        assert all(word in (tmp_path / "plot.svg").read_text() for word in ("Density", "0.20"))


def test_a_missing_extra_says_how_to_install_it():
    script = "import sys, fastmines._cli as c; sys.modules['matplotlib'] = None; sys.exit(c.main())"
    assert_one_line_error(python("-c", script, "survey", "expert", "--plot", "x.png"), '".[plot]"')


@pytest.mark.parametrize(
    ("words", "phrase"),
    [
        ("simulate", "name a preset"),
        ("simulate --rows 5 --cols 5", "--mines or --density"),
        ("simulate expert --mines 480", "at most 479"),
        ("simulate expert --mines 9:1", "FIRST:LAST:STEP"),
        ("simulate expert --density 0.1:0.2", "FIRST:LAST:STEP"),
        ("simulate expert --density 0:1:1e-9", "at most 10000"),
        ("simulate expert --density 10:20:5", "20% is 0.2"),
        ("simulate expert --games 0", "--games"),
        ("simulate expert --start 3", "--start: expected 2 arguments"),
        ("deal expert --start 3 3 beginner", "unrecognized arguments: beginner"),
        ("deal expert --start 3 three", "--start: invalid int value: 'three'"),
        ("survey expert --plot no/such/folder.png", "cannot write"),
        ("simulate expert --records no/such/folder.csv", "cannot write"),
        ("simulate expert --records docs", "cannot write"),
        ("survey expert --checkpoint no/such/folder", "cannot write"),
        ("simulate expert --records a.csv --checkpoint ./a.csv", "a file of its own"),
        ("compare expert beginner greedy simple", "one preset, not expert and beginner"),
        ("survey expert --plot picture.doc", ".png"),
    ],
)
def test_an_error_is_one_line(words, phrase):
    assert_one_line_error(command(*words.split()), phrase)


def test_a_sweep_that_fails_midway_reports_the_steps_that_finished():
    words = ["--mines", "10:70:60", "--no-guess", "--games", 5, "--json"]
    done = command("simulate", "beginner", *words)
    assert [step["wins"] for step in json.loads(done.stdout)] == [5]
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "too rare with 70 mines" in done.stderr


def test_the_preset_may_follow_the_start():
    answer = json.loads(
        command("survey", "--start", 3, 4, "expert", "--boards", 1, "--json").stdout
    )
    assert (answer["start"], answer["spec"]["mines"]) == ([3, 4], 99)


def test_the_strategies_may_follow_the_start():
    done = command("compare", "deep", "--start", 3, 4, "beginner", "simple", "--games", 1, "--json")
    answer = json.loads(done.stdout)
    assert (answer["start"], answer["strategies"]) == ([3, 4], ["deep", "simple"])


def test_records_cannot_go_to_standard_output(tmp_path):
    assert_one_line_error(command("simulate", "beginner", "--records", "-", cwd=tmp_path), "a file")
    assert not list(tmp_path.iterdir())
