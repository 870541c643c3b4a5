import contextlib
import io
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from fastmines._cli import main

ROOT = Path(__file__).parents[1]
IS_FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
RETURNS = ["cells", "count", "array"]

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Valgrind or /proc")
needs_posix = pytest.mark.skipif(
    os.name != "posix", reason="needs POSIX signals, limits, pipes, terminals or permissions"
)


def corpus_path(name):
    folder = os.environ.get("FASTMINES_CORPUS")
    if not folder:
        pytest.skip("set FASTMINES_CORPUS to the folder of public cases")
    return Path(folder, name)


def corpus(name):
    cases = json.loads(corpus_path(name).read_text())
    assert cases
    return cases


def need_program(*names):
    """The first of some programs that is installed. Continuous integration may not skip."""
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    give_up = pytest.fail if os.environ.get("FASTMINES_REQUIRE_TOOLS") else pytest.skip
    give_up(f"{names[0]} is not installed")


def board_of(*rows):
    return [list(row) for row in rows]


def copy_of(board):
    return [list(row) for row in board]


def assert_reports(answer, returns, cells):
    """`answer` is what a move that changed these cells gives for `returns=`."""
    if returns == "array":
        assert (answer.dtype, answer.shape) == (np.int64, (len(cells), 2))
        assert list(map(tuple, answer.tolist())) == sorted(cells)
    else:
        expected = len(cells) if returns == "count" else sorted(cells)
        assert (type(answer), answer) == (type(expected), expected)


def together(*works):
    barrier = threading.Barrier(len(works))

    def run(work):
        barrier.wait()
        return work()

    with ThreadPoolExecutor(len(works)) as pool:
        return list(pool.map(run, works))


def as_text(output):
    return output.decode().replace(os.linesep, "\n")


def python(*arguments, stdin=b"", env=None, cwd=ROOT):
    """Run a fresh interpreter, and return it with its output as text."""
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"} | (env or {}),
        cwd=cwd,
        timeout=900,
    )
    done.stdout, done.stderr = as_text(done.stdout), as_text(done.stderr)
    return done


def command(*arguments, stdin=b"", env=None, cwd=ROOT):
    """Run the `fastmines` command in this process, with the result that `python` gives.

    Only an `env` needs a fresh interpreter.
    """
    if env:
        return python("-m", "fastmines", *arguments, stdin=stdin, env=env, cwd=cwd)
    words, data = list(map(str, arguments)), stdin.encode() if isinstance(stdin, str) else stdin
    streams = {
        name: io.TextIOWrapper(io.BytesIO(data if name == "stdin" else b""), "utf-8", errors)
        for name, errors in [("stdin", None), ("stdout", None), ("stderr", "backslashreplace")]
    }
    with mock.patch.multiple(sys, **streams), contextlib.chdir(cwd):
        try:
            status = main(words)
        except SystemExit as stop:
            status = stop.code
    output = [as_text(streams[name].detach().getvalue()) for name in ("stdout", "stderr")]
    return subprocess.CompletedProcess(words, status, *output)


def assert_one_line_error(done, *phrases):
    assert done.returncode != 0
    assert done.stdout == ""
    assert len(done.stderr.splitlines()) == 1, done.stderr
    for phrase in phrases:
        assert phrase in done.stderr


def first(count, items):
    found = list(islice(items, count))
    assert len(found) == count
    return found
