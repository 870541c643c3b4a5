"""MVF, a replay of Minesweeper Clone. Only its layout is read."""

from fastmines.errors import FormatError
from fastmines.formats._grids import Document
from fastmines.formats._replays import Cursor
from fastmines.formats._text import Sample

_MAGIC, _HEADLESS = b"\x11M", b"\0\0"
# By the last digit of the year in the header: where the body starts, and whether it has a 3BV.
_YEAR_AT = 27
_VERSIONS = {b"5": (74, True), b"8": (74, True), b"6": (71, False), b"7": (71, False)}


def recognise(sample: Sample) -> bool:
    """Files with no header are told only by their suffix."""
    return sample.data.startswith(_MAGIC)


def read(data: bytes) -> Document:
    if data.startswith(_MAGIC):
        if (year := Cursor(data, _YEAR_AT).take(1)) not in _VERSIONS:
            raise FormatError(f"byte {_YEAR_AT} of an MVF replay is its version, from '5' to '8'")
        body, has_bbbv = _VERSIONS[year]
    elif data.startswith(_HEADLESS):
        body, has_bbbv = 7, True
    else:
        return Document([Cursor(data).mine_list(0)])
    cursor = Cursor(data, body + 12)  # past the date, level, mode and time
    figures = cursor.take(10 if has_bbbv else 0)
    cursor.take(1)  # whether question marks were on
    return Document.of_game(cursor.mine_list(1), bbbv=int.from_bytes(figures[:2]))
