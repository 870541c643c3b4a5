"""From rows of marks to grids: the steps that text, CSV, JSON and arrays share."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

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
"""Titles and size lines, with their numbers. Each is about the grid that comes next."""

_SIZE = re.compile(r"(\d{1,9})( ?[x×] ?| )(\d{1,9})(?:[ /](\d{1,9}))?")
_TOTAL = re.compile(
    r"(?:^#\s*mines\b[\s:=]*|(?:^|[,;(] ?)mines\s*[:=]\s*)(\d{1,9})\b"
    r"|(?<![\w.])(\d{1,9}) mines\b(?! (?:left|remain|flagged|found|to ))",
    re.IGNORECASE,
)
# `update_board` takes any other character as a mark of the user's own.
_OWN_MARK = re.compile(r"[^*.\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffd]")


def compact(marks: list[str]) -> Sequence[str]:
    """A row is a string where each mark is one character."""
    row = "".join(marks)
    return row if len(row) == len(marks) else marks


def marks_in(rows: Block) -> set[str]:
    return set().union(*[row for _, row in rows])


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
        f"line {line}: its spaces may be cells or padding: write cells as 0, or delete padding"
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
        and (len(numbers) != len(below) or set(below) <= {"0", "1"})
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
    used = set().union(*map(marks_in, blocks))
    given = given_among(used, marks)
    blasts = [mark for mark in used if meaning_of(mark, given) == EXPLODED]
    explosions = max(
        sum(row.count(mark) for mark in blasts for _, row in block) for block in blocks
    )
    if digits_are_open and not given and used <= COUNTS:
        meanings: Marks = {mark: mark for mark in used}
        kind = Kind.LETTERS
    else:
        meanings = meanings_of(used, given, explosions)
        kind = _kind_of(meanings, given)
    table = {ord(mark): meaning for mark, meaning in meanings.items() if len(mark) == 1}
    is_doubtful = UNKNOWN in meanings.values() and kind is not Kind.LETTERS
    grids, unread = [], (headings or [])[::-1]
    for block in blocks:
        total, cols = None, len(block[0][1])
        for number, (line, row) in enumerate(block):
            if len(row) != cols:
                check_width(line, number, len(row), cols, "row 0 has")
        while unread and unread[-1][0] < block[0][0]:
            stated = _stated_total(*unread.pop(), block)
            total = total if stated is None else stated
        rows = [
            row.translate(table)
            if isinstance(row, str)
            else "".join(map(meanings.__getitem__, row))
            for _, row in block
        ]
        if headings is not None and len(block) > 1:
            _check_top_row(block, rows[1])
        grids.append(Grid(rows, total, kind, block))
        if is_doubtful:
            grids[-1].check_known()
    return grids


def _kind_of(meanings: Marks, given: Marks) -> Kind:
    letters = {mark.upper() for mark in meanings}
    if not given and letters & {"E", "B"} and all(map(_OWN_MARK.fullmatch, meanings)):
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
    total = _TOTAL.search(heading)
    return int(total[1] or total[2]) if total else None


def _check_top_row(block: Block, below: str) -> None:
    """Column labels, and the size of a narrow grid, look like counts."""
    line, top = block[0]
    if not top[0].isdecimal():
        return
    if len(top) > 2 and top[0] in ("0", "1"):
        labels = map(str, range(int(top[0]), len(top) + 1))
        if all(map(str.__eq__, top, labels)):
            raise FormatError(
                f"line {line}: this may be a row, or labels of the columns: delete those"
            )
    size = sorted([len(block) - 1, len(top)])
    counts_could_be_true = CLOSED.issuperset(below[:2])
    if could_be_size(top) and sorted(map(int, top[:2])) == size and not counts_could_be_true:
        raise FormatError(f"line {line}: this may be a row, or the size: delete a size")
