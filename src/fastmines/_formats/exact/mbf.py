"""MBF: width, height, a big-endian 16-bit count, then (x, y) for each mine. Also as hex text."""

import re
from collections.abc import Sequence

import numpy as np

from fastmines._core.types import Layout
from fastmines._formats.disk import Piece
from fastmines._formats.documents import Document
from fastmines._formats.grids import Grids
from fastmines._formats.lines import lines_under_title
from fastmines._formats.printing import only_layout
from fastmines._formats.source import Source
from fastmines.errors import FormatError

# The count's high byte comes third. It has a digit, which tells these bytes from rows like "EE".
HEX_START = re.compile(r"(?i)['\"]?(?:[0-9a-f]{2}[ \t,;'\"]+){2}\d[0-9a-f][ \t,;'\"]+[0-9a-f]{2}\b")
HEADER_BYTES, MOST_SIDE = 4, 255


def expected_size(data: bytes) -> int:
    return HEADER_BYTES + 2 * int.from_bytes(data[2:HEADER_BYTES], "big")


def recognise(source: Source) -> bool:
    """An MBF file can be valid as text, but then holds no row."""
    is_whole = len(source.data) == expected_size(source.data)
    return is_whole and not re.search(r"[*.#0-9EMem]", source.text_if_any)


def recognise_hex(source: Source) -> bool:
    """A grid with 10 or 11 for a mark has numbers of one digit too, or nothing else."""
    if not (start := source.opening(HEX_START)[0]):
        return False
    words = set(re.findall(r"\w+", source.text[source.text.index(start.string) :]))
    return words.isdisjoint("012345678") and not words <= {"10", "11"}


def read(source: Source) -> Document:
    return _document(source.data)


def read_hex(source: Source) -> Document:
    data = bytearray()
    for number, line in lines_under_title(source.text, HEX_START):
        try:
            data += bytes.fromhex(re.sub("[,;'\"]", " ", line))
        except ValueError:
            raise FormatError(f"line {number}: expected bytes as pairs of hex digits") from None
    return _document(bytes(data))


def _document(data: bytes) -> Document:
    if len(data) != (size := expected_size(data)):
        raise FormatError(f"an MBF file with this header has {size} bytes, not {len(data)}")
    mines = zip(data[HEADER_BYTES + 1 :: 2], data[HEADER_BYTES::2], strict=True)
    return Document([Grids.of_mines(data[1], data[0], mines)])


def write(stacks: Sequence[Layout]) -> list[Piece]:
    layout = only_layout(stacks, "MBF")
    height, width = layout.shape
    if max(height, width) > MOST_SIDE:
        raise FormatError(f"MBF holds at most {MOST_SIDE} rows and columns, not {height}x{width}")
    mines = np.argwhere(layout)[:, ::-1].astype(np.uint8)
    return [bytes([width, height]), len(mines).to_bytes(2, "big"), mines.tobytes()]


def write_hex(stacks: Sequence[Layout]) -> list[Piece]:
    return [b"".join(write(stacks)).hex(" ").encode(), b"\n"]
