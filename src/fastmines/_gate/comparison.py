"""The steps of a comparison, from the repository to the verdicts."""

import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from fastmines._gate import GateError, trees, verdicts
from fastmines._gate.probe.records import Listing, Measurement, Task
from fastmines._gate.processes import Program, run_together
from fastmines._gate.project import Project
from fastmines._gate.sides import Side, file_of
from fastmines._gate.verdicts import Pair, Result

Say = Callable[[str], None]
_PYTEST_USAGE_ERROR = 4
_NO_BENCHMARK = "found no test that calls pytest-benchmark's `benchmark` fixture"


@dataclass
class Comparison:
    commit: str
    threshold: float
    results: list[Result]


def compare(
    revision: str, arguments: list[str], threshold: float, build: str | None, say: Say
) -> Comparison:
    _need_valgrind()
    with tempfile.TemporaryDirectory(prefix="fastmines-gate-") as name:
        scratch = Path(name).resolve()
        project = Project(Path.cwd(), scratch)
        commit = trees.find_commit(project.repository, revision)
        if not build and (module := project.ignored_extension()):
            raise GateError(
                f"git ignores the compiled module {module}, so each side must build its own: "
                "add --build COMMAND, such as --build 'pip install --no-deps -e .'"
            )
        # The folders' names are equally long, so that paths cost both sides the same.
        base = Side("the base", scratch / "base", project, arguments)
        work = Side("the working tree", scratch / "work", project, arguments)
        trees.export_commit(project.repository, commit, base.tree)
        for file in project.files:
            trees.copy_file(project.repository / file, work.tree / file)
        if build:
            say(f"Building {commit[:12]} and the working tree")
            _build([work, base], build)
        return Comparison(commit, threshold, _results(base, work, threshold, say))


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


def _list(side: Side, targets: list[str] | None = None) -> tuple[Listing | None, Program]:
    run_together([pytest := side.pytest("list", targets=targets)])
    listing = side.outcome_of(pytest).listing
    return None if pytest.status == _PYTEST_USAGE_ERROR else listing, pytest


def _list_work(work: Side) -> Listing:
    listing, pytest = _list(work)
    if not listing or listing.errors:
        raise GateError(
            "pytest cannot collect the tests in a copy of the working tree "
            "(files that git ignores are not copied: --build can make them)",
            pytest.last_output(),
        )
    if not listing.tests:
        raise GateError(_NO_BENCHMARK)
    return listing


def _lend_new_files(base: Side, work: Side, tests: list[str]) -> None:
    """A new test file is tried on the base's code. No file of the base is replaced."""
    files = {Path(file_of(test)) for test in tests}
    new_folders = {file.parent for file in files if not (base.tree / file.parent).exists()}
    for file in files | {folder / "conftest.py" for folder in new_folders}:
        if (work.tree / file).exists() and not (base.tree / file).exists():
            trees.copy_file(work.tree / file, base.tree / file)


def _list_base(base: Side, targets: list[str]) -> Listing:
    listing, pytest = _list(base)
    if listing:
        return listing
    # One path or id that the base lacks makes pytest refuse them all.
    parts = [part for target in targets if (part := _list(base, [target])[0])]
    if not parts:
        raise GateError("pytest cannot collect the tests on the base", pytest.last_output())
    errors = {file: error for part in parts for file, error in part.errors.items()}
    return Listing(targets, [test for part in parts for test in part.tests], errors)


def _measure(task: Task, base: Side, work: Side, tests: list[list[str]]) -> dict[str, Pair]:
    """Each side's tests share one process. After a crash, another takes up the rest."""
    found: dict[Side, dict[str, Measurement]] = {base: {}, work: {}}
    waiting = dict(zip(found, tests, strict=True))
    while runs := {side: side.pytest(task, tests=left) for side, left in waiting.items() if left}:
        run_together(runs.values())
        for side, pytest in runs.items():
            if not (measurements := side.outcome_of(pytest).measurements):
                raise GateError(
                    f"{side.title} did not run {waiting[side][0]}", pytest.last_output()
                )
            found[side] |= measurements
            waiting[side] = [test for test in waiting[side] if test not in measurements]
    return {
        test: (found[base].get(test, Measurement()), found[work].get(test, Measurement()))
        for test in tests[1] + tests[0]
    }


def _benchmarks(tests: list[str]) -> str:
    return f"{len(tests)} benchmark{'s' * (len(tests) != 1)}"


def _results(base: Side, work: Side, threshold: float, say: Say) -> list[Result]:
    ours = _list_work(work)
    _lend_new_files(base, work, ours.tests)
    theirs = _list_base(base, [t.replace(str(work.tree), str(base.tree)) for t in ours.targets])

    say(f"Counting {_benchmarks(ours.tests)} under Callgrind")
    first = _measure("count", base, work, [theirs.tests, ours.tests])
    for test, (measurement, _) in first.items():
        if test not in theirs.tests:
            measurement.error = theirs.errors.get(file_of(test))
    pairs = {test: [pair] for test, pair in first.items()}
    if differing := [t for t, pair in first.items() if verdicts.needs_second_run(pair, threshold)]:
        say(f"Counting {_benchmarks(differing)} again, to confirm a difference")
        for test, pair in _measure("count", base, work, [differing] * 2).items():
            pairs[test].append(pair)

    # Outside Valgrind these still have values to compare.
    uncounted = [t for t, pair in first.items() if not all(side.is_countable for side in pair)]
    lists = [[test for test in uncounted if test in side.tests] for side in (theirs, ours)]
    traced = [_measure("trace", base, work, lists) for _ in range(2)]
    pairs |= {test: [run[test] for run in traced] for test in uncounted}

    judged = (verdicts.judge(t, runs, threshold, t not in uncounted) for t, runs in pairs.items())
    if not (results := {result.test: result for result in judged if result}):
        raise GateError(f"{_NO_BENCHMARK}, other than skipped ones")
    slower = [test for test, result in results.items() if result.grew]
    for test, pair in _measure("trace", base, work, [slower] * 2).items():
        if all(map(verdicts.ran, pair)):
            results[test].grew[:0] = verdicts.grown(pair, "bytecodes")
    return list(results.values())
