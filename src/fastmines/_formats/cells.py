"""From rows of marks to grids: the step that text, CSV, JSON and arrays share."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from typing import cast

from fastmines._formats.grids import Block, FileGrid, Kind, check_header, check_width
from fastmines._formats.marks import COUNTS, NO_MARKS, UNKNOWN, Marks, given_among, meanings_of
from fastmines._formats.text import without_separators
from fastmines.errors import FormatError

_ASCII = [*map(chr, range(128))]


def compact(marks: list[str]) -> Sequence[str]:
    """A row is a string where each mark is one character."""
    return row if len(row := "".join(marks)) == len(marks) else marks


def marks_in(rows: Block) -> set[str]:
    text = "".join([row for _, row in rows if isinstance(row, str)])
    # Searching for each of 128 characters is far quicker than hashing each of many.
    found = {char for char in _ASCII if char in text} if text.isascii() else set(text)
    return found.union(*[row for _, row in rows if not isinstance(row, str)])


def split_at_blanks(rows: Block) -> list[Block]:
    return [list(block) for filled, block in groupby(rows, lambda row: bool(row[1])) if filled]


def sized_rows(lines: Iterator[tuple[int, str]], header: int, rows: int, cols: int) -> Block:
    """The next rows of a format whose header must be exact."""
    check_header(header, rows, cols)
    block: Block = [(number, without_separators(line)) for number, line in islice(lines, rows)]
    for at, (number, row) in enumerate(block):
        check_width(number, at, len(row), cols, "the header gives")
    if len(block) < rows:
        raise FormatError(f"line {header}: the header gives {rows} rows, but {len(block)} follow")
    return block


def grids_of(
    blocks: Sequence[Block], marks: Marks = NO_MARKS, *, digits_are_open: bool = False
) -> list[FileGrid]:
    """All blocks of a file share one alphabet. `digits_are_open` makes "1" alone a board."""
    if not blocks:
        raise FormatError("there is no board in it")
    used = marks_in([*chain.from_iterable(blocks)])
    given = given_among(used, marks)
    if digits_are_open and not given and used <= COUNTS:
        meanings, kind = {mark: mark for mark in used}, Kind.LETTERS
    else:
        meanings = meanings_of(used, given, lambda blasts: _most_in_a_block(blasts, blocks))
        kind = kind_of(meanings, given)
    table = {ord(mark): meaning for mark, meaning in meanings.items() if len(mark) == 1}
    grids = []
    for block in blocks:
        rows = [row for _, row in block]
        for at, (line, row) in enumerate(block) if len({*map(len, rows)}) > 1 else ():
            check_width(line, at, len(row), len(rows[0]), "the first has")
        if len(table) == len(meanings):  # every mark is one character, so every row is a string
            cells = "".join(cast("list[str]", rows)).translate(table)
        else:
            cells = "".join(map(meanings.__getitem__, chain.from_iterable(rows)))
        grids.append(FileGrid(cells.encode(), len(rows[0]), None, kind, block))
        if UNKNOWN in cells and kind is not Kind.LETTERS:
            grids[-1].check_known()
    return grids


def kind_of(meanings: Marks, given: Marks) -> Kind:
    # `update_board` takes any other character as a mark of the user's own.
    are_allowed = (len(m) == 1 and m.isprintable() and m not in "*. \ufffd" for m in meanings)
    if not given and meanings.keys() & {*"EeBb"} and all(are_allowed):
        return Kind.LETTERS
    mines = {mark.upper() for mark, meaning in meanings.items() if meaning in "MC"}
    return Kind.COUNTS if mines - {"M"} else Kind.PLAIN


def _most_in_a_block(marks: list[str], blocks: Sequence[Block]) -> int:
    return max(sum(row.count(mark) for _, row in block for mark in marks) for block in blocks)
