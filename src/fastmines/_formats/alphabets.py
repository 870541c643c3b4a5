"""What the marks of a file mean, which depends on the company that they keep.

Marks that stand for the same thing share a *sign*: that of `?` and `⬜` is `#`. An *alphabet* gives
some signs their meanings. A file is in the first alphabet that has all of its signs.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from fastmines._formats.marks import (
    COUNTS,
    COVERED,
    MINE,
    NO_MARKS,
    SAFE,
    UNKNOWN,
    WRONG_FLAG,
    Marks,
    given_among,
    is_number,
    mark_of,
)
from fastmines.views import EXPLODED, FLAG, HIDDEN

_KEYCAPS = ["ZERO", "ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT"]
_SPELLINGS = {
    "M": ["M"],
    "*": ["*", "9", "10", "💣", ":BOMB:"],
    "X": ["X", "-3", "💥", ":BOOM:", ":COLLISION:"],
    "#": [*"#H?⬜⬛◻◼■□❓", ":WHITE_LARGE_SQUARE:", ":BLACK_LARGE_SQUARE:"],
    "F": ["F", "-2", "🚩", "⚑", ":TRIANGULAR_FLAG_ON_POST:"],
    **{sign: [sign] for sign in ["W", "-1", "E", "B", ".", " "]},
    **{str(number): [str(number), f":{word}:"] for number, word in enumerate(_KEYCAPS)},
}
_SIGNS = {mark: sign for sign, marks in _SPELLINGS.items() for mark in marks}
QUESTION_MARKS = {"?", "❓"}  # a player puts these on some of the hidden cells
# Two signs that no spelling has.
CALLED_SAFE = "safe"  # by the caller
_MANY_X = "XX"  # X, where one grid has several
_SIGNS_OF_GIVEN = {MINE: "M", SAFE: CALLED_SAFE, HIDDEN: "#", FLAG: "F"}


class Alphabet(NamedTuple):
    meanings: Mapping[str, int]
    needs: Collection[str] = ()
    """Signs of which the file must have one."""


_MINES = {"M": MINE, "*": MINE}
_X_AS_MINE = {"X": MINE, _MANY_X: MINE}
_COUNTS = {str(count): count for count in COUNTS}
_BLANKS = {".": SAFE, " ": SAFE, CALLED_SAFE: SAFE}
_CLOSED = {"#": HIDDEN, "F": FLAG, "W": WRONG_FLAG}
_COUNTED = {**_MINES, **_COUNTS, "0": 0, "X": EXPLODED, CALLED_SAFE: SAFE}
_PLAYED = {**_MINES, **_COUNTS, **_CLOSED, "-1": COVERED, "X": EXPLODED, CALLED_SAFE: SAFE}

# For a file of nothing but digits and blanks.
_BITS = [Alphabet({"1": MINE, "0": SAFE}), Alphabet({"1": MINE, " ": SAFE})]
# For a file with `E` or `B`.
_LETTERS = [
    Alphabet({"E": SAFE, "M": MINE, CALLED_SAFE: SAFE}),
    Alphabet({"B": 0}),
    Alphabet({"B": SAFE, "M": MINE}),
    Alphabet(
        {"E": SAFE, "B": 0, "0": 0, "M": MINE, "X": EXPLODED, _MANY_X: EXPLODED}
        | {**_COUNTS, **_CLOSED, CALLED_SAFE: SAFE},
        needs=["M", "X", _MANY_X, *_COUNTS, *_CLOSED],
    ),
]
_OTHERS = [
    # Layouts: mines, and safe cells.
    Alphabet({**_MINES, **_BLANKS}),
    Alphabet({**_MINES, "0": SAFE}),
    # A view in which nothing is open. Beside safe cells, -1 and X are mines instead.
    Alphabet({"-1": HIDDEN, "F": FLAG, "W": WRONG_FLAG, "X": EXPLODED}),
    Alphabet({**_MINES, "-1": MINE, **_BLANKS}),
    Alphabet({**_MINES, "-1": MINE, "0": SAFE}),
    Alphabet({**_X_AS_MINE, **_BLANKS}, needs=_BLANKS),
    Alphabet({**_X_AS_MINE, "0": SAFE}, needs=["0"]),
    # Layouts with counts, of which some may be left out.
    Alphabet({**_MINES, "0": 0, **_BLANKS}, needs=_MINES),
    Alphabet({**_COUNTS, "0": 0, "X": EXPLODED}, needs=_COUNTS),
    Alphabet({**_X_AS_MINE, **_COUNTS, "0": 0, **_BLANKS}, needs=_COUNTS),
    Alphabet({**_COUNTED, ".": SAFE}, needs=_COUNTS),
    Alphabet({**_COUNTED, " ": SAFE}, needs=_COUNTS),
    Alphabet({**_COUNTED, ".": SAFE, " ": 0}, needs=_COUNTS),
    # Positions. Without a count to show that it is open, a dot or a blank is only safe.
    Alphabet({**_MINES, **_CLOSED, "-1": MINE, "X": EXPLODED, "0": 0, **_BLANKS}, needs=_CLOSED),
    Alphabet({**_PLAYED, "0": 0}, needs=[*_CLOSED, "-1"]),
    Alphabet({**_PLAYED, " ": 0}, needs=[*_CLOSED, "-1"]),
    Alphabet({**_PLAYED, ".": 0}, needs=[*_CLOSED, "-1"]),
]


def sign_of(mark: str, marks: Marks = NO_MARKS) -> str | None:
    """None for a mark that is neither usual nor the caller's."""
    given = marks.get(mark, marks.get(mark.swapcase()))
    if given is None:
        return _SIGNS.get(mark.upper())
    return _SIGNS_OF_GIVEN.get(given, str(given))


def is_cell(field: str, marks: Marks = NO_MARKS) -> bool:
    """Whether it could be one cell, if not one that is known."""
    mark = mark_of(field)
    return len(mark) == 1 or sign_of(mark, marks) is not None or is_number(mark)


def meanings_of(used: set[str], marks: Marks, has_many_x: bool) -> dict[str, int]:
    """A mark that its alphabet lacks, or that is in doubt, is UNKNOWN."""
    given = given_among(used, marks)
    signs = {mark: sign for mark in used if (sign := sign_of(mark, _own(mark, given)))}
    if has_many_x:
        signs = {mark: _MANY_X if sign == "X" else sign for mark, sign in signs.items()}
    alphabet = _best_of(_alphabets_for(used, given), set(signs.values()))
    meanings = {mark: alphabet.meanings.get(signs.get(mark, ""), UNKNOWN) for mark in used}
    for mark in _second_mines(meanings, given) | _two_squares(signs) | _lone_numbers(signs):
        meanings[mark] = UNKNOWN
    return {**meanings, **given}


def has_board_letters(marks: Collection[str]) -> bool:
    return any(mark.upper() in ("E", "B") for mark in marks)


def _own(mark: str, given: Marks) -> Marks:
    """A meaning that is given to `x` says nothing of `X`, in a file that has both."""
    return given if mark in given else NO_MARKS


def _alphabets_for(used: set[str], given: Marks) -> list[Alphabet]:
    if not given and used <= {*_COUNTS, "0", " "}:
        return _BITS
    return _LETTERS if has_board_letters(used - given.keys()) else _OTHERS


def _best_of(alphabets: list[Alphabet], signs: set[str]) -> Alphabet:
    """The first that has the most of the signs. Counts and closed cells are doubted last."""

    def fit(alphabet: Alphabet) -> tuple[int, int]:
        known = signs.intersection(alphabet.meanings)
        return len(known), len(known & {*_COUNTS, *_CLOSED})

    return max((one for one in alphabets if not one.needs or signs & {*one.needs}), key=fit)


def _second_mines(meanings: Marks, given: Marks) -> set[str]:
    """A file has one mark for a mine, so any other stands for something else."""
    mines = sorted(mark for mark in meanings.keys() - given if meanings[mark] in (MINE, COVERED))
    return {mark for mark in mines if mark.upper() != mines[0].upper()}


def _two_squares(signs: Mapping[str, str]) -> set[str]:
    """Of two marks for a hidden cell, one may be an open 0."""
    squares = {mark for mark, sign in signs.items() if sign == "#"} - QUESTION_MARKS
    return squares if len({mark.upper() for mark in squares}) > 1 else set()


def _lone_numbers(signs: Mapping[str, str]) -> set[str]:
    """A 9 or a 10 is no mine where there is no safe cell or count to say so."""
    if set(signs.values()) <= {"*", "X", _MANY_X, "F", "W"}:
        return {"9", "10"}.intersection(signs)
    return set()
