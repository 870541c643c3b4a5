"""However a run ends early, `--resume` finishes it as if it had never stopped."""

import errno
import itertools
import json
import os
import random
import shlex
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import pytest

from fastmines import simulate
from fastmines._cli.common import bulk
from fastmines._cli.saving import checkpoints, ledger, records
from fastmines._formats import disk
from fastmines._kernel.strategy.choice import REVISIONS
from fastmines._runs import chunks, jobs, policies
from tests import strategies
from tests.support import ROOT, assert_one_line_error, command, needs_posix

RECORDS = "simulate beginner --games 60 --index 7 --records games.csv"
RUNS = [
    RECORDS,
    "simulate beginner --games 60",
    "simulate beginner --games 25 --mines 8:12:2 --records games.csv",
    "simulate beginner --games 60 --strategy tests.strategies:at_random --records games.csv",
    "simulate beginner --games 60 --strategy efficient --records games.csv",
    "compare beginner greedy efficient --games 60",
    "survey beginner --boards 25 --density .1:.2:.1 --checkpoint saved",
    "compare beginner simple greedy tests.strategies:at_random --games 60",
]


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    """Many parts, and a checkpoint after each."""
    monkeypatch.setattr(chunks, "MOST_PER_CHUNK", 16)
    monkeypatch.setattr(policies, "MOST_GAMES", 8)
    monkeypatch.setattr(ledger, "SAVE_SECONDS", 0)
    monkeypatch.setattr(ledger, "WORK_PER_SAVE", 0)
    monkeypatch.setattr(os, "fsync", lambda file: None)


@pytest.fixture(autouse=True)
def signals_heeded():
    """A background job inherits an ignored SIGINT, and one under nohup an ignored SIGHUP."""
    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGHUP") if hasattr(signal, name)]
    before = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
    yield
    for number, handler in before.items():
        signal.signal(number, handler)


@pytest.fixture
def new_folder(tmp_path):
    numbers = itertools.count()

    def make(files=None):
        folder = tmp_path / str(next(numbers))
        folder.mkdir()
        for name, data in (files or {}).items():
            (folder / name).write_bytes(data)
        return folder

    return make


def run(line, folder):
    return command(*line.split(), "--json", "--workers", 1, cwd=folder)


def go_on(done, folder):
    program, *words = shlex.split(done.stderr.splitlines()[-1])
    assert program == "fastmines"
    return command(*words, cwd=folder)


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def steps_of(done):
    answer = json.loads(done.stdout) or []
    return answer if isinstance(answer, list) else [answer]


def outcome(done, folder):
    assert done.returncode == 0, done.stderr
    files = files_in(folder)
    return done.stdout, files.get("games.csv"), files.get("plot.png")


def assert_unbroken(done, folder, line, new_folder):
    other = new_folder()
    expected = run(f"{line} --seed {steps_of(done)[0]['seed']}", other)
    assert outcome(done, folder) == outcome(expected, other)
    assert not list(folder.glob("fastmines-*"))


@contextmanager
def at_each_line(action):
    """Calls `action` before each line that plays, writes or saves."""
    files = {module.__file__ for module in (bulk, checkpoints, records, ledger, disk, chunks)}
    is_playing, previous = False, sys.gettrace()

    def trace(frame, event, argument):
        nonlocal is_playing
        if frame.f_code is bulk.Bulk._play.__code__:
            is_playing = event != "return"
        if is_playing and event == "line":
            action()
        return trace if frame.f_code.co_filename in files else None

    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(previous)


def stopped(line, folder, moment=250, number=signal.SIGINT):
    lines = itertools.count()
    with at_each_line(lambda: next(lines) == moment and signal.raise_signal(number)):
        return run(line, folder)


@pytest.mark.parametrize("line", RUNS)
def test_a_kill_between_any_two_lines_loses_nothing(line, new_folder):
    """A kill leaves the files as they are at that moment, perhaps with a row half written."""
    folder, states = new_folder(), {}
    with at_each_line(lambda: states.setdefault(tuple(sorted(files_in(folder).items())))):
        whole = run(line, folder)
    states = [dict(state) for state in states]
    saved = [files for files in states if any(files[name] for name in files if name[0] != ".")]
    assert len(saved) > 5
    for files in [*saved[:3], *random.Random(0).sample(saved[3:], 6), saved[-1]]:
        if files.get("games.csv") not in (None, outcome(whole, folder)[1]):
            files["games.csv"] += b"12,"
        after = new_folder(files)
        done = run(f"{line} --resume", after)
        assert "Resuming after" in done.stderr
        assert outcome(done, after) == outcome(whole, folder)


@pytest.mark.parametrize("line", RUNS)
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_prints_the_finished_part_and_a_command_that_works(line, number, new_folder):
    moments, handler = random.Random(f"{line}{number}"), signal.getsignal(number)
    for _ in range(3):
        folder = new_folder()
        done = stopped(line, folder, moments.randrange(200), number)
        assert (done.returncode, signal.getsignal(number)) == (128 + number, handler)
        if steps_of(done) and "--records" in line:
            rows = (folder / "games.csv").read_bytes().count(b"\n") - 1
            assert rows == sum(step["games"] for step in steps_of(done))
        rest = go_on(done, folder)
        assert f"--seed {steps_of(rest)[0]['seed']}" in done.stderr
        assert ("Resuming after" in rest.stderr) == bool(steps_of(done))
        assert_unbroken(rest, folder, line, new_folder)


@pytest.mark.slow
@pytest.mark.parametrize("records", ["--records games.csv", ""])
def test_a_real_process_is_stopped_again_and_again(records, new_folder, monkeypatch):
    script = (
        "import sys, signal; from fastmines._cli import main;"
        "from fastmines._cli.saving import ledger;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "ledger.SAVE_SECONDS = 0.01; ledger.WORK_PER_SAVE = 0; sys.exit(main())"
    )
    folder, moments = new_folder(), random.Random(records)
    line = f"simulate beginner --strategy simple --games {10**12} --json --resume {records}"
    ways = ["SIGKILL", "SIGTERM", "SIGKILL", "SIGINT"] if os.name == "posix" else ["SIGTERM"] * 2

    before = []

    def saved():
        try:
            return [json.loads(path.read_bytes()) for path in folder.glob("*.checkpoint")]
        except PermissionError:  # Windows is replacing it
            return before

    for way in ways:
        before = saved()
        with subprocess.Popen(
            [sys.executable, "-c", script, *line.split(), "--workers", "1"],
            cwd=folder,
            stdout=subprocess.DEVNULL,
        ) as process:
            while process.poll() is None and saved() == before:
                time.sleep(0.005)
            time.sleep(moments.uniform(0, 0.05))
            process.send_signal(getattr(signal, way))
        if os.name == "posix":
            assert process.returncode == {"SIGKILL": -9, "SIGTERM": 143, "SIGINT": 130}[way]
    done = stopped(line, folder)
    monkeypatch.undo()
    (part,) = steps_of(done)
    assert "Resuming after" in done.stderr
    other = new_folder()
    line = f"simulate beginner --strategy simple --games {part['games']} --seed {part['seed']}"
    expected = run(f"{line} {records}", other)
    assert (done.stdout, files_in(folder).get("games.csv")) == outcome(expected, other)[:2]


@contextmanager
def disk_of(size):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@needs_posix
@pytest.mark.parametrize("size", random.Random(0).sample(range(1000, 4000), 3))
def test_a_full_disk_is_named_and_leaves_whole_rows(size, new_folder):
    folder, line = new_folder(), RECORDS.replace("60", "400")
    with disk_of(size):
        done = run(line, folder)
    assert done.returncode == 1
    assert f"games.csv: {os.strerror(errno.EFBIG)}" in done.stderr
    assert "To go on" in done.stderr
    *rows, last = (folder / "games.csv").read_bytes().split(b"\n")
    assert (len(rows), last) == (1 + steps_of(done)[0]["games"], b"")
    assert_unbroken(go_on(done, folder), folder, line, new_folder)


@needs_posix
@pytest.mark.parametrize("first", ["", "--resume"])
def test_a_disk_with_no_room_for_a_checkpoint_leaves_a_run_that_can_be_resumed(first, new_folder):
    folder = new_folder()
    with disk_of(100):
        done = run(f"{RECORDS} {first}", folder)
    assert (done.returncode, files_in(folder)) == (1, {})
    assert f"games.csv.checkpoint: {os.strerror(errno.EFBIG)}" in done.stderr
    assert_unbroken(run(f"{RECORDS} --resume", folder), folder, RECORDS, new_folder)


@needs_posix
def test_a_failed_plot_keeps_the_old_picture_and_the_games(new_folder):
    pytest.importorskip("matplotlib.figure")
    folder, line = new_folder({"plot.png": b"old"}), "simulate beginner --games 60 --plot plot.png"
    with disk_of(3000):
        done = run(line, folder)
    assert (done.returncode, (folder / "plot.png").read_bytes()) == (1, b"old")
    assert "plot.png: " in done.stderr
    rest = go_on(done, folder)
    assert "Resuming after 60 games" in rest.stderr
    assert_unbroken(rest, folder, line, new_folder)


@needs_posix
def test_a_pipe_gets_the_rest_of_the_rows(new_folder):
    folder, other, received = new_folder(), new_folder(), []
    os.mkfifo(folder / "games.csv")
    for go in [stopped, lambda line, folder: run(f"{line} --resume", folder)]:
        read = (folder / "games.csv").read_bytes
        reader = threading.Thread(target=lambda read=read: received.append(read()), daemon=True)
        reader.start()
        go(f"{RECORDS} --seed 1", folder)
        reader.join(60)
    run(f"{RECORDS} --seed 1", other)
    assert b"".join(received) == (other / "games.csv").read_bytes()


def test_a_run_that_fails_before_its_first_game_keeps_the_old_files(new_folder):
    folder = new_folder()
    run(RECORDS, folder)
    before = files_in(folder)
    assert_one_line_error(run(f"{RECORDS} --mines 70 --no-guess", folder), "too rare")
    assert "To start it again" in stopped(RECORDS, folder, moment=0).stderr
    assert files_in(folder) == before


def test_a_finished_run_is_reported_again_and_not_played(new_folder, monkeypatch):
    folder = new_folder()
    first = command(*RECORDS.split(), cwd=folder)
    before = files_in(folder)
    monkeypatch.delattr(jobs.Job, "parts")
    again = command(*RECORDS.split(), "--resume", cwd=folder)
    assert (again.returncode, again.stdout, files_in(folder)) == (0, first.stdout, before)


def test_with_nothing_to_resume_it_starts(new_folder):
    folder = new_folder()
    done = run(f"{RECORDS} --resume", folder)
    assert "Nothing to resume" in done.stderr
    assert_unbroken(done, folder, RECORDS, new_folder)


def test_a_run_goes_on_when_later_progress_cannot_be_saved(new_folder, monkeypatch):
    def write_once(path, data, write=disk.write_file):
        if os.path.exists(path):
            raise OSError(errno.ENOSPC, "no room", path)
        write(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(disk, "write_file", write_once)
        done = run(RECORDS, folder := new_folder())
    assert done.stderr.count("progress is not saved: games.csv.checkpoint") == 1
    assert_unbroken(done, folder, RECORDS, new_folder)
    assert_unbroken(run(f"{RECORDS} --resume", folder), folder, RECORDS, new_folder)


@pytest.mark.parametrize("goes_on", ["the earlier try", "the later one"])
def test_a_run_that_named_no_file_sets_an_earlier_try_aside(goes_on, new_folder):
    folder, line = new_folder(), "simulate beginner --games 200 --seed 1"
    earlier, later = stopped(line, folder, moment=600), stopped(line, folder)
    counts = {"the earlier try": steps_of(earlier), "the later one": steps_of(later)}
    assert steps_of(later)[0]["games"] < steps_of(earlier)[0]["games"]
    advice = later.stderr.splitlines()[0].partition("and add ")[2]
    done = run(f"{line} {advice if goes_on == 'the earlier try' else '--resume'}", folder)
    assert f"Resuming after {counts[goes_on][0]['games']} games" in done.stderr
    assert json.loads(done.stdout) == simulate("beginner", 200, seed=1).to_dict()
    assert bool(files_in(folder)) == (goes_on == "the earlier try")


def test_a_damaged_checkpoint_that_nobody_named_stops_no_fresh_run(new_folder):
    stopped(line := "simulate beginner --games 60 --seed 1", folder := new_folder())
    folder = new_folder(dict.fromkeys(files_in(folder), b"{"))
    assert_unbroken(run(line, folder), folder, line, new_folder)


def test_records_are_kept_whatever_their_checkpoint_is_named(new_folder):
    first = stopped(f"{RECORDS} --checkpoint .checkpoint", folder := new_folder())
    before = files_in(folder)
    for line in (RECORDS, f"{RECORDS} --resume", "survey beginner --checkpoint .checkpoint"):
        assert_one_line_error(run(line, folder), ".checkpoint is the checkpoint of a run that")
        assert files_in(folder) == before
    assert_unbroken(go_on(first, folder), folder, RECORDS, new_folder)
    assert set(files_in(folder)) == {"games.csv", ".checkpoint"}
    assert run(RECORDS, folder).returncode == 0


@pytest.mark.parametrize(
    ("change", "phrase"),
    [
        ("--seed 2", "--seed was 1 and is now 2"),
        ("--games 61", "--games was 60 and is now 61"),
        ("--index 0 --rows 8", "--rows was 9 and is now 8; --index was 7 and is now 0"),
        ("--mines 1:20", "--mines was 10 and is now 1, 2, 3, ..., 20"),
        ("--cols 8", "--cols"),
        ("--start 1 1", "--start was 0, 0 and is now 1, 1"),
        ("--first-click any", "--first-click was safe and is now any"),
        ("--no-guess", "--no-guess was off and is now on"),
        ("--repair", "--repair was off"),
        ("--strategy simple", "the strategy was greedy and is now simple"),
    ],
)
def test_another_runs_file_is_refused_by_what_differs(change, phrase, new_folder):
    folder = new_folder()
    stopped(f"{RECORDS} --seed 1", folder)
    before = files_in(folder)
    assert_one_line_error(run(f"{RECORDS} --resume {change}", folder), "games.csv", phrase)
    assert files_in(folder) == before


@pytest.mark.parametrize(
    ("line", "phrase"),
    [
        ("survey beginner --boards 60", "the command was simulate and is now survey"),
        ("simulate beginner --games 60 --records new.csv", "--records was off and is now on"),
        ("simulate beginner --games 60 --plot plot.png", "--plot was off and is now on"),
    ],
)
def test_a_checkpoint_that_lacks_what_is_now_wanted_is_refused(line, phrase, new_folder):
    if "--plot" in line:
        pytest.importorskip("matplotlib")
    folder = new_folder()
    stopped("simulate beginner --games 60 --checkpoint saved", folder)
    assert_one_line_error(run(f"{line} --checkpoint saved --resume", folder), phrase)


def test_another_versions_checkpoint_goes_on_unless_its_form_is_newer(new_folder, monkeypatch):
    stopped(RECORDS, folder := new_folder())
    with monkeypatch.context() as patch:
        patch.setattr(checkpoints, "FORMAT", checkpoints.FORMAT - 1)
        assert_one_line_error(run(f"{RECORDS} --resume", folder), "newer fastmines")
    monkeypatch.setattr(checkpoints, "__version__", "99.0")
    assert_unbroken(run(f"{RECORDS} --resume", folder), folder, RECORDS, new_folder)


IN_BOTH_FORMATS = [
    RECORDS,
    "simulate beginner --games 60 --strategy deep",
    "compare beginner simple greedy tests.strategies:first_hidden --games 60",
]
SWEEP = "survey beginner --density .1:.2:.1 --checkpoint survey.checkpoint"
FINISHED = (
    "simulate beginner --games 20 --strategy tests.strategies:safest "
    "--checkpoint finished.checkpoint"
)


@pytest.mark.parametrize(
    ("form", "line"),
    [
        *itertools.product([2, 3], IN_BOTH_FORMATS),
        (2, f"{SWEEP} --boards 25"),
        (3, f"{SWEEP} --boards 45"),
        (3, FINISHED),
    ],
)
def test_a_checkpoint_of_an_older_format_goes_on(form, line, new_folder, monkeypatch):
    monkeypatch.setitem(REVISIONS, "deep", form - 1)  # these few games are the same since
    if form == 3 and "tests." in line and sys.version_info[:2] != (3, 11):
        pytest.skip("format 3 knew a function by its bytecode")
    folder = new_folder(files_in(ROOT / "tests" / "checkpoints" / f"format-{form}"))
    done = run(f"{line} --resume", folder)
    assert "Resuming after" in done.stderr
    assert ("cannot tell whether" in done.stderr) == ("tests." in line)
    whole = run(f"{line} --seed 1", other := new_folder())
    assert (done.returncode, done.stdout) == (0, whole.stdout)
    assert line != RECORDS or outcome(done, folder) == outcome(whole, other)


def test_a_checkpoint_of_format_3_refuses_a_function_with_other_code(new_folder, monkeypatch):
    monkeypatch.setattr(strategies, "safest", strategies.noisy)
    folder = new_folder(files_in(ROOT / "tests" / "checkpoints" / "format-3"))
    done = run(f"{FINISHED} --resume", folder)
    assert (done.returncode, done.stdout) == (1, "")
    assert "has changed since finished.checkpoint" in done.stderr


def test_a_strategy_whose_moves_changed_reports_its_part_and_stops(new_folder, monkeypatch):
    first = stopped(RECORDS, folder := new_folder())
    before = files_in(folder)
    monkeypatch.setitem(REVISIONS, "greedy", REVISIONS["greedy"] + 1)
    done = run(f"{RECORDS} --resume", folder)
    assert (done.returncode, done.stdout, files_in(folder)) == (1, first.stdout, before)
    assert "greedy has changed since games.csv.checkpoint was saved" in done.stderr
    assert f"ends after {steps_of(first)[0]['games']} games" in done.stderr


@pytest.mark.parametrize(
    ("name", "spoil", "phrase"),
    [
        ("games.csv", lambda data: data[:-3], "has only"),
        ("games.csv", lambda data: data.replace(b"\n7,", b"\n9,"), "does not have the rows"),
        ("games.csv", None, "is gone"),
        ("games.csv.checkpoint", None, "no games.csv.checkpoint"),
        ("games.csv.checkpoint", lambda data: data[:-9], "damaged"),
        ("games.csv.checkpoint", lambda data: data.replace(b'wins": ', b'wins":  1', 1), "damaged"),
        ("games.csv.checkpoint", lambda data: b"[]", "damaged"),
    ],
)
def test_changed_files_are_refused_and_left_alone(name, spoil, phrase, new_folder):
    stopped(RECORDS, folder := new_folder())
    files = files_in(folder)
    data = files.pop(name)
    files |= {name: spoil(data)} if spoil else {}
    assert_one_line_error(run(f"{RECORDS} --resume", folder := new_folder(files)), phrase)
    assert files_in(folder) == files


def test_runs_without_records_keep_apart_in_one_folder(new_folder):
    folder, line = new_folder(), "simulate beginner --games 60"
    for seed in (1, 2):
        stopped(f"{line} --seed {seed}", folder)
    run("simulate beginner --games 5 --seed 1", folder)
    assert_one_line_error(run(f"{line} --resume", folder), "--seed 1 or --seed 2")
    for words, seed in [("--seed 2", 2), ("", 1)]:
        done = run(f"{line} --resume {words}", folder)
        assert "Resuming after" in done.stderr
        assert steps_of(done) == [simulate("beginner", 60, seed=seed).to_dict()]
    assert not files_in(folder)


def test_a_strategy_that_failed_goes_on_once_it_is_mended(new_folder, monkeypatch):
    source = (
        "from tests.strategies import first_hidden\n"
        "def policy(views, indices):\n"
        "    if indices[0] > 30: raise ValueError('flaky')\n"
        "    return first_hidden(views, indices)\n"
    )
    monkeypatch.setattr(sys, "path", [str(ROOT), *sys.path])
    folder, line = new_folder({"flaky.py": source.encode()}), f"{RECORDS} --strategy flaky:policy"
    done = run(line, folder)
    assert (done.returncode, steps_of(done)[0]["games"]) == (1, 24)
    (folder / "flaky.py").write_bytes(source.replace("30", "999").encode())
    del sys.modules["flaky"]
    assert steps_of(go_on(done, folder))[0]["games"] == 60


@needs_posix
def test_a_run_under_nohup_outlives_its_terminal(new_folder):
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    folder = new_folder()
    assert_unbroken(stopped(RECORDS, folder, number=signal.SIGHUP), folder, RECORDS, new_folder)


@needs_posix
def test_the_command_quotes_the_users_words(new_folder):
    folder, lines = new_folder(), itertools.count()
    words = ["simulate", "--games", 60, "--records", "it's a $file.csv", "--", "beginner"]
    with at_each_line(lambda: next(lines) == 250 and signal.raise_signal(signal.SIGHUP)):
        done = command(*words, cwd=folder)
    assert "Win rate" in done.stdout
    assert "Speed     60 games" in go_on(done, folder).stdout
    assert (folder / words[4]).read_bytes().count(b"\n") == 61
