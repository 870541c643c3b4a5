"""A trim: the bars and rules of a frame or a table."""

import re

from fastmines._formats.lines import Line
from fastmines._formats.pasted.sheets import (
    BARS,
    FIELD,
    Sheet,
    cells_between_bars,
    is_blank,
    is_rule,
    joined,
)
from fastmines._formats.pasted.titles import has_own_words

# A rule that has bars of its own, as Markdown's does, is told from a row of `-` by its long dashes.
_BARRED_RULE = re.compile(rf"-- *:? *[{BARS}+] *:?--|[─━═]")


def without_frame(sheet: Sheet) -> Sheet:
    """A rule between two rows goes, and one that ends a grid becomes a blank line."""
    if not sheet.characters.intersection(BARS).difference(sheet.marks):
        return sheet
    lines = sheet.lines()
    rows = [_inside(line) for _, line in lines]
    has_rules = any(line.strip() and is_rule(line) and not _inside(line) for _, line in lines)
    kept: list[Line] = []
    for at, (number, line) in enumerate(lines):
        rows_beside = sum(bool(rows[near]) for near in (at - 1, at + 1) if 0 <= near < len(rows))
        if rows[at]:
            kept.append((number, rows[at]))
        elif has_rules and rows_beside and is_rule(line):
            if rows_beside == 1:
                kept.append((number, ""))
        else:
            kept.append((number, "" if is_blank(line) else line))
    framed = zip(lines, rows, strict=True)
    ruled = {number for (number, _), row in framed if row and not _is_title(row, sheet)}
    return sheet.with_lines(kept, ruled=sheet.ruled | ruled) if ruled else sheet


def _is_title(row: str, sheet: Sheet) -> bool:
    """Such as `Easy | 9x9`, which makes no frame."""
    return any(map(str.isalpha, row)) and has_own_words(row, sheet.marks)


def _inside(line: str) -> str:
    """The cells of a row that has bars, and else nothing."""
    text = line.strip()
    if not text or FIELD in line or (is_rule(line) and _BARRED_RULE.search(line)):
        return ""
    if any(bar in text[1:-1] for bar in BARS):
        return joined(cells_between_bars(line))
    return text[1:-1] if text[0] in BARS and text[-1] in BARS else ""
