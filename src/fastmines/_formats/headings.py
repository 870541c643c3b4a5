"""What stands above a grid: titles, and numbers for a count of cases, a size and a total."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise, product, takewhile

from fastmines._formats.grids import Block
from fastmines._formats.marks import UNKNOWN, Marks, doubt, is_cell, meaning_of
from fastmines._formats.text import Line, Lines, has_words, is_blank, text_of
from fastmines.errors import FormatError

Headings = list[tuple[int, str]]
"""Titles and numbers, with their line numbers. Each is about the next grid, or the only one."""

_SIZE = r"[0-9]{1,9} ?[x×] ?[0-9]{1,9}(?:[ /][0-9]{1,9})?"
_NUMBERS = re.compile(rf"0|[1-9][0-9]{{0,8}}|0?[1-9][0-9]{{0,8}}( [0-9]{{1,9}}){{1,3}}|{_SIZE}")
# It matches "grids,rows,cols:" as the file has them, and then the header. Each part is optional.
_FIT = r"""(?x) (\d+),(\d+),(\d+): (?P<cases> (?!0)\1\n | | \1[ ](?=\d+[ ][\d ]+$) )
    (?P<size> 0?\2[ ]0?\3\s | 0?\3[ ]0?\2\s | \2\n\3\n | \3\n\2\n | (?=\2\n)\3\n )?
    (?P<total> \d+\n )?"""
_TOTAL = (
    r"(?i)(?:^#\s*mines\b[\s:=]*|(?:^|[,;(] ?)mines\s*[:=]\s*)(\d{1,9})\b"
    r"|(?<![\w.])(\d{1,9}) mines\b(?! (?:left|remain|flagged|found|to ))"
)


def take_headings(lines: Lines, marks: Marks, has_numbers: bool) -> tuple[Headings, Lines]:
    """The headings, and the lines with those blanked."""
    headings, body, at = [], lines.copy(), 0
    texts = [line for _, line in lines] + ["", "", ""]
    while at < len(lines):
        taken, rows = _header(texts, at) if _numbers(texts[at]) else ([], 0)
        is_apart = rows and not _words(texts[taken[-1] + 1])
        if not (has_numbers or (is_apart and {*_words(texts[taken[-1]]).split()} & {"9", "10"})):
            taken, rows = [], 0  # in a size that fits and stands apart, 9 and 10 are no mines
        if taken or (texts[at] and _is_title(lines[at][0], texts, at, marks)):
            for index in taken or [at]:
                headings.append((lines[index][0], _words(texts[index])))
                body[index] = lines[index][0], ""
            at = index + rows  # the next header may follow with no gap
        elif _words(texts[at]):
            while not is_blank(texts[at + 1]):
                at += 1
        at += 1
    return headings, body


def _words(line: Line) -> str:
    return " ".join((line if isinstance(line, str) else text_of(line)).split())


def _numbers(line: Line) -> str:
    """Up to four, parted by spaces, if the line has nothing else."""
    return re.sub(r"\D+", " ", words) if _NUMBERS.fullmatch(words := _words(line)) else ""


def _cells(line: Line) -> Sequence[str]:
    """As far as one line shows them: fields, words, or else characters."""
    if isinstance(line, list):
        return [field.strip() or " " for field in line]
    return words if (words := line.split())[1:] else line.strip()


def _widths(line: Line) -> set[int]:
    """Blanks may be cells or padding, and `-1` alone is one cell."""
    cells, is_one = _cells(line), bool(words := _words(line)) and is_cell(words)
    return {len(line), len(cells), len(cells) - cells.count(" "), int(is_one)} - {0}


def _header(texts: list[Line], at: int) -> tuple[list[int], int]:
    """The most lines of numbers that give the size of the rows below, and the lines of those."""
    filled = [*islice((n for n in range(at, len(texts)) if texts[n]), 5), -1]
    header = [*takewhile(bool, (_numbers(texts[n]) for n in filled[:4]))]
    for count in range(len(header), 0, -1):
        (last, top), text = filled[count - 1 : count + 1], "\n".join(header[:count])
        numbers = [*map(int, text.split())]
        heights, widths = sorted(numbers, reverse=True), _widths(texts[top]) & {*numbers}
        for rows, cols, cases in product(heights, widths, (0, numbers[0])):
            fit = (rows > 1 or (count == 1 and text != "1")) and _fit(text, cases, rows, cols)
            if fit and fit["size"] and all(cols in _widths(texts[top + n]) for n in range(rows)):
                return filled[:count], top - last - 1 + rows
    # With no size or a wrong one, a line is checked later if it is unlike the rows.
    cells, row = _cells(texts[at]), _cells(texts[at + 2] or texts[at + 1])
    is_row = _words(texts[at + 1]) and len(cells) == len(row) and type(cells) is type(row)
    return [] if is_row else [at], 0


def _fit(header: str, cases: object, rows: int, cols: int) -> re.Match[str] | None:
    fit = re.fullmatch(_FIT, f"{cases},{rows},{cols}:{header}\n")
    return fit if fit and int(fit["total"] or 0) <= rows * cols else None


def _is_title(number: int, texts: list[Line], at: int, marks: Marks) -> bool:
    """A line with words is one, unless it is as wide as the row below and is not plain prose."""
    line, below = texts[at : at + 2]
    text = unmarked = _words(line)
    for mark in sorted(marks.keys() - {" "}, key=len, reverse=True):
        unmarked = re.sub(re.escape(mark), ".", unmarked, flags=re.IGNORECASE)
    other_lines = (texts[(at + n) % len(texts)] for n in range(1, len(texts)))
    if not has_words(unmarked) or (text[0] == "#" and not any(other_lines)):
        return False
    cells, others = _cells(line), _cells(below)
    if isinstance(line, str) and isinstance(below, str) and {*below} == {"*", " "}:
        cells, others = line, below  # spaces are cells
    elif isinstance(line, str):
        cells = text if isinstance(others, str) else text.split()
    if len(cells) != len(others) or re.search(_TOTAL, text) or _header(texts, at + 1)[1]:
        return True
    odd = [cell for cell in cells if meaning_of(cell, marks) == UNKNOWN and cell not in others]
    if isinstance(cells, list):  # a row repeats its few marks, as in "NaN NaN 1"
        is_prose = 2 * sum(not is_cell(word) for word in {*odd}) > len(cells) - cells.count(" ")
    else:
        is_prose = bool(odd or " " in text) and _is_prose(text, "".join(others))
    if is_prose or isinstance(line, list) or (text[0] == "#" and not odd):
        return is_prose
    raise doubt(f"line {number}: this may be a title or a row: delete a title", [*odd, *cells][0])


def _is_prose(text: str, row: str) -> bool:
    """It has a space or a colon that the row lacks, or is a file's name or an unlike word."""
    text = re.sub(r"^(\*{1,3}|__?)(.{4,})\1$", r"\2", text)  # Markdown's emphasis
    is_file = re.fullmatch(r"[-\w]+\.(te?xt|[ct]sv|json)", text)
    shared = {*text} & {*row, "*"}
    is_same_case = (text.isupper() and row.isupper()) or (text.islower() and row.islower())
    is_name = text.istitle() and re.fullmatch(r"[^\W\d_]{3,}[\W_]?\d*", text)
    is_word = has_words(text, 4) or (is_name and not any(map(str.isalpha, shared)))
    is_unlike = not is_same_case and all(map(str.isalnum, shared - {" "}))
    return bool({*text} & {" ", ":"} - shared or is_file or (is_word and is_unlike))


def stated_total(headings: Headings, block: Block, cases: int) -> int | None:
    """The mine total that a grid's headings give. Their other numbers must fit too."""
    rows, cols = len(block), len(block[0][1])
    totals = {n: int(m[1] or m[2]) for n, text in headings if (m := re.search(_TOTAL, text))}
    plain = {line: text for line, text in headings if text.replace(" ", "").isdecimal()}
    headers = [(line, _numbers(text)) for line, text in headings if re.fullmatch(_SIZE, text)]
    for line, header in [*headers, (min(plain), "\n".join(plain.values()))] if plain else headers:
        if (fit := _fit(header, cases, rows, cols)) and fit["total"]:
            totals[line] = int(fit["total"])
        if not fit and (line in plain or line + 1 >= block[0][0]):  # "9x9" may be a title
            size = re.sub(r"^(\d+) (\d+)$", r"the size is given as \1 by \2, but", header)
            misfit = size if size != header else "the count of cases, size or total does not fit:"
            raise FormatError(f"line {line}: {misfit} the grid has {rows} rows of {cols} cells")
    for (_, above), (line, total) in pairwise(sorted(totals.items())):
        if total != above:
            raise FormatError(f"line {line}: it states {total} mines, after {above} above")
    return max(totals.values(), default=None)
