"""A trim: the titles, headers and totals around grids. And what those say of the grids."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from fastmines._formats.grids import Facts, Grids
from fastmines._formats.lines import Line, mentions_mines
from fastmines._formats.pasted.headers import (
    SIZE,
    fitted,
    looks_like_a_row,
    numbers_on,
    sized_header_at,
)
from fastmines._formats.pasted.sheets import Sheet, is_blank, words_of
from fastmines._formats.pasted.titles import has_own_words, is_title, total_on
from fastmines._formats.source import Shape
from fastmines.errors import FormatError

# The widest of so many lines is a row, even if the rest of a header is among them.
_LINES_COMPARED = 4
_NUMBERED = re.compile(r"\s*#\s?\d+\s*")


def without_headings(sheet: Sheet, *, has_numbers: bool) -> Sheet:
    """Lines of nothing but numbers are headings only with `has_numbers`, as they may be rows."""
    lines = sheet.lines()
    texts, taken, at = [text for _, text in lines], set[int](), 0
    if sheet.is_ruled:  # numbers are then rows inside the frame or labels, and headings outside
        taken = {n for n, line in enumerate(lines) if _is_unruled_header(line, sheet)}
        texts, has_numbers = ["" if n in taken else text for n, text in enumerate(texts)], False
    while at < len(texts):
        if not texts[at].strip():
            at += 1
        elif has_numbers and (header := sized_header_at(texts, at)):
            taken.update(header[0])
            at = header[1]  # the next heading may follow those rows with no gap
        elif (has_numbers and _is_other_header(texts, at)) or _is_title(sheet, lines, texts, at):
            taken.add(at)
            at += 1
        else:
            at = _end_of_rows(texts, at, has_numbers)
    if not taken:
        return sheet
    body = [(number, "" if at in taken else text) for at, (number, text) in enumerate(lines)]
    return sheet.with_lines(body, headings=[lines[at] for at in sorted(taken)])


def starts_with_header(sheet: Sheet) -> bool:
    top = sheet.text.lstrip("\n").split("\n", 1 + _LINES_COMPARED)
    return len(top) > 1 and bool(top[1]) and _is_other_header(top, 0)


def _is_unruled_header(line: Line, sheet: Sheet) -> bool:
    number, text = line
    return number not in sheet.ruled and bool(numbers_on(text))


def _text_at(texts: list[str], at: int) -> str:
    return texts[at] if at < len(texts) else ""


def _is_other_header(texts: list[str], at: int) -> bool:
    """Numbers with no size, or a wrong one, that are unlike the rows. They are checked later."""
    if not numbers_on(texts[at]):
        return False
    below = list(takewhile(str.strip, texts[at + 1 : at + 1 + _LINES_COMPARED]))
    return not looks_like_a_row(texts[at], below)


def _is_title(sheet: Sheet, lines: list[Line], texts: list[str], at: int) -> bool:
    if lines[at][0] in sheet.ruled or not has_own_words(texts[at], sheet.marks):
        return False
    if _NUMBERED.fullmatch(texts[at]) and (
        len(texts[at]) == len(_text_at(texts, at + 1)) or sheet.text.strip() == texts[at].strip()
    ):
        return False  # `#1` is a hidden cell and a count, if it is alone or as long as a row
    if SIZE.fullmatch(words_of(texts[at])) or sized_header_at(texts, at + 1):
        return True
    return is_title(*lines[at], _text_at(texts, at + 1), sheet.marks)


def _end_of_rows(texts: list[str], top: int, has_numbers: bool) -> int:
    """At a blank line, or at a total or a remark on the mines below them."""
    at = top + 1
    while at < len(texts) and not is_blank(texts[at]) and not mentions_mines(texts[at]):
        at += 1
    last = numbers_on(texts[at - 1]) if has_numbers and at - top > 1 else []
    if len(last) != 1 or last[0] < 2:  # a row that is cut short after a 0 or a 1 is no total
        return at
    return at if looks_like_a_row(texts[at - 1], texts[top : at - 1]) else at - 1


def with_facts(stacks: list[Grids], headings: Sequence[Line], text: str) -> list[Grids]:
    """Each grid is checked against its headings. `text` is the file's, before it was split."""
    if not headings:
        return stacks
    written = text.split("\n")  # a comma in a total has since become the end of a field
    totals = {n: total for n, _ in headings if (total := total_on(written[n - 1])) is not None}
    tops = [
        top for grids in stacks if grids.lines is not None for top in grids.lines[:, 0].tolist()
    ]
    own = _headings_of_each(tops, headings, totals)
    stated, first = [], 0
    for grids in stacks:
        numbers = range(first, first + len(grids))
        facts = [_facts(own[n], totals, tops[n], grids.shape, len(tops)) for n in numbers]
        stated.append(replace(grids, facts=facts))
        first += len(grids)
    return stated


def _headings_of_each(
    tops: list[int], headings: Sequence[Line], totals: dict[int, int]
) -> dict[int, list[Line]]:
    """A heading is about the next grid, unless the file has one grid, or its totals come below."""
    above_totals = {bisect(tops, line) for line in totals}  # how many grids come before each
    are_totals_below = 0 not in above_totals and {1, len(tops)} <= above_totals
    own = defaultdict(list)
    for line, text in headings:
        number = bisect(tops, line)
        if len(tops) == 1:
            number = 0
        elif are_totals_below and line in totals:
            number -= 1
        elif number == len(tops) and numbers_on(text) and not SIZE.fullmatch(words_of(text)):
            raise FormatError(f"line {line}: no grid follows this size")
        own[number].append((line, words_of(text)))
    return own


def _facts(
    headings: list[Line], totals: dict[int, int], top: int, shape: Shape, cases: int
) -> Facts:
    stated = {line: totals[line] for line, _ in headings if line in totals}
    side = None
    for header in _headers_among(headings):
        line, text = header[0]
        named = fitted([numbers_on(text) for _, text in header], shape, cases)
        if named is None and SIZE.fullmatch(text) and line + 1 < top:
            continue  # apart from the grid, `9x9` may be just a title
        if named is None:
            raise _misfit(header, shape)
        if "total" in named:
            stated[line] = named["total"]
        side = named.get("side", side)
    total = None
    for line, number in sorted(stated.items()):
        if total not in (None, number):
            raise FormatError(f"line {line}: it states {number} mines, after {total} above")
        total = number
    return Facts(total, side_or_total=side)


def _headers_among(headings: list[Line]) -> list[list[Line]]:
    """Each size such as `3x4` is one, and the lines of plain numbers together are another."""
    sizes = [[line] for line in headings if SIZE.fullmatch(line[1])]
    plain = [line for line in headings if numbers_on(line[1]) and not SIZE.fullmatch(line[1])]
    return [*sizes, plain] if plain else sizes


def _misfit(header: list[Line], shape: Shape) -> FormatError:
    match [numbers_on(text) for _, text in header]:
        case [[one, other]]:
            claim = f"the size is given as {one} by {other}, but"
        case _:
            claim = "the count of cases, size or total does not fit:"
    found = f"the grid has {shape[0]} rows of {shape[1]} cells"
    return FormatError(f"line {header[0][0]}: {claim} {found}")
