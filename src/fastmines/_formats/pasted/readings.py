"""Proposes readings of a text, and lets the game judge them.

A *trim* takes something off a sheet: labels, a frame, or headings. A *reading* is what some trims
leave, cut into cells. It stands if its grids are rectangles, every mark has a meaning, any stated
size and total fit, and every number is possible. The first that stands is the result.
"""

import re
from collections.abc import Iterator
from enum import IntEnum, auto
from typing import NamedTuple

from fastmines._formats.coding import check_marks, check_not_flattened, grids_in
from fastmines._formats.grids import Grids
from fastmines._formats.marks import UNKNOWN
from fastmines._formats.pasted.cutting import cut
from fastmines._formats.pasted.edges import check_edges
from fastmines._formats.pasted.frames import without_frame
from fastmines._formats.pasted.headings import starts_with_header, with_facts, without_headings
from fastmines._formats.pasted.labels import without_labels
from fastmines._formats.pasted.sheets import FIELD, Sheet, sheet_of
from fastmines._formats.positions import hides_mines
from fastmines._formats.source import Source
from fastmines.errors import FormatError

# A line, or a few lone numbers, with a gap below. They could be a grid, but hardly a first one.
_APART = re.compile(
    rf"""\s*+ (?: .+ | (?:[0-9]++\s*?\n){{1,2}} [0-9]++[^\S\n]*+ )
         \n[^\S\n]*+\n
         \s*?[\S{FIELD}]""",
    re.VERBOSE,
)
_TOTAL_APART = re.compile(r"\n[^\S\n]*\n\s*[1-9][0-9]+\s*\Z")
_SIZE_FIRST = re.compile(r"\s*+[0-9]++x[0-9]++[^\S\n]*+\n")  # and not counts around a mine


class _Step(IntEnum):
    """Where a reading fell. Of those that fell, the last in this order names the cause."""

    RECTANGLE = auto()
    MARKS = auto()
    NUMBERS = auto()
    HEADINGS = auto()  # a size that is wrong says more than the same digits as impossible counts
    EDGES = auto()


class _Fall(NamedTuple):
    step: _Step
    error: FormatError
    stacks: list[Grids]


def grids_in_text(source: Source, *, is_table: bool = False) -> list[Grids]:
    """A reading that fell only by its numbers or its letters is given too, if none stands.

    Those may suit a board or a position, so that is for whoever takes the grids to say.
    """
    falls = []
    for sheet in _proposals(sheet_of(source.text, source.options.marks, is_table)):
        outcome = _judged(sheet, source)
        if not isinstance(outcome, _Fall):
            return outcome
        falls.append((outcome.step, len(sheet.headings) + sheet.is_ruled, outcome))
    *_, furthest = max(falls, key=lambda fall: fall[:2])
    if furthest.step not in (_Step.MARKS, _Step.NUMBERS):
        raise furthest.error
    check_marks(furthest.stacks)
    return furthest.stacks


def _proposals(sheet: Sheet) -> Iterator[Sheet]:
    """In the order of their lead: a line that can be a row is one, unless it stands apart."""
    seen = []
    for proposal in _trimmed(sheet):
        if proposal not in seen:
            seen.append(proposal)
            yield proposal


def _trimmed(sheet: Sheet) -> Iterator[Sheet]:
    unlabelled = without_labels(sheet)
    may_be_bare = "x" in sheet.marks or not _SIZE_FIRST.match(sheet.text)
    if unlabelled is not sheet:
        yield from _with_fewer_headings(unlabelled)
    elif may_be_bare and _looks_like_rows(sheet):
        yield sheet  # as most are, and then no line of it is looked at in Python
    yield from _with_fewer_headings(sheet)  # what looked like labels may be cells
    if may_be_bare:
        yield sheet  # and so may all the rest


def _with_fewer_headings(sheet: Sheet) -> Iterator[Sheet]:
    """Its frame and titles go. Lines of numbers are tried both as rows and as headers."""
    body = without_frame(sheet)
    numbers_as_rows = without_headings(body, has_numbers=False)
    if _looks_like_rows(numbers_as_rows):
        yield numbers_as_rows
    yield without_headings(body, has_numbers=True)
    yield numbers_as_rows


def _looks_like_rows(sheet: Sheet) -> bool:
    """Its first line and its last are no likely headings."""
    ends_in_total = _TOTAL_APART.search(sheet.text[-100:])
    return not (_APART.match(sheet.text) or starts_with_header(sheet) or ends_in_total)


def _judged(sheet: Sheet, source: Source) -> list[Grids] | _Fall:
    coded, stacks, step = cut(sheet), [], _Step.RECTANGLE
    try:
        stacks = grids_in(coded, source.options)
        step = _Step.EDGES
        check_edges(stacks[0][0], sheet)
        check_not_flattened(stacks, source.options)
        step = _Step.HEADINGS if _are_known(stacks) else _Step.MARKS
        stacks = with_facts(stacks, sheet.headings, source.text)
        for grids in stacks:
            grids.check_known()
        step = _Step.NUMBERS
        for grids in stacks:
            _check_numbers(grids)
    except FormatError as error:
        return _Fall(step, error, stacks)
    return stacks


def _are_known(stacks: list[Grids]) -> bool:
    return not stacks[0].codes_for(UNKNOWN)


def _check_numbers(grids: Grids) -> None:
    if hides_mines(grids):
        grids.check_room([facts.total for facts in grids.facts])
    else:
        grids.check_layouts()
