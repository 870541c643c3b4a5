"""A line a row, with blank lines between grids."""

import re
from collections.abc import Sequence

from fastmines.formats import delimited
from fastmines.formats._cells import compact, grids_under, marks_in, split_at_blanks
from fastmines.formats._grids import Block, Document, Rows
from fastmines.formats._headings import take_headings
from fastmines.formats._marks import NO_MARKS, UNKNOWN, Marks, is_cell, mark_of, meaning_of
from fastmines.formats._padding import are_only_mines, blanks_are_zeros
from fastmines.formats._text import Sample, decode

_Lines = list[tuple[int, str]]

_BARS = "|│┃║"
_ONE_BAR = str.maketrans(dict.fromkeys(_BARS, "|"))
_FRAMED = re.compile(r"\s*\|(.+)\|\s*")
_RULE_CHARACTERS = {*"-=+_ ", *map(chr, range(0x2500, 0x2580))}


def recognise(sample: Sample) -> bool:
    return bool(sample.text)


def read(data: bytes, marks: Marks = NO_MARKS) -> Document:
    text = decode(data)
    if _is_table(text, marks):
        return Document(grids_under(*delimited.table_of(text, marks), marks))
    lines = list(enumerate(text.split("\n"), 1))
    inside = _unframed(lines) if any(bar in text and bar not in marks for bar in _BARS) else lines
    is_framed = inside != lines
    headings, body = take_headings(inside, marks)
    return Document(grids_under(headings, split_at_blanks(_rows(body, marks, is_framed)), marks))


def _is_table(text: str, marks: Marks) -> bool:
    last = text.rstrip(" \n").rpartition("\n")[2]
    if any(sign in last and sign not in marks for sign in ",;"):
        return True
    fields = [field for field in last.split("\t") if field.strip()]
    # A last row of empty fields is a table's only if tabs part cells elsewhere.
    return "\t" in last and (
        len(fields) > 1 or bool(re.search(r"\t\S(\t|$)|^\S\t", text, re.MULTILINE))
    )


def _unframed(lines: _Lines) -> _Lines:
    """What lies between side bars. A rule across becomes a blank line, or goes if it parts rows."""
    insides = [None, *(_FRAMED.fullmatch(line.translate(_ONE_BAR)) for _, line in lines), None]
    is_ruled = any(line.strip() and _RULE_CHARACTERS.issuperset(line) for _, line in lines)
    kept = []
    for (number, line), above, inside, below in zip(
        lines, insides, insides[1:], insides[2:], strict=False
    ):
        if inside:
            fields = inside[1].split("|")
            line = " ".join(field.strip() or "." for field in fields) if fields[1:] else inside[1]
        elif is_ruled and (above or below) and _RULE_CHARACTERS.issuperset(line):
            if above and below:
                continue
            line = ""
        kept.append((number, line))
    return kept


def _rows(lines: _Lines, marks: Marks, is_framed: bool) -> Block:
    """Cells are words, or else characters."""
    rows: Block = [*lines]
    used = marks_in(rows)
    if are_only_mines(used, marks) and ("*" in used or not _are_solid(lines)):
        return rows
    has_odd_marks = any(meaning_of(char, marks) == UNKNOWN for char in used)
    if " " not in marks and _are_spaced(lines, has_odd_marks, marks):
        return [(number, compact(list(map(mark_of, line.split())))) for number, line in lines]
    long_marks = [re.escape(mark) for mark in sorted(marks, key=len, reverse=True) if mark[1:]]
    if long_marks or ":" in used:
        split = re.compile("|".join([*long_marks, r":\w{1,40}:", "."])).findall
        return [(number, compact(split(line.strip()))) for number, line in lines]
    if " " in marks or (not has_odd_marks and blanks_are_zeros(rows, used, marks, is_framed)):
        return rows
    if used.isdisjoint("'\""):
        return [(number, line.strip()) for number, line in lines]
    return [(number, _unquoted(line.strip())) for number, line in lines]


def _are_solid(lines: _Lines) -> bool:
    """Like rows of nothing but mines, which spaces may only part or trail."""
    shapes = {re.sub(r"\S", "M", line.rstrip()) for _, line in lines if line}
    return len(shapes) == 1 and bool(re.fullmatch("M+|M( M)+", shapes.pop()))


def _are_spaced(lines: _Lines, has_odd_marks: bool, marks: Marks) -> bool:
    """A few words may be unknown, so that the error names them."""
    if not any(len(line.split(maxsplit=1)) > 1 for _, line in lines):
        words = (mark_of(line.strip()) for _, line in lines)
        return all(len(word) == 1 or word in marks for word in words)
    verdicts = [is_cell(word, marks) for _, line in lines for word in line.split()]
    return all(verdicts) or (has_odd_marks and 2 * sum(verdicts) > len(verdicts))


def _unquoted(row: str) -> str:
    return row[1:-1] if len(row) > 2 and row[0] == row[-1] and row[0] in "'\"" else row


def write(layouts: Sequence[Rows]) -> bytes:
    return "\n".join("\n".join(rows) + "\n" for rows in layouts).encode()
