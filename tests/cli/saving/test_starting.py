"""A run that starts afresh loses nothing, and writes nothing under a false name."""

import json
import shutil

import pytest

from tests.support import ROOT, assert_one_line_error, command

RECORDS = "simulate beginner --games 60 --index 7 --seed 1 --records games.csv"
SURVEY = "survey beginner --boards 45 --density .1:.2:.1 --seed 1 --checkpoint survey.checkpoint"


@pytest.fixture
def run(tmp_path):
    """In a folder of runs that have stopped early."""
    shutil.copytree(ROOT / "tests" / "checkpoints" / "format-3", tmp_path, dirs_exist_ok=True)
    (tmp_path / "notes.txt").write_text("my notes")
    (tmp_path / "notes.json").write_text('{"digest": 1}')
    return lambda line: command(*line.split(), cwd=tmp_path)


@pytest.fixture
def files(tmp_path):
    return lambda: {path.name: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}


@pytest.mark.parametrize(
    ("line", "name"),
    [
        (RECORDS, "games.csv.checkpoint"),
        ("simulate expert --games 5 --records ./games.csv", "games.csv.checkpoint"),
        (f"{RECORDS} --checkpoint other", "games.csv.checkpoint"),
        (SURVEY, "survey.checkpoint"),
        ("simulate expert --games 5 --records new.csv --checkpoint survey.checkpoint", "survey"),
    ],
)
def test_an_unfinished_run_is_not_replaced(line, name, run, files):
    before = files()
    assert_one_line_error(run(line), name, "stopped early", "--resume", "to start afresh, delete")
    assert files() == before


@pytest.mark.parametrize("name", ["games.csv", "games.csv.checkpoint"])
def test_deleting_either_file_starts_afresh(name, run, files, tmp_path):
    (tmp_path / name).unlink()
    assert run(RECORDS).returncode == 0
    assert files()["games.csv"].count(b"\n") == 61


def test_a_finished_run_is_replaced(run, files):
    for line in (RECORDS, SURVEY):
        assert run(f"{line} --resume").returncode == run(f"{line} --seed 2").returncode == 0
    assert run(f"{RECORDS} --games 3").returncode == 0
    assert files()["games.csv"].count(b"\n") == 4


@pytest.mark.parametrize("resume", ["", "--resume"])
@pytest.mark.parametrize("name", ["notes.txt", "notes.json", "games.csv"])
def test_a_file_that_is_no_checkpoint_is_left_alone(name, resume, run, files):
    before = files()
    done = run(f"survey beginner --boards 5 --checkpoint {name} {resume}")
    assert_one_line_error(done, name, "not a checkpoint")
    assert files() == before


@pytest.mark.parametrize("resume", ["", "--resume"])
def test_an_empty_file_may_become_a_checkpoint(resume, run, files, tmp_path):
    (tmp_path / "empty").touch()
    assert run(f"survey beginner --boards 5 --checkpoint empty {resume}").returncode == 0
    assert json.loads(files()["empty"])["progress"]["sums"][0]["boards"] == 5


@pytest.mark.parametrize("resume", ["", "--resume"])
@pytest.mark.parametrize("suffix", ["parquet", "npy", "csv.gz", "XLSX", "json", "tsv"])
def test_records_are_not_written_under_another_formats_name(suffix, resume, run, files):
    before = files()
    done = run(f"simulate beginner --games 5 --records g.{suffix} {resume}")
    assert_one_line_error(done, "plain CSV", "name it g.csv,")
    assert files() == before


@pytest.mark.parametrize("name", ["g.CSV", "g.txt", "g", "density-0.15", "g.parquet.csv"])
def test_a_name_that_promises_no_other_format_is_taken(name, run, files):
    assert run(f"simulate beginner --games 5 --records {name}").returncode == 0
    assert files()[name].startswith(b"index,won")


def test_a_run_that_began_under_such_a_name_still_goes_on(run, files, tmp_path):
    for end in ("", ".checkpoint"):
        (tmp_path / f"games.csv{end}").rename(tmp_path / f"games.npy{end}")
    assert run(f"{RECORDS} --records games.npy --resume").returncode == 0
    assert files()["games.npy"].count(b"\n") == 61


def test_no_row_is_written_before_a_checkpoint_is(run, files, tmp_path):
    line, before = "simulate beginner --games 5 --records notes.txt", files()
    (tmp_path / "notes.txt.checkpoint").mkdir()
    assert_one_line_error(run(line), "notes.txt.checkpoint")
    assert files() == before
