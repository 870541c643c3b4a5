"""CSV and TSV: a cell a field."""

import csv
from collections.abc import Sequence

from fastmines.errors import FormatError
from fastmines.formats._cells import compact, grids_under, marks_in, split_at_blanks
from fastmines.formats._grids import Block, Document, Rows, only_layout
from fastmines.formats._headings import Headings, is_size, take_headings
from fastmines.formats._marks import NO_MARKS, Marks, mark_of
from fastmines.formats._padding import (
    are_only_mines,
    blanks_are_zeros,
    cells_or_padding,
    filled_span,
)
from fastmines.formats._text import decode

_Records = list[tuple[int, list[str]]]
_BINARY = {"0", "1", " "}


def read(data: bytes, marks: Marks = NO_MARKS) -> Document:
    headings, blocks = table_of(decode(data), marks)
    if len(blocks) > 1:
        rows = [row for block in blocks for row in block]
        is_parted = any(rows[0][0] < line < rows[-1][0] for line, _ in headings)
        if is_parted or not marks_in(rows) <= _BINARY or _are_several_layouts(blocks):
            raise FormatError(
                f"line {blocks[0][-1][0] + 1}: a table holds one grid, so this empty row may be a "
                "slip or part two grids: delete it, or use --format text"
            )
        blocks = [rows]
    return Document(grids_under(headings, blocks, marks))


def _are_several_layouts(blocks: list[Block]) -> bool:
    """A stray empty row does not leave three equal parts, or two of a usual shape."""
    (rows, cols), *others = {(len(block), len(block[0][1])) for block in blocks}
    is_usual = rows == cols > 2 or {rows, cols} == {16, 30}
    return not others and rows > 1 and (len(blocks) > 2 or is_usual)


def blocks_of(text: str) -> list[Block]:
    return table_of(text, NO_MARKS)[1]


def table_of(text: str, marks: Marks) -> tuple[Headings, list[Block]]:
    records = _records(text)
    headings, body = take_headings(records, marks)
    rows: Block = [(line, compact(list(map(mark_of, fields)))) for line, fields in body]
    used = marks_in(rows)
    if _empty_fields_are_cells(rows, used, marks):
        _check_gaps_under_titles(headings, dict(records))
        return headings, split_at_blanks(rows)
    if used <= _BINARY:  # a spreadsheet's empty row parts no layouts, as an empty line does
        rows = [(line, row) for line, row in rows if set(row) != {" "}]
    blocks = split_at_blanks([(line, row[: filled_span(row).stop]) for line, row in rows])
    return headings, list(map(_without_margin, blocks))


def _records(text: str) -> _Records:
    """The fields of each line. A blank line has none."""
    last = text.rstrip(" \n").rpartition("\n")[2]  # a title may have commas of its own
    delimiter = next(
        (sign for sign in ";\t," if sign in last.strip()), "\t" if "\t" in last else ","
    )
    reader = csv.reader(text.split("\n"), delimiter=delimiter, skipinitialspace=True)
    try:
        return [(reader.line_num, row if row[1:] or "".join(row).strip() else []) for row in reader]
    except csv.Error as error:
        raise FormatError(f"line {reader.line_num}: {error}") from None


def _empty_fields_are_cells(rows: Block, used: set[str], marks: Marks) -> bool:
    if " " not in used or " " in marks:
        return " " in used
    if not (are_only_mines(used, marks) or used == {"1", " "}):
        return blanks_are_zeros(rows, used, marks)
    filled = [(line, row) for line, row in rows if row]
    if "*" not in used and all(row.count(" ") == 1 and row[-1] == " " for _, row in filled):
        raise cells_or_padding(filled[0][0], "safe")  # each row may only end in a separator
    return True


def _check_gaps_under_titles(headings: Headings, fields: dict[int, list[str]]) -> None:
    """A spreadsheet pads a title with empty fields, and writes a gap as a row of them."""
    for line, heading in headings:
        below, is_padded = fields.get(line + 1), not fields[line][-1].strip()
        if is_padded and below and not "".join(below).strip() and not is_size(heading.split()):
            raise FormatError(
                f"line {line + 1}: this empty row may be the grid's, or a gap under the title: "
                "delete the title, and the row if it is a gap"
            )


def _without_margin(block: Block) -> Block:
    """Drop empty columns to the left of the grid."""
    margin = min(filled_span(row).start for _, row in block)
    return [(line, row[margin:]) for line, row in block]


def _write(layouts: Sequence[Rows], name: str, delimiter: str) -> bytes:
    digits = str.maketrans("*.", "10")
    rows = only_layout(layouts, name)
    return "".join(f"{delimiter.join(row.translate(digits))}\n" for row in rows).encode()


def write_csv(layouts: Sequence[Rows]) -> bytes:
    return _write(layouts, "CSV", ",")


def write_tsv(layouts: Sequence[Rows]) -> bytes:
    return _write(layouts, "TSV", "\t")
