"""Labels: a top row and a left column that count up, by numbers or by letters."""

import re
from collections.abc import Sequence
from itertools import pairwise

from fastmines._formats.marks import mark_of
from fastmines._formats.text import RULE, Line, Lines, fields_of, has_words, is_blank, text_of

_LETTERS = 10**9  # letters count on from here
_FIRST = {0, 1, _LETTERS + 1}
_MAY_BE_TOP = re.compile(r"(?i)0\W*0?1\W*0?2|1\W*0?2\W*0?3|a\W*b|^\W*+(\w++\W++){0,2}\w\W*+$")


def without_labels(lines: Lines) -> Lines:
    """Each labelled table becomes rows of cells between blank lines."""
    kept: Lines = []
    unread = lines[::-1]
    while unread:
        number, line = unread.pop()
        top, fewest = text_of(line), 4 if kept else 0  # amid rows, a few count up by chance
        if not (rows := _MAY_BE_TOP.search(top, 0, 80) and _rows(top, unread, fewest)):
            kept.append((number, line))
            continue
        # Above the labels may be a rule, or their tens and hundreds, as `to_text` stacks them.
        cols = [*map(str, range(len(rows[0][1])))]
        stacked = [[col[-n] for col in cols if len(col) >= n] for n in range(2, 9)]
        while kept and (RULE.fullmatch(top := text_of(kept[-1][1])) or top.split() in stacked):
            kept.pop()
        kept += [(number, ""), *rows, (rows[-1][0], "")]
    return kept


def counts_up(labels: Sequence[str], fewest: int) -> bool:
    """From 0, 1 or A, perhaps by last digits. True counts cannot rise into a corner like that."""
    first = _value(labels[0]) if len(labels) >= fewest else -1
    return first in _FIRST and all(_value(x) in (n, n % 10) for n, x in enumerate(labels, first))


def _value(label: str) -> int:
    label = mark_of(label).lower().removeprefix("**").removesuffix("**").strip("'\":.)")
    if not re.fullmatch("0[0-9]?|[1-9][0-9]{0,8}|[a-z]{1,2}", label):
        return -1
    letters = (26**power * (int(letter, 36) - 9) for power, letter in enumerate(label[::-1]))
    return int(label) if label.isdecimal() else _LETTERS + sum(letters)


def _rows(top: str, unread: Lines, fewest: int) -> Lines:
    """Takes the rows under a line of labels, less their own labels, or else takes nothing."""
    rows: Lines = []
    end, expected = len(unread), _FIRST
    while end and not (rows and is_blank(unread[end - 1][1])):
        text = text_of(unread[end - 1][1])  # pandas gives the name of the index a line of its own
        if not (RULE.fullmatch(text) or (not rows and re.fullmatch(r"[a-z_]\w* +", text))):
            if (label := _value(text.split()[0])) not in expected:
                rows = rows if has_words(text) else []  # else the edge does not count up
                break
            rows.append(unread[end - 1])
            expected = {label + 1}
        end -= 1
    cols = _columns(top, text_of(rows[0][1]), len(rows)) if rows else 0
    rows = [(number, _cells(top, line, cols)) for number, line in rows if cols]
    widths = [len(row) for _, row in rows]  # in a small table, each row must vouch for the labels
    if cols + len(rows) < fewest or {*(widths if cols < 3 else widths[:1])} != {cols}:
        return []
    del unread[end:]
    return rows


def _columns(top: str, below: str, rows: int) -> int:
    """How many are labelled. A few labels may as well be a size, a title, or cells of 0 and 1."""
    labels = top.split() if top.split()[1:] else [*top.strip()]
    is_indented = len(top) - len(top.lstrip()) > len(below) - len(below.lstrip())
    is_wider = len(below.split()) > len(labels) > 1 and rows + len(labels) > 4
    if counts_up(labels, 1) and (is_indented or is_wider):
        return len(labels) if rows > 1 or labels[2:] or below.split()[0] != "1" else 0
    is_clear = rows > 1 and (rows + len(labels) > 5 or not labels[0].isdecimal())
    return len(labels) - 1 if is_clear and counts_up(labels[1:], 2) else 0  # one is the corner


def _cells(top: str, line: Line, cols: int) -> list[str]:
    fields, text = fields_of(line), text_of(line)
    label = next(field for field in fields if field != " ")
    cells = fields[fields.index(label) + 1 :]
    if len(cells) < cols and isinstance(line, str) and len(text) >= len(top.rstrip()):
        # Where cells are blank or touch, each ends where its label does.
        ends = [word.end() for word in re.finditer(r"\S+" if top.split()[1:] else r"\S", top)]
        edges = [text.index(label) + len(label), *ends[-cols:-1], len(text)]
        return [text[start:end].strip() or " " for start, end in pairwise(edges)]
    return cells if "".join(cells[cols:]).strip() else cells[:cols]
