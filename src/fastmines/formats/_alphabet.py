"""The meanings of a file's marks, taken together: each mark's company confirms or doubts it."""

from collections.abc import Collection

from fastmines.formats._grids import Kind
from fastmines.formats._marks import (
    BLANK,
    CLOSED,
    COUNTS,
    COVERED,
    EXPLODED,
    FLAG,
    HIDDEN,
    MINE,
    NO_MARKS,
    SAFE,
    UNKNOWN,
    Marks,
    meaning_of,
)

_QUESTIONS = {"?", "❓"}  # a player puts these on some of the hidden cells


def meanings_of(used: Collection[str], given: Marks, explosions: int) -> Marks:
    """One meaning for each mark. A mark that the others put in doubt is UNKNOWN.

    `explosions` is the most cells of one grid whose marks usually mean an exploded mine.
    """
    if not given and set(used) - COUNTS <= {"0", " "} and set(used) != {" "}:
        bits = {"1": MINE, "0" if "0" in used else " ": SAFE}  # as nothing else is a mine
        return {mark: bits.get(mark, UNKNOWN) for mark in used}
    company = _Company(used, given, explosions)
    return {mark: given.get(mark) or company.meaning(mark) for mark in used}


def kind_of(meanings: Marks, given: Marks) -> Kind:
    letters = {mark.upper() for mark in meanings}
    # `update_board` takes any other character as a mark of the user's own.
    are_allowed = (len(m) == 1 and m.isprintable() and m not in "*. \ufffd" for m in meanings)
    if not given and letters & {"E", "B"} and all(are_allowed):
        return Kind.LETTERS
    mines = {mark.upper() for mark, meaning in meanings.items() if meaning in (MINE, COVERED)}
    return Kind.COUNTS if mines - {"M"} else Kind.PLAIN


class _Company:
    """A method for each usual meaning that the other marks can change."""

    def __init__(self, used: Collection[str], given: Marks, explosions: int) -> None:
        self.usual = {
            mark: meaning_of(mark, NO_MARKS) for mark in sorted(used) if mark not in given
        }
        self.given, self.explosions = given, explosions
        self.present = {*self.usual.values(), *given.values()}
        self.has_letters = not {SAFE, "B"}.isdisjoint(self.usual.values())
        self.has_counts = not COUNTS.isdisjoint(self.present)

    def meaning(self, mark: str) -> str:
        usual = self.usual[mark]
        others = self.present - {usual}
        if usual in (MINE, COVERED):
            return self._mine(mark, usual, others)
        if usual == HIDDEN:
            return self._hidden(mark)
        if usual == EXPLODED:
            return self._exploded(mark, others)
        if usual in ("0", "B"):
            return self._zero(usual, others)
        return self._blank(mark, others) if usual == BLANK else usual

    def _mine(self, mark: str, usual: str, others: set[str]) -> str:
        """A file has one mark for a mine, so a second must stand for something else."""
        mines = (mark for mark, meaning in self.usual.items() if meaning in (MINE, COVERED))
        if mark.upper() != ("M" if self.has_letters else next(mines).upper()):
            return UNKNOWN
        if not others and mark[-1].isdecimal():  # 9, 10 or -1, and no count vouches for it
            return HIDDEN if usual == COVERED else UNKNOWN
        return usual if self.has_counts else MINE

    def _hidden(self, mark: str) -> str:
        """Of two kinds of square, one is an open 0."""
        meanings = {**self.usual, **self.given}
        squares = {mark.upper() for mark in meanings if meanings[mark] == HIDDEN} - _QUESTIONS
        return HIDDEN if mark in _QUESTIONS or len(squares) == 1 else UNKNOWN

    def _exploded(self, mark: str, others: set[str]) -> str:
        """X also stands for any mine, for safe, hidden, a flag and the first click."""
        is_x = mark in ("X", "x")
        if self.has_letters and (self.has_counts or SAFE in self.usual.values()):
            return EXPLODED
        if others and others <= {BLANK, SAFE, "0", *COUNTS}:  # the only mark for a mine
            return EXPLODED if is_x and self.has_counts and BLANK not in others else MINE
        may_be_start = is_x and others > {MINE} and not self.has_counts
        return UNKNOWN if self.explosions > 1 or may_be_start else EXPLODED

    def _zero(self, usual: str, others: set[str]) -> str:
        """Without other counts, it may only say that a cell is no mine."""
        if self.has_counts or not others:
            return usual
        if others <= {MINE, EXPLODED, COVERED}:
            return SAFE
        return usual if others & CLOSED else UNKNOWN  # else every cell would mean the same

    def _blank(self, mark: str, others: set[str]) -> str:
        """A dot or a space is safe in a layout, and an open 0 in a position."""
        if self.has_letters:
            return UNKNOWN
        if not self.has_counts:
            return SAFE
        has_both = "." in self.usual and " " in self.usual  # then the space is the 0
        if others & {HIDDEN, FLAG, COVERED}:
            return UNKNOWN if "0" in others or (has_both and mark == ".") else "0"
        return "0" if has_both and mark == " " else SAFE
