"""Cuts a sheet's rows into cells. They are its fields, or its words, or else its characters."""

import re
from collections.abc import Callable
from dataclasses import replace

from fastmines._formats.alphabets import is_cell, sign_of
from fastmines._formats.coding import Codebook, Coded
from fastmines._formats.lines import filled_lines
from fastmines._formats.marks import mark_of
from fastmines._formats.pasted import blanks
from fastmines._formats.pasted.sheets import FIELD, Sheet
from fastmines._kernel.text.fields import code_cells

_SAMPLE_WORDS = 4096


def cut(sheet: Sheet) -> Coded:
    codebook = Codebook()
    if FIELD in sheet.characters:
        sheet = blanks.settled_in_fields(_as_parted(sheet, codebook), codebook)
    elif blanks.are_plainly_cells(sheet):
        sheet = _as_characters(sheet, codebook)
    elif _has_words_for_cells(sheet):
        sheet = _as_parted(sheet, codebook)
    elif ":" in sheet.characters or any(len(mark) > 1 for mark in sheet.marks):
        sheet = _as_long_marks(sheet, codebook)
    elif " " in sheet.marks:
        sheet = _as_characters(sheet, codebook)
    elif blanks.are_zeros(sheet):
        sheet = _as_characters(blanks.without_padding(sheet), codebook)
    else:
        sheet = _as_characters(_stripped(sheet), codebook)
    return Coded(sheet.text, codebook, sheet.numbers)


def _as_parted(sheet: Sheet, codebook: Codebook) -> Sheet:
    return _each_line(sheet, lambda line: code_cells(line, FIELD, codebook))


def _as_long_marks(sheet: Sheet, codebook: Codebook) -> Sheet:
    """For marks of several characters that touch, as Discord's `:one::bomb:` do."""
    given = sorted((mark for mark in sheet.marks if len(mark) > 1), key=len, reverse=True)
    cell = re.compile("|".join([*map(re.escape, given), r":\w{1,40}:", "."]))
    return _each_line(sheet, lambda line: codebook.row(cell.findall(line.strip())))


def _as_characters(sheet: Sheet, codebook: Codebook) -> Sheet:
    return replace(sheet, text=codebook.characters(sheet.text))


def _each_line(sheet: Sheet, change: Callable[[str], str]) -> Sheet:
    """A row of blanks within a frame stays a row, and so does not part two grids."""
    blank = " " if sheet.is_ruled else ""
    rows = [line and (change(line) or blank) for line in sheet.text.split("\n")]
    return replace(sheet, text="\n".join(rows))


def _stripped(sheet: Sheet) -> Sheet:
    """Of the blanks and quotes around its rows."""
    if not any(
        character.isspace() or character in "'\"" for character in sheet.characters - {"\n"}
    ):
        return sheet
    return _each_line(sheet, lambda line: re.sub(r"""^(['"])(.+)\1$""", r"\2", line.strip()))


def _has_words_for_cells(sheet: Sheet) -> bool:
    """Among odd marks a few words may be no cells, so that the error names them."""
    if " " in sheet.marks:
        return False
    if sheet.characters.isdisjoint(" \t") or not re.search(r"\S[ \t]+\S", sheet.text):
        return all(_is_one_cell(line, sheet) for _, line in filled_lines(sheet.text))
    words = sheet.text.split(maxsplit=_SAMPLE_WORDS)[:_SAMPLE_WORDS]
    cells = {word for word in set(words) if is_cell(word, sheet.marks)}
    share = sum(word in cells for word in words) / len(words)
    has_odd_marks = not all(sign_of(mark, sheet.marks) for mark in set("".join(words)))
    return share == 1 or (has_odd_marks and share > 0.5)


def _is_one_cell(line: str, sheet: Sheet) -> bool:
    """`10` is taken for two."""
    mark = mark_of(line)
    is_negative = mark in ("-1", "-2", "-3") and "-" not in sheet.marks
    return len(mark) == 1 or mark in sheet.marks or is_negative
