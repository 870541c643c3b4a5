"""MBF: width, height, a big-endian 16-bit count, then (x, y) for each mine. Also as hex text."""

import re
from collections.abc import Sequence

from fastmines._formats.grids import Document, FileGrid, Rows, only_layout
from fastmines._formats.text import Sample, decode, lines_under_title
from fastmines.errors import FormatError

# The count's high byte comes third. It has a digit, which tells these bytes from rows like "EE".
HEX_START = re.compile(r"(?i)['\"]?(?:[0-9a-f]{2}[ \t,;'\"]+){2}\d[0-9a-f][ \t,;'\"]+[0-9a-f]{2}\b")
HEADER_BYTES, MOST_SIDE = 4, 255


def expected_size(data: bytes) -> int:
    return HEADER_BYTES + 2 * int.from_bytes(data[2:HEADER_BYTES], "big")


def recognise(sample: Sample) -> bool:
    """An MBF file can be valid as text, but then holds no row."""
    is_whole = len(sample.data) == expected_size(sample.data)
    return is_whole and not re.search(r"[*.#0-9EMem]", sample.text)


def recognise_hex(sample: Sample) -> bool:
    """A grid with 10 or 11 for a mark has numbers of one digit too, or nothing else."""
    start = sample.opening(HEX_START)[0]
    words = set(re.findall(r"\w+", sample.text[sample.text.index(start.string) :] if start else ""))
    return words.isdisjoint("012345678") and not words <= {"10", "11"}


def read(data: bytes) -> Document:
    if len(data) != (size := expected_size(data)):
        raise FormatError(f"an MBF file with this header has {size} bytes, not {len(data)}")
    mines = zip(data[HEADER_BYTES + 1 :: 2], data[HEADER_BYTES::2], strict=True)
    return Document([FileGrid.of_mines(data[1], data[0], mines)])


def read_hex(data: bytes) -> Document:
    unpacked = bytearray()
    for number, line in lines_under_title(decode(data), HEX_START):
        try:
            unpacked += bytes.fromhex(re.sub("[,;'\"]", " ", line))
        except ValueError:
            raise FormatError(f"line {number}: expected bytes as pairs of hex digits") from None
    return read(bytes(unpacked))


def write(layouts: Sequence[Rows]) -> bytes:
    rows = only_layout(layouts, "MBF")
    if max(height := len(rows), width := len(rows[0])) > MOST_SIDE:
        raise FormatError(f"MBF holds at most {MOST_SIDE} rows and columns, not {height}x{width}")
    mines = [(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == "*"]
    header = bytes([width, height]) + len(mines).to_bytes(2, "big")
    return header + b"".join(map(bytes, mines))


def write_hex(layouts: Sequence[Rows]) -> bytes:
    return f"{write(layouts).hex(' ')}\n".encode()
