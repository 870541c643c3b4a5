import ast
import doctest
import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest

import fastmines
from tests.support import ROOT, python


def test_the_drop_in_loads_neither_numpy_nor_rich():
    done = python(
        "-c",
        "import sys, fastmines; fastmines.Solution().updateBoard([['E']], (0, 0));"
        "print({'numpy', 'rich'} & set(sys.modules))",
    )
    assert done.stdout == "set()\n"


def test_every_public_name_loads_and_is_visible_to_editors():
    tree = ast.parse(Path(fastmines.__file__).with_suffix(".pyi").read_text())
    exported = {alias.asname for node in tree.body for alias in node.names}
    assert exported == set(fastmines.__all__) == set(dir(fastmines))
    for name in fastmines.__all__:
        assert not isinstance(getattr(fastmines, name), type(fastmines))


@pytest.mark.other_programs
def test_type_checkers_tell_a_layouts_metrics_from_a_stacks():
    pytest.importorskip("mypy")
    program = """
from typing import assert_type
import numpy as np
from numpy.typing import NDArray
from fastmines import deal, measure, zini
assert_type(measure(deal("expert")).bbbv, int)
assert_type(measure(deal("expert", 5)).bbbv, NDArray[np.int64])
assert_type(zini([[0, 1]]), int)
assert_type(zini([[[0, 1]]]), NDArray[np.int64])
"""
    done = python("-m", "mypy", "--config-file=", "--strict", "-c", program)
    assert done.returncode == 0, done.stdout


PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>>" in page.read_text("utf-8")], ids=lambda page: page.name
)
def test_the_examples_in_the_docs_are_true(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text("utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    results = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert results.attempted
    assert not results.failed


def test_arguments_that_the_docs_show_in_order_may_be_given_by_position():
    public = [getattr(fastmines, name) for name in fastmines.__all__]
    owners = [fastmines, *filter(inspect.isclass, public)]
    text, checked = "".join(page.read_text("utf-8") for page in PAGES), set()
    for name, arguments in re.findall(r"`(\w+)\(([^`]*=[^`]*)\)`", text):
        shown = [word.partition("=")[0] for word in arguments.partition(", *")[0].split(", ")]
        for function in filter(callable, (getattr(owner, name, None) for owner in owners)):
            signature = inspect.signature(function).parameters
            parameters = [one for one in signature.values() if one.name != "self"][: len(shown)]
            if [one.name for one in parameters] == shown:
                assert parameters[-1].kind != inspect.Parameter.KEYWORD_ONLY, name
                checked.add(name)
    assert checked >= {"flood", "fill_counts", "count_adjacent", "to_text", "rollouts"}


def test_public_modules_are_attributes_of_the_package():
    script = "import fastmines as f; print(f.files.__name__, hasattr(f, 'no'), hasattr(f, '_runs'))"
    assert python("-c", script).stdout == "fastmines.files False False\n"


RELEASED = (ROOT / "tests" / "released_names.txt").read_text().splitlines()


@pytest.mark.parametrize("line", RELEASED, ids=lambda line: line.split()[0])
def test_every_released_module_and_name_can_still_be_imported(line):
    module, *names = line.split()
    try:
        found = import_module(module)
    except ModuleNotFoundError as error:
        if "from the extra" not in str(error):
            raise
        pytest.skip(str(error))
    assert [name for name in names if not hasattr(found, name)] == []
