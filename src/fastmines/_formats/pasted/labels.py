"""A trim: labels that count up from 0, 1 or A, along the top and down the left."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from fastmines._formats.lines import Line, has_words, mentions_mines
from fastmines._formats.marks import Marks, mark_of
from fastmines._formats.pasted.sheets import (
    BARS,
    FIELD,
    ROW_WORD,
    Sheet,
    cells_between_bars,
    fields_of,
    is_blank,
    is_rule,
    joined,
    without_bars,
)

_A = 10**9  # the value of that letter, from which the others count on
_FIRST = {0, 1, _A}
_NO_LABEL = -1
_TOP_LENGTH = 80
_FEW_LABELS = 4  # on both edges together. So few may count up by chance, as a size or as cells.
# A quick look, which spares nearly all rows a closer one.
_MAY_BE_TOP = re.compile(
    r"""  \s*+ (\S++\s++)? \W*                                  # any corner, and then labels
          ( (0?0\W*)? 0?1\W*0?2\W*0?3 (\W*0?4|\W*$) | 0?0\W*0?1\W*0?2\W*$ | a\W*b )
        | \W*+ (\w++\W++){0,2} \w \W*+ $                        # or only a few words
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LABEL = re.compile(r"\s*(?P<label>\S+)")
_WORDED_LABEL = re.compile(rf"(?i)\s*row *(?P<label>\d+)(?:[:.)] ?|(?=\s))(?:{FIELD})?")
_INDEX_NAME = re.compile(r"[a-z_]\w* +")  # pandas gives it a line of its own


class _Table(NamedTuple):
    rows: list[Line]
    """Without their labels."""
    stop: int
    """The index of the first line after it."""
    cols: int = 0


def without_labels(sheet: Sheet) -> Sheet:
    """Each labelled table becomes rows of fields between blank lines."""
    if sheet.characters.isdisjoint(f" \t{FIELD}{BARS}") and not sheet.text.startswith("0\n"):
        return sheet
    lines, kept, at, ruled = sheet.lines(), list[Line](), 0, set[int]()
    while at < len(lines):
        above = kept[-1][1] if kept else ""
        if table := _table_at(lines, at, above, sheet.marks):
            while kept and _belongs_to_labels(kept[-1][1], table.cols):
                kept.pop()
            kept += [(lines[at][0], ""), *table.rows, (table.rows[-1][0], "")]
            ruled.update(number for number, _ in table.rows)
            at = table.stop
        else:
            number, line = lines[at]
            kept.append((number, "" if is_blank(line) else line))
            at += 1
    return sheet.with_lines(kept, ruled=frozenset(ruled)) if ruled else sheet


def _table_at(lines: list[Line], at: int, above: str, marks: Marks) -> _Table | None:
    if not _MAY_BE_TOP.match(without_bars(lines[at][1][:_TOP_LENGTH])):
        return _labelled_in_words(lines, at)
    return (
        _labelled_on_both_edges(lines, at, above)
        or _labelled_in_words(lines, at)
        or _labelled_by_pandas(lines, at, above, marks)
    )


def counts_up(labels: Sequence[str]) -> bool:
    """From 0, 1 or A, perhaps by their last digits alone."""
    first = _value(labels[0]) if labels else _NO_LABEL
    expected = enumerate(labels, first)
    return first in _FIRST and all(_value(label) in (n, n % 10) for n, label in expected)


def _value(label: str) -> int:
    label = mark_of(label).lower().removeprefix("**").removesuffix("**").strip("'\":.)")
    if re.fullmatch("0[0-9]?|[1-9][0-9]{0,8}", label):
        return int(label)
    if not re.fullmatch("[a-z]{1,2}", label):
        return _NO_LABEL
    places = [ord(letter) - ord("a") for letter in label]
    return _A + (places[0] if len(places) == 1 else 26 * (places[0] + 1) + places[1])


def _belongs_to_labels(line: str, cols: int) -> bool:
    """A rule above them, or their tens or hundreds as `Game.to_text` stacks those."""
    if is_rule(line):
        return True
    numbers = [str(col) for col in range(cols)]
    stacked = ([n[-place] for n in numbers if len(n) >= place] for place in range(2, 9))
    return line.split() in stacked


def _is_heading(line: str) -> bool:
    return is_rule(line) or has_words(line)


def _labelled_on_both_edges(lines: list[Line], at: int, above: str) -> _Table | None:
    top = without_bars(lines[at][1])
    if _WORDED_LABEL.match(top):
        return None
    rows, stop = _labelled_rows(lines, at + 1)
    cols = _columns_labelled(top, without_bars(rows[0][1]), len(rows)) if rows else 0
    if not cols or (cols + len(rows) < _FEW_LABELS and not _is_heading(above)):
        return None  # amid other rows, a few may count up by chance
    cells = [_cells_under(top, line, cols) for _, line in rows]
    vouching = cells if cols < 3 else cells[:1]  # a wide table's ragged rows are reported later
    if any(len(row) != cols for row in vouching):
        return None
    return _Table([(n, joined(row)) for (n, _), row in zip(rows, cells, strict=True)], stop, cols)


def _labelled_rows(lines: list[Line], first: int) -> tuple[list[Line], int]:
    """The rows whose labels count up, and where they stop. Only words or a gap may stop them."""
    rows, expected = list[Line](), _FIRST
    for at in range(first, len(lines)):
        text = without_bars(lines[at][1])
        if rows and is_blank(lines[at][1]):
            return rows, at
        if is_rule(text) or (not rows and _INDEX_NAME.fullmatch(text.replace(FIELD, " "))):
            continue
        found = _WORDED_LABEL.match(text) or _LABEL.match(text)
        if not found or mentions_mines(text) or (label := _value(found["label"])) not in expected:
            return rows if rows and has_words(text) else [], at
        rows.append(lines[at])
        expected = {label + 1}
    return rows, len(lines)


def _columns_labelled(top: str, first_row: str, rows: int) -> int:
    """How many, or 0. Labels must show by their place or their number that they are no cells."""
    words, row = top.split(), first_row.split()
    labels = words if len(words) > 1 else list(top.strip())
    if counts_up(labels):  # the corner is empty
        is_indented = len(top) - len(top.lstrip()) > len(first_row) - len(first_row.lstrip())
        is_narrower = 1 < len(labels) < len(row) and rows + len(labels) > _FEW_LABELS
        may_be_bits = rows == 1 and {*labels, *row} <= {"0", "1"} and row[0] == "1"
        if (is_indented or is_narrower) and not may_be_bits:
            return len(labels)
    corner, *labels = labels
    is_no_chance = rows + len(labels) > _FEW_LABELS or not corner.isdecimal()
    return len(labels) if min(rows, len(labels)) > 1 and is_no_chance and counts_up(labels) else 0


def _cells_under(top: str, line: str, cols: int) -> list[str]:
    line = ROW_WORD.sub(lambda word: " " * len(word[0]), line, count=1)
    fields, text = cells_between_bars(line), without_bars(line)
    label = next(field for field in fields if field != " ")
    cells = fields[fields.index(label) + 1 :]
    if len(cells) < cols and FIELD not in line and len(text) >= len(top.rstrip()):
        # Where cells are blank or touch, each ends where its label does.
        pattern = r"\S+" if len(top.split()) > 1 else r"\S"
        ends = [found.end() for found in re.finditer(pattern, top)]
        edges = [text.index(label) + len(label), *ends[-cols:-1], len(text)]
        return [text[start:end].strip() or " " for start, end in pairwise(edges)]
    return cells if "".join(cells[cols:]).strip() else cells[:cols]


def _labelled_in_words(lines: list[Line], at: int) -> _Table | None:
    """Rows that start like `row 0:` need no labels above them."""
    if not _WORDED_LABEL.match(lines[at][1]):
        return None
    rows, stop = _labelled_rows(lines, at)
    bare = [(number, _WORDED_LABEL.sub("", line, count=1)) for number, line in rows]
    return _Table(bare, stop) if bare else None


def _labelled_by_pandas(lines: list[Line], at: int, above: str, marks: Marks) -> _Table | None:
    """`to_csv(index=False)` numbers the columns from 0, and leaves the rows alone."""
    top = lines[at][1]
    if not (top.startswith("0") and (FIELD in top or top == "0") and _is_heading(above)):
        return None
    labels = [field.strip() for field in fields_of(top)]
    if labels != [str(col) for col in range(len(labels))] or labels[-1] in marks:
        return None
    stop = next((n for n in range(at, len(lines)) if is_blank(lines[n][1])), len(lines))
    rows = lines[at + 1 : stop]
    return _Table(rows, stop) if rows and not _may_be_a_row(labels, rows) else None


def _may_be_a_row(labels: list[str], rows: list[Line]) -> bool:
    """`0` or `0,1` is a row of cells, unless those below are spelled in another way."""
    if len(labels) > 2:
        return False
    fields = {field.strip() for _, line in rows for field in fields_of(line)}
    if len(labels) == 2:
        return fields <= {"0", "1"}
    return any(len(field) < len("0.0") for field in fields)  # `0.0` and `False` are other ways
