"""Marks, which are cells as a file spells them, and the meanings that a caller gives them."""

import re
from collections.abc import Collection, Iterable, Mapping

from fastmines._core.checks import one_of
from fastmines._formats.lines import plain
from fastmines.errors import FormatError, WrongType, WrongValue
from fastmines.views import EXPLODED, FLAG, HIDDEN

# A meaning is a value of a view, or one of these.
MINE = EXPLODED - 1
SAFE = EXPLODED - 2  # and not open
WRONG_FLAG = EXPLODED - 3
COVERED = EXPLODED - 4  # a mine where a layout is wanted, and hidden where a position is
UNKNOWN = EXPLODED - 5
COUNTS = range(1, 9)

Marks = Mapping[str, int]
"""The meaning of each mark."""
NO_MARKS: Marks = {}

_MEANINGS = {"mine": MINE, "safe": SAFE, "hidden": HIDDEN, "flag": FLAG}
_MEANINGS |= {str(number): number for number in range(9)}
_WORDS = {"": " ", "true": "1", "false": "0"}
_NUMBER = re.compile(r"-?(0|[1-9][0-9]?)([.,][0-9]*)?(e[+-][0-9]{1,3})?", re.IGNORECASE)
_ENTRY = re.compile(
    r"""  (?P<quote>['"]?) (?P<mark>=|[^=]*?) [ ]?=[ ]? (?P<name>\w+) (?P=quote) (?:[,;]\s*|\s+|$)
        | (?P<stray>.+)
    """,
    re.VERBOSE | re.DOTALL,
)


def mark_of(field: str) -> str:
    """One spelling for a cell, however a spreadsheet or a program wrote it. Empty is a space."""
    field = field.strip(" \t'\"")
    if len(field) == 1:
        return field
    if is_number(field) and (number := float(field.replace(",", "."))).is_integer():
        return str(int(number))
    return _WORDS.get(field.lower(), field)


def is_number(mark: str) -> bool:
    """One of up to two digits, perhaps with a sign and a fraction."""
    return bool(_NUMBER.fullmatch(mark))


def checked_marks(marks: object) -> Marks:
    """From the names that a caller gives, such as {"x": "hidden"}."""
    if not isinstance(marks, Mapping | None):
        raise WrongType(f"marks must be a mapping such as {{'x': 'hidden'}}, not {marks!r:.60}")
    checked: dict[str, int] = {}
    for mark, name in (marks or {}).items():
        if not isinstance(mark, str | int):
            raise WrongType(f"a mark is a string or an integer, not {mark!r:.60}")
        mark, name = plain(str(mark)), str(name) if type(name) is int else name
        meaning = _MEANINGS[one_of(name, f"the meaning of {mark!r:.40}", _MEANINGS)]
        if checked.setdefault(mark if len(mark) == 1 else mark_of(mark), meaning) != meaning:
            raise WrongValue(f"the mark {mark!r:.40} is given two meanings")
    return checked


def marks_from(texts: Iterable[str]) -> dict[str, str]:
    """From what a person types, such as `x=hidden,.=0`."""
    marks: dict[str, str] = {}
    for text in texts:
        for _, mark, name, stray in _ENTRY.findall(text.strip()):
            if stray:
                raise WrongValue(f"expected MARK=MEANING, such as x=hidden, not {stray!r:.40}")
            if marks.setdefault(mark, name) != name:
                raise WrongValue(f"the mark {mark!r:.40} is given two meanings")
    checked_marks(marks)
    return marks


def given_among(used: Collection[str], marks: Marks) -> Marks:
    """The caller's marks that a file uses. They hold in either case, unless it uses both."""
    others = {mark.swapcase(): meaning for mark, meaning in marks.items() if mark not in used}
    return {mark: meaning for mark, meaning in {**others, **marks}.items() if mark in used}


def advice_for(mark: str, meaning: str = "MEANING") -> str:
    entry = f"{mark.strip():.40}={meaning}"
    if not re.fullmatch(r"[-\w.=]+", entry, re.ASCII):
        entry = repr(entry)
    # After a space, a value that starts with a dash would be taken for an option.
    option = f"--mark={entry}" if mark.startswith("-") else f"--mark {entry}"
    return f"Settle it with {option} (marks= in Python): mine, safe, hidden, flag or 0"


def doubt(cause: str, mark: str, meaning: str = "MEANING") -> FormatError:
    """An error that giving a mark its meaning may settle."""
    return FormatError(cause, mark=mark, advice=advice_for(mark, meaning))
