"""Lists of rows, alone or in objects, as JSON, Python and NumPy write them."""

import re
from bisect import bisect
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, count, pairwise, repeat
from typing import Any

from fastmines._formats.cells import compact, grids_of
from fastmines._formats.grids import Document, Rows, naming
from fastmines._formats.literals import Found, values_in
from fastmines._formats.marks import NO_MARKS, Marks, mark_of
from fastmines._formats.text import Sample, decode, has_words, line_starts, lines_under_title
from fastmines.errors import FormatError

_PROMPT = r"(?:input\b[ ]*:?|out[ ]?\[\d+\]:)?[ ]*"
_REMARK = r"\n\n(?-i:[A-Za-z][a-z ])[^\[\]{}=]{0,500}$"
_TWO_ROWS = r"(?<!\w)\[ *[-\d'\"TF][^\[\]]*+\](,|\)|, dtype=\S+)?\n[^\[]*+\[[^\[\]]++\][^\[]*+$"
START = re.compile(
    rf"""(?ix){_PROMPT} (?:\w+\s*=\s*\d+[,;]\s*)*
    (?: (?:board|click)\s*= | [\[{{]\s*(?:[-\[\]{{'"0-9]|$|true|false|np\.|\w,|\w+\()
      | (?:[\w.]+\s*[=:]\s*)? (?:[\w.]*\(\s*(?:[\[(]|$) | [\[{{]\s*(?:[\[('"]|$)) )"""
)
_LIST_ROW = re.compile(r"\[[^\[\]]*\]|\([^\[\]()]*\)")
_TEXT_ROW = re.compile(r"""(?<=[\[(,\s])(?:(["']).*?\1|\w+)""")
# Booleans and whole floats are equal to integers, so they are found here too.
_USUAL: dict[object, str] = {cell: str(cell) for cell in [*range(-9, 100), *"EMBX12345678"]}


def recognise(sample: Sample) -> bool:
    return bool(sample.opening(START)[0])


def read(data: bytes, marks: Marks = NO_MARKS, key: str | None = None) -> Document:
    text, blocks, facts = _literal_part(decode(data)), [], []
    line_at = partial(bisect, line_starts(text))
    for record in (records := _records(text)):
        with naming(f"line {line_at(record[0][1] if record else 0)}"):
            _, start, board = _board_of(record, key)
            total, click = _only(record, "mines")[2], _click(_only(record, "click")[2])
        found = (_TEXT_ROW if isinstance(board[0], str) else _LIST_ROW).finditer(text, start)
        lines = map(line_at, chain((row.start() for row in found), repeat(start)))
        for rows in board if _is_list_of(board[0], list) else [board]:
            blocks.append([*map(_row, count(), rows if _is_list_of(rows, object) else [0], lines)])
            facts.append((total if type(total) is int and total >= 0 else None, click))
    grids = grids_of(blocks, marks, digits_are_open=_is_list_of(board[0], str))
    for at, (total, click) in enumerate(facts):
        grids[at] = grids[at]._replace(total=total).starting_at(click)
    return Document(grids, None if records[1:] else click)


def _literal_part(text: str) -> str:
    """Less a title, a prompt, an answer or a remark below, and indentation. No line moves."""
    first, _ = next(lines_under_title(text, START), (1, ""))
    lines = [line.strip() for line in text.split("\n")]
    if first > 1 and re.search(_TWO_ROWS, f"{lines[first - 2]}\n{lines[first - 1]}"):
        raise FormatError(f"line {first - 1}: this may be a title or a row: delete the words")
    text = "\n".join(lines[first - 1 :])
    text = re.sub(rf"(?is)^{_PROMPT}|\noutput *:.*|\n>>>\s*$|{_REMARK}", "", text).rstrip()
    is_list_of_objects = re.match(r"\[\s*\{", text) and text.endswith("]")  # like JSON Lines
    return "\n" * (first - 1) + (text[1:-1] if is_list_of_objects else text)


def _records(text: str) -> list[list[Found]]:
    """The values of each object. Named values outside any, or rows a line, are taken as one."""
    values = values_in(text)
    records: list[list[Found]] = []
    first: Any = values[0][2] if values[1:] and not any(name for name, _, _ in values) else None
    are_rows = _is_list_of(first, int | float) or (_is_list_of(first, str) and not first[0][1:])
    if are_rows and re.fullmatch(r"""\[\s*["'][^\]]*\]\s*\[\d+, ?0\]""", text.lstrip()):
        are_rows = False  # a board of one column, and its click
    for (name, at, value), (_, end, _) in pairwise([*values, ("", len(text), None)]):
        if are_rows and (not records or text.endswith("\n\n", 0, at)):
            records.append([("", at, [value])])
        elif are_rows:  # but "[0][1]" is no column
            records[-1][0][2].append(value if first[1:] or text[at - 1] == "\n" else None)
        elif isinstance(value, tuple):
            records.append([(k, at := max(at, text.find(k, at, end)), v) for k, v in value])
        elif records and (name or value is None or (_is_list_of(value, int) and len(value) == 2)):
            records[-1].append((name or "click", at, value))
        else:
            records.append([(name, at, value)])
    return records or [[]]


def _is_list_of(value: Any, kind: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], kind)


def _only(record: list[Found], name: str) -> Found:
    if len(found := [one for one in record if one[0].lower() == name]) > 1:
        raise FormatError(f"there is more than one {name}")
    return found[0] if found else (name, 0, None)


def _board_of(record: list[Found], key: str | None) -> Found:
    if not (lists := [found for found in record if _is_list_of(found[2], list | str)]):
        raise FormatError("there is no board here: a board is a list of rows")
    grids = [found for found in lists if not _is_prose(found[2][0])] or lists
    if key is not None and any(name for name, _, _ in lists):
        grids = [found for found in lists if found[0] == key]
    elif (board := _only(record, "board")) in lists:
        grids = [board]
    if len(grids) == 1:
        return grids[0]
    cause = "it has several grids:" if grids else f"it has no grid called {key!r:.40}, only"
    names = ", ".join(f"{name!r:.40}" for name, _, _ in (grids or lists)[:20])
    raise FormatError(f"{cause} {names}", advice="Pick one with --key NAME (key= in Python)")


def _is_prose(row: Any) -> bool:
    """As in a list of moves or names."""
    texts = [text for text in (row if isinstance(row, list) else [row]) if isinstance(text, str)]
    return any(text[1:] and (has_words(text) or "," in text) for text in texts)


def _row(at: int, row: Any, line: int) -> tuple[int, Sequence[str]]:
    if isinstance(row, str | list) and row:
        with suppress(KeyError, TypeError):
            return line, row if isinstance(row, str) else compact([_USUAL[cell] for cell in row])
        if not any(isinstance(cell, list | tuple) for cell in row):
            return line, compact([mark_of("null" if cell is None else str(cell)) for cell in row])
    raise FormatError(f"line {line}: ", " is not a list or string of cells", row=at)


def _click(click: Any) -> tuple[int, int] | None:
    is_cell = isinstance(click, list) and [*map(type, click)] == [int, int]
    if not is_cell and click not in (None, "None"):
        raise FormatError("a click is [row, col], two integers")
    return (click[0], click[1]) if is_cell else None


def write(layouts: Sequence[Rows]) -> bytes:
    digits = str.maketrans("*.", "10")
    cells = ((",".join(row.translate(digits)) for row in rows) for rows in layouts)
    grids = ["[[" + "],\n [".join(rows) + "]]" for rows in cells]
    return (grids[0] + "\n" if len(grids) == 1 else "[\n" + ",\n".join(grids) + "\n]\n").encode()
