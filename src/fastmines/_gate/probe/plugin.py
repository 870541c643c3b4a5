"""The pytest plugins that list and run benchmarks. Only the gate's own runs load them."""

import compileall
import gc
import inspect
import json
import os
from abc import ABC, abstractmethod
from collections.abc import Generator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pytest

from . import fixtures, selection, steadiness
from .imports import stray_module
from .meters import Bytecodes, Instructions, Meter
from .observer import Observer
from .records import Listing, Plan

Wrapper = Generator[None, Any, Any]
Report = pytest.CollectReport | pytest.TestReport
MOST_ERROR_LINES = 8
MIN_ROUNDS = 5  # as pytest-benchmark has it

# Whatever the project's settings say, each benchmark runs in this process, in the order written,
# untraced, and with no report or verdict by the clock.
OPTIONS: dict[str, Any] = {
    "benchmark_autosave": None,
    "benchmark_compare": [],
    "benchmark_compare_fail": None,
    "benchmark_cprofile": None,
    "benchmark_disable": False,
    "benchmark_json": None,
    "benchmark_only": False,
    "benchmark_quiet": True,
    "benchmark_save": None,
    "benchmark_skip": False,
    "codspeed": False,
    "collectonly": False,
    "continue_on_collection_errors": True,
    "cov_source": [],
    "dist": "no",
    "maxfail": 0,
    "numprocesses": 0,
    "randomly_reorganize": False,
    "randomly_seed": 0,
    "timeout": 0,
}
# Once the plugins have read these, the project's own code sees them as they were given.
SWITCHES = ["benchmark_only", "codspeed"]


class Plugin(ABC):
    """What every run does: it collects the same tests in the same way, and keeps records."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.listing = plan, Listing()
        self.namer = selection.Namer(plan.tree, plan.numbered)
        self.names: dict[pytest.Item, str] = {}
        self.switches: dict[str, bool] = {}

    def _record(self, **record: object) -> None:
        """At once, so that a crash loses nothing."""
        with Path(self.plan.output, "records").open("a", encoding="utf-8") as file:
            print(json.dumps(record, default=repr), file=file)

    def _lines(self, text: str) -> list[str]:
        return text.replace(self.plan.tree + os.sep, "").splitlines()

    def _why_skipped(self, report: Report) -> str:
        text = report.longreprtext
        if hasattr(report, "wasxfail"):
            text = f"xfail: {report.wasxfail}".removesuffix(": ")
        elif isinstance(report.longrepr, tuple):
            text = report.longrepr[2].removeprefix("Skipped: ")
        return " ".join(self._lines(text)) or "Skipped"

    def _why_failed(self, report: Report) -> str:
        """The lines that pytest marks as the error itself."""
        lines = self._lines(report.longreprtext)
        marked = [line[1:].strip() for line in lines if line.startswith("E ")]
        return "\n".join((marked or lines[-1:])[:MOST_ERROR_LINES]) or "it failed"

    @pytest.hookimpl(wrapper=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Wrapper:
        vars(early_config.known_args_namespace).update(OPTIONS)
        return (yield)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Wrapper:
        self.switches = {name: getattr(config.option, name, False) for name in SWITCHES}
        vars(config.option).update(OPTIONS)
        self.listing.targets = config.args = self.plan.targets or config.args
        return (yield)

    def pytest_configure(self, config: pytest.Config) -> None:
        for marker in (selection.GATE_MARKER, *selection.BENCHMARK_NAMES):
            config.addinivalue_line("markers", marker)

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        vars(session.config.option).update(self.switches)
        fixtures.intercept(self._observe)

    @abstractmethod
    def _observe(self, call: fixtures.Call) -> Any: ...

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        steadiness.reseed(collector.name if isinstance(collector, pytest.Module) else "")

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Wrapper:
        report = yield
        path = os.path.relpath(collector.path, self.plan.tree)
        if report.failed:
            self.listing.errors[path] = self._why_failed(report)
        elif report.skipped:
            self.listing.skips[path] = self._why_skipped(report)
            if selection.may_hold_benchmarks(collector.path):
                self.listing.skipped_benchmarks.append(path)
        return report

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        if item not in self.names:
            self.names[item] = self.namer.name_next(item)

    def pytest_sessionfinish(self) -> None:
        if stray := stray_module(self.plan):
            self._record(stray=stray)


class Lister(Plugin):
    """Runs only the tests that may get a fixture in another way, and only until they call it."""

    has_called = has_passed = False

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Wrapper:
        yield
        others = [item for item in items if not selection.has_fixture(item)]
        doubtful = selection.may_call_fixture(others, self.plan.tree) if others else []
        whole = [item for item in others if selection.has_marker(item)]
        left_out = set(others) - {*doubtful, *whole}
        listed = {self.names[item]: item for item in items if item not in left_out}
        self.listing.tests = list(listed)
        self.listing.whole = [self.names[item] for item in whole]
        self.listing.rules = {
            name: selection.marked_options(item, selection.GATE_MARKER)
            for name, item in listed.items()
        }
        dropped = self.names.keys() - set(items)
        self.listing.deselected = sum(
            selection.has_fixture(item) or selection.has_marker(item) for item in dropped
        )
        self._record(listing=asdict(self.listing))
        items[:] = doubtful

    def pytest_unconfigure(self) -> None:
        """An import in a counted call must not pay for compiling, which users do only once."""
        compileall.compile_dir(self.plan.tree, quiet=2)

    def _observe(self, call: fixtures.Call) -> Any:
        self.has_called = True
        pytest.skip("it is a benchmark")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.has_passed |= report.when == "call" and report.passed

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Wrapper:
        """A test that is skipped, or fails, has not shown that it is no benchmark."""
        name, self.has_called, self.has_passed = self.names[item], False, False
        outcome = yield
        if self.has_called and name in self.listing.whole:
            self.listing.whole.remove(name)
        elif self.has_passed and not self.has_called and name not in self.listing.whole:
            self.listing.tests.remove(name)
        self._record(listing=asdict(self.listing))
        return outcome


class Runner(Plugin):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.meter: Meter | None = None
        if plan.task == "count":
            self.meter = Instructions(Path(plan.output))
        elif plan.task == "trace":
            self.meter = Bytecodes(Path(plan.output), Path(plan.tree))
        self.observer = Observer()

    def _observe(self, call: fixtures.Call) -> Any:
        return self.observer.observe(call)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Wrapper:
        yield
        tests, measured = set(self.plan.tests), set(self.plan.measured)
        items[:] = [item for item in items if self.names[item] in tests]
        self.listing.tests = [self.names[item] for item in items]
        self._record(listing=asdict(self.listing))
        while items and self.names[items[-1]] not in measured:
            items.pop()
        if self.plan.task == "count":
            gc.freeze()  # spares Valgrind the walks over all that is loaded

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Wrapper:
        name, plan = self.names[item], self.plan
        rounds = selection.marked_options(item, "benchmark").get("min_rounds")
        self.observer = Observer(
            meter=self.meter if name in plan.measured else None,
            is_plain=plan.task == "plain" and name in plan.measured,
            min_rounds=rounds or item.config.getoption("benchmark_min_rounds", MIN_ROUNDS),
            tree=plan.tree,
            values=None if name in plan.unchecked else plan.values,
        )
        self._record(started=name)
        steadiness.reseed(name)
        timed_before = fixtures.calls_timed(item.config)
        answer = yield
        outcome = self.observer.close(fixtures.calls_timed(item.config) - timed_before)
        self._record(finished=name, outcome=asdict(outcome))
        return answer

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_call(self, item: pytest.Item) -> None:
        if self.names[item] in self.plan.whole:
            # Another plugin runs an async test, and so it is counted with that plugin's work.
            function = getattr(item, "obj", None)
            part = "obj" if function and not inspect.iscoroutinefunction(function) else "runtest"
            setattr(item, part, self.observer.whole(getattr(item, part)))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        outcome = self.observer.outcome
        if report.failed and not outcome.error:
            outcome.error = self._why_failed(report)
            crash = getattr(report.longrepr, "reprcrash", None)
            if crash and Path(crash.path).is_relative_to(self.plan.tree):
                outcome.raised_at = f"{os.path.relpath(crash.path, self.plan.tree)}:{crash.lineno}"
        elif report.skipped:
            outcome.skip = self._why_skipped(report)
