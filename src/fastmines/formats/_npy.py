"""NumPy's `.npy`: one grid, or a stack. An array of pickled objects is refused unread."""

import io
import warnings
from collections.abc import Sequence
from typing import Any

from fastmines.errors import FormatError
from fastmines.formats._cells import compact, grids_of
from fastmines.formats._grids import Block, Document, Rows, check_header, cut
from fastmines.formats._marks import NO_MARKS, Marks, mark_of
from fastmines.formats._text import Sample


def recognise(sample: Sample) -> bool:
    return sample.data.startswith(b"\x93NUMPY")


def read(data: bytes, marks: Marks = NO_MARKS) -> Document:
    import numpy as np

    array = _array(data)
    if array.dtype == np.uint8 and array.min() >= ord("*"):  # letters, as `to_cells` gives them
        array = array.view("S1")
    elif array.dtype == np.bool_:  # any byte but 0 is true, though they sort as different values
        array = array.view(np.uint8) != 0
    values = np.unique(array)
    used = list(map(_mark, values.tolist()))
    codes = values.searchsorted(array.ravel())
    rows, cols = array.shape[-2:]
    lines: Sequence[Sequence[str]]
    if isinstance(compact(used), str):
        points = np.array([*map(ord, used)], "<u4")[codes]
        lines = cut(points.tobytes().decode("utf-32-le", "surrogatepass"), cols)
    else:
        lines = np.array(used, object)[codes].reshape(-1, cols).tolist()
    blocks: list[Block] = [
        [(0, line) for line in lines[top : top + rows]] for top in range(0, len(lines), rows)
    ]
    return Document(grids_of(blocks, marks))


def _mark(value: object) -> str:
    return mark_of(value.decode("latin-1") if isinstance(value, bytes) else str(value))


def _array(data: bytes) -> Any:
    from tokenize import TokenError

    import numpy as np

    stream = io.BytesIO(data)
    # NumPy parses the header as Python, and lets the parser's errors and warnings out.
    broken = ValueError, TypeError, LookupError, SyntaxError, TokenError
    too_large = OverflowError, MemoryError, RecursionError
    try:
        with warnings.catch_warnings(action="ignore"):
            array = np.lib.format.read_array(stream, allow_pickle=False)
    except (*broken, *too_large) as error:
        raise FormatError(f"not a readable .npy file: {error!s:.100}") from None
    if stream.read(1):
        raise FormatError("there is more after its array: save several layouts as one stack")
    if array.dtype.kind not in "biufSU" or not array.itemsize:
        raise FormatError(f"it holds {array.dtype}, but only numbers and text are read")
    if array.ndim not in (2, 3) or not array.size:
        raise FormatError(f"a grid is (rows, cols) and a stack (n, rows, cols), not {array.shape}")
    check_header(0, *array.shape[-2:])
    if (
        array.dtype.kind == "U"
        and array.ravel().view(f"{array.dtype.byteorder}u4").max() > 0x10FFFF
    ):
        raise FormatError("its text is not Unicode")
    return array


def write(layouts: Sequence[Rows]) -> bytes:
    import numpy as np

    if len(shapes := {(len(rows), len(rows[0])) for rows in layouts}) > 1:
        raise FormatError("a .npy file holds layouts of one shape: use text, json, counted or link")
    cells = np.frombuffer("".join(map("".join, layouts)).encode(), np.uint8)
    stack, stream = (cells == ord("*")).reshape(-1, *shapes.pop()), io.BytesIO()
    np.save(stream, stack if len(stack) > 1 else stack[0])
    return stream.getvalue()
