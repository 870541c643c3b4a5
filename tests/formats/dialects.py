"""Prints a game in a random mix of the habits that people and programs have."""

from typing import NamedTuple

from tests.formats.conftest import counts_of

LAYOUT_MARKS = ["*.", "10", "ME", "* ", "*0", "X.", "M."]  # a mine, and a safe cell
COUNTED_MARKS = [("*", "0"), ("*", "."), ("*", " "), ("9", "0"), ("-1", "0"), ("M", "0")]
VIEW_MARKS = [("?", "0"), ("#", "."), ("#", "0"), ("?", " "), ("-1", "0"), ("⬜", "0"), ("E", "B")]


class Print(NamedTuple):
    text: str
    rows: list[str]
    """The layout."""
    view: list[list[int]] | None
    """If it shows a position, rather than the layout."""
    has_blanks: bool
    """Whether a blank is a cell, which padding then makes doubtful."""


def random_print(rng, least, most):
    height, width = rng.randint(least, most), rng.randint(least, most)
    cells = [(row, col) for row in range(height) for col in range(width)]
    mines = set(rng.sample(cells, rng.randint(1, max(1, len(cells) // 4))))
    rows = ["".join(".*"[(row, col) in mines] for col in range(width)) for row in range(height)]
    marks, view = rng.choice([as_layout, as_counts, as_view])(rng, rows)
    is_wide = any(len(mark) > 1 for row in marks for mark in row)
    has_blanks = any(" " in row for row in marks)
    separators = [",", ", ", ";", "\t", " | "] + [" "] * (not has_blanks) + [""] * 3 * (not is_wide)
    separator = rng.choice(separators)
    lines = rng.choice([bare] * 4 + [framed, labelled])(rng, marks, separator)
    lines = with_headings(rng, lines, height, width, len(mines))
    paddings = ["{} ", "{}   ", "  {}"] + ["{}\t"] * (separator != "\t")
    padding = rng.choice(["{}"] * 6 + paddings * (not has_blanks))
    ending = rng.choice(["\n", "\n", "\r\n"])
    text = ending.join(map(padding.format, lines)) + ending * rng.randrange(3)
    return Print(text, rows, view, has_blanks)


def as_layout(rng, rows):
    mine, safe = rng.choice(LAYOUT_MARKS)
    return [[mine if cell == "*" else safe for cell in row] for row in rows], None


def as_counts(rng, rows):
    spelling = dict(zip("*0", rng.choice(COUNTED_MARKS), strict=True))
    return [[spelling.get(cell, cell) for cell in row] for row in counts_of(rows)], None


def as_view(rng, rows):
    """Every blank cell is open with all that is around it, as in a real game."""
    counts, (hidden, zero) = counts_of(rows), rng.choice(VIEW_MARKS)

    def is_open(row, col):
        lines = counts[max(row - 1, 0) : row + 2]
        near = [cell for line in lines for cell in line[max(col - 1, 0) : col + 2]]
        return counts[row][col] != "*" and ("0" in near or rng.random() < 0.5)

    view = [
        [int(cell) if is_open(row, col) else -1 for col, cell in enumerate(line)]
        for row, line in enumerate(counts)
    ]
    spelling = {-1: hidden, 0: zero}
    return [[spelling.get(value, str(value)) for value in row] for row in view], view


def bare(rng, marks, separator):
    if separator == " | ":
        return [f"| {separator.join(row)} |" for row in marks]
    blank = " " if separator == "" else ""
    return [separator.join(blank if mark == " " else mark for mark in row) for row in marks]


def framed(rng, marks, separator):
    if separator not in ("", " "):
        return bare(rng, marks, separator)
    lines = [separator + separator.join(row) + separator for row in marks]
    across, down, corners = rng.choice([("-", "|", "++++"), ("─", "│", "┌┐└┘")])
    rule = across * len(lines[0])
    top, bottom = corners[0] + rule + corners[1], corners[2] + rule + corners[3]
    return [top, *(down + line + down for line in lines), bottom]


def labelled(rng, marks, separator):
    first = rng.randrange(2)
    top = [str(first + col) for col in range(len(marks[0]))]
    if rng.random() < 0.3:
        top = [chr(ord("A") + col) for col in range(len(top))]
    table = [[" ", *top], *([str(first + row), *line] for row, line in enumerate(marks))]
    if separator in ("", " "):
        return [" ".join(mark.rjust(2) for mark in row) for row in table]
    return bare(rng, table, separator)


def with_headings(rng, lines, height, width, total):
    above = rng.choice(
        [""] * 6
        + ["My board", "Game 7:", f"{height} {width}", f"{height}x{width}", f"Mines: {total}"]
        + [f"{height} {width} {total}", f"1\n{height} {width}", f"{total} mines", f"{total}"]
    )
    below = rng.choice([""] * 6 + [f"Mines: {total}", f"\n{total} mines"])
    gap = "\n" * (rng.random() < 0.3)
    return [*(above + gap).split("\n") * bool(above), *lines, *below.split("\n") * bool(below)]
