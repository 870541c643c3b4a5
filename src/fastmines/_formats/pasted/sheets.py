"""Text on its way to being grids, and its split into fields."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any

from fastmines._formats.alphabets import sign_of
from fastmines._formats.lines import Line, characters_in, has_words
from fastmines._formats.marks import Marks
from fastmines.errors import FormatError

FIELD = "\x1f"
"""Ends each field, in a line that has any. No file has it, and `str.split` takes it as a space."""
BARS = "|│┃║"
ROW_WORD = re.compile(r"(?i)\brow *(?=\d)")
"""As in the label `row 0:`."""
_BAR = re.compile(f"[{BARS}]")
_RULE = re.compile(r"[-=+_:\s\u2500-\u257f]*")
_DELIMITERS = ";\t,"  # beside either of the others, a comma is part of a number
_LAST_LINES, _LAST_ROWS = 20, 3


@dataclass(frozen=True)
class Sheet:
    text: str
    marks: Marks
    """The caller's."""
    numbers: Sequence[int] | None = None
    """The line of the file that each of its own comes from, unless that is the same."""
    headings: Sequence[Line] = ()
    """Titles, headers and totals that have been taken off."""
    ruled: frozenset[int] = frozenset()
    """The lines that a frame or labels have shown to be rows. No blank in them is padding."""

    @property
    def is_ruled(self) -> bool:
        return bool(self.ruled)

    @cached_property
    def characters(self) -> set[str]:
        return characters_in(self.text)

    def lines(self) -> list[Line]:
        return list(zip(self.numbers or count(1), self.text.split("\n"), strict=False))

    def with_lines(self, lines: Sequence[Line], **changes: Any) -> "Sheet":
        text = "\n".join([line for _, line in lines])
        return replace(self, text=text, numbers=[number for number, _ in lines], **changes)


def sheet_of(text: str, marks: Marks, is_table: bool) -> Sheet:
    """Split into fields, if a delimiter parts its cells or it is a table by its format."""
    delimiter = _delimiter_of(text, {} if is_table else marks)
    if not (delimiter or is_table):
        return Sheet(text, marks)
    delimiter = delimiter or ","
    if '"' in text:
        return Sheet("", marks).with_lines(_unquoted(text, delimiter, is_table))
    lines = text.replace(delimiter, FIELD).split("\n")
    return Sheet("\n".join([_closed(line.lstrip(" "), is_table) for line in lines]), marks)


def _unquoted(text: str, delimiter: str, is_table: bool) -> list[Line]:
    """A quoted field may hold a delimiter, or the end of a line."""
    reader = csv.reader(text.split("\n"), delimiter=delimiter, skipinitialspace=True)
    try:
        return [(reader.line_num, _closed(FIELD.join(fields), is_table)) for fields in reader]
    except csv.Error as error:
        raise FormatError(f"line {reader.line_num}: {error}") from None


def _closed(line: str, is_table: bool) -> str:
    """With the end of its last field, if it has fields."""
    return line + FIELD if FIELD in line or (is_table and line.strip()) else line


def _delimiter_of(text: str, marks: Marks) -> str | None:
    """The last rows tell, as a title may have commas of its own."""
    candidates = [sign for sign in _DELIMITERS if sign in text and sign not in marks]
    if not candidates:
        return None
    last_lines = text.rstrip(" \n").rsplit("\n", _LAST_LINES)[-_LAST_LINES:]
    # A quoted field may hold any sign, and a label would make its row look like a title.
    plain = [ROW_WORD.sub("", re.sub('"[^"]*"', "0", line)) for line in last_lines if line.strip()]
    rows = [line for line in plain if not has_words(line)][-_LAST_ROWS:] or plain[-1:]
    for sign in candidates:
        if any(sign in row.strip() for row in rows):
            return sign
    # Tabs at the ends of a row are padding, unless the row is one cell among empty ones.
    fields = (field for row in rows if "\t" in row for field in row.rstrip(" ").split("\t"))
    is_sparse = all(len(field) <= 1 or sign_of(field, marks) for field in fields)
    return "\t" if "\t" in candidates and is_sparse else None


def joined(fields: Sequence[str]) -> str:
    return FIELD.join(fields) + FIELD


def fields_of(line: str) -> list[str]:
    """Of a line that has fields, and else its words."""
    return line.split(FIELD)[:-1] if FIELD in line else line.split()


def cells_between_bars(line: str) -> list[str]:
    """Its words, and a space for each field, or place between two bars, that is empty."""
    fields = fields_of(line) if FIELD in line else _BAR.split(line.strip().strip(BARS))
    return [word for field in fields for word in field.split() or [" "]]


def without_bars(line: str) -> str:
    """All else stays in its column."""
    return _BAR.sub(" ", line)


def words_of(line: str) -> str:
    """With one space between each two, whatever parted them."""
    return " ".join(line.split())


def is_blank(line: str) -> bool:
    return not line.strip() and FIELD not in line  # empty fields may be cells


def is_rule(line: str) -> bool:
    """A line across a table, or one that is empty."""
    return bool(_RULE.fullmatch(without_bars(line)))
