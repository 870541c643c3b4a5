"""Finds each side's benchmarks, under names that match from side to side and from run to run."""

import re
from pathlib import Path

from fastmines._gate import GateError, ignored, trees
from fastmines._gate.probe.records import Listing, file_of, function_of
from fastmines._gate.processes import run_together
from fastmines._gate.sides import Run, Side

NO_BENCHMARK = "found no test with the `benchmark` fixture or marker"
_PYTEST_USAGE_ERROR = 4
_ERROR_LINE = re.compile("^(?:E|ERROR:) .*", re.MULTILINE)


def list_both(base: Side, work: Side) -> None:
    """Sets the `listing` of each."""
    _list_work(work)
    _lend_new_files(base, work)
    _list_base(base, work)
    # An id that only one side has may be new, or may hold a time or a random number.
    shared = set(base.listing.tests) & set(work.listing.tests)
    changing: set[str] = set()
    for side in (base, work):
        own = {test for test in side.listing.tests if test != function_of(test)} - shared
        if own and (again := _list(side, [str(side.tree / file_of(test)) for test in own]).listing):
            changing |= set(map(function_of, own - set(again.tests)))
    if changing:
        base.numbered = work.numbered = sorted(changing)
        _list_work(work)
        _list_base(base, work)


def _list(side: Side, targets: list[str] | None = None) -> Run:
    run = side.pytest("list", targets=targets and list(dict.fromkeys(targets)))
    run_together([run.program])
    run.read()
    if run.program.status == _PYTEST_USAGE_ERROR:
        run.listing = None
    return run


def _cannot_collect(side: Side, run: Run) -> GateError:
    message, log = f"pytest cannot collect the tests on {side.title}", run.program.last_output()
    errors = run.listing.errors if run.listing else {"": "\n".join(_ERROR_LINE.findall(log))}
    for path, error in errors.items():
        if file := ignored.lacked_file(side, error, path):
            return GateError(f"{message}, which lacks {file}. {ignored.ADVICE}", log)
    return GateError(message, log)


def _list_work(work: Side) -> None:
    run = _list(work)
    if not run.listing or run.listing.errors:
        raise _cannot_collect(work, run)
    if not (run.listing.tests or run.listing.skipped_benchmarks):
        dropped = run.listing.deselected
        raise GateError(f"{NO_BENCHMARK}: pytest deselected {dropped}" if dropped else NO_BENCHMARK)
    work.listing = run.listing


def _lend_new_files(base: Side, work: Side) -> None:
    """A new test file is tried on the base's code. No file of the base is replaced."""
    files = {Path(file_of(test)) for test in work.listing.tests}
    new_folders = {file.parent for file in files if not (base.tree / file.parent).exists()}
    for file in files | {folder / "conftest.py" for folder in new_folders}:
        if (work.tree / file).exists() and not (base.tree / file).exists():
            trees.copy_file(work.tree / file, base.tree / file)


def _list_base(base: Side, work: Side) -> None:
    run = _list(base)
    if run.listing:
        base.listing = run.listing
        return
    # One path or id that the base lacks makes pytest refuse them all.
    targets = [target.replace(str(work.tree), str(base.tree)) for target in work.listing.targets]
    parts = [part for target in targets if (part := _list(base, [target]).listing)]
    if not parts:
        raise _cannot_collect(base, run)
    base.listing = Listing(
        tests=[test for part in parts for test in part.tests],
        whole=[test for part in parts for test in part.whole],
        errors={file: error for part in parts for file, error in part.errors.items()},
        skips={file: reason for part in parts for file, reason in part.skips.items()},
    )
