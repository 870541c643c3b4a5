"""Checks a grid's numbers in the kernel, which takes plain bytes as well as arrays.

Those parts of it load on first use, as `reveal` seldom needs them and should start quickly.
"""

import operator
from collections.abc import Callable
from typing import Any

# A cell's verdict is looked up by one byte: its count of neighbours, then its code.
_SAFE, _OTHER = 9, 15
_CODES = bytes.maketrans(b"012345678BEMXHFC", bytes([*range(9), 0, _SAFE, *[_OTHER] * 5]))


def _verdicts(holds: Callable[[int, int], bool], codes: range) -> bytes:
    return bytes((byte & 15) in codes and holds(byte & 15, byte >> 4) for byte in range(256))


WRONG_NUMBER = _verdicts(operator.ne, range(9))
NUMBER_TOO_HIGH = _verdicts(operator.gt, range(9))
UNOPENED_NUMBER = _verdicts(lambda _, count: count > 0, range(_SAFE, _SAFE + 1))


def _shaped(cells: Any, cols: int) -> Any:
    return memoryview(cells).cast("B", (len(cells) // cols, cols))


def find(verdict: bytes, cells: bytes, mask: Any, cols: int) -> tuple[int, int] | None:
    """The first cell with a verdict, and how many of its neighbours are in the mask."""
    from fastmines._kernel.metrics.adjacency import count_neighbours

    counts: Any = bytearray(len(cells))
    count_neighbours(_shaped(mask, cols), counts)
    pairs = (int.from_bytes(counts) << 4) | int.from_bytes(cells.translate(_CODES))
    at = pairs.to_bytes(len(cells)).translate(verdict).find(1)
    return None if at < 0 else (at, counts[at])


def bbbv_of(mines: Any, cols: int) -> int:
    from fastmines._kernel.metrics.bbbv import measure_layout

    return measure_layout(_shaped(mines, cols))[0]
