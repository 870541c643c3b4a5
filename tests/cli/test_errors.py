"""Whose fault an error is decides how a command reports it."""

import pytest

from fastmines import analyze, guesser
from tests.support import assert_one_line_error, command


@guesser
def misuses_the_library(positions):
    return analyze(positions.views[0], "ten")


@guesser
def misses_a_file(positions):
    return open("no such weights.npy")


@guesser
def answers_wrongly(positions):
    return None


def failing_with(kind):
    def fail(*arguments, **options):
        raise kind("a bug")

    return fail


@pytest.mark.parametrize("kind", [TypeError, IndexError, ValueError, RuntimeError])
def test_a_bug_of_ours_keeps_its_traceback(kind, monkeypatch, tmp_path):
    monkeypatch.setattr("fastmines._cli.measure.zini", failing_with(kind))
    with pytest.raises(kind, match="a bug"):
        command("measure", "-", stdin="*.")
    monkeypatch.setattr("fastmines._cli.simulate._show", failing_with(kind))
    done = command("simulate", "beginner", "--games", 5, cwd=tmp_path)
    assert done.returncode == 1
    assert done.stderr.startswith("Traceback")
    assert f"{kind.__name__}: a bug\nStopped early. To go on" in done.stderr


@pytest.mark.parametrize("name", ["misuses_the_library", "misses_a_file"])
@pytest.mark.parametrize(
    "words", ["simulate expert --games 9", "simulate expert --workers 2", "replay expert --seed 1"]
)
def test_the_users_own_error_keeps_its_traceback_whatever_its_type(name, words, tmp_path):
    done = command(*words.split(), "--strategy", f"{__name__}:{name}", cwd=tmp_path)
    assert done.returncode == 1
    assert f"in {name}\n" in done.stderr
    assert f"raised by the strategy {__name__}.{name}, for game" in done.stderr
    assert "StrategyError" not in done.stderr


def test_a_wrong_answer_is_one_line(tmp_path):
    done = command("simulate", "expert", "--strategy", f"{__name__}:answers_wrongly", cwd=tmp_path)
    assert_one_line_error(done, "must be integers", "not None")


def test_a_number_too_long_to_print_is_bad_input(tmp_path):
    (tmp_path / "long.json").write_text(f'{{"board": ["*."], "mines": 0x{"f" * 4000}}}')
    assert_one_line_error(command("count", "long.json", cwd=tmp_path), "no plain value")
    assert_one_line_error(command("deal", "expert", "--rows", "9" * 4300), "a board has at most")


def test_a_plot_whose_program_is_missing_is_no_bug(monkeypatch, tmp_path):
    pytest.importorskip("matplotlib")
    monkeypatch.setenv("PATH", str(tmp_path))
    done = command("simulate", "beginner", "--games", 3, "--plot", "a.pgf", cwd=tmp_path)
    assert done.stderr.startswith("fastmines: a.pgf: ")
