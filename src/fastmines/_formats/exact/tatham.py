"""Game IDs of Simon Tatham's Mines, one a line, alone or after the `#` of a URL."""

import re

from fastmines._formats.documents import Document
from fastmines._formats.grids import Grids
from fastmines._formats.lines import lines_under_title
from fastmines._formats.places import check_header, naming
from fastmines._formats.source import Source
from fastmines.errors import FormatError

_ID = re.compile(
    r"""['"]?(?:\S{0,2000}/\S{0,200}\#)?
    (?P<cols>[0-9]{1,9}) (?:x(?P<rows>[0-9]{1,9}))? (?:n(?P<total>[0-9]{1,9}))? (?:a|[XY][0-9]+)*
    (?: (?P<seed> (?:\#|%23)\S+ | :r\S+ )
      | :(?:(?P<x>[0-9]{1,9}),(?P<y>[0-9]{1,9}),)? (?P<mask>[mu]?) (?P<digits>[0-9a-z]*)['"]?
    )$""",
    re.VERBOSE | re.IGNORECASE,
)


def recognise(source: Source) -> bool:
    """Rows with `#` for hidden, and titles such as "9x9:", are not IDs."""
    found = source.opening(_ID)[0]
    is_seed = found and found["seed"] and (found["total"] or re.search("[:/]", found[0]))
    return bool(is_seed or (found and found["digits"]))


def read(source: Source) -> Document:
    grids = []
    for number, line in lines_under_title(source.text, _ID):
        with naming(f"line {number}"):
            grids.append(_grid(line))
    return Document(grids)


def _grid(line: str) -> Grids:
    if not (found := _ID.match(line)):
        raise FormatError(f"expected a game ID such as 9x9:4,4,m…, not {line!r:.40}")
    if found["seed"]:
        raise FormatError("this ID has a seed and no layout: copy it after the first click")
    cols, digits = int(found["cols"]), found["digits"]
    rows = int(found["rows"] or cols)
    check_header(0, rows, cols)
    if len(digits) != (length := -(-rows * cols // 4)) or re.search("[^0-9a-fA-F]", digits):
        raise FormatError(
            f"for {rows} rows by {cols} columns the layout is {length} hex digits, "
            f"but it has {len(digits)}: {digits!r:.30}"
        )
    bits = bytes.fromhex(digits + "0" * (length % 2))
    if found["mask"].lower() == "m":
        bits = _unmasked(bits, rows * cols)
    grid = Grids.of_bits(rows, cols, bits)
    if found["total"]:
        grid.stating(total=int(found["total"])).check_layouts()
    if found["x"] is None:
        return grid
    row, col = int(found["y"]), int(found["x"])
    if not grid.is_safe(row, col):
        raise FormatError("its first click, at ", ", is not on a safe cell", cell=(row, col))
    return grid.stating(start=(row, col))


def _unmasked(data: bytes, cells: int) -> bytes:
    """Each half is masked with a hash of the other."""
    front, back = data[: len(data) // 2], data[len(data) // 2 :]
    spare = -cells % 8
    back = ((_xor_stream(back, front) >> spare) << spare).to_bytes(len(back))
    return _xor_stream(front, back).to_bytes(len(front)) + back


def _xor_stream(data: bytes, key: bytes) -> int:
    from hashlib import sha1  # slow to import, and no other format needs it

    keyed, stream = sha1(key, usedforsecurity=False), bytearray()
    for number in range(-(-len(data) // keyed.digest_size)):
        block = keyed.copy()
        block.update(b"%d" % number)
        stream += block.digest()
    return int.from_bytes(data) ^ int.from_bytes(stream[: len(data)])
