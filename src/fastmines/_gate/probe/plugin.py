"""The pytest plugin. It has no entry point, so only the gate's own runs load it."""

import inspect
import itertools
import json
import os
from collections.abc import Callable, Generator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pytest

from . import steadiness
from .digests import NoDigest, digest
from .imports import stray_module
from .meters import Bytecodes, Instructions
from .records import Listing, Measurement, Plan

WARM_UP_CALLS = 10  # the interpreter specialises a function within its first eight
MOST_COUNTED_CALLS = 5
MOST_ERROR_LINES = 8

# Whatever the project's settings say, each benchmark runs in this process, in the order written,
# untraced, and with no verdict by the clock.
OPTIONS: dict[str, Any] = {
    "benchmark_autosave": None,
    "benchmark_compare": [],
    "benchmark_compare_fail": None,
    "benchmark_cprofile": None,
    "benchmark_disable": False,
    "benchmark_save": None,
    "benchmark_skip": False,
    "continue_on_collection_errors": True,
    "cov_source": [],
    "dist": "no",
    "maxfail": 0,
    "numprocesses": 0,
    "randomly_reorganize": False,
    "randomly_seed": 0,
    "timeout": 0,
}


class Plugin:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.listing, self.measurement = plan, Listing(), Measurement()
        self.meter: Instructions | Bytecodes = (
            Instructions(Path(plan.output)) if plan.task == "count" else Bytecodes(Path(plan.tree))
        )

    def _record(self, **record: object) -> None:
        """At once, so that a crash loses nothing."""
        with Path(self.plan.output, "records").open("a", encoding="utf-8") as file:
            print(json.dumps(record), file=file)

    def _name(self, item: pytest.Item) -> str:
        """The test's id from the top of the repository, wherever pytest puts its root."""
        within_file = item.nodeid.partition("::")[2].replace(self.plan.tree, ".")
        return f"{os.path.relpath(item.path, self.plan.tree)}::{within_file}"

    def _reason(self, report: pytest.CollectReport | pytest.TestReport) -> str:
        """The lines that pytest marks as the error itself."""
        lines = report.longreprtext.replace(self.plan.tree + os.sep, "").splitlines()
        marked = [line[1:].strip() for line in lines if line.startswith("E ")]
        return "\n".join((marked or lines[-1:])[:MOST_ERROR_LINES]) or "it failed"

    @pytest.hookimpl(wrapper=True)
    def pytest_load_initial_conftests(
        self, early_config: pytest.Config
    ) -> Generator[None, Any, Any]:
        vars(early_config.known_args_namespace).update(OPTIONS)
        return (yield)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None, Any, Any]:
        vars(config.option).update(OPTIONS, collectonly=self.plan.task == "list")
        self.listing.targets = config.args = self.plan.targets or config.args
        return (yield)

    def pytest_configure(self) -> None:
        from pytest_benchmark.fixture import BenchmarkFixture

        fixture_class: Any = BenchmarkFixture
        pedantic = fixture_class.pedantic

        def measured_pedantic(*args: Any, **kwargs: Any) -> Any:
            options = inspect.signature(pedantic).bind(*args, **kwargs)
            options.apply_defaults()
            return self._benchmark(pedantic, options.arguments)

        def measured_call(fixture: Any, function_to_benchmark: Any, *args: Any, **kw: Any) -> Any:
            rounds = WARM_UP_CALLS + MOST_COUNTED_CALLS
            return measured_pedantic(fixture, function_to_benchmark, args, kw, rounds=rounds)

        fixture_class.pedantic, fixture_class.__call__ = measured_pedantic, measured_call

    def _benchmark(self, pedantic: Callable[..., Any], options: dict[str, Any]) -> Any:
        """Make the calls that the test asks for, since it may rely on their number."""
        target, measurement = options["target"], self.measurement
        if options["setup"] and options["rounds"] == 1:
            options["warmup_rounds"] = options["warmup_rounds"] or 1
        calls = (options["warmup_rounds"] + options["rounds"]) * options["iterations"]
        first_counted = max(calls - MOST_COUNTED_CALLS, 1) if calls > 1 else 0
        numbers = itertools.count()

        def call(*args: Any, **kwargs: Any) -> Any:
            if first_counted <= next(numbers) < calls and self.meter.wants_more(measurement):
                return self.meter.measure((target, args, kwargs), measurement)
            return target(*args, **kwargs)

        value = pedantic(**options | {"target": call})
        if calls == 1:
            measurement.notes.append("It has one round, so first-call costs are counted too.")
        if value is None:
            measurement.notes.append("It returns None, so only its assertions check its work.")
        try:
            measurement.digest = digest(value, self.plan.tree)
        except NoDigest as reason:
            measurement.notes.append(f"Its value has no stable digest ({reason}).")
        return value

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        steadiness.reseed(collector.name if isinstance(collector, pytest.Module) else "")

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, Any]:
        report = yield
        if report.failed:
            self.listing.errors[os.path.relpath(collector.path, self.plan.tree)] = self._reason(
                report
            )
        return report

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items if "benchmark" in getattr(item, "fixturenames", ())]
        if self.plan.tests is not None:
            wanted = set(self.plan.tests)
            items[:] = [item for item in items if self._name(item) in wanted]
        self.listing.tests = list(map(self._name, items))
        self._record(listing=asdict(self.listing))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, Any]:
        name, self.measurement = self._name(item), Measurement()
        self._record(started=name)
        steadiness.reseed(name)
        outcome = yield
        self._record(finished=name, measurement=asdict(self.measurement))
        return outcome

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed:
            self.measurement.error = self.measurement.error or self._reason(report)

    def pytest_sessionfinish(self) -> None:
        if stray := stray_module(self.plan):
            self._record(stray=stray)
