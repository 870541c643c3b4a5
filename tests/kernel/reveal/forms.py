"""The forms in which a program may keep a grid of numbers, each made from an array."""

import array
import ctypes
from fractions import Fraction

import numpy as np


def packed(values):
    """Unaligned, and with an odd stride."""
    records = np.zeros(values.shape, [("pad", "u1"), ("value", "i4")])
    records["value"] = values
    return records["value"]


def as_ctypes(values):
    return (ctypes.c_int * values.shape[1] * len(values))(*map(tuple, values.tolist()))


TYPES = ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "g", ">i4", ">f8", "O"]
FORMS = {
    **{name: lambda values, name=name: values.astype(name) for name in TYPES},
    "lists": np.ndarray.tolist,
    "floats": lambda values: values.astype(float).tolist(),
    "fractions": lambda values: [list(map(Fraction, row)) for row in values.tolist()],
    "scalars": lambda values: [list(row) for row in values],
    "rows": lambda values: list(values.copy()),
    "array rows": lambda values: tuple(array.array("h", row) for row in values.tolist()),
    "fortran": np.asfortranarray,
    "reversed": lambda values: values[::-1, ::-1].copy()[::-1, ::-1],
    "inner": lambda values: np.pad(values.astype("i1"), 1)[1:-1, 1:-1],
    "strided objects": lambda values: np.asfortranarray(values, object),
    "bytearrays": lambda values: list(map(bytearray, values.tolist())),
    "packed": packed,
    "memoryview": lambda values: values.copy().data,
    "ctypes": as_ctypes,
}

# These take rows of text, at one character a cell.
TEXT_FORMS = {
    "lists": lambda rows: list(map(list, rows)),
    **{
        name: lambda rows, name=name: np.array(list(map(list, rows)), name)
        for name in ["U1", "U2", ">U1", "S1", "S3", "O"]
    },
    "rows": lambda rows: [np.array(list(row)) for row in rows],
    "bytearrays": lambda rows: [bytearray(row, "ascii") for row in rows],
    "ctypes": lambda rows: (ctypes.c_char * len(rows[0]) * len(rows)).from_buffer_copy(
        "".join(rows).encode()
    ),
}


class Row(list):
    pass


# These take a board, and give another that `update_board` can change.
BOARD_FORMS = {
    "lists": lambda board: list(map(list, board)),
    "subclassed rows": lambda board: list(map(Row, board)),
    **{name: lambda board, name=name: np.array(board, name) for name in ["U1", "U2", ">U1", "O"]},
    "fortran": np.asfortranarray,
    "inner": lambda board: np.pad(np.array(board), 1)[1:-1, 1:-1],
    "rows": lambda board: list(np.array(board)),
}


def text_of(grid):
    """The rows of a grid in one of `TEXT_FORMS`."""
    return [
        row.decode() if isinstance(row, bytearray) else "".join(np.array(list(row)).astype(str))
        for row in grid
    ]
