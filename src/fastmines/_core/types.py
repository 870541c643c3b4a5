"""Names for the shapes of data that the API passes around."""

import os
from collections.abc import Sequence
from typing import Any, Literal, SupportsIndex, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Cell: TypeAlias = tuple[int, int]
CellLike: TypeAlias = Sequence[SupportsIndex] | NDArray[np.integer[Any]]

Board: TypeAlias = list[list[str]]
BoardLike: TypeAlias = Sequence[Sequence[str]] | NDArray[Any]
AnyBoard = TypeVar("AnyBoard", bound=BoardLike)

GridLike: TypeAlias = Sequence[Sequence[Any] | NDArray[Any]] | NDArray[Any] | memoryview
Labels: TypeAlias = Sequence[object] | NDArray[Any]

Cells: TypeAlias = NDArray[np.uint8]
ByteBuffer: TypeAlias = NDArray[Any] | memoryview

Layout: TypeAlias = NDArray[np.bool_]
# For overloads: the forms whose dimensions a type checker can tell.
OneLayout: TypeAlias = np.ndarray[tuple[int, int], np.dtype[np.bool_]]
Stack: TypeAlias = np.ndarray[tuple[int, int, int], np.dtype[np.bool_]]
OneLayoutLike: TypeAlias = np.ndarray[tuple[int, int], Any] | Sequence[Sequence[int | str]]
StackLike: TypeAlias = np.ndarray[tuple[int, int, int], Any] | Sequence[OneLayoutLike]
LayoutLike: TypeAlias = ArrayLike | BoardLike | OneLayoutLike | StackLike

View: TypeAlias = NDArray[np.int8]
Counts: TypeAlias = NDArray[np.int64]
Chances: TypeAlias = NDArray[np.float64]

# How a move reports the cells that it changed, and the report.
Returns: TypeAlias = Literal["cells", "count", "array"]
Changed: TypeAlias = list[Cell] | int | NDArray[np.int64]

# What a strategy found as it guessed: a reason, its figure, the cells that it weighed, and how many
# of those it searched. `grounds_of` in the kernel's `explanation` has the details.
Grounds: TypeAlias = tuple[str, float, Sequence[tuple[int, str, float]], int]

ClickKind: TypeAlias = Literal["open", "flag", "chord"]

# How a person made a move.
BY_HAND = np.dtype([("seconds", np.float64), ("in_chord", np.bool_)])

AnyPath: TypeAlias = str | os.PathLike[str]
