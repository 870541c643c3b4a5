"""NumPy's `.npy`: one grid, or a stack. An array of pickled objects is refused unread."""

import io
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from fastmines._formats.cells import compact, kind_of
from fastmines._formats.grids import Document, FileGrid, Rows, check_header
from fastmines._formats.marks import NO_MARKS, UNKNOWN, Marks, given_among, mark_of, meanings_of
from fastmines._formats.text import Sample
from fastmines.errors import FormatError


class Stack(Sequence[FileGrid]):
    """The grids of an array. Each is made only if it is asked for."""

    def __init__(self, array: Any, marks: Marks) -> None:
        import numpy as np

        self._codes, self._marks = _coded(
            np.ascontiguousarray(array).reshape(-1, *array.shape[-2:])
        )
        given = given_among(used := {*self._marks.values()}, marks)
        meanings = meanings_of(used, given, self._most_in_a_grid)
        self._kind = kind_of(meanings, given)
        self._table = bytes(ord(meanings.get(self._marks.get(n, ""), UNKNOWN)) for n in range(256))

    def __len__(self) -> int:
        return len(self._codes)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return [self[one] for one in range(len(self))[at]]
        rows = (compact([*map(self._marks.__getitem__, row.tobytes())]) for row in self._codes[at])
        cells = self._codes[at].tobytes().translate(self._table)
        return FileGrid(cells, self._codes.shape[2], None, self._kind, [(0, row) for row in rows])

    def layouts(self) -> Any:
        """All at once, as one array."""
        import numpy as np

        codes = self._codes
        if bytes(self._marks).translate(self._table).replace(b"E", b"") == b"M":
            return codes == self._table.index(b"M")
        # Numbers are checked in one tall grid, with a row of safe cells after each of the stack's.
        cells = np.frombuffer(codes.tobytes().translate(self._table), np.uint8).reshape(codes.shape)
        tall = np.pad(cells, [(0, 0), (0, 1), (0, 0)], constant_values=ord("E"))
        with suppress(ValueError):  # then the grid at fault says why, unless this was too large
            mines = FileGrid(tall.tobytes(), tall.shape[2]).layout()
            return np.frombuffer(mines, np.bool_).reshape(tall.shape)[:, :-1].copy()
        return np.array([np.frombuffer(g.layout(), np.bool_) for g in self]).reshape(codes.shape)

    def _most_in_a_grid(self, marks: list[str]) -> int:
        import numpy as np

        codes = [code for code, mark in self._marks.items() if mark in marks]
        return int(np.isin(self._codes, codes).sum((1, 2)).max())


def recognise(sample: Sample) -> bool:
    return sample.data.startswith(b"\x93NUMPY")


def read(data: bytes, marks: Marks = NO_MARKS) -> Document:
    return Document(Stack(_array(data), marks))


def _coded(array: Any) -> tuple[Any, dict[int, str]]:
    """A byte for each cell, and the mark that each byte stands for."""
    import numpy as np

    if array.dtype == np.bool_:  # any byte but 0 is true
        array = array.view(np.uint8)
        array = array if array.max() < 2 else np.minimum(array, 1)
    elif array.dtype == np.uint8 and array.min() >= ord("*"):  # letters, as `to_cells` gives them
        array = array.view("S1")
    # Small numbers and single letters are their own codes. Sorting out the values is far slower.
    letters = {"S": "u1", "U": f"{array.dtype.byteorder}u4"}.get(array.dtype.kind)
    points = array.view(letters) if letters else array
    if (
        points.shape == array.shape
        and -128 <= (low := points.min()) <= (high := points.max()) < 128
    ):
        small = points.view(np.int8) if points.itemsize == 1 else points.astype(np.int8)
        if array.dtype.kind != "f" or (small == points).all():
            ends = int(low), int(high)
            used = (n for n in range(ends[0], ends[1] + 1) if n in ends or n in small)
            marks = {n % 256: _mark(chr(n).strip("\0") if letters else n) for n in used}
            return small.view(np.uint8), marks
    if len(values := np.unique(array)) > 256:
        raise FormatError(f"it has {len(values)} different values, too many to be marks")
    return values.searchsorted(array).astype(np.uint8), dict(enumerate(map(_mark, values.tolist())))


def _mark(value: object) -> str:
    return mark_of(value.decode("latin-1") if isinstance(value, bytes) else str(value))


def _array(data: bytes) -> Any:
    """It shares its memory with `data`, as a copy would take as long as all the rest."""
    from tokenize import TokenError

    import numpy as np

    stream, npy = io.BytesIO(data), np.lib.format
    # NumPy parses the header as Python, and lets the parser's errors and warnings out.
    broken = ValueError, TypeError, LookupError, SyntaxError, TokenError
    too_large = OverflowError, MemoryError, RecursionError
    try:
        with warnings.catch_warnings(action="ignore"):
            is_first = npy.read_magic(stream) == (1, 0)
            read_header = npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0
            shape, by_columns, dtype = read_header(stream)
        if dtype.hasobject:
            raise ValueError("it holds pickled objects, and is read with allow_pickle=False")
        array = np.ndarray(shape, dtype, data, stream.tell(), order="F" if by_columns else "C")
    except (*broken, *too_large) as error:
        raise FormatError(f"not a readable .npy file: {error!s:.100}") from None
    if stream.tell() + array.nbytes < len(data):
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
