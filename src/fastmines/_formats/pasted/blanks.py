"""Whether a space or an empty field is a cell, or only pads the grid."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby, pairwise

from fastmines._formats.alphabets import CALLED_SAFE, sign_of
from fastmines._formats.coding import Codebook
from fastmines._formats.lines import Line, has_words
from fastmines._formats.marks import doubt
from fastmines._formats.pasted.sheets import FIELD, Sheet
from fastmines.errors import FormatError

_MINES = {"M", "*", "X"}  # the signs among which a blank is all that can be safe
_CLOSED = {*_MINES, "#", "F", "W", "-1", None}  # the signs of what may be a mine
_NO_MINE = {"E", "B", "0", CALLED_SAFE}  # the signs that leave a blank nothing to mean


def are_plainly_cells(sheet: Sheet) -> bool:
    """In a grid of nothing but mines and spaces, such as Exercism's."""
    marks = sheet.characters - {" ", "\n"}
    if marks == {"1"} and " " in sheet.characters and not sheet.marks:
        _check_spaces_among_ones(sheet)
    if " " not in sheet.characters or not _signs(marks, sheet) <= _MINES:
        return False
    rows = [row for row in sheet.lines() if row[1]]
    if sheet.is_ruled and " " not in sheet.marks and all(re.fullmatch(" . ", x) for _, x in rows):
        raise _padding_doubt(rows[0][0], "safe")  # it may be a single column
    outlines = {re.sub(r"\S", "M", row.rstrip()) for _, row in rows}
    only_part_or_trail = len(outlines) == 1 and re.fullmatch("M+|M( M)+", outlines.pop())
    return "*" in marks or not only_part_or_trail


def _check_spaces_among_ones(sheet: Sheet) -> None:
    """If they do more than part the ones, they may be safe cells."""
    rows = {row: number for number, row in sheet.lines() if "1" in row or (row and sheet.is_ruled)}
    are_even = len(rows) == 1 and re.fullmatch(" *(1*|1( +1)+) *", next(iter(rows)))
    if len(set(map(len, rows))) == 1 and not are_even:
        raise _padding_doubt(min(rows.values()), "safe")


def are_zeros(sheet: Sheet, codebook: Codebook | None = None) -> bool:
    """Among counts a blank may be a count of none. It is, if the grid needs it to be whole.

    Each character of the sheet is a cell, and with a `codebook` it is that cell's code.
    """
    if " " not in sheet.characters:
        return False
    signs = _signs_by_character(sheet, codebook)
    present = set(signs.values())
    if present & _NO_MINE or not present & _CLOSED or (None in present and codebook is None):
        return False
    rows = sheet.lines()
    stripped = [(number, row.strip(" ")) for number, row in rows]
    if any(" " in row for _, row in stripped):
        return True
    if "." in present or not _are_even(rows):
        return False
    if not _are_even(stripped):
        return True
    # The grid is whole either way.
    beside = {cell for _, row in rows for pair in pairwise(row) if " " in pair for cell in pair}
    if any(signs[cell] in _CLOSED for cell in beside - {" "}):
        return False  # no count of none touches what may be a mine
    if sheet.is_ruled:
        return True
    if "#" in present and codebook is None and not any(row[:1] == " " for _, row in rows):
        return False  # trailing spaces: as open zeros they would change nothing in a position
    raise _padding_doubt(next(number for number, row in rows if " " in row), "0")


def without_padding(sheet: Sheet) -> Sheet:
    """Where blanks are zeros, a blank margin is none of them if it touches what may be a mine."""
    lines = sheet.text.split("\n")
    for _ in ("left", "right"):
        rows = [row for row in lines if row.strip(" ")]
        margin = min((len(row) - len(row.lstrip(" ")) for row in rows), default=0)
        if margin and _signs({row[margin] for row in rows} - {" "}, sheet) & _CLOSED:
            lines = [row[margin:] for row in lines]
        lines = [row[::-1] for row in lines]
    return replace(sheet, text="\n".join(lines))


def settled_in_fields(sheet: Sheet, codebook: Codebook) -> Sheet:
    """For coded rows of fields. Empty ones are cells where the grid needs them."""
    if " " not in sheet.characters or sheet.is_ruled:
        return sheet
    signs = _signs_by_character(sheet, codebook)
    are_safe = set(signs.values()) <= _MINES or signs.keys() == {"1"}
    rows = [row for row in sheet.lines() if row[1]]
    is_doubtful = are_safe and " " not in sheet.marks and "*" not in signs
    if is_doubtful and all(row.find(" ") == len(row) - 1 for _, row in rows):
        raise _padding_doubt(rows[0][0], "safe")  # each row may just end in a delimiter
    if are_safe or " " in sheet.marks or are_zeros(sheet, codebook):
        _check_no_gap_under_title(sheet, dict(rows))
        return sheet
    lines = sheet.lines()
    if signs.keys() <= {"0", "1"}:  # an empty row parts no layouts, as an empty line does
        lines = [(number, row) for number, row in lines if set(row) != {" "}]
    return sheet.with_lines(_without_margins(lines))


def _check_no_gap_under_title(sheet: Sheet, rows: dict[int, str]) -> None:
    for number, title in sheet.headings:
        is_padded = title.rstrip(" ").endswith(FIELD * 2)
        if is_padded and has_words(title) and set(rows.get(number + 1, "")) == {" "}:
            cause = "a row, or a gap under the title? Delete the title"
            raise FormatError(f"line {number + 1}: {cause}")


def _without_margins(lines: list[Line]) -> list[Line]:
    """Those that a spreadsheet leaves around each grid."""
    kept: list[Line] = []
    trimmed = ((number, row.rstrip(" ")) for number, row in lines)
    for _, group in groupby(trimmed, lambda line: bool(line[1])):
        rows = list(group)
        margin = min(len(row) - len(row.lstrip(" ")) for _, row in rows)
        kept += [(number, row[margin:]) for number, row in rows]
    return kept


def _signs(marks: Iterable[str], sheet: Sheet) -> set[str | None]:
    return {sign_of(mark, sheet.marks) for mark in marks}


def _signs_by_character(sheet: Sheet, codebook: Codebook | None) -> dict[str, str | None]:
    marks = codebook.marks() if codebook is not None else {}
    cells = sheet.characters - {" ", "\n"}
    return {cell: sign_of(marks.get(ord(cell), cell), sheet.marks) for cell in cells}


def _are_even(rows: list[Line]) -> bool:
    """Whether each grid is a rectangle."""
    widths = (len(row) for _, row in rows)
    return all(above == below or not (above and below) for above, below in pairwise(widths))


def _padding_doubt(line: int, meaning: str) -> FormatError:
    return doubt(f"line {line}: its spaces may be cells or padding: delete padding", " ", meaning)
