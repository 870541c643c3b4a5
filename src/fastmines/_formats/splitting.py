"""From text to rows of marks: the steps that plain grids, ruled tables and CSV share."""

import csv
import re
from bisect import bisect
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby, pairwise
from typing import cast

from fastmines._formats.cells import compact, grids_of, marks_in, split_at_blanks
from fastmines._formats.grids import Block, FileGrid
from fastmines._formats.headings import Headings, stated_total, take_headings
from fastmines._formats.labels import counts_up, without_labels
from fastmines._formats.marks import (
    BLANK,
    EXPLODED,
    MAY_BE_MINE,
    MINE,
    SAFE,
    UNKNOWN,
    Marks,
    doubt,
    is_cell,
    mark_of,
    meaning_of,
)
from fastmines._formats.text import BARS, RULE, Lines, fields_of, has_words, is_blank
from fastmines.errors import FormatError

Table = tuple[Headings, list[Block]]
_MAY_BE_ROW = r"(?!9$|(9 9|10 10)( \d+)?$)\d[\dx ]*$"  # any numbers but these usual sizes
_PADDING = "its spaces may be cells or padding: delete padding"
_MINES = {MINE, EXPLODED}  # among these alone, blanks are all that can be safe
_EVEN_ONES = " *(1*|1( +1)+) *"
_FRAMED = rf"\s*[{BARS}](.+)[{BARS}]\s*"


def split(text: str, marks: Marks, is_table: bool = False) -> Table:
    lines = _lines(text, marks, is_table)
    inside = without_labels(lines) if any(sign in text for sign in " \t,;" + BARS) else lines
    if has_bars := any(bar in text and bar not in marks for bar in BARS):
        inside = _unframed(inside)
    if not marks and all(type(x) is str and (not x.strip("1 ") or has_words(x)) for _, x in inside):
        ones = {x for _, x in inside if {*x} <= {*"1 "} and ("1" in x or (x and has_bars))}
        if len({*map(len, ones)}) == 1 and not re.fullmatch(_EVEN_ONES, "|".join(map(str, ones))):
            raise doubt(_PADDING, " ", "safe")  # as they do more than part the cells
    taken = take_headings(inside, marks, has_numbers=True)
    if any(re.match(_MAY_BE_ROW, text) for _, text in taken[0]):
        with suppress(FormatError):  # numbers that make sense as rows are rows
            plain = _blocks(*take_headings(inside, marks, has_numbers=False), lines, inside, marks)
            if all(grid.is_possible() for grid in grids_of(plain[1], marks)):
                return plain
    return _blocks(*taken, lines, inside, marks)


def _blocks(headings: Headings, body: Lines, lines: Lines, inside: Lines, marks: Marks) -> Table:
    if list not in {type(line) for _, line in body}:
        return headings, split_at_blanks(_rows_of_text([*body], marks, inside != lines))
    fields = ((number, line.split() if isinstance(line, str) else line) for number, line in body)
    rows: Block = [(number, compact([*map(mark_of, line)])) for number, line in fields]
    if inside != lines:  # bars and labels leave no doubt of which blanks are cells
        return headings, split_at_blanks(rows)
    padded = {number for number, line in lines if line and not line[-1].strip()}
    titles = [number for number, text in headings if number in padded and has_words(text)]
    return headings, _unpadded(rows, titles, marks)


def grids_under(headings: Headings, blocks: Sequence[Block], marks: Marks) -> list[FileGrid]:
    """Each grid is checked against the headings above it, and for labels on just one edge."""
    for block in (block for block in blocks if block[1:] and block[0][1][0] not in "*."):
        line, top = block[0]
        for name, edge in ("columns", top[top[0] == " " :]), ("rows", [row[0] for _, row in block]):
            if counts_up(edge, 3) and edge[0] not in marks:
                raise FormatError(f"line {line}: it seems to have labels of the {name} only")
    grids, tops = grids_of(blocks, marks), [block[0][0] for block in blocks]
    for at, own in groupby(headings, lambda one: bisect(tops, one[0]) if len(tops) > 1 else 0):
        if at < len(grids):
            grids[at] = grids[at]._replace(total=stated_total([*own], blocks[at], len(grids)))
        elif sizes := [line for line, text in own if text.replace(" ", "").isdecimal()]:
            raise FormatError(f"line {sizes[0]}: no grid follows this size")
    return grids


def _lines(text: str, marks: Marks, is_table: bool) -> Lines:
    """Cut into fields if the last line has a separator, as a title may have commas of its own."""
    last = re.sub('"[^"]*"', "quoted", text.rstrip(" \n").rpartition("\n")[2])
    signs = [sign for sign in ";\t," if sign in last.strip() and (is_table or sign not in marks)]
    # A last row of empty fields is a table's only if tabs part cells elsewhere.
    if "\t" in last and (is_table or re.search(r"(?m)\t\S(\t|$)|^\S\t", text)):
        signs.append("\t")
    if not (signs or is_table):
        return [*enumerate(text.split("\n"), 1)]
    reader = csv.reader(text.split("\n"), delimiter=[*signs, ","][0], skipinitialspace=True)
    try:
        return [(reader.line_num, row if row[1:] or "".join(row).strip() else "") for row in reader]
    except csv.Error as error:
        raise FormatError(f"line {reader.line_num}: {error}") from None


def _unframed(lines: Lines) -> Lines:
    """What lies between side bars. A rule across becomes a blank line, or goes if it parts rows."""
    frames = [isinstance(line, str) and re.fullmatch(_FRAMED, line) for _, line in lines] + [None]
    is_ruled = any(str(line).strip() and RULE.fullmatch(str(line)) for _, line in lines)
    kept: Lines = []
    for at, (number, line) in enumerate(lines):
        if frame := frames[at]:
            kept.append((number, fields_of(line) if {*BARS} & {*frame[1]} else frame[1]))
        elif not (is_ruled and (frames[at - 1] or frames[at + 1]) and RULE.fullmatch(str(line))):
            kept.append((number, "" if is_ruled and is_blank(line) else line))
        elif not (frames[at - 1] and frames[at + 1]):
            kept.append((number, ""))
    return kept


def _rows_of_text(rows: Block, marks: Marks, is_framed: bool) -> Block:
    """Cells are words, or else characters."""
    lines, used = cast("list[tuple[int, str]]", rows), marks_in(rows)
    present = {meaning_of(mark, marks) for mark in used - {" "}}
    if present <= _MINES:
        shapes = () if "*" in used else {re.sub(r"\S", "M", x.rstrip()) for _, x in lines if x}
        if not re.fullmatch("M+|M( M)+", "|".join(shapes)):  # else spaces only part or trail them
            return rows
    has_odd_marks = UNKNOWN in present
    if " " not in marks and _are_spaced([line for _, line in lines], has_odd_marks, marks):
        return [(number, compact([*map(mark_of, line.split())])) for number, line in lines]
    long_marks = [re.escape(mark) for mark in sorted(marks, key=len, reverse=True) if mark[1:]]
    if long_marks or ":" in used:
        cells = re.compile("|".join([*long_marks, r":\w{1,40}:", "."])).findall
        return [(number, compact(cells(line.strip()))) for number, line in lines]
    may_be_zeros = " " in used and not has_odd_marks
    if " " in marks or (may_be_zeros and _blanks_are_zeros(rows, present, marks, is_framed)):
        return rows
    if not used.isdisjoint("'\""):
        lines = [(n, re.sub(r"""^(['"])(.+)\1$""", r"\2", line.strip())) for n, line in lines]
    return [(number, line.strip()) for number, line in lines]


def _are_spaced(lines: list[str], has_odd_marks: bool, marks: Marks) -> bool:
    """A few words may be unknown, so that the error names them."""
    if not any(line.split(maxsplit=1)[1:] for line in lines):
        return all(len(word) == 1 or word in marks for word in map(mark_of, lines))
    verdicts = [is_cell(word, marks) for line in lines for word in line.split()]
    return all(verdicts) or (has_odd_marks and 2 * sum(verdicts) > len(verdicts))


def _unpadded(rows: Block, titles: list[int], marks: Marks) -> list[Block]:
    """Empty fields are cells where the grid needs them, and else a spreadsheet's padding."""
    used, filled = marks_in(rows), {line: row for line, row in rows if row}
    present = {meaning_of(mark, marks) for mark in used - {" "}}
    are_safe = present <= _MINES or used == {"1", " "}
    is_doubtful = are_safe and filled and " " not in marks and "*" not in used
    if is_doubtful and all(row.count(" ") == 1 and row[-1] == " " for row in filled.values()):
        raise doubt(f"line {min(filled)}: {_PADDING}", " ", "safe")  # rows may end in a separator
    if " " in used and (are_safe or " " in marks or _blanks_are_zeros(rows, present, marks)):
        for gap in (line + 1 for line in titles if {*filled.get(line + 1, "")} == {" "}):
            raise FormatError(f"line {gap}: a row, or a gap under the title? Delete the title")
        return split_at_blanks(rows)
    if used <= {"0", "1", " "}:  # an empty row parts no layouts, as an empty line does
        rows = [(line, row) for line, row in rows if {*row} != {" "}]
    blocks = split_at_blanks([(line, row[: _filled(row).stop]) for line, row in rows])
    margins = (min(_filled(row).start for _, row in block) for block in blocks)
    return [[(n, row[at:]) for n, row in block] for block, at in zip(blocks, margins, strict=True)]


def _blanks_are_zeros(rows: Block, present: set[str], marks: Marks, framed: bool = False) -> bool:
    """Among counts a blank may be a count of none. It is, if the grid needs it to be whole."""
    if present & {SAFE, "B", "0"} or not present & MAY_BE_MINE:
        return False
    trimmed = [(line, row[_filled(row)]) for line, row in rows]
    may_be_cells = BLANK not in present and _are_even(rows)
    if any(" " in row for _, row in trimmed) or (may_be_cells and not _are_even(trimmed)):
        return True
    # The grid is whole either way, but no cell beside a mine counts none.
    beside = {mark for _, row in rows for pair in pairwise(row) if " " in pair for mark in pair}
    may_be_cells &= all(meaning_of(mark, marks) not in MAY_BE_MINE for mark in beside)
    if may_be_cells and not framed:
        raise doubt(f"line {next(n for n, row in rows if ' ' in row)}: {_PADDING}", " ", "0")
    return may_be_cells


def _filled(row: Sequence[str]) -> slice:
    """From the first cell that is not empty to the last."""
    outline = row if isinstance(row, str) else "".join(mark[0] for mark in row)
    return slice(len(outline) - len(outline.lstrip(" ")), len(outline.rstrip(" ")))


def _are_even(rows: Block) -> bool:
    return all(len({len(row) for _, row in block}) == 1 for block in split_at_blanks(rows))
