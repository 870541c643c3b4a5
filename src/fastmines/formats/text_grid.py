"""A line a row, with blank lines between grids."""

import re
from collections.abc import Sequence

from fastmines.errors import FormatError
from fastmines.formats import delimited
from fastmines.formats._cells import (
    TOTAL,
    Headings,
    blanks_are_cells,
    compact,
    could_be_size,
    grids_of,
    is_size,
    marks_in,
    split_at_blanks,
)
from fastmines.formats._grids import Block, Document, Rows
from fastmines.formats._marks import (
    EXPLODED,
    MINE,
    NO_MARKS,
    UNKNOWN,
    Marks,
    advice,
    is_cell,
    mark_of,
    meaning_of,
)
from fastmines.formats._text import Sample, decode, looks_like_title, strange_letters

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
        blocks, headings = delimited.table_of(text, marks)
        return Document(grids_of(blocks, marks, headings))
    lines = list(enumerate(text.split("\n"), 1))
    inside = _unframed(lines) if any(bar in text and bar not in marks for bar in _BARS) else lines
    body, headings = _without_headings(inside, marks)
    rows = _rows(body, marks, is_framed=inside != lines)
    return Document(grids_of(split_at_blanks(rows), marks, headings))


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


def _without_headings(lines: _Lines, marks: Marks) -> tuple[_Lines, Headings]:
    """Any grid may have titles and a size, which become blank lines."""
    rows, headings, is_top = [], [], True
    for at, (number, line) in enumerate(lines, 1):
        if is_top and line.strip():
            below = lines[at][1] if at < len(lines) else ""
            is_alone = at == 1 and len(lines) < 3
            if _is_size(line, below) or _is_title(number, line, below.strip(), is_alone, marks):
                is_square = line.strip().isdecimal()
                headings.append((number, " ".join(line.split() * (2 if is_square else 1))))
                line = ""
        is_top = not line or line.isspace()
        rows.append((number, line))
    return rows, headings


def _is_size(line: str, below: str) -> bool:
    numbers, cells = line.split(), below.split()
    if not could_be_size(numbers):  # one number is the side of a square
        side = len(cells) if cells[1:] else len(below.strip())
        return side > 2 and numbers == [str(side)]
    if not cells:  # no grid of one row has such counts
        return min(map(int, numbers[:2])) > 2 or numbers[0] == "2"
    if len(numbers) == len(cells):
        return is_size(numbers, cells)
    return len(line) != len(below) or str(len(below.strip())) in numbers


def _is_title(number: int, line: str, below: str, is_alone: bool, marks: Marks) -> bool:
    """A row with slips or odd marks in it must not be dropped as a title."""
    line = unmarked = line.strip()
    for mark in sorted(marks, key=len, reverse=True):
        if mark != " ":
            unmarked = re.sub(re.escape(mark), ".", unmarked, flags=re.IGNORECASE)
    if not looks_like_title(unmarked):
        return False
    if TOTAL.search(line):
        return True
    cells, others = (line.split(), below.split()) if " " in below else (line, below)
    is_hidden_row = line[0] == "#" and all(meaning_of(char, marks) != UNKNOWN for char in line)
    if len(cells) != len(others):
        return not (is_hidden_row and is_alone and not below)
    seen, strange = {*others, *"*.012345678"}, strange_letters(unmarked)
    is_word = (
        len(strange) > 3
        or (cells is line and " " in line)
        or (line.istitle() and not any(cell.isalpha() and cell in seen for cell in cells))
        or line[-1] == ":"
    )
    is_familiar = 2 * sum(cell in seen for cell in cells) >= len(cells)
    is_same_case = any(has(line) and has(below) for has in (str.isupper, str.islower))
    if not (
        is_familiar
        or (is_same_case and line.count(" ") == below.count(" "))
        or (strange and not is_word)
    ):
        return True
    if is_hidden_row:
        return False
    odd = next((cell for cell in cells if meaning_of(cell, marks) == UNKNOWN), "x")
    raise FormatError(
        f"line {number}: this may be a title or a row. Delete a title, or give each mark of a row "
        f"its meaning with {advice(odd)}"
    )


def _rows(lines: _Lines, marks: Marks, is_framed: bool) -> Block:
    """Cells are words, or else characters."""
    rows: Block = [*lines]
    used = marks_in(rows)
    present = {meaning_of(char, marks) for char in used - {" "}}
    has_only_mines = used <= {"*", " "} or (
        present <= {MINE, EXPLODED} and len({line.strip() for _, line in lines if line}) > 1
    )
    if not has_only_mines and " " not in marks and _are_spaced(lines, UNKNOWN in present, marks):
        return [(number, compact(list(map(mark_of, line.split())))) for number, line in lines]
    long_marks = [re.escape(mark) for mark in sorted(marks, key=len, reverse=True) if mark[1:]]
    if long_marks or ":" in used:
        split = re.compile("|".join([*long_marks, r":\w{1,40}:", "."])).findall
        return [(number, compact(split(line.strip()))) for number, line in lines]
    if has_only_mines or (
        UNKNOWN not in present and blanks_are_cells(rows, used, marks, is_framed)
    ):
        return rows
    if used.isdisjoint("'\""):
        return [(number, line.strip()) for number, line in lines]
    return [(number, _unquoted(line.strip())) for number, line in lines]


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
