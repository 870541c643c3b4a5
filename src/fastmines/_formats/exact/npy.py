"""NumPy's `.npy`: one grid, or a stack. An array of pickled objects is refused unread."""

import io
import warnings
from collections.abc import Sequence
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastmines._core.types import Cells, Layout
from fastmines._formats.coding import Block, check_marks, check_not_flattened, grids_of
from fastmines._formats.disk import Piece
from fastmines._formats.documents import Document
from fastmines._formats.marks import mark_of
from fastmines._formats.places import check_header
from fastmines._formats.source import Source
from fastmines.errors import FormatError


def recognise(source: Source) -> bool:
    return source.data.startswith(b"\x93NUMPY")


def read(source: Source) -> Document:
    array = _array(source.data)
    if array.ndim == 1 and source.options.shape:  # one flattened board
        array = array[None]
    if array.ndim not in (2, 3) or not array.size:
        raise FormatError(f"a grid is (rows, cols) and a stack (n, rows, cols), not {array.shape}")
    check_header(0, *(source.options.shape or array.shape[-2:]))
    codes, marks = _coded(np.ascontiguousarray(array).reshape(-1, *array.shape[-2:]))
    stacks = grids_of([Block(codes, None)], marks, source.options)
    if array.ndim == 2:  # a stack has said what its boards are
        check_not_flattened(stacks, source.options)
    check_marks(stacks)
    return Document(stacks)


def _coded(array: NDArray[Any]) -> tuple[Cells, dict[int, str]]:
    """A byte for each cell, and the mark that each byte stands for."""
    if array.dtype == np.bool_:  # any byte but 0 is true
        array = array.view(np.uint8)
        array = array if array.max() < 2 else np.minimum(array, 1)
    elif array.dtype == np.uint8 and array.min() >= ord("*"):  # letters, as `to_cells` gives them
        array = array.view("S1")
    if own := _as_own_codes(array):
        return own
    if len(values := np.unique(array)) > 256:
        raise FormatError(f"it has {len(values)} different values, too many to be marks")
    return values.searchsorted(array).astype(np.uint8), dict(enumerate(map(_mark, values.tolist())))


def _as_own_codes(array: NDArray[Any]) -> tuple[Cells, dict[int, str]] | None:
    """Small whole numbers and single letters need no sorting out, which is slow."""
    is_text = array.dtype.kind in "SU"
    numbers = _code_points(array) if is_text else array
    low, high = numbers.min(), numbers.max()
    if numbers.shape != array.shape or not -128 <= low <= high < 128:
        return None
    small = numbers.view(np.int8) if numbers.itemsize == 1 else numbers.astype(np.int8)
    if array.dtype.kind == "f" and (small != numbers).any():
        return None
    between = [value for value in range(int(low) + 1, int(high)) if value in small]
    used = {int(low), *between, int(high)}
    marks = {value % 256: _mark(chr(value).strip("\0") if is_text else value) for value in used}
    return small.view(np.uint8), marks


def _code_points(text: NDArray[Any]) -> NDArray[Any]:
    return text.view("u1" if text.dtype.kind == "S" else f"{text.dtype.byteorder}u4")


def _mark(value: object) -> str:
    return mark_of(value.decode("latin-1") if isinstance(value, bytes) else str(value))


def _array(data: bytes) -> NDArray[Any]:
    """It shares its memory with `data`, as a copy would take as long as all the rest."""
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
    if array.dtype.kind == "U" and (_code_points(array.ravel()) > 0x10FFFF).any():
        raise FormatError("its text is not Unicode")
    return array


def write(stacks: Sequence[Layout]) -> list[Piece]:
    """The header, and then the layouts' own memory."""
    if len({stack.shape[1:] for stack in stacks}) > 1:
        raise FormatError("a .npy file holds layouts of one shape: use text, json, counted or link")
    count, shape = sum(map(len, stacks)), stacks[0].shape[1:]
    facts = {
        "descr": "|b1",
        "fortran_order": False,
        "shape": (count, *shape) if count > 1 else shape,
    }
    np.lib.format.write_array_header_1_0(header := io.BytesIO(), facts)
    return [header.getvalue(), *(stack.ravel().view(np.uint8).data for stack in stacks)]
