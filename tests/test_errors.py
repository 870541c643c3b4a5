"""Bad input has types of its own, so that a bug of ours is never put down to the user."""

import pickle
import re

import pytest

from fastmines import FormatError, Spec, analyze, probabilities, update_board
from fastmines.errors import BadInput
from fastmines.files import MissingTotal, parse_position
from tests.support import ROOT


@pytest.mark.parametrize(
    ("kind", "call"),
    [
        (TypeError, lambda: Spec("9", 9, 10)),
        (ValueError, lambda: Spec(9, 9, 81)),
        (TypeError, lambda: update_board([["E"]], "a1")),
        (ValueError, lambda: update_board([["*"]], (0, 0))),
        (IndexError, lambda: update_board([["E"]], (1, 0))),
        (ValueError, lambda: analyze([[2, -1]], 1)),
        (ValueError, lambda: parse_position(b"1?")),
    ],
)
def test_bad_input_is_also_the_built_in_error_that_the_docs_name(kind, call):
    with pytest.raises(kind) as caught:
        call()
    assert isinstance(caught.value, BadInput)


def test_only_a_check_of_our_own_calls_raises_a_plain_built_in_error():
    package = ROOT / "src" / "fastmines"
    plain = {
        path.relative_to(package).as_posix()
        for path in package.rglob("*.py*")
        if path.suffix in (".py", ".pyx") and "_gate" not in path.parts
        if re.search(r"\b(Type|Value|Index)Error\(", path.read_text("utf-8"))
    }
    caught_at_once = {"_cli/gate.py", "_formats/exact/npy.py"}
    checks_of_our_calls = {
        "agents/given",
        "analysis/analyst",
        "analysis/hints",
        "analysis/judging",
        "analysis/stacks",
        "base/memory",
        "metrics/bbbv",
    }
    assert plain == {
        "_kernel/__init__.py",
        *caught_at_once,
        *(f"_kernel/{m}.pyx" for m in checks_of_our_calls),
    }


def test_each_place_goes_before_the_message_and_survives_a_pickle():
    with pytest.raises(ValueError, match=r"^view 1: no layout fits") as caught:
        probabilities([[[1, -1]], [[2, -1]]], 1)
    caught.value._locate("day 3")
    opened = pickle.loads(pickle.dumps(caught.value))
    assert opened._places == ("day 3", "view 1")
    assert str(opened) == str(caught.value) == f"day 3: view 1: {opened.args[0]}"


@pytest.mark.parametrize(
    ("data", "cause", "fields"),
    [
        (b"1?\n?~", "a.txt: line 2: '~' at (1, 1) has no known meaning", ((1, 1), None, "~")),
        (b"1??\n??\n???", "a.txt: line 2: row 1 has 2 cells", (None, 1, None)),
        (b"1?", "a.txt: the mine total is unknown", (None, None, None)),
    ],
)
def test_a_format_error_has_its_parts_as_fields(data, cause, fields):
    with pytest.raises(FormatError) as caught:
        parse_position(data, "a.txt")
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert error.cause.startswith(cause)
        assert (error.cell, error.row, error.mark) == fields
        assert str(error) == ". ".join(filter(None, [error.cause, error.advice]))
        assert cause.removeprefix("a.txt: ") in repr(error)
        assert isinstance(error, MissingTotal) == ("total" in cause)
