"""From rows of marks to grids: the steps that text, CSV, JSON and arrays share."""

import re
from collections.abc import Sequence
from itertools import chain, count, groupby, pairwise
from typing import cast

from fastmines.errors import FormatError
from fastmines.formats._grids import Block, Grid, Kind, check_width
from fastmines.formats._marks import (
    BLANK,
    CLOSED,
    COUNTS,
    COVERED,
    EXPLODED,
    MINE,
    NO_MARKS,
    SAFE,
    UNKNOWN,
    Marks,
    given_among,
    meaning_of,
    meanings_of,
)

Headings = list[tuple[int, str]]
"""Titles and size lines, with their numbers. Each is about the next grid, or the only one."""

_SIZE = re.compile(r"(\d{1,9})( ?[x×] ?| )(\d{1,9})(?:[ /](\d{1,9}))?")
TOTAL = re.compile(
    r"(?:^#\s*mines\b[\s:=]*|(?:^|[,;(] ?)mines\s*[:=]\s*)(\d{1,9})\b"
    r"|(?<![\w.])(\d{1,9}) mines\b(?! (?:left|remain|flagged|found|to ))",
    re.IGNORECASE,
)
_ASCII = [*map(chr, range(128))]


def compact(marks: list[str]) -> Sequence[str]:
    """A row is a string where each mark is one character."""
    row = "".join(marks)
    return row if len(row) == len(marks) else marks


def marks_in(rows: Block) -> set[str]:
    text = "".join([row for _, row in rows if isinstance(row, str)])
    # Searching for each of 128 characters is far quicker than hashing each of many.
    found = {char for char in _ASCII if char in text} if text.isascii() else set(text)
    return found.union(*[row for _, row in rows if not isinstance(row, str)])


def split_at_blanks(rows: Block) -> list[Block]:
    return [list(block) for filled, block in groupby(rows, lambda row: bool(row[1])) if filled]


def filled_span(row: Sequence[str]) -> tuple[int, int]:
    """From the first cell that is not empty to just after the last."""
    outline = row if isinstance(row, str) else "".join(mark[0] for mark in row)
    return len(outline) - len(outline.lstrip(" ")), len(outline.rstrip(" "))


def blanks_are_cells(rows: Block, used: set[str], marks: Marks, is_framed: bool = False) -> bool:
    """Spaces and empty fields are padding, unless nothing else could stand for a safe cell."""
    present = {meaning_of(mark, marks) for mark in used - {" "}}
    if " " not in used or present <= {MINE, EXPLODED} or " " in marks:
        return " " in used
    if present & {SAFE, "B", "0"} or not present & (CLOSED | {UNKNOWN}):
        return False
    inner = [(line, row[slice(*filled_span(row))]) for line, row in rows]
    if any(" " in row for _, row in inner):
        return True
    if BLANK in present or not _are_even(rows):
        return False
    if not _are_even(inner):
        return True
    pairs = {frozenset(pair) for _, row in rows for pair in pairwise(row) if " " in pair}
    beside = {meaning_of(mark, marks) for pair in pairs for mark in pair - {" "}}
    if beside & (CLOSED | {UNKNOWN}):  # no count beside a mine is none
        return False
    if is_framed:
        return True
    line = next(line for line, row in rows if " " in row)
    raise FormatError(
        f"line {line}: its spaces may be cells or padding. Delete padding, or make them cells with "
        "--mark =0 (marks= in Python)"
    )


def _are_even(rows: Block) -> bool:
    return all(len({len(row) for _, row in block}) == 1 for block in split_at_blanks(rows))


def could_be_size(fields: Sequence[str]) -> bool:
    """`rows cols` or `rows cols mines`."""
    return len(fields) in (2, 3) and all(re.fullmatch("[0-9]{1,9}", field) for field in fields)


def is_size(numbers: Sequence[str], below: Sequence[str]) -> bool:
    """For a line as wide as the row below it: no row of counts stands above one of 0 and 1."""
    return (
        could_be_size(numbers)
        and str(len(below)) in numbers
        and (len(numbers) != filled_span(below)[1] or set(below) <= {"0", "1"})
    )


def grids_of(
    blocks: Sequence[Block],
    marks: Marks = NO_MARKS,
    headings: Headings | None = None,
    *,
    digits_are_open: bool = False,
) -> list[Grid]:
    """All blocks of a file share one alphabet.

    `headings` is None in a format that has none. `digits_are_open` makes "1" alone a board.
    """
    if not blocks:
        raise FormatError("there is no board in it")
    used = marks_in([*chain.from_iterable(blocks)])
    given = given_among(used, marks)
    if digits_are_open and not given and used <= COUNTS:
        meanings: Marks = {mark: mark for mark in used}
        kind = Kind.LETTERS
    else:
        blasts = [mark for mark in used if meaning_of(mark, given) == EXPLODED]
        meanings = meanings_of(used, given, _most_in_a_block(blasts, blocks))
        kind = _kind_of(meanings, given)
    table = {ord(mark): meaning for mark, meaning in meanings.items() if len(mark) == 1}
    has_long_marks = len(table) < len(meanings)
    grids, unread = [], (headings or [])[::-1]
    for block in blocks:
        rows = [row for _, row in block]
        total, cols = None, len(rows[0])
        if len(set(map(len, rows))) > 1:
            for number, (line, row) in enumerate(block):
                check_width(line, number, len(row), cols, "row 0 has")
        while unread and (unread[-1][0] < block[0][0] or len(blocks) == 1):
            line, heading = unread.pop()
            stated = _stated_total(line, heading, block)
            if None not in (total, stated) and stated != total:
                raise FormatError(f"line {line}: it states {stated} mines, after {total} above")
            total = total if stated is None else stated
        if has_long_marks:
            cells = "".join(map(meanings.__getitem__, chain.from_iterable(rows)))
        else:
            cells = "".join(cast("list[str]", rows)).translate(table)
        if headings is not None and len(rows) > 1 and rows[0][-1].isdecimal():
            _check_top_row(block, cells[cols : cols + 2])
        grids.append(Grid(cells.encode(), cols, total, kind, block))
    if UNKNOWN in meanings.values() and kind is not Kind.LETTERS:
        for grid in grids:
            grid.check_known()
    for line, heading in unread:
        if could_be_size(heading.split()):
            raise FormatError(f"line {line}: no grid follows this size")
    return grids


def _most_in_a_block(marks: list[str], blocks: Sequence[Block]) -> int:
    if not marks:
        return 0
    return max(sum(row.count(mark) for _, row in block for mark in marks) for block in blocks)


def _kind_of(meanings: Marks, given: Marks) -> Kind:
    letters = {mark.upper() for mark in meanings}
    # `update_board` takes any other character as a mark of the user's own.
    are_allowed = (len(m) == 1 and m.isprintable() and m not in "*. \ufffd" for m in meanings)
    if not given and letters & {"E", "B"} and all(are_allowed):
        return Kind.LETTERS
    mines = {mark.upper() for mark, meaning in meanings.items() if meaning in (MINE, COVERED)}
    return Kind.COUNTS if mines - {"M"} else Kind.PLAIN


def _stated_total(line: int, heading: str, block: Block) -> int | None:
    """A stated size must be the block's, either way round."""
    if size := _SIZE.fullmatch(heading):
        rows, cols = len(block), len(block[0][1])
        if sorted([int(size[1]), int(size[3])]) == sorted([rows, cols]):
            return int(size[4]) if size[4] else None
        if size[2] == " " or line + 1 == block[0][0]:  # set apart, "9x9" may be a mere title
            raise FormatError(
                f"line {line}: the size is given as {size[1]} by {size[3]}, "
                f"but the grid has {rows} rows of {cols} cells"
            )
    total = TOTAL.search(heading)
    return int(total[1] or total[2]) if total else None


def _check_top_row(block: Block, below: str) -> None:
    """Column labels, and the size of a narrow grid, look like counts."""
    line, top = block[0]
    labels = top[top[0] == " " :]  # the corner above a column of labels is empty
    if len(labels) > 2 and labels[0] in ("0", "1"):
        counting = map(str, count(int(labels[0])))
        if all(map(str.__eq__, labels, counting)):
            raise FormatError(
                f"line {line}: this may be a row, or labels of the columns: delete those"
            )
    size = sorted([len(block) - 1, len(top)])
    counts_could_be_true = top[0] == "2" and CLOSED.issuperset(below)
    if could_be_size(top) and sorted(map(int, top[:2])) == size and not counts_could_be_true:
        raise FormatError(f"line {line}: this may be a row, or the size: delete a size")
