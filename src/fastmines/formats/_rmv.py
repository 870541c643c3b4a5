"""RMV, a replay of Viennasweeper, in versions 1 and 2."""

import re
from collections.abc import Iterator

from fastmines.errors import FormatError
from fastmines.formats._grids import Document
from fastmines.formats._replays import Cursor, first_click
from fastmines.formats._text import Sample

MAGIC = b"*rmv"
_SECTIONS = {
    1: ["result", "program", "player", "board", "flags", "properties", "events", "checksum"],
    2: ["program", "player", "board", "flags", "properties", "extensions", "events", "checksum"],
}
_LEFT_RELEASE = 3


def recognise(sample: Sample) -> bool:
    return sample.data.startswith(MAGIC + b"\0")


def read(data: bytes) -> Document:
    cursor = Cursor(data)
    if cursor.take(len(MAGIC)) != MAGIC:
        raise FormatError("an RMV replay starts with *rmv")
    if (version := cursor.number(2)) not in _SECTIONS:
        raise FormatError(f"RMV version {version} cannot be read, only 1 and 2")
    cursor.take(4 if version == 1 else 6)  # the program, and a size that version 2 gets wrong
    sizes = {name: cursor.number(4 if name == "events" else 2) for name in _SECTIONS[version]}
    if len(data) < (end := cursor.at + sum(sizes.values())):
        raise FormatError(f"the replay ends at byte {len(data)}, but its sections run to {end}")
    sections = {name: cursor.take(size) for name, size in sizes.items()}
    board = sections["board"]
    if len(board) != 8 + 2 * int.from_bytes(board[6:8]):
        raise FormatError(f"a board section of {len(board)} bytes does not fit its mine count")
    grid = Cursor(board, 4).mine_list(0)
    if version == 1:
        stated = re.search(rb"#3BV:([0-9]{1,5})#", sections["result"])
        bbbv, cell_size, corner = int(stated[1]) if stated else 0, 16, (12, 56)
    else:
        properties = sections["properties"].ljust(7, b"\0")
        bbbv, cell_size, corner = int.from_bytes(properties[4:6], "little"), properties[6], (0, 0)
    releases = _releases(Cursor(sections["events"]), cell_size, *corner)
    return Document.of_game(grid, first_click(grid, releases), bbbv)


def _releases(events: Cursor, cell_size: int, left: int, top: int) -> Iterator[tuple[int, int]]:
    """A recording starts with the first click, which only times and changes of cells precede."""
    while cell_size and (kind := events.number()) not in (8, 15, 16, 17) and kind < 28:
        if kind == 0 or kind > 8:
            events.take(2 if kind else 4)
            continue
        events.take(4)
        x, y = events.number(2), events.number(2)
        if kind == _LEFT_RELEASE:
            yield (y - top) // cell_size, (x - left) // cell_size
