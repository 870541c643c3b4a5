"""The hint about ignored files is given when a test lacks one, and only then."""

import pytest

from fastmines._gate.ignored import ADVICE
from tests.gate.projects import Repository
from tests.support import needs_linux

pytestmark = [pytest.mark.slow, needs_linux, pytest.mark.usefixtures("quickly")]

IGNORED = ["data/size.txt", "my table.csv", "src/shop/_version.py", "tests/made.py", "notes.txt"]
# A statement that fails or skips, and the ignored file that it lacks.
CASES = {
    "open('data/size.txt')": "data/size.txt",
    "(Path(__file__).parent / '../my table.csv').read_text()": "my table.csv",
    "os.listdir('data')": "data",
    "assert Path('data/size.txt').exists()": "data/size.txt",
    "pytest.skip('download data/size.txt first.')": "data/size.txt",
    "import shop._version": "src/shop/_version.py",
    "from shop import _version": "src/shop/_version.py",
    "assert Path('data').is_dir()": "data",
    "import made": "tests/made.py",
    "open('data/nowhere.txt')": None,
    "import nowhere": None,
    "{}['data']": None,
    "raise ValueError('src/shop/__init__.py is wrong')": None,
    "assert str.isupper('notes.txt')": None,
    "os.listdir('empty')": None,
}


def shop_with(tmp_path, files):
    basics = {".gitignore": "\n".join(IGNORED), "src/shop/__init__.py": ""}
    shop = Repository(tmp_path, basics | files)
    shop.write(dict.fromkeys(IGNORED, ""))
    (tmp_path / "empty").mkdir()
    return shop


def test_a_test_that_lacks_one_is_told_which(tmp_path):
    tests = [f"def test_{at}(benchmark): {case}" for at, case in enumerate(CASES)]
    source = "\n".join(["import os, pytest", "from pathlib import Path", *tests])
    _, found = shop_with(tmp_path, {"tests/test_it.py": source}).verdicts()
    for test, file in zip(found.values(), CASES.values(), strict=True):
        notes = " ".join(test["notes"])
        assert (ADVICE in notes) == bool(file) == (f"lacks {file}." in notes), notes


@pytest.mark.parametrize(
    ("file", "text", "lacked"),
    [
        ("tests/test_more.py", "import made", "tests/made.py"),
        ("conftest.py", "open('data/size.txt')", "data/size.txt"),
        ("tests/test_more.py", "open('notes.txt', nowhere)", None),
        ("pytest.ini", "[pytest]\naddopts = --no-such-option", None),
        ("pytest.ini", "no settings", None),
    ],
)
def test_a_failed_collection_blames_one_only_if_it_is_the_cause(tmp_path, file, text, lacked):
    done = shop_with(
        tmp_path, {"tests/test_it.py": "def test_a(benchmark): ...", file: text}
    ).gate()
    assert done.returncode == 2
    assert "pytest cannot collect the tests on the working tree" in done.stderr
    assert (ADVICE in done.stderr) == bool(lacked) == (f"which lacks {lacked}." in done.stderr)
