"""The steps of a comparison, from the repository to the verdicts."""

import math
import shutil
import sys
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fastmines._core import wording
from fastmines._gate import GateError, ignored, listings, profiles, trees, verdicts
from fastmines._gate.passes import Pass
from fastmines._gate.probe.records import Measurement, Task, lies_in
from fastmines._gate.processes import run_together
from fastmines._gate.project import Project
from fastmines._gate.sides import Side
from fastmines._gate.verdicts import Evidence, Outcomes, Pair, Result, Verdict

Say = Callable[[str], None]
ProgressBar = Callable[[str, int, int], AbstractContextManager[Callable[[int, str], None]]]

ONLY_UNDER_THE_GATE = "Plain pytest passes it. It fails only under Valgrind or the gate's clock."
UNCONFIRMED = "The gate was interrupted before it could confirm this verdict."


@dataclass
class Settings:
    revision: str
    arguments: list[str]
    """For pytest."""
    threshold: float
    build: str | None = None
    ignore_values: bool = False
    profiles: Path | None = None
    """The folder in which to keep Callgrind's files."""


@dataclass
class Comparison:
    commit: str
    threshold: float
    results: list[Result]
    unfinished: int | None = None
    """After an interruption, how many tests have no verdict."""
    deselected: int = 0


def compare(settings: Settings, say: Say, progress_bar: ProgressBar) -> Comparison:
    _need_valgrind()
    with tempfile.TemporaryDirectory(prefix="fastmines-gate-") as name:
        scratch = Path(name).resolve()
        project = Project(Path.cwd(), scratch)
        commit = trees.find_commit(project.repository, settings.revision)
        if not settings.build and (module := project.ignored_extension()):
            raise GateError(
                f"git ignores the compiled module {module}, so each side must build its own: "
                "add --build COMMAND, such as --build 'pip install --no-deps -e .'"
            )
        if settings.profiles:
            settings.profiles.mkdir(parents=True, exist_ok=True)
        # The folders' names are equally long, so that paths cost both sides the same.
        base = Side("the base", scratch / "base", project, settings.arguments)
        work = Side("the working tree", scratch / "work", project, settings.arguments)
        trees.check_out_commit(project.repository, commit, base.tree)
        trees.check_out_working_tree(project.repository, project.files, work.tree)
        if settings.build:
            say(f"Building {commit[:12]} and the working tree")
            _build([work, base], settings.build)
        listings.list_both(base, work)
        return _Inquiry(base, work, settings, say, progress_bar).conclude(commit)


def _need_valgrind() -> None:
    if sys.platform != "linux":
        raise GateError(
            "the gate needs Valgrind, and so Linux: run it in CI, in a Linux container, or in WSL"
        )
    if not shutil.which("valgrind"):
        raise GateError(
            "the gate needs Valgrind: install it with apt install valgrind, "
            "dnf install valgrind or conda install -c conda-forge valgrind"
        )


def _build(sides: list[Side], command: str) -> None:
    builds = [side.build(command) for side in sides]
    run_together(builds)
    for side, build in zip(sides, builds, strict=True):
        if build.status:
            raise GateError(f"the build failed on {side.title}", build.last_output())


def _marked(test: str, rule: dict[str, Any], settings: Settings) -> tuple[float, bool]:
    """A test's threshold, and whether its value is ignored."""
    match {"threshold": None, "ignore_values": False} | rule:
        case {
            "threshold": None | int() | float() as percent,
            "ignore_values": bool(ignores),
            **rest,
        }:
            if not rest and type(percent) is not bool and 0 <= (percent or 0) < math.inf:
                threshold = settings.threshold if percent is None else percent / 100
                return threshold, ignores or settings.ignore_values
    given = ", ".join(f"{name}={value!r}" for name, value in rule.items())
    raise GateError(
        f"{test}: the marker fastmines_gate takes threshold=PERCENT, from 0 up, and "
        f"ignore_values=True or False, but it has {given}"
    )


class _Inquiry:
    """Gathers evidence pass by pass. It can give the verdicts so far at any moment."""

    def __init__(
        self, base: Side, work: Side, settings: Settings, say: Say, progress_bar: ProgressBar
    ) -> None:
        self.sides, self.settings = (base, work), settings
        self.say, self.progress_bar = say, progress_bar
        self.evidence: dict[str, Evidence] = {}
        self.run_plainly: set[str] = set()
        tests = work.listing.tests + base.listing.tests
        # A skipped file has a row of its own, unless the base knows its tests.
        files = [
            path
            for path in work.listing.skipped_benchmarks
            if not any(lies_in(t, path) for t in tests)
        ]
        for test in dict.fromkeys(tests + files):
            threshold, ignores_value = _marked(test, work.listing.rules.get(test, {}), settings)
            self.evidence[test] = Evidence(test, threshold)
            if ignores_value:
                base.unchecked.append(test)
                work.unchecked.append(test)

    def conclude(self, commit: str) -> Comparison:
        unfinished = None
        try:
            self._gather()
        except KeyboardInterrupt:
            unfinished = sum(not evidence.counted for evidence in self.evidence.values())
        results = self._results()
        if unfinished is None and (lost := self.evidence.keys() - {each.test for each in results}):
            raise GateError(f"pytest collected {min(lost)}, but the gate has no verdict on it")
        if self.settings.profiles:
            self._keep_profiles(self.settings.profiles)
        deselected = self.sides[1].listing.deselected
        return Comparison(commit, self.settings.threshold, results, unfinished, deselected)

    def _gather(self) -> None:
        everything = self.evidence.values()
        self._pass("count", list(self.evidence), "Counting {} under Callgrind", self._add_count)
        failing = list(filter(self._has_unchecked_error, self.evidence))
        self._pass("plain", failing, "Running {} in plain pytest", self._excuse)
        differing = [each.test for each in everything if verdicts.needs_second_run(each)]
        self._pass(
            "count", differing, "Counting {} again, to confirm a difference", self._add_count
        )
        # What Valgrind cannot run still has values. It takes two runs to see that they repeat.
        uncounted = [each.test for each in everything if verdicts.lacks_values(each)]
        slower = [result.test for result in self._results() if result.grew]
        for tests in (uncounted + slower, uncounted):
            self._pass("trace", tests, "Tracing the Python code of {}", self._add_trace)

    def _pass(
        self, task: Task, tests: list[str], title: str, receive: Callable[[str, Outcomes], None]
    ) -> None:
        if not tests:
            return
        self.say(title.format(wording.counted(len(tests), "benchmark")))
        with self.progress_bar("benchmarks", 0, len(tests)) as advance:

            def receive_and_show(test: str, pair: Outcomes) -> None:
                receive(test, pair)
                advance(1, test if task == "count" else "")

            Pass(task, self.sides, tests, receive_and_show).make()

    def _has_unchecked_error(self, test: str) -> bool:
        sides = zip(self.sides, self.evidence[test].counted[0], strict=True)
        has_error = any(found.error and test in side.listing.tests for side, found in sides)
        return has_error and test not in self.run_plainly

    def _add_count(self, test: str, pair: Outcomes) -> None:
        self.evidence[test].counted.append(pair)

    def _add_trace(self, test: str, pair: Outcomes) -> None:
        self.evidence[test].traced.append(pair)

    def _excuse(self, test: str, plain: Outcomes) -> None:
        """An error that plain pytest does not meet is the gate's doing, as with a time limit."""
        for counted, rerun in zip(self.evidence[test].counted[0], plain, strict=True):
            if counted.error and not (rerun.error or rerun.skip):
                note = {ONLY_UNDER_THE_GATE: counted.error.partition("\n")[0]}
                # The error may have come before some of the calls.
                counted.calls += [Measurement() for _ in rerun.calls[len(counted.calls) :]]
                for call in counted.calls:
                    if call.batches:
                        call.notes |= note
                    else:
                        call.uncounted = note
                counted.error = None
        self.run_plainly.add(test)

    def _results(self) -> list[Result]:
        return [self._judge(evidence) for evidence in self.evidence.values() if evidence.counted]

    def _judge(self, evidence: Evidence) -> Result:
        result, test = verdicts.judge(evidence), evidence.test
        _, work = evidence.counted[0]
        is_open = self._has_unchecked_error(test) or verdicts.needs_second_run(evidence)
        if is_open and result.verdict is not Verdict.OK:
            result.notes[UNCONFIRMED] = ""
        message = work.error or work.skip
        if message and (file := ignored.lacked_file(self.sides[1], message, test, not work.error)):
            if result.cause:
                result.cause += f"\nIt lacks {file}. {ignored.ADVICE}"
            else:
                result.notes[ignored.ADVICE] = f"it lacks {file}."
        return result

    def _keep_profiles(self, folder: Path) -> None:
        for test, name in profiles.file_names(self.evidence).items():
            calls = self.evidence[test].calls() if self.evidence[test].counted else []
            for number, call in enumerate(calls, 1):
                stem = name if number == 1 else f"{name}.call-{number}"
                self._keep_call(call.counted[0], folder / stem)
        self.say(f"Callgrind's files are in {folder}")

    def _keep_call(self, pair: Pair, stem: Path) -> None:
        (compared,) = verdicts.compared([pair])
        for side, found, shared in zip(self.sides, pair, compared, strict=True):
            first, later = found.batches[:1], found.batches[1:]
            main = shared if all(compared) else later or first
            for ending, batches in [("", main), (".first-call", first)]:
                path = Path(f"{stem}.{side.folder.name}{ending}")
                profiles.keep(batches, path, side.tree, side.project.repository)
