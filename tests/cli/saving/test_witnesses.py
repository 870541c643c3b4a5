"""`--resume` goes on with the strategy that played the saved games, and with no other."""

import itertools
import json
import shutil
import sys

import pytest

from fastmines._runs import policies
from tests.support import ROOT, command

SOURCE = """
import functools, os
import numpy as np
import fastmines

NOISE = 0.0
SEEDED, UNSEEDED = np.random.default_rng(0), np.random.default_rng(int(os.environ["PROCESS"]))

def luck(positions):
    return positions.noise

def helper(positions, noise):
    if positions.indices[0] >= int(os.environ.get("STOP_AT", 2**62)):
        raise KeyboardInterrupt
    risks = positions.probabilities + noise * luck(positions)
    return np.nanargmin(risks.reshape(len(positions), -1), axis=1)

def plain(positions, default=0.0):
    return helper(positions, NOISE + default + 0.0)

class Agent:
    shared = 0.0

    def __init__(self):
        self.weights, self.random = np.zeros(1), UNSEEDED

    def inner(self):
        return self.shared + self.weights[0]

    def __call__(self, positions):
        return helper(positions, self.inner())

    def fickle(self, positions):
        return helper(positions, self.random.random(positions.views.shape) / 100)

function = fastmines.guesser(plain)
bound = fastmines.guesser(functools.partial(helper, noise=0.0))
agent = fastmines.guesser(Agent())
fickle_agent = fastmines.guesser(Agent().fickle)

def policy(views, indices):
    if indices[0] >= int(os.environ.get("STOP_AT", 2**62)):
        raise KeyboardInterrupt
    hidden = (views == -1).reshape(len(views), -1)
    return hidden.argmax(axis=1)
"""
RUN = "simulate beginner --games 4000 --seed 1 --json --records games.csv --resume"
WITH_NOISE = "NOISE = 0.0", "NOISE = 0.001"
UNSEEDED = "return positions.noise", "return UNSEEDED.random(positions.views.shape)"
SEEDED_ONCE = "return positions.noise", "return SEEDED.random(positions.views.shape)"
RARE_LUCK = (
    "return positions.noise",
    "return positions.noise * (UNSEEDED.random((len(positions), 1, 1)) < 5e-4)",
)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the command with the module as it is after some edits, as a new process would."""
    monkeypatch.setattr(policies, "MOST_GAMES", 250)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    processes = itertools.count(1)

    def run(name, *edits, stop_at=2**62, line=f"{RUN} --strategy"):
        source = SOURCE
        for old, new in edits:
            assert old in source
            source = source.replace(old, new)
        (tmp_path / "edited.py").write_text(source)
        monkeypatch.setenv("PROCESS", str(next(processes)))
        monkeypatch.setenv("STOP_AT", str(stop_at))
        try:
            return command(*line.split(), f"edited:{name}", cwd=tmp_path)
        finally:
            del sys.modules["edited"]

    return run


@pytest.fixture
def files(tmp_path):
    return lambda: {path.name: path.read_bytes() for path in tmp_path.glob("games.*")}


def assert_refused(done):
    assert done.returncode == 1
    assert "has changed since games.csv.checkpoint was saved" in done.stderr
    assert "To start afresh" in done.stderr


def only_where(condition):
    return "default + 0.0", f"default + ({condition})[:, None, None]"


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("function", WITH_NOISE),
        ("function", ("default=0.0", "default=0.1")),
        ("function", ("default + 0.0", "default + 0.1")),
        ("function", ("+ noise *", "+ 0.1 *")),
        ("function", only_where("positions.indices % 100 == 7")),
        ("function", only_where("positions.indices < 50")),
        ("function", only_where("positions.indices >= 2950")),
        ("bound", ("noise=0.0", "noise=0.1")),
        ("agent", ("np.zeros(1)", "np.ones(1)")),
        ("agent", ("shared = 0.0", "shared = 0.1")),
        ("agent", ("self.weights[0]", "self.weights[0] + 0.1")),
        ("policy", ("hidden.argmax(axis=1)", "80 - hidden[:, ::-1].argmax(axis=1)")),
    ],
)
def test_an_edit_that_changes_moves_is_refused_and_changes_nothing(name, edit, run, files):
    first, before = run(name, stop_at=3000), files()
    assert json.loads(first.stdout)["games"] == 3000
    done = run(name, edit)
    assert_refused(done)
    assert (done.stdout, files()) == (first.stdout, before)
    assert run(name).returncode == 0


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("function", ("NOISE + default + 0.0", "default + NOISE")),
        ("agent", ("self.inner()", "2 * self.inner()")),
        (
            "policy",
            ("hidden.argmax(axis=1)", "(hidden * (hidden.cumsum(1) == 1)).reshape(-1, 9, 9)"),
        ),
    ],
)
def test_an_edit_that_changes_no_move_goes_on(name, edit, workers, run, files):
    run(name, stop_at=1500)
    run(name, edit, stop_at=3000)
    done, rows = run(name, line=f"{RUN} --workers {workers} --strategy"), files()["games.csv"]
    assert (done.returncode, done.stderr) == (0, "Resuming after 3,000 games.\n")
    whole = run(name, line=f"{RUN.removesuffix('--resume')} --strategy")
    assert (whole.stdout, files()["games.csv"]) == (done.stdout, rows)


def test_a_finished_run_is_not_reported_as_a_changed_strategys(run, files):
    pytest.importorskip("matplotlib")
    first, before = run("function"), files()
    assert run("function").stdout == first.stdout
    done = run("function", WITH_NOISE, line=f"{RUN} --plot games.png --strategy")
    assert_refused(done)
    assert (done.stdout, files()) == ("", before)
    assert first.stdout in done.stderr


@pytest.mark.parametrize("stop_at", [3000, 2**62])
def test_a_check_that_is_cut_short_vouches_for_nothing(stop_at, run, files):
    run("function", stop_at=stop_at)
    before = files()
    done = run("function", stop_at=0)
    assert (done.returncode, files()) == (130, before)
    assert "Resuming" not in done.stderr
    assert bool(done.stdout) == (stop_at == 3000)


@pytest.mark.parametrize(
    "line",
    [
        "compare beginner --games 4000 greedy",
        "simulate beginner --games 2000 --mines 8:12:2 --strategy",
    ],
)
def test_comparisons_and_sweeps_are_checked_too(line, run):
    line = line.replace("beginner", "beginner --seed 1 --resume --checkpoint games.csv.checkpoint")
    run("function", line=line)
    assert run("function", line=line).returncode == 0
    middle_step_only = "default + 0.0", "default + (positions.mines == 10)"
    assert_refused(run("function", middle_step_only, line=line))


@pytest.mark.parametrize(
    ("name", "edits"),
    [
        ("function", [WITH_NOISE, UNSEEDED]),
        ("function", [WITH_NOISE, SEEDED_ONCE]),
        ("fickle_agent", []),
    ],
)
def test_a_function_that_does_not_repeat_itself_goes_on_with_a_warning(name, edits, run):
    run(name, *edits, stop_at=1500)
    run(name, *edits, stop_at=3000)
    done = run(name, *edits)
    assert (done.returncode, json.loads(done.stdout)["games"]) == (0, 4000)
    assert "cannot tell whether" in done.stderr


@pytest.mark.parametrize(
    "edit",
    [
        ("np.nanargmin", "np.nanargmax"),  # it wins less
        ("+ noise *", "- 0.002 * np.arange(9) + noise *"),  # it breaks its ties otherwise
        ("NOISE + default", "default + NOISE"),  # its code is another
        ("default=0.0", "default=0.0001"),
    ],
)
def test_a_function_that_does_not_repeat_itself_is_refused_on_other_evidence(edit, run):
    run("function", WITH_NOISE, UNSEEDED, stop_at=3000)
    assert_refused(run("function", WITH_NOISE, UNSEEDED, edit))


def test_a_function_that_keeps_state_goes_on_if_it_starts_as_it_did(run):
    counting = "    risks = pos", "    SEEN.extend(positions.indices)\n    risks = pos"
    tiring = "np.nanargmin", "(np.nanargmax if len(SEEN) > 1900 else np.nanargmin)"
    edits = ("def luck", "SEEN = []\ndef luck"), counting, tiring
    run("function", *edits, stop_at=3000)
    done = run("function", *edits)
    assert (done.returncode, "cannot tell whether" in done.stderr) == (0, True)


def test_a_function_that_is_seldom_random_is_not_taken_for_a_changed_one(run):
    run("function", WITH_NOISE, RARE_LUCK)
    tries = [run("function", WITH_NOISE, RARE_LUCK) for _ in range(12)]
    assert [done.returncode for done in tries] == [0] * 12
    assert any("cannot tell whether" in done.stderr for done in tries)


def test_the_bytecode_of_another_python_is_no_evidence(run, monkeypatch):
    run("function", WITH_NOISE, UNSEEDED, stop_at=3000)
    monkeypatch.setattr(sys.implementation, "cache_tag", "cpython-399")
    done = run("function", WITH_NOISE, UNSEEDED, ("NOISE + default", "default + NOISE"))
    assert done.returncode == 0


def test_the_checkpoint_does_not_grow_with_the_run(run, files):
    run("function", line=f"{RUN} --games 40000 --strategy")
    assert len(files()["games.csv.checkpoint"]) < 8000


def test_stored_trails_still_know_their_functions(tmp_path):
    """They rest on the hash of a game's moves, and on which games share a call."""
    shutil.copy(ROOT / "tests" / "checkpoints" / "format-4" / "functions.checkpoint", tmp_path)
    words = ["tests.strategies:at_random", "tests.strategies:three_hidden", "--games", 600]
    saved = ["--checkpoint", tmp_path / "functions.checkpoint", "--resume"]
    done = command("compare", "beginner", *words, *saved)
    assert (done.returncode, done.stderr) == (0, "Resuming after 600 games.\n")
