"""NumPy's `.npy`: one grid, or a stack. An array of pickled objects is refused unread."""

import io
import math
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
    """`numpy.load` would first allocate whatever the header claims."""
    from tokenize import TokenError

    import numpy as np

    stream, npy = io.BytesIO(data), np.lib.format
    try:
        with warnings.catch_warnings(action="ignore"):
            is_first = npy.read_magic(stream) == (1, 0)
            read_header = npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0
            shape, is_fortran, dtype = read_header(stream)
    except (ValueError, TypeError, LookupError, SyntaxError, TokenError, RecursionError) as error:
        raise FormatError(f"not a .npy file: {error!s:.100}") from None
    if dtype.kind not in "biufSU" or not dtype.itemsize:
        raise FormatError(f"it holds {dtype}, but only numbers and text are read, never pickles")
    if len(shape) not in (2, 3) or min(shape) < 1:
        raise FormatError(f"a grid is (rows, cols) and a stack (n, rows, cols), not {shape}")
    check_header(0, *shape[-2:])
    if (size := stream.tell() + math.prod(shape) * dtype.itemsize) != len(data):
        raise FormatError(f"a .npy file with this header has {size} bytes, not {len(data)}")
    array = np.frombuffer(data, dtype, offset=stream.tell())
    if dtype.kind == "U" and not 0 < array.view(f"{dtype.byteorder}u4").max() < 0x110000:
        raise FormatError("its text is empty, or is not Unicode")
    return array.reshape([*map(int, shape)], order="F" if is_fortran else "C")


def write(layouts: Sequence[Rows]) -> bytes:
    import numpy as np

    if len(shapes := {(len(rows), len(rows[0])) for rows in layouts}) > 1:
        raise FormatError("a .npy file holds layouts of one shape: use text, json, counted or link")
    cells = np.frombuffer("".join(map("".join, layouts)).encode(), np.uint8)
    stack, stream = (cells == ord("*")).reshape(-1, *shapes.pop()), io.BytesIO()
    np.save(stream, stack if len(stack) > 1 else stack[0])
    return stream.getvalue()
