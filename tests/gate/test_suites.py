"""The ways in which people write benchmarks and run the gate. Tracing stands in for Callgrind."""

import json
import os
import signal
import sys
from contextlib import nullcontext

import pytest

from fastmines._cli import gate
from fastmines._gate import GateError, comparison
from tests.gate.projects import Repository, count_by_tracing
from tests.support import needs_linux

pytestmark = [pytest.mark.slow, needs_linux]

FILES = {
    "pytest.ini": """
        [pytest]
        addopts = --strict-markers --benchmark-only --benchmark-max-time=0.01
        required_plugins = fastmines
    """,
    "shop.py": """
        REPEATS = 1

        def work():
            for _ in range(REPEATS):
                total = sum(number for number in range(100))
            return total

        def fixture_of(request):
            return request.getfixturevalue("benchmark")
    """,
    "lazy.py": "",
    "conftest.py": """
        import pytest
        from pytest_benchmark import plugin

        @pytest.fixture(name="timer")
        def _timer(request):
            return request.getfixturevalue("benchmark")

        @pytest.fixture
        def other(request):
            yield from plugin.benchmark.__wrapped__(request)
    """,
    "test_absent.py": """
        import pytest
        pytest.importorskip("no_such_library")
        def test_it(benchmark): ...
    """,
    "test_absent_and_ordinary.py": "import pytest; pytest.importorskip('no_such_library')",
    "test_ways.py": """
        import collections.abc, functools, os, threading, time, unittest, uuid
        import pytest
        import shop
        from shop import REPEATS, work

        def test_asked_for(request):
            request.getfixturevalue("benchmark")(work)

        def test_asked_by_a_helper(request):
            shop.fixture_of(request)(work)

        def test_asked_by_a_fixture(timer):
            timer(work)

        @pytest.mark.benchmark
        @pytest.mark.parametrize("name", ["benchmark"])
        def test_asked_by_a_parameter(request, name):
            request.getfixturevalue(name)(work)

        def test_asks_for_another(request):
            assert request.getfixturevalue("tmp_path") != "benchmark"

        def test_ordinary(request):
            request.getfixturevalue("tmp_path")
            os._exit(1)

        @pytest.mark.benchmark
        def test_marker():
            work()

        @pytest.mark.codspeed_benchmark
        class Case(unittest.TestCase):
            def test_marker(self):
                work()

        @pytest.mark.benchmark
        def test_now_skipped():
            if REPEATS > 1:
                pytest.skip()

        @pytest.mark.skip(reason="it needs a GPU")
        def test_always_skipped(benchmark):
            benchmark(work)

        @pytest.mark.skip
        def test_skipped_before_it_asks(timer):
            timer(work)

        @pytest.mark.xfail(reason="not written yet")
        def test_expected_to_fail(benchmark):
            benchmark(int, "a")

        def test_on_request(benchmark, pytestconfig):
            if not pytestconfig.getoption("--benchmark-only"):
                pytest.skip()
            benchmark(work)

        def test_second_fixture(benchmark, other):
            benchmark(lambda: sum(number for number in range(20_000)))
            other(work)

        def test_fixtures_of_both_plugins(benchmark, codspeed_benchmark):
            codspeed_benchmark(lambda: 1)
            benchmark(function_to_benchmark=work)

        def test_only_another_fixture(other):
            other(work)

        def test_nested(benchmark, other):
            benchmark.pedantic(lambda: 1, setup=lambda: other(work) and None)

        def test_bypassed(benchmark, other):
            benchmark(lambda: 1)
            other._raw_pedantic(work)

        def test_time_limit_before_a_second_call(benchmark, other):
            benchmark(lambda: 1)
            assert benchmark.stats.stats.min < 0.0005
            other(work)

        def test_codspeed(codspeed_benchmark):
            codspeed_benchmark(work)

        def test_codspeed_setup(codspeed_benchmark):
            codspeed_benchmark.pedantic(lambda x: work(), ([],), setup=list.clear, rounds=2)

        @pytest.mark.benchmark(min_rounds=100)
        def test_min_rounds(benchmark):
            numbers = iter(range(1000))
            benchmark(lambda: next(numbers) == 90 and work())

        def test_first_call(benchmark):
            benchmark.pedantic(functools.cache(work), warmup_rounds=2, rounds=2, iterations=2)

        def test_lazy_import(benchmark):
            benchmark.pedantic(lambda: __import__("lazy") and [work() for _ in range(20)])

        def test_file_cache(benchmark):
            def cached():
                if not os.path.exists("cache/made"):
                    os.makedirs("cache/made")
                    work()
            benchmark.pedantic(cached)

        def test_new_cache(benchmark):
            benchmark(functools.cache(work) if REPEATS > 1 else work)

        def test_coroutine(benchmark):
            async def fetch():
                return work()
            benchmark(fetch)

        def test_generator(benchmark):
            benchmark(lambda: (work() for _ in "a"))

        def test_compiled_coroutine(benchmark):
            benchmark(collections.abc.Coroutine.register(type("coroutine", (), {})))

        @pytest.mark.fastmines_gate(ignore_values=True)
        def test_iterator(benchmark):
            benchmark(iter, work, None)

        def test_lock(benchmark):
            benchmark(lambda: [threading.Lock(), REPEATS])

        def test_idle(benchmark):
            pass

        def test_raises(benchmark):
            with pytest.raises(ValueError):
                benchmark(int, "a")

        @pytest.mark.parametrize("thing", [object(), object()], ids=repr)
        def test_address(benchmark, thing):
            benchmark(work)

        @pytest.mark.parametrize("size", [uuid.uuid4().hex])
        def test_random_id(benchmark, size):
            benchmark(work)

        @pytest.mark.parametrize("size", [REPEATS])
        def test_renamed(benchmark, size):
            benchmark(work)

        def test_keyword(benchmark):
            assert benchmark(lambda **named: len(named), fixture=1, args=2, target=3) == 3

        def test_time_limit(benchmark):
            benchmark(lambda: 1)
            assert benchmark.stats.stats.min < 0.0005

        def test_time_limit_and_more_work(benchmark):
            benchmark(work)
            assert benchmark.stats.stats.min < 0.0005

        def test_less_work(benchmark):
            benchmark(lambda: {"sums": [work() if REPEATS == 1 else 0]})

        def test_assertion(benchmark):
            benchmark(work)
            assert REPEATS == 1, "the sum is wrong"

        @pytest.mark.parametrize(("rounds", "warm_ups"), [(7, 2), (1, 0)])
        def test_rounds(benchmark, rounds, warm_ups):
            inputs, calls = iter(range(rounds + warm_ups)), []
            setup = lambda: ([next(inputs)], {})
            call = lambda n: calls.append(n)
            benchmark.pedantic(call, setup=setup, rounds=rounds, warmup_rounds=warm_ups)
            assert calls == list(range(rounds + warm_ups))
            assert benchmark.stats.stats.rounds == rounds

        @pytest.mark.fastmines_gate(threshold=250)
        class TestMarked:
            def test_lenient(self, benchmark):
                benchmark(work)

            @pytest.mark.fastmines_gate(threshold=100)
            def test_stricter(self, benchmark):
                benchmark(work)

            @pytest.mark.fastmines_gate(ignore_values=True)
            def test_any_value(self, benchmark):
                benchmark(lambda: work() * REPEATS)

        def test_crash(benchmark):
            benchmark(os._exit if REPEATS > 1 else abs, 3)

        def test_after_the_crash(benchmark):
            benchmark(lambda: 1)
    """,
}
NEW_FILE = "import shop\ndef test_in_a_new_file(benchmark): benchmark(lambda: 1)"


@pytest.fixture(scope="module")
def tripled(tmp_path_factory):
    shop = Repository(tmp_path_factory.mktemp("ways"), FILES)
    shop.replace("shop.py", "REPEATS = 1", "REPEATS = 3")
    shop.write({"test_your_new_file.py": NEW_FILE})
    with pytest.MonkeyPatch.context() as patch:
        count_by_tracing(patch)
        return shop.verdicts()[1]


def test_each_benchmark_gets_its_verdict(tripled):
    address = "test_address[<object object at 0x...>]"
    expected = {
        "SLOWER": [
            *["test_asked_for", "test_asked_by_a_helper", "test_asked_by_a_fixture"],
            *["test_asked_by_a_parameter[benchmark]", "test_marker", "Case::test_marker"],
            *["test_codspeed", "test_codspeed_setup", "test_min_rounds"],
            *["test_lazy_import", "test_file_cache"],
            *[address, f"{address}[#2]", "test_random_id[#1]"],
            *["test_time_limit_and_more_work", "TestMarked::test_stricter"],
            *["test_second_fixture", "test_fixtures_of_both_plugins", "test_only_another_fixture"],
            "test_on_request",
        ],
        "ok": [
            *["test_first_call", "test_new_cache", "test_keyword", "test_time_limit"],
            *["test_rounds[7-2]", "test_rounds[1-0]", "test_after_the_crash", "test_in_a_new_file"],
            *["TestMarked::test_lenient", "TestMarked::test_any_value"],
            *["test_iterator", "test_lock"],
        ],
        "not counted": [
            *["test_coroutine", "test_compiled_coroutine", "test_generator"],
            *["test_idle", "test_raises"],
            *["test_nested", "test_bypassed", "test_time_limit_before_a_second_call"],
        ],
        "skipped": [
            *["test_always_skipped", "test_skipped_before_it_asks", "test_expected_to_fail"],
            "test_absent.py",
        ],
        "OUTPUT CHANGED": ["test_less_work"],
        "FAILED": ["test_assertion", "test_crash"],
        "VANISHED": ["test_renamed[1]", "test_now_skipped"],
        "new": ["test_renamed[3]"],
    }
    verdicts = {name: verdict for verdict, names in expected.items() for name in names}
    assert {name: test["verdict"] for name, test in tripled.items()} == verdicts


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("test_first_call", "first call grew"),
        ("test_coroutine", "benchmark(lambda: asyncio.run(f()))"),
        ("test_generator", "benchmark(lambda: list(f()))"),
        ("test_less_work", "value['sums'][0] is 4950 on the base, and 0 on the working tree."),
        ("test_iterator", "puts off is not counted"),
        ("test_lock", "cannot pickle '_thread.lock'"),
        ("test_idle", "never calls"),
        ("test_raises", "ValueError"),
        ("test_always_skipped", "pytest skips it. it needs a GPU"),
        ("test_expected_to_fail", "xfail: not written yet"),
        ("test_absent.py", "could not import 'no_such_library'"),
        ("test_now_skipped", "It is now skipped"),
        ("test_renamed[1]", "removed or renamed"),
        ("test_second_fixture", "call 1 ok +0.00%, call 2 SLOWER"),
        ("test_nested", "cannot nest"),
        ("test_bypassed", "neither of its two public ways"),
        ("test_time_limit", "Plain pytest passes it"),
        ("test_assertion", "the sum is wrong"),
        ("test_crash", "pytest stopped during this test, with status 3"),
    ],
)
def test_a_note_says_what_a_verdict_does_not(tripled, name, phrase):
    assert any(phrase in note for note in tripled[name]["notes"])


@pytest.mark.parametrize("name", ["test_keyword", "test_rounds[7-2]", "test_rounds[1-0]"])
def test_the_gate_makes_the_calls_that_a_test_expects(tripled, name):
    assert not any("Plain pytest" in note for note in tripled[name]["notes"])


def test_a_marked_test_that_asks_for_the_fixture_is_not_counted_whole(tripled):
    assert (
        tripled["test_asked_by_a_parameter[benchmark]"]["work"] == tripled["test_codspeed"]["work"]
    )


def test_ignored_values_pass_with_progress_and_markdown(tmp_path, quickly):
    tests = (
        "def test_a(benchmark): benchmark(lambda: 1)\ndef test_b(benchmark): benchmark(lambda: 1)"
    )
    shop = Repository(tmp_path, {"test_it.py": tests})
    shop.replace("test_it.py", "1", "None")
    done = shop.gate("--ignore-values", "--markdown")
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("**Passed")
    assert "b | ok |" in done.stdout
    assert "Note" not in done.stdout
    assert "[1/2] test_it.py::test_a\n[2/2] test_it.py::test_b\n" in done.stderr
    assert "test_it.py::test_a  ok" in done.stderr


def test_a_benchmark_without_a_verdict_ends_the_run(tmp_path, quickly, monkeypatch):
    shop = Repository(tmp_path, {"test_it.py": "def test_a(benchmark): benchmark(int)"})
    monkeypatch.setattr(comparison._Inquiry, "_results", lambda self: [])
    done = shop.gate()
    assert done.returncode == 2
    assert "collected test_it.py::test_a, but the gate has no verdict" in done.stderr


def test_the_report_starts_with_the_answer_and_ends_with_the_tally(tmp_path, quickly):
    tests = """
        import pytest
        def test_a(benchmark): pytest.skip("no GPU")
        def test_b(benchmark): benchmark(int)
    """
    done = Repository(tmp_path, {"test_it.py": tests}).gate("-k", "test_a")
    lines = done.stdout.splitlines()
    assert done.returncode == 2
    assert lines[0].startswith("No count could be compared")
    assert lines[-1] == "1 benchmark: 1 skipped. pytest deselected 1 more."
    assert "  test_it.py::test_a: no GPU" in lines


def test_failures_share_a_cause_by_where_they_arise(tmp_path, quickly):
    tests = """
        import pytest
        MORE = 0

        @pytest.mark.parametrize("size", [10, 20])
        def test_error(benchmark, size):
            assert benchmark(lambda: size + MORE) == size

        def test_like_error(benchmark):
            assert benchmark(lambda: 10 + MORE) == 10

        @pytest.mark.parametrize("size", [10, 20])
        def test_value(benchmark, size):
            benchmark(lambda: size + MORE)
    """
    other = "def test_gone(request, timer): timer(int)"
    wrapper = "import pytest\n@pytest.fixture\ndef timer(benchmark): return benchmark"
    shop = Repository(
        tmp_path, {"test_it.py": tests, "test_other.py": other, "conftest.py": wrapper}
    )
    shop.replace("test_it.py", "MORE = 0", "MORE = 1")
    shop.replace("test_other.py", "def", "import pytest; pytest.importorskip('nowhere')\ndef")
    report = shop.gate().stdout
    assert [row[-1] for row in report.splitlines()[3:9]] == list("112334")
    assert "It was raised at test_it.py:7." in report
    assert "It is now skipped: could not import 'nowhere'" in report


@pytest.mark.parametrize("has_pytest_benchmark", [False, True])
def test_a_codspeed_project_needs_no_other_plugin(
    tmp_path, quickly, monkeypatch, has_pytest_benchmark
):
    pytest.importorskip("pytest_codspeed")
    tests = """
        import pytest
        from pytest_codspeed import BenchmarkFixture

        def work(*given):
            return sum(number for number in range(100)) and 1

        @pytest.mark.benchmark(LIMIT=3)
        def test_fixture(benchmark, pytestconfig):
            assert pytestconfig.getoption("--codspeed")
            benchmark(work)

        @pytest.mark.benchmark(LIMIT=3)
        def test_whole():
            work()

        def test_rounds(codspeed_benchmark):
            log = []
            chores = {"setup": log.append, "teardown": lambda x: log.append(-x)}
            codspeed_benchmark.pedantic(work, (1,), rounds=2, warmup_rounds=1, **chores)
            assert log == [1, -1] * 3

        def test_own_fixture(request):
            BenchmarkFixture(request)(work)
    """.replace("LIMIT", "min_time" if has_pytest_benchmark else "max_rounds")
    shop = Repository(tmp_path / "shop", {"test_it.py": tests})
    shop.replace("test_it.py", "range(100)", "range(300)")
    plugins = "pytest_codspeed.plugin,pytest_benchmark.plugin"
    if not has_pytest_benchmark:
        plugins = "pytest_codspeed.plugin"
        (tmp_path / "sitecustomize.py").write_text(
            "import sys; sys.modules['pytest_benchmark'] = None"
        )
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
        monkeypatch.setitem(sys.modules, "pytest_benchmark.plugin", None)
    monkeypatch.setenv("PYTEST_PLUGINS", plugins)
    _, found = shop.verdicts("--codspeed")
    assert [test["verdict"] for test in found.values()] == ["SLOWER"] * 4


def test_an_interruption_gives_the_verdicts_so_far(tmp_path, monkeypatch):
    tests = """
        import time
        def test_same(benchmark): benchmark(lambda: 1)
        def test_slower(benchmark): benchmark(lambda: [1 for _ in range(10)][0])
        def test_endless(benchmark): time.sleep(600)
    """
    shop = Repository(tmp_path, {"test_it.py": tests})
    shop.replace("test_it.py", "range(10)", "range(30)")

    def interrupt(more, test):
        if test.endswith("test_slower"):
            os.kill(os.getpid(), signal.SIGTERM)

    count_by_tracing(monkeypatch)
    monkeypatch.setattr(gate, "progress_bar", lambda *counts: nullcontext(interrupt))
    done = shop.gate("--json")
    report = json.loads(done.stdout)
    assert done.returncode == report["status"] == 130
    assert [test["verdict"] for test in report["tests"]] == ["ok", "SLOWER"]
    assert "interrupted before it could confirm" in report["tests"][1]["notes"][0]


@pytest.mark.parametrize(
    "rule",
    [
        *({"threshold": bad} for bad in (-1, "5", True, float("nan"), float("inf"))),
        *[{"ignore_values": "no"}, {"treshold": 5}, {"args": [5]}],
    ],
)
def test_a_bad_marker_is_refused_by_name(rule):
    with pytest.raises(GateError, match=f"a.py::test: .* but it has {next(iter(rule))}="):
        comparison._marked("a.py::test", rule, comparison.Settings("HEAD", [], 0.03))
