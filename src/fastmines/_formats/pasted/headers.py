"""Lines of numbers above a grid: a count of cases, a size and a total."""

import re
from collections.abc import Sequence
from itertools import chain, islice, product, takewhile

from fastmines._formats.alphabets import is_cell
from fastmines._formats.lines import has_words, mentions_mines
from fastmines._formats.pasted.sheets import FIELD, fields_of, words_of
from fastmines._formats.source import Shape

Header = list[list[int]]
"""The numbers on each of its lines."""

SIZE = re.compile(r"[0-9]{1,9} ?[x×] ?[0-9]{1,9}(?:[ /][0-9]{1,9})?")
# Only a size starts with a zero, as in `08 08`. Anything else that does is a row.
_NUMBERS = re.compile(r"0|[1-9][0-9]{0,8}|0?[1-9][0-9]{0,8}( [0-9]{1,9}){1,3}")
_MOST_LINES = 4

_AFTER_CASES = [
    "rows cols",
    "rows cols total",
    "rows cols / total",
    "rows / cols",
    "rows / cols / total",
    "side",
    "side / total",
    "total",
]
# A slash starts a new line. The first form that fits is the one that is meant.
_FORMS = [
    [line.split() for line in form.split("/")]
    for form in [
        "cases",
        *(f"cases / {rest}" for rest in _AFTER_CASES),
        *_AFTER_CASES,
        "cases rows cols",
        "cases rows cols total",
    ]
]


def numbers_on(line: str) -> list[int]:
    """An empty list, if the line has anything else."""
    words = words_of(line)
    is_numbers = (_NUMBERS.fullmatch(words) or SIZE.fullmatch(words)) and line[0] != FIELD
    return [int(number) for number in re.findall("[0-9]+", words)] if is_numbers else []


def fitted(header: Header, shape: Shape, cases: int) -> dict[str, int] | None:
    """The header's numbers by their names, if they can speak of such a grid among so many."""
    rows, cols = shape
    for form in _FORMS:
        if list(map(len, form)) != list(map(len, header)):
            continue
        named = dict(zip(chain(*form), chain(*header), strict=True))
        side = named.get("side")
        size = named.get("rows", side), named.get("cols", side)
        if (
            size in [(rows, cols), (cols, rows), (None, None)]
            and named.get("cases", cases) == cases
            and named.get("total", 0) <= rows * cols
        ):
            return named
    return None


def sized_header_at(lines: Sequence[str], at: int) -> tuple[list[int], int] | None:
    """The most lines from `at` that give the size of the rows below, and where those rows stop."""
    filled = list(islice((n for n in range(at, len(lines)) if lines[n]), _MOST_LINES + 1))
    numbers = list(takewhile(bool, (numbers_on(lines[n]) for n in filled[:-1])))
    for count in range(len(numbers), 0, -1):
        if height := _height_under(numbers[:count], lines, filled[count]):
            return filled[:count], filled[count] + height
    return None


def _height_under(header: Header, lines: Sequence[str], top: int) -> int:
    """That of a grid which the header gives the size of, or 0."""
    numbers = set(chain(*header)) - {0}
    for rows, cols in product(sorted(numbers, reverse=True), _widths(lines[top]) & numbers):
        if top + rows > len(lines) or not _gives_size(header, (rows, cols)):
            continue
        stop = top + rows
        is_as_wide = (cols in _widths(lines[at]) for at in range(top, stop))
        if _ends_grid(*lines[stop - 1 : stop + 2]) and all(is_as_wide):
            return rows
    return 0


def _ends_grid(last_row: str, line: str = "", below: str = "") -> bool:
    """A gap or a heading does. Numbers that could be one more row must give the next width."""
    if mentions_mines(last_row):
        return False
    if not (numbers := numbers_on(line)):
        return not line.strip() or has_words(words_of(line))
    return not looks_like_a_row(line, [last_row]) or not _widths(below).isdisjoint(numbers)


def _gives_size(header: Header, shape: Shape) -> bool:
    """The grids are not counted yet, so its first number may or may not be a count of cases."""
    if shape == (1, 1) and max(map(len, header)) == 1:
        return False  # lone digits above one cell are more likely a column of counts
    readings = (fitted(header, shape, cases) or {} for cases in (header[0][0], -1))
    return any("rows" in named or "side" in named for named in readings)


def cells_on(line: str) -> Sequence[str]:
    """As far as one line shows them: fields, words, or else characters."""
    if FIELD in line:
        return [field.strip() or " " for field in fields_of(line)]
    words = line.split()
    return words if len(words) > 1 else line.strip()


def _widths(line: str) -> set[int]:
    """All that it may have. Blanks may be cells or padding, and `-1` alone is one cell."""
    cells = cells_on(line)
    widths = {len(cells), len(cells) - cells.count(" ")}
    if FIELD not in line:
        widths.add(len(line))
    if line.strip() and is_cell(words_of(line)):
        widths.add(1)
    return widths - {0}


def looks_like_a_row(line: str, others: Sequence[str]) -> bool:
    """Whether it is as wide as the widest of the others, and parted in the same way."""
    row = max(others, key=lambda other: len(cells_on(other)), default="")
    if (FIELD in line) != (FIELD in row):
        return False
    if set(row) == {"*", " "}:  # whose spaces are cells
        return len(line) == len(row)
    may_have_blank_cells = line.startswith(" ") or (line.endswith(" ") and not row.endswith(" "))
    if may_have_blank_cells and len(line) == len(row):
        return True
    cells, row_cells = cells_on(line), cells_on(row)
    return len(cells) == len(row_cells) and type(cells) is type(row_cells)
