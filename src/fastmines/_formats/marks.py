"""What the marks in a grid mean. A mark is a cell as the file spells it.

A meaning is one character: a board letter, an open number, or one of those named below.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping

from fastmines._core.checks import one_of
from fastmines._formats.text import plain
from fastmines.errors import FormatError, WrongType, WrongValue

Marks = Mapping[str, str]  # the meaning of each mark

NO_MARKS: Marks = {}
MINE, SAFE, EXPLODED, HIDDEN, FLAG, UNKNOWN = "M", "E", "X", "H", "F", "U"
COVERED = "C"  # a mine where a layout is wanted, and hidden where a position is
BLANK = "."  # safe, or an open 0: the other marks say which

COUNTS = frozenset("12345678")
MAY_BE_MINE = frozenset([MINE, EXPLODED, HIDDEN, FLAG, COVERED, UNKNOWN])
_QUESTIONS = {"?", "❓"}  # a player puts these on some of the hidden cells
_NAMES = {"mine": MINE, "safe": SAFE, "hidden": HIDDEN, "flag": FLAG} | {n: n for n in "012345678"}
_SPELLINGS = {
    MINE: "M * 9 10 💣 :BOMB:",
    EXPLODED: "X -3 💥 :BOOM: :COLLISION:",
    HIDDEN: "H ? # ⬜ ⬛ ◻ ◼ ■ □ ❓ :WHITE_LARGE_SQUARE: :BLACK_LARGE_SQUARE:",
    FLAG: "F W -2 🚩 ⚑ :TRIANGULAR_FLAG_ON_POST:",
    COVERED: "-1",
}
_KEYCAPS = ["ZERO", "ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT"]
_SPELLINGS |= {str(count): f"{count} :{word}:" for count, word in enumerate(_KEYCAPS)}
_USUAL = {mark: meaning for meaning, marks in _SPELLINGS.items() for mark in marks.split()}
_USUAL |= {"E": SAFE, "B": "B", ".": BLANK, " ": BLANK}
_WORDS = {"": " ", "true": "1", "false": "0"}
_ENTRY = r"""(?s)(['"]?)(=|[^=]*?) ?= ?(\w+)\1(?:[,;]\s*|\s+|$)|(.+)"""
_NUMBER = re.compile(r"-?(0|[1-9][0-9]?)([.,][0-9]*)?(e[+-][0-9]{1,3})?", re.IGNORECASE)


def mark_of(field: str) -> str:
    """One spelling for a cell, however a spreadsheet or a program wrote it. Empty is a space."""
    field = field.strip(" \t'\"")
    if len(field) == 1:
        return field
    if _NUMBER.fullmatch(field) and (number := float(field.replace(",", "."))).is_integer():
        return str(int(number))
    return _WORDS.get(field.lower(), field)


def checked_marks(marks: object) -> Marks:
    """From the names that a caller gives, such as {"x": "hidden"}."""
    if not isinstance(marks, Mapping | None):
        raise WrongType(f"marks must be a mapping such as {{'x': 'hidden'}}, not {marks!r:.60}")
    checked: dict[str, str] = {}
    for mark, name in (marks or {}).items():
        if not isinstance(mark, str | int):
            raise WrongType(f"a mark is a string or an integer, not {mark!r:.60}")
        mark, name = plain(str(mark)), str(name) if type(name) is int else name
        meaning = _NAMES[one_of(name, f"the meaning of {mark!r:.40}", _NAMES)]
        if checked.setdefault(mark if len(mark) == 1 else mark_of(mark), meaning) != meaning:
            raise WrongValue(f"the mark {mark!r:.40} is given two meanings")
    return checked


def marks_from(texts: Iterable[str]) -> dict[str, str]:
    """From what a person types, such as `x=hidden,.=0`."""
    marks: dict[str, str] = {}
    for text in texts:
        for _, mark, name, stray in re.findall(_ENTRY, text.strip()):
            if stray:
                raise WrongValue(f"expected MARK=MEANING, such as x=hidden, not {stray!r:.40}")
            if marks.setdefault(mark, name) != name:
                raise WrongValue(f"the mark {mark!r:.40} is given two meanings")
    checked_marks(marks)
    return marks


def meaning_of(mark: str, marks: Marks) -> str:
    """Out of context."""
    return marks.get(mark) or marks.get(mark.swapcase()) or _USUAL.get(mark.upper(), UNKNOWN)


def is_cell(field: str, marks: Marks = NO_MARKS) -> bool:
    mark = mark_of(field)
    return len(mark) == 1 or meaning_of(mark, marks) != UNKNOWN or bool(_NUMBER.fullmatch(mark))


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


def meanings_of(used: set[str], given: Marks, most: Callable[[list[str]], int]) -> dict[str, str]:
    """Each mark's usual meaning, as the others confirm or change it, or UNKNOWN if they doubt it.

    `most` gives the most cells of one grid that have any of some marks.
    """
    if not given and used - COUNTS <= {"0", " "} and used != {" "}:
        bits = {"1": MINE, "0" if "0" in used else " ": SAFE}  # as nothing else is a mine
        return {mark: bits.get(mark, UNKNOWN) for mark in used}
    usual = {mark: meaning_of(mark, NO_MARKS) for mark in sorted(used - given.keys())}
    meanings = {**usual, **given}
    present, has_letters = {*meanings.values()}, not {SAFE, "B"}.isdisjoint(usual.values())
    has_counts, has_two_blanks = bool(present & COUNTS), usual.keys() >= {".", " "}
    mines = ["M"] if has_letters else [mark for mark in usual if usual[mark] in (MINE, COVERED)]
    squares = {mark.upper() for mark in used if meanings[mark] == HIDDEN} - _QUESTIONS
    is_played = has_counts or bool(present & {HIDDEN, FLAG})
    blasts = [mark for mark in usual if usual[mark] == EXPLODED]
    for mark, meaning in usual.items():
        others, is_x = present - {meaning}, mark in ("X", "x")
        if meaning in (MINE, COVERED):
            if mark.upper() != mines[0].upper():  # a second mark must stand for something else
                meaning = UNKNOWN
            elif others <= {EXPLODED, FLAG} and mark[-1].isdecimal():  # no count vouches for it
                meaning = HIDDEN if meaning == COVERED else UNKNOWN
            elif not has_counts:
                meaning = MINE
        elif meaning == HIDDEN and mark not in _QUESTIONS and len(squares) > 1:
            meaning = UNKNOWN  # of two kinds of square, one is an open 0
        elif meaning == EXPLODED and not (has_letters and (has_counts or SAFE in usual.values())):
            if others and others <= {BLANK, SAFE, "0", *COUNTS}:  # the only mark for a mine
                meaning = EXPLODED if is_x and has_counts and BLANK not in others else MINE
            elif most(blasts) > 1 or (is_x and others > {MINE} and not is_played):
                meaning = UNKNOWN  # X also stands for safe, hidden, a flag and the first click
        elif meaning in ("0", "B") and others and not has_counts:  # it may only say "no mine"
            is_safe = others <= {MINE, EXPLODED, COVERED}
            meaning = SAFE if is_safe else meaning if others & MAY_BE_MINE - {UNKNOWN} else UNKNOWN
        elif meaning == BLANK and (has_letters or not has_counts):
            meaning = UNKNOWN if has_letters else SAFE
        elif meaning == BLANK and others & {HIDDEN, FLAG, COVERED}:  # an open 0, if nothing else is
            meaning = UNKNOWN if "0" in others or (has_two_blanks and mark == ".") else "0"
        elif meaning == BLANK:
            meaning = "0" if has_two_blanks and mark == " " else SAFE
        meanings[mark] = meaning
    return meanings
