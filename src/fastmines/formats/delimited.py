"""CSV and TSV: a cell a field."""

import csv
from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from fastmines.errors import FormatError
from fastmines.formats._cells import (
    Headings,
    blanks_are_cells,
    compact,
    could_be_size,
    filled_span,
    grids_of,
    is_size,
    marks_in,
    split_at_blanks,
)
from fastmines.formats._grids import Block, Document, Rows, only_layout
from fastmines.formats._marks import NO_MARKS, Marks, is_cell, mark_of
from fastmines.formats._text import decode, looks_like_title

_BINARY = {"0", "1", " "}


def read(data: bytes, marks: Marks = NO_MARKS) -> Document:
    blocks, headings = table_of(decode(data), marks)
    if len(blocks) > 1:
        rows = [row for block in blocks for row in block]
        if not marks_in(rows) <= _BINARY or _are_several_layouts(blocks):
            raise FormatError(
                f"line {blocks[0][-1][0] + 1}: a table holds one grid, so this empty row may be a "
                "slip or part two grids: delete it, or use --format text"
            )
        blocks = [rows]
    return Document(grids_of(blocks, marks, headings))


def _are_several_layouts(blocks: list[Block]) -> bool:
    """A stray empty row does not leave three equal parts, or two of a usual shape."""
    (rows, cols), *others = {(len(block), len(block[0][1])) for block in blocks}
    is_usual = rows == cols > 2 or {rows, cols} == {16, 30}
    return not others and rows > 1 and (len(blocks) > 2 or is_usual)


def blocks_of(text: str) -> list[Block]:
    return table_of(text, NO_MARKS)[0]


def table_of(text: str, marks: Marks) -> tuple[list[Block], Headings]:
    headings: Headings = []
    rows = list(_rows(text, marks, headings))
    filled = (at for at, (_, row) in enumerate(rows) if filled_span(row)[1])
    if (top := next(filled, None)) is not None and (second := next(filled, None)):
        (line, row), (_, below) = rows[top], rows[second]
        numbers = row[: filled_span(row)[1]]
        if is_size(numbers, below) or (len(row) != len(below) and could_be_size(numbers)):
            headings.append((line, " ".join(numbers)))
            del rows[: top + 1]
    used = marks_in(rows)
    if blanks_are_cells(rows, used, marks):
        _check_gap_under_title(text, headings, rows)
        return split_at_blanks(rows), headings
    if used <= _BINARY:  # a spreadsheet's empty row parts no layouts, as an empty line does
        rows = [(line, row) for line, row in rows if set(row) != {" "}]
    blocks = split_at_blanks([(line, row[: filled_span(row)[1]]) for line, row in rows])
    return list(map(_without_margin, blocks)), headings


def _check_gap_under_title(text: str, headings: Headings, rows: Block) -> None:
    """A spreadsheet pads a title with empty fields, and writes a gap as a row of them."""
    line, top = next(((line, row) for line, row in rows if row), (0, ""))
    follows_title = set(top) == {" "} and headings and headings[-1][0] == line - 1
    is_sized = headings and could_be_size(headings[-1][1].split())
    if follows_title and not is_sized and text.split("\n")[line - 2].endswith(tuple(",;\t")):
        raise FormatError(
            f"line {line}: this empty row may be the grid's, or a gap under the title: "
            "delete the title, and the row if it is a gap"
        )


def _rows(text: str, marks: Marks, titles: Headings) -> Iterator[tuple[int, Sequence[str]]]:
    last = text.rstrip(" \n").rpartition("\n")[2]  # a title may have commas of its own
    delimiter = next(
        (sign for sign in ";\t," if sign in last.strip()), "\t" if "\t" in last else ","
    )
    reader = csv.reader(text.split("\n"), delimiter=delimiter, skipinitialspace=True)
    width, started = len([field for field in last.split(delimiter) if field.strip()]), False
    try:
        for fields in reader:
            if not started and (filled := [field.strip() for field in fields if field.strip()]):
                if _is_title(filled, width, reader.line_num, marks):
                    titles.append((reader.line_num, " ".join(" ".join(filled).split())))
                    continue
                started = True
            is_blank = len(fields) < 2 and not "".join(fields).strip()
            yield reader.line_num, "" if is_blank else compact(list(map(mark_of, fields)))
    except csv.Error as error:
        raise FormatError(f"line {reader.line_num}: {error}") from None


def _is_title(fields: list[str], width: int, line: int, marks: Marks) -> bool:
    if len(fields) == 1 and could_be_size(fields[0].split()):
        return True
    odd = [field for field in fields if mark_of(field) not in marks]
    if len(odd) > 1 and all(map(str.__eq__, map(str.lower, odd), ascii_lowercase)):
        raise FormatError(f"line {line}: this may be a row, or labels of the columns: delete those")
    could_be_row = len(fields) == width and any(is_cell(field, marks) for field in fields)
    return any(map(looks_like_title, odd)) and not could_be_row


def _without_margin(block: Block) -> Block:
    """Drop empty columns to the left of the grid."""
    margin = min(filled_span(row)[0] for _, row in block)
    return [(line, row[margin:]) for line, row in block]


def _write(layouts: Sequence[Rows], name: str, delimiter: str) -> bytes:
    digits = str.maketrans("*.", "10")
    rows = only_layout(layouts, name)
    return "".join(f"{delimiter.join(row.translate(digits))}\n" for row in rows).encode()


def write_csv(layouts: Sequence[Rows]) -> bytes:
    return _write(layouts, "CSV", ",")


def write_tsv(layouts: Sequence[Rows]) -> bytes:
    return _write(layouts, "TSV", "\t")
