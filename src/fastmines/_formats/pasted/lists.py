"""Lists of rows, alone or in objects, as JSON, Python and NumPy write them."""

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, takewhile
from typing import Any, NamedTuple

from fastmines._core.types import Cell, Layout
from fastmines._formats.coding import Codebook, Coded, check_marks, check_not_flattened, grids_in
from fastmines._formats.disk import Piece
from fastmines._formats.documents import Document
from fastmines._formats.grids import Facts, Grids, Kind, Legend
from fastmines._formats.lines import filled_lines, lines_under_title
from fastmines._formats.pasted.records import Entry, Record, entry_of, is_list_of, records_in
from fastmines._formats.pasted.titles import total_on
from fastmines._formats.printing import printed, spelled
from fastmines._formats.source import Options, Source
from fastmines.errors import FormatError

_PROMPT = r"(?:input\b[ ]*:?|out[ ]?\[\d+\]:)?[ ]*"
START = re.compile(
    rf"""{_PROMPT} (?:\w+\s*=\s*\d+[,;]\s*)*                           # perhaps `n = 3,` first
    (?: (?:board|click)\s*=                                            # the classic problem
      | [\[{{]\s*(?:[-\[\]{{'"0-9]|$|true|false|np\.|\w,|\w+\()        # a bracket, and a value
      | (?:[\w.]+\s*[=:]\s*)?                                          # perhaps a name, and then
        (?:[\w.]*\(\s*(?:[\[(]|$) | [\[{{]\s*(?:[\[('"]|$))            # a call or two brackets
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_AFTERWARDS = re.compile(
    r"""\n[ \t]*
    (?: (?i:output)[ ]*:                                # the classic problem's answer
      | >>>\s*\Z                                        # a prompt
      | \n[ \t]*[A-Za-z][a-z ][^\[\]{}=]{0,500}\Z       # a remark, after a blank line
    )""",
    re.VERBOSE,
)
_ENDS_IN_A_ROW = re.compile(r"(?<!\w)\[ *[-\d'\"TF][^\[\]]*+\](,|\)|, dtype=\S+)?$")
_HAS_ONE_ROW = re.compile(r"[^\[]*+\[[^\[\]]++\][^\[]*+")
# The brackets of a list of objects, or of lists of rows.
_MANY_OPEN = re.compile(r"\s*\[(?=\s*\{|\s*\[\s*\[)")
_MANY_CLOSE = re.compile(r"(?:\}|\]\s*+\])\s*+,?\s*+(?P<bracket>\])\s*+\Z")
_MOST_TRAILING = 1000  # characters
_LIST_ROW = re.compile(r"\[[^\[\]]*\]|\([^\[\]()]*\)")
_TEXT_ROW = re.compile(r"""(?<=[\[(,\s])(?:(["']).*?\1|\w+)""")


def recognise(source: Source) -> bool:
    return bool(source.opening(START)[0])


class _Contents(NamedTuple):
    coded: Coded
    facts: list[tuple[Facts, int]]
    """Of each grid, with the number of its cells."""
    click: Cell | None
    has_strings_for_cells: bool


def read(source: Source) -> Document:
    options = source.options
    contents = _contents_of(_literal_part(source.text), options)
    stacks = grids_in(contents.coded, options)
    if contents.has_strings_for_cells and not options.marks:
        stacks = list(map(_as_board_if_only_counts, stacks))
    check_not_flattened(stacks, options)
    check_marks(stacks)
    stacks = _with_facts(stacks, contents.facts)
    if len(contents.facts) == 1 == len(stacks[0]) and stacks[0].stated.total is None:
        stacks = [_with_total_of_title(stacks[0], source.text)]
    return Document(stacks, contents.click)


def _with_total_of_title(grid: Grids, text: str) -> Grids:
    titles = takewhile(lambda line: not START.match(line[1]), filled_lines(text))
    totals = (total for _, line in titles if (total := total_on(line)) is not None)
    return grid.stating(total=next(totals, None))


def _contents_of(text: str, options: Options) -> _Contents:
    codebook, grids, numbers, facts = Codebook(), list[str](), array("i"), []
    finder, entries = _LineFinder(text), 0
    for record in records_in(text):
        entry = _entry_of(record, options, finder)
        board, entries = entry.board.value, entries + 1
        lines = finder.lines_of(_TEXT_ROW if isinstance(board[0], str) else _LIST_ROW, entry)
        for rows in board if is_list_of(board[0], list) else [board]:
            rows = rows if isinstance(rows, list) and rows else [None]
            own = list(islice(lines, len(rows)))
            grids.append(_coded(rows, own, codebook))
            numbers.extend([0, *own])
            facts.append((Facts(entry.total, entry.click), sum(map(len, rows))))
    coded = Coded("\n".join(grids), codebook, numbers)
    return _Contents(coded, facts, entry.click if entries == 1 else None, is_list_of(board[0], str))


def _entry_of(record: Record, options: Options, finder: "_LineFinder") -> Entry:
    if options.shape:  # a flat list may then be a board
        record = [
            found._replace(value=[found.value]) if _is_flat(found.value, options) else found
            for found in record
        ]
    try:
        return entry_of(record, options.key)
    except FormatError as error:
        error._locate(f"line {finder.line_at(record[0].offset if record else 0)}")
        raise


def _is_flat(value: Any, options: Options) -> bool:
    rows, cols = options.shape or (0, 0)
    is_cells = is_list_of(value, int | float) or (is_list_of(value, str) and len(value[0]) == 1)
    return (is_cells or isinstance(value, str)) and len(value) == rows * cols > 2


class _LineFinder:
    """For offsets that do not go back far, so that the text is gone through once."""

    def __init__(self, text: str) -> None:
        self._text, self._offset, self._line = text, 0, 1

    def line_at(self, offset: int) -> int:
        self._line += self._text.count("\n", self._offset, offset)
        self._line -= self._text.count("\n", offset, self._offset)
        self._offset = offset
        return self._line

    def lines_of(self, row: re.Pattern[str], entry: Entry) -> Iterator[int]:
        """Of a board's rows, and then of its start for ever."""
        for found in row.finditer(self._text, entry.board.offset):
            yield self.line_at(found.start())
        while True:
            yield self.line_at(entry.board.offset)


def _literal_part(text: str) -> str:
    """Less a title, a prompt, and an answer or a remark below. No line moves."""
    first, line = next(lines_under_title(text, START), (1, ""))
    *above, text = text.split("\n", first - 1)
    if above and _ENDS_IN_A_ROW.search(above[-1].strip()) and _HAS_ONE_ROW.fullmatch(line):
        raise FormatError(f"line {first - 1}: this may be a title or a row: delete the words")
    prompt = re.match(rf"(?i)\s*{_PROMPT}", text)
    afterwards = _AFTERWARDS.search(text)
    start, stop = prompt.end() if prompt else 0, afterwards.start() if afterwards else len(text)
    start, stop = _within_list_of_many(text, start, stop)
    return "\n" * (len(above) + text.count("\n", 0, start)) + text[start:stop]


def _within_list_of_many(text: str, start: int, stop: int) -> tuple[int, int]:
    """Without their outer brackets, boards are read one at a time, so that few are held at once."""
    opening = _MANY_OPEN.match(text, start)
    closing = _MANY_CLOSE.search(text, max(start, stop - _MOST_TRAILING), stop)
    return (opening.end(), closing.start("bracket")) if opening and closing else (start, stop)


def _coded(rows: list[Any], lines: list[int], codebook: Codebook) -> str:
    """With a line feed before each row."""
    coded = [""]
    for at, row in enumerate(rows):
        try:
            coded.append(codebook.row(row) if isinstance(row, str | list) else "")
        except TypeError:  # a list among its cells
            coded.append("")
        if not coded[-1]:
            raise FormatError(f"line {lines[at]}: ", " is not a list or string of cells", row=at)
    return "\n".join(coded)


def _as_board_if_only_counts(grids: Grids) -> Grids:
    """In strings, as the classic problem has them, a lone "1" is open rather than a mine."""
    marks = grids.legend.marks
    if not set(marks.values()) <= set("12345678"):
        return grids
    meanings = {code: int(mark) for code, mark in marks.items()}
    return replace(grids, legend=Legend(meanings, marks, Kind.LETTERS))


def _with_facts(stacks: list[Grids], facts: list[tuple[Facts, int]]) -> list[Grids]:
    """A click outside its board is no start. Flattened boards share the facts of their list."""
    if all(fact == Facts() for fact, _ in facts):
        return stacks
    stated, pending = [], iter(facts)
    for grids in stacks:
        (rows, cols), own = grids.shape, list[Facts]()
        while len(own) < len(grids):
            fact, cells = next(pending)
            if fact.start and not (0 <= fact.start[0] < rows and 0 <= fact.start[1] < cols):
                fact = fact._replace(start=None)
            own += [fact] * (cells // (rows * cols))
        stated.append(replace(grids, facts=own))
    return stated


def write(stacks: Sequence[Layout]) -> list[Piece]:
    """One layout is a list of rows, and several are a list of those."""
    around = {"before": ",\n[[", "between_cells": ",", "between_rows": "],\n [", "after": "]]"}
    first, *others = [printed(spelled(stack, "0", "1"), **around) for stack in stacks]
    if sum(map(len, stacks)) == 1:
        return [first[2:], b"\n"]
    return [b"[", first[1:], *others, b"\n]\n"]
