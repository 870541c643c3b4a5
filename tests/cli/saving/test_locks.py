"""Two runs never share a file, and a run that was killed stands in nobody's way."""

import errno
import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from fastmines._cli.saving import locks
from tests.support import ROOT, assert_one_line_error, command, needs_posix

WAITING = """
import os, sys
from tests.strategies import first_hidden

def policy(views, indices):
    if indices[0] >= 2048 and os.environ.get("WAIT"):
        if os.environ["WAIT"] == "in the parent" or not os.fork():
            print("playing", flush=True)
        sys.stdin.read()
        os._exit(1)
    return first_hidden(views, indices)
"""
RUN = "simulate beginner --games 3000 --seed 1 --strategy waiting:policy"
PROGRAM = (
    "import sys; from fastmines._cli.saving import ledger; from fastmines._cli import main;"
    "ledger.SAVE_SECONDS = 0; sys.exit(main())"
)


@contextmanager
def under_way(options, folder, wait="in the parent"):
    """A run that has saved its first games, and waits."""
    (folder / "waiting.py").write_text(WAITING)
    words = [sys.executable, "-B", "-c", PROGRAM, *RUN.split(), *options.split()]
    path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(ROOT)]))
    env, pipe = os.environ | {"WAIT": wait, "PYTHONPATH": path}, subprocess.PIPE
    with subprocess.Popen(words, cwd=folder, env=env, stdin=pipe, stdout=pipe) as process:
        try:
            assert process.stdout.readline().strip() == b"playing"
            yield process
        finally:
            process.kill()


def run(options, folder):
    return command(*RUN.split(), *options.split(), cwd=folder)


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_a_second_run_is_refused_before_it_touches_anything(tmp_path):
    with under_way("--records games.csv --checkpoint saved", tmp_path):
        before = files_in(tmp_path)
        for options, name in [
            ("--records games.csv", "games.csv"),
            ("--records ./games.csv --checkpoint other --resume", "games.csv"),
            ("--checkpoint saved", "saved"),
            ("--checkpoint games.csv", "games.csv"),
            ("--records saved", "saved"),
            ("--records new.csv --checkpoint saved --resume", "saved"),
        ]:
            assert_one_line_error(run(options, tmp_path), f"{name}: another run is using it")
            assert files_in(tmp_path) == before


def test_a_run_that_named_no_file_leaves_its_twins_checkpoint_alone(tmp_path):
    with under_way("", tmp_path):
        before = files_in(tmp_path)
        assert run("", tmp_path).returncode == 0
        assert_one_line_error(run("--resume", tmp_path), "another run is using it")
        assert files_in(tmp_path) == before


@pytest.mark.parametrize("wait", ["in the parent", pytest.param("in a child", marks=needs_posix)])
def test_a_lock_ends_with_a_killed_run(wait, tmp_path):
    with under_way("--records games.csv", tmp_path, wait) as process:
        process.kill()
        process.wait()
        done = run("--records games.csv --resume", tmp_path)
    assert (done.returncode, done.stderr) == (0, "Resuming after 2,048 games.\n")
    assert set(files_in(tmp_path)) == {"waiting.py", "games.csv", "games.csv.checkpoint"}


def refusing_locks(monkeypatch, number):
    def refuse(file):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(locks, "_lock", refuse)


@pytest.mark.parametrize("number", [errno.EACCES, errno.EAGAIN])
def test_a_held_lock_is_heeded_however_the_file_system_reports_it(number, tmp_path, monkeypatch):
    before = {"games.csv": b"their rows", "games.csv.lock": b""}
    for name, data in before.items():
        (tmp_path / name).write_bytes(data)
    refusing_locks(monkeypatch, number)
    done = command("simulate", "beginner", "--records", "games.csv", cwd=tmp_path)
    assert_one_line_error(done, "games.csv: another run is using it")
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("number", [errno.ENOLCK, errno.ENOSYS])
def test_with_no_locks_a_run_goes_on_and_removes_only_its_own(number, tmp_path, monkeypatch):
    (tmp_path / "games.csv.lock").touch()
    refusing_locks(monkeypatch, number)
    done = command("simulate", "beginner", "--games", 5, "--records", "games.csv", cwd=tmp_path)
    assert done.returncode == 0
    assert set(files_in(tmp_path)) == {"games.csv", "games.csv.checkpoint", "games.csv.lock"}


def test_a_lock_file_of_another_user_counts_only_while_it_is_held(tmp_path, monkeypatch):
    words = ["simulate", "beginner", "--games", 5, "--records", "new.csv"]
    monkeypatch.setattr(os, "access", lambda path, mode: not path.endswith(".lock"))
    with locks.locked(str(tmp_path / "new.csv")):
        assert_one_line_error(command(*words, cwd=tmp_path), "another run is using it")
    (tmp_path / "new.csv.lock").touch()
    assert command(*words, cwd=tmp_path).returncode == 0
