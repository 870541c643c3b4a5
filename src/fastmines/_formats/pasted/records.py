"""Finds the board among the values of a list's text, with its total and its click."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from fastmines._core.types import Cell
from fastmines._formats.lines import has_words
from fastmines._formats.pasted.literals import Found, values_in
from fastmines.errors import FormatError

Record = list[Found]
"""The values that belong to one board. The name of a nested one has dots, as `info.truth`."""

_COLUMN_AND_CLICK = re.compile(r"""\s*\[\s*["'][^\]]*\]\s*\[\d+, ?0\]\s*""")
_MOST_NAMED = 20
_AFTER_PLAIN = re.compile(r"(?as)\W.*")
_MOST_SEARCHED = 2**20  # characters, for a key


class Entry(NamedTuple):
    board: Found
    """A list of rows, or a list of such lists."""
    total: int | None
    click: Cell | None


def records_in(text: str) -> Iterator[Record]:
    """One for each object. Named values outside any, or rows a line, are taken as one."""
    values = values_in(text)
    first = list(islice(values, 2))
    if _are_rows(first) and not _COLUMN_AND_CLICK.fullmatch(text):
        return _grids_of_rows(text, chain(first, values))
    return _gathered(text, chain(first, values))


def _gathered(text: str, values: Iterator[Found]) -> Iterator[Record]:
    record: Record = []
    for found in values:
        if record and _goes_with_the_last(found):
            record.append(found._replace(name=found.name or "click"))
            continue
        if record:
            yield record
        entries = list(_entries(text, found._replace(name=""))) if _is_object(found) else []
        record = entries or [found]
    yield record


def is_list_of(value: Any, kind: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], kind)


def _is_object(found: Found) -> bool:
    return isinstance(found.value, tuple)


def _goes_with_the_last(found: Found) -> bool:
    """Another named value does, and so does what may be a click."""
    may_be_click = found.value is None or (is_list_of(found.value, int) and len(found.value) == 2)
    return may_be_click or (bool(found.name) and not _is_object(found))


def _are_rows(first: list[Found]) -> bool:
    """Whether the first two values start a grid that has a list on each line."""
    if len(first) < 2 or any(found.name for found in first):
        return False
    row = first[0].value
    return is_list_of(row, int | float) or (is_list_of(row, str) and len(row[0]) <= 1)


def _grids_of_rows(text: str, rows: Iterator[Found]) -> Iterator[Record]:
    """A blank line parts them."""
    grid = next(rows)
    grid, previous = grid._replace(value=[grid.value]), grid.offset
    for row in rows:
        between = text[previous : row.offset]
        if re.search(r"\n\s*\n\s*\Z", between):
            yield [grid]
            grid = row._replace(value=[row.value])
        else:
            is_index = isinstance(row.value, list) and len(row.value) == 1 and "\n" not in between
            grid.value.append(None if is_index or row.name else row.value)  # as in `[0][1]`
        previous = row.offset
    yield [grid]


def _entries(text: str, found: Found) -> Iterator[Found]:
    """Those of an object, and of the objects within it."""
    offset = found.offset
    for key, value in found.value:
        spelled = _AFTER_PLAIN.sub("", key)  # the rest may be spelled with escapes
        offset = max(offset, text.find(spelled, offset, offset + _MOST_SEARCHED))
        entry = Found(f"{found.name}.{key}" if found.name else key, offset, value)
        yield from _entries(text, entry) if _is_object(entry) else [entry]


def entry_of(record: Record, key: str | None) -> Entry:
    board = _board_of(record, key)
    total, click = _beside(board, record, "mines"), _beside(board, record, "click")
    is_whole = type(total) is int or (type(total) is float and total.is_integer())
    is_cell = isinstance(click, list) and list(map(type, click)) == [int, int]
    if not is_cell and click not in (None, "None"):
        raise FormatError("a click is [row, col], two integers")
    return Entry(
        board,
        int(total) if is_whole and total >= 0 else None,
        (click[0], click[1]) if is_cell else None,
    )


def _board_of(record: Record, key: str | None) -> Found:
    lists = [found for found in record if is_list_of(found.value, list | str)]
    if not lists:
        is_flat = any(is_list_of(found.value, int | float) or found.name for found in record)
        advice = "For a board in one row, give --shape ROWSxCOLS (shape= in Python)"
        cause = "there is no board here: a board is a list of rows"
        raise FormatError(cause, advice=advice if is_flat else "")
    if key is None:
        grids = _outermost([found for found in lists if not _is_prose(found.value[0])] or lists)
        grids = _called("board", _outermost(lists)) or grids
    elif not any(found.name for found in lists):
        raise FormatError("its grid has no name, so there is no use for --key (key= in Python)")
    else:
        grids = _outermost([found for found in lists if f".{found.name}".endswith(f".{key}")])
    if len(grids) == 1:
        return grids[0]
    cause = "it has several grids:" if grids else f"it has no grid called {key!r:.40}, only"
    names = ", ".join(f"{found.name!r:.40}" for found in (grids or lists)[:_MOST_NAMED])
    raise FormatError(f"{cause} {names}", advice="Pick one with --key NAME (key= in Python)")


def _outermost(values: list[Found]) -> list[Found]:
    least = min((found.name.count(".") for found in values), default=0)
    return [found for found in values if found.name.count(".") == least]


def _called(name: str, values: list[Found]) -> list[Found]:
    """One at most, in any case of letters."""
    found = [one for one in values if one.name.rpartition(".")[2].lower() == name]
    if len({one.name.lower() for one in found}) < len(found):
        raise FormatError(f"there is more than one {name}")
    return found


def _beside(board: Found, record: Record, name: str) -> Any:
    """The value of that name in the board's own object, or else in the nearest around it."""
    around = [one for one in record if board.name.startswith(one.name[: -len(name)])]
    nearest = max(_called(name, around), key=lambda one: len(one.name), default=None)
    return nearest.value if nearest else None


def _is_prose(row: Any) -> bool:
    """As in a list of moves or names."""
    cells = row if isinstance(row, list) else [row]
    texts = (cell for cell in cells if isinstance(cell, str) and len(cell) > 1)
    return any(has_words(text) or "," in text for text in texts)
