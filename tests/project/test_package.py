import ast
import pkgutil
from pathlib import Path

import pytest

import fastmines
from tests.support import python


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


@pytest.mark.slow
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


def test_public_modules_are_attributes_of_the_package():
    script = "import fastmines as f; print(f.files.__name__, hasattr(f, 'no'), hasattr(f, '_runs'))"
    assert python("-c", script).stdout == "fastmines.files False False\n"


def test_few_modules_are_at_the_top_and_the_rest_is_private():
    names = [module.name for module in pkgutil.iter_modules(fastmines.__path__)]
    assert len([name for name in names if not name.startswith("_")]) <= 18
    assert {"_cli", "_web", "_formats"} <= set(names)
