"""Whole runs under Callgrind. Starting it is dear, so one project holds all the hard cases."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time

import pytest

from fastmines._gate.sides import CALLGRIND
from fastmines._kernel.base import callgrind
from tests.gate.projects import BUILD, SHOP, Repository, slow_down_by_five_percent
from tests.support import need_program, needs_linux

pytestmark = [pytest.mark.slow, needs_linux]

HARD_CASES = """
    import functools, gc, os, random, subprocess, threading, time
    import pytest
    import shop

    HEAVY = False
    NUMBERS = [random.random() for _ in range(300)]
    few_rounds = lambda benchmark, call, **more: benchmark.pedantic(call, rounds=2, **more)

    def test_thread(benchmark):
        def run():
            thread = threading.Thread(target=shop.total, args=[2000])
            thread.start()
            thread.join()
        few_rounds(benchmark, run)

    def test_preparation(benchmark):
        prepare = lambda: shop.squares(2000 if HEAVY else 1) and None
        prepare()
        benchmark.pedantic(lambda: shop.squares(100), setup=prepare, teardown=prepare, rounds=3)

    def test_preparation_in_a_thread(benchmark):
        def prepare():
            thread = threading.Thread(target=shop.squares, args=[300 if HEAVY else 100])
            thread.start()
            thread.join()
        benchmark.pedantic(shop.squares, [100], setup=prepare, rounds=9)

    def test_every_hundredth(benchmark):
        numbers = iter(range(1050))
        rarely = lambda: next(numbers) % 100 == 99 and shop.squares(300 if HEAVY else 100)
        benchmark.pedantic(rarely, rounds=1050)

    def test_first_call(benchmark):
        benchmark(functools.cache(lambda: shop.squares(300 if HEAVY else 100) and 1))

    def test_no_collection(benchmark):
        kept, counts = [], []
        def run():
            kept.append([[] for _ in range(gc_threshold)])
            return counts.append(gc.get_count()[0]) or 1
        gc_threshold = gc.get_threshold()[0]
        benchmark.pedantic(run, rounds=5)
        assert min(counts) > gc_threshold == gc.get_threshold()[0]

    def test_import(benchmark):
        benchmark.pedantic(lambda: __import__("colorsys") and 1)

    def test_after_import(benchmark):
        size = 30 if HEAVY else 10
        benchmark.pedantic(lambda: __import__("colorsys") and shop.squares(size) and 1)

    def test_clock_and_chance(benchmark):
        def run():
            end, steps = time.perf_counter() + 0.05, 0
            while time.perf_counter() < end:
                steps += shop.squares(random.randrange(50))
            return steps, sorted(NUMBERS), list({"a", "b", "c", "d"}), __file__
        few_rounds(benchmark, run)

    def test_unstable(benchmark):
        # Each process does more work than the last on its side.
        with open(f"{os.environ['RUNS']}-{HEAVY}", "a") as runs:
            runs.write("x")
            size = 1000 * runs.tell() + 500 * HEAVY
        few_rounds(benchmark, lambda: shop.squares(size) and os.getpid())

    @pytest.mark.parametrize("path", [__file__])
    def test_process(benchmark, path):
        benchmark.pedantic(subprocess.call, ["true"])
"""
UNKNOWN_INSTRUCTION = r"""
    #ifdef __x86_64__
    void wide(void) { __asm__("vpxord %zmm0, %zmm0, %zmm0"); }
    #else
    void wide(void) { __asm__(".inst 0x2518e3e0"); }  /* ptrue, of Arm's SVE */
    #endif
"""
# It runs last, so that its crash costs no further start of Valgrind.
WIDE = """
    import ctypes, os

    def test_wide(benchmark):
        is_counted = "vgpreload" in os.environ.get("LD_PRELOAD", "")
        benchmark(ctypes.CDLL("./wide.so").wide if is_counted else int)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("gate")


@pytest.fixture(scope="module")
def changed(folder):
    need_program("cc")
    files = SHOP | {"tests/test_hard.py": HARD_CASES, "wide.c": UNKNOWN_INSTRUCTION}
    shop = Repository(folder / "my shop", files)
    slow_down_by_five_percent(shop)
    shop.replace("tests/test_hard.py", "HEAVY = False", "HEAVY = True")
    shop.git("stash", "--quiet")
    shop.git("stash", "apply", "--quiet")
    shop.git("add", "src/shop/mix.c")
    shop.write({"tests/test_wide.py": WIDE})
    before = shop.contents()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RUNS", str(folder / "runs"))
        build = f"{BUILD} && cc -shared wide.c -o wide.so"
        status, tests = shop.verdicts("--build", build, "--profiles", folder / "kept")
    assert status == 1
    assert shop.contents() == before
    return tests


def test_each_benchmark_gets_its_verdict(changed):
    assert {name: test["verdict"] for name, test in changed.items()} == {
        "test_python": "SLOWER",
        "test_compiled": "SLOWER",
        "test_strings": "ok",
        "test_thread": "SLOWER",
        "test_preparation": "ok",
        "test_clock_and_chance": "ok",
        "test_unstable": "unstable",
        "test_preparation_in_a_thread": "ok",
        "test_every_hundredth": "SLOWER",
        "test_first_call": "ok",
        "test_no_collection": "ok",
        "test_import": "ok",
        "test_after_import": "SLOWER",
        "test_wide": "not counted",
        "test_process[./tests/test_hard.py]": "ok",
    }


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("test_python", "squares.<locals>.<genexpr> (src/shop/__init__.py)"),
        ("test_thread", "squares.<locals>.<genexpr> (src/shop/__init__.py)"),
        ("test_compiled", "stir (libmix)"),
    ],
)
def test_a_slowdown_is_sized_and_traced_to_its_function(changed, name, function):
    assert 0.04 < changed[name]["change"] < 0.06
    assert changed[name]["grew"][0]["function"] == function


def test_only_the_call_is_counted(changed):
    assert changed["test_first_call"]["work"] < 1000
    assert changed["test_preparation"]["work"] < 200_000


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("test_unstable", "count is unstable"),
        ("test_unstable", "differs from run to run"),
        ("test_thread", "returns None"),
        ("test_first_call", "first call grew"),
        ("test_preparation_in_a_thread", "more rounds than the budget"),
        ("test_wide", "AVX-512"),
        ("test_process[./tests/test_hard.py]", "other processes"),
        ("test_process[./tests/test_hard.py]", "first-call costs"),
    ],
)
def test_a_note_says_what_a_verdict_does_not(changed, name, phrase):
    assert any(phrase in note for note in changed[name]["notes"])


def test_clocks_seeds_and_paths_leave_a_value_stable(changed):
    assert changed["test_clock_and_chance"]["notes"] == []


def test_all_the_rounds_that_a_test_asks_for_are_counted(changed):
    assert changed["test_every_hundredth"]["calls"] == 1049  # and the first, by itself
    assert changed["test_python"]["calls"] == 5


def test_the_first_call_is_counted_by_itself(changed):
    test = changed["test_first_call"]
    assert 2.5 < test["first_call"]["work"] / test["first_call"]["base"] < 3.5
    assert test["work"] < test["first_call"]["work"] / 20


def test_kept_profiles_are_read_by_valgrinds_own_tool(changed, folder):
    need_program("callgrind_annotate")
    name = "callgrind.out.tests-test_speed.py-test_compiled"
    endings = {path.name.removeprefix(name) for path in (folder / "kept").glob(f"{name}.*")}
    assert endings == {".base", ".work", ".base.first-call", ".work.first-call"}
    command = ["callgrind_annotate", "--auto=no", folder / "kept" / f"{name}.work"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert not done.stderr
    line = re.search(r"([\d,]+) .*:stir \[(.*)\]", done.stdout)
    test = changed["test_compiled"]
    assert int(line[1].replace(",", "")) == pytest.approx(test["work"] * test["calls"], rel=0.01)
    assert line[2] == str(folder / "my shop/src/shop/libmix.so")


def test_a_count_does_not_depend_on_gaps_in_the_heap(tmp_path):
    script = """
import callgrind
def squares(): return sum(number * number for number in range(1000))
def count():
    callgrind.plug_pools()
    callgrind.zero()
    callgrind.count(squares, (), {})
    callgrind.dump()
    callgrind.unplug_pools()
kept = [squares() + number for number in range(20)] + list(range(1000, 20_000))
callgrind.start()
for gap in 511, 255, 97, 3:
    del kept[::gap]
    count()
    kept += range(1000, 1700)
    count()
"""
    need_program("valgrind")
    shutil.copy(callgrind.__file__, tmp_path)
    subprocess.run([*CALLGRIND, sys.executable, "-S", "-c", script], cwd=tmp_path, check=True)
    counts = [int(path.read_text().split()[-1]) for path in tmp_path.glob("callgrind.out.*.*")]
    assert len(counts) == 8
    assert max(counts) < min(counts) * 1.002


def is_running(pid):
    try:
        with open(f"/proc/{pid}/stat") as stat:
            return stat.read().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_leaves_no_file_or_process(tmp_path, number):
    need_program("valgrind")
    shop, scratch, pids = Repository(tmp_path / "shop", SHOP), tmp_path / "tmp", tmp_path / "pids"
    slow_down_by_five_percent(shop)
    before = shop.contents()
    scratch.mkdir()
    pids.touch()
    build = f"touch made; sleep 600 & echo $! >> {pids}; wait"
    with subprocess.Popen(
        [sys.executable, "-m", "fastmines", "gate", "--base", "HEAD", "--build", build],
        cwd=shop.folder,
        env=os.environ | {"TMPDIR": str(scratch)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as gate:
        wait_until(lambda: len(pids.read_text().split()) == 2)
        gate.send_signal(number)
    assert gate.returncode == 130
    assert shop.contents() == before
    assert not list(scratch.iterdir())
    wait_until(lambda: not any(map(is_running, pids.read_text().split())))


@pytest.mark.skipif("GATE_RUNS" not in os.environ, reason="set GATE_RUNS, for instance to 20")
@pytest.mark.parametrize("is_slower", [False, True])
def test_every_run_gives_the_same_verdicts(tmp_path, is_slower):
    shop = Repository(tmp_path, SHOP)
    if is_slower:
        slow_down_by_five_percent(shop)
    expected = ["SLOWER" if is_slower else "ok"] * 2 + ["ok"]
    for _ in range(int(os.environ["GATE_RUNS"])):
        started = time.monotonic()
        status, tests = shop.verdicts("--build", BUILD)
        counts = [(test["base"], test["work"]) for test in tests.values()]
        print(f"{time.monotonic() - started:.0f} s, load {os.getloadavg()[0]:.1f}:", *counts)
        assert (status, [test["verdict"] for test in tests.values()]) == (is_slower, expected)
