"""Turns what callers pass into the arrays that the kernel reads."""

from collections.abc import Iterable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastmines._core.limits import check_solver_size
from fastmines._core.types import Layout, LayoutLike, View
from fastmines._kernel.base.arguments import bad_view_value
from fastmines._kernel.reveal.packing import pack_letter_layout, pack_number_layout
from fastmines.errors import WrongType, WrongValue
from fastmines.views import EXPLODED, HIDDEN

AnyArray = TypeVar("AnyArray", bound=NDArray[Any])
_BOOL = np.dtype(np.bool_)


def as_layouts(source: LayoutLike) -> Layout:
    """A contiguous bool array of 2 or 3 dimensions. It may share memory with `source`."""
    if type(source) is np.ndarray and source.dtype is _BOOL and 2 <= source.ndim <= 3:
        return np.ascontiguousarray(source)
    # NumPy would take many times as long to copy plain lists as the kernel takes to read them.
    depth, first = _first_item(source)
    if type(first) is str and (depth == 1 or (depth > 1 and len(first) == 1)):
        return _mines_of_text(source, depth == 3)
    if type(first) in (int, bool, float) and depth == 2:
        return _as_mines(*pack_number_layout(source))
    array = rectangular(source, "layout")
    if array.dtype.kind in "UT" or (array.dtype.kind == "O" and _holds_text(array)):
        # The caller's own objects are read, because NumPy would turn a stray 0 into the mark '0'.
        return _mines_of_text(source if depth else array, array.ndim == 3)
    if array.ndim not in (2, 3):
        raise WrongValue(
            f"a layout has the shape (rows, cols) and a stack (n, rows, cols), not {array.shape}"
        )
    if array.dtype.kind == "b":
        return np.ascontiguousarray(array)
    if array.dtype.kind not in "iufO":
        raise WrongType(f"a layout holds booleans, 0 and 1, or board letters, not {array.dtype}")
    mines: Layout = np.ascontiguousarray(array == 1)
    wrong = ~mines & (array != 0)
    if wrong.any():
        place = first_place(wrong)
        raise WrongValue(
            f"a layout holds only 0 and 1, but {place} is {array.item(place)!r}"
            + (": for cells, pass to_board(cells)" if array.dtype == np.uint8 else "")
        )
    return mines


def as_layout(source: LayoutLike) -> Layout:
    layout = as_layouts(source)
    if layout.ndim != 2:
        raise WrongValue(f"expected one layout, not a stack of the shape {layout.shape}")
    return layout


def as_many_layouts(source: Any) -> Layout | list[Layout]:
    """A layout or a stack as a stack, or a list of layouts of any sizes as a list."""
    is_array = hasattr(source, "__array__") or isinstance(source, memoryview)
    if isinstance(source, Iterable) and not (is_array or isinstance(source, str | bytes)):
        source = list(source)
    if isinstance(source, list) and (not source or len(_shape_of(source[0], "layout")) == 2):
        return list(map(as_layout, source))
    layouts = as_layouts(source)
    return layouts if layouts.ndim == 3 else layouts[None]


def as_view(source: ArrayLike) -> View:
    """A contiguous copy."""
    array = rectangular(source, "view")
    if array.ndim != 2:
        found = f"the shape {array.shape}" if array.ndim else type(source).__name__
        raise WrongValue(f"a view is one 2-D array, such as game.view, not {found}")
    return _checked_views(array).astype(np.int8, order="C")


def as_views(source: ArrayLike, for_solver: bool = True) -> View:
    """A contiguous view or stack of views. It may share memory with `source`."""
    array = rectangular(source, "view")
    if array.ndim not in (2, 3):
        raise WrongValue(f"views have the shape (rows, cols) or (n, rows, cols), not {array.shape}")
    return np.ascontiguousarray(_checked_views(array, for_solver), np.int8)


def _checked_views(array: NDArray[Any], for_solver: bool = True) -> NDArray[Any]:
    rows, cols = array.shape[-2:]
    if not rows * cols:
        raise WrongValue(f"a view has at least one row and one column, not the shape {array.shape}")
    if array.dtype.kind not in "iuf":
        raise WrongType(f"a view holds whole numbers, such as game.view, not {array.dtype}")
    if for_solver:
        check_solver_size(rows, cols)
    if not (for_solver and array.dtype == np.int8):  # the solver checks bytes as it reads them
        wrong = (array < EXPLODED) | (array > 8)
        if array.dtype.kind == "f":
            array = np.where(np.isnan(array), HIDDEN, array)
            wrong |= array != np.trunc(array)
        if wrong.any():
            *view, row, col = place = first_place(wrong)
            error = bad_view_value(array[place], row, col)
            if view:
                error._locate(f"view {view[0]}")
            raise error
    return array


def as_mask(source: ArrayLike, games: int) -> Layout:
    mask = rectangular(source, "mask")
    if mask.dtype != np.bool_:
        raise WrongType(f"mask must be boolean, such as status != 0, not {mask.dtype}")
    if mask.shape != (games,):
        raise WrongValue(f"mask must have the shape {(games,)}, not {mask.shape}")
    return np.ascontiguousarray(mask)


def rectangular(source: object, noun: str) -> NDArray[Any]:
    try:
        return np.asarray(source)
    except ValueError as error:
        if isinstance(source, list | tuple):
            _check_alike([_shape_of(item, noun) for item in source], noun)
        raise WrongValue(f"the {noun} is not rectangular") from error


def read_only(array: AnyArray) -> AnyArray:
    """A live view that cannot be made writable again, as a plain view of an array can."""
    return cast(AnyArray, np.asarray(array.data.toreadonly()))


def first_place(where: Layout) -> tuple[int, ...]:
    return tuple(int(index) for index in np.unravel_index(where.argmax(), where.shape))


def _holds_text(array: NDArray[Any]) -> bool:
    return any(isinstance(item, str) for item in array.flat)


def _shape_of(item: object, noun: str) -> tuple[int, ...]:
    array = rectangular(item, noun)
    return (*array.shape, len(array.flat[0])) if _holds_rows_as_text(array) else array.shape


def _holds_rows_as_text(array: NDArray[Any]) -> bool:
    return array.dtype.kind in "UT" and array.size > 0 and len(array.flat[0]) > 1


def _check_alike(shapes: list[tuple[int, ...]], noun: str) -> None:
    for at, shape in enumerate(shapes):
        if shape == shapes[0]:
            continue
        sizes = ["x".join(map(str, one or (1,))) for one in (shape, shapes[0])]
        if len(shape) == len(shapes[0]) == 2:
            raise WrongValue(
                f"{noun} {at} is {sizes[0]}, but {noun} 0 is {sizes[1]}: "
                "a stack has one size, so pass them one at a time"
            ) from None
        raise WrongValue(
            f"row {at} of the {noun} has {sizes[0]} cells, but row 0 has {sizes[1]}"
        ) from None


def _first_item(source: object) -> tuple[int, object]:
    """How many lists or tuples deep the first item lies, up to three, and that item."""
    depth = 0
    while depth < 3 and isinstance(source, list | tuple) and source:
        depth, source = depth + 1, source[0]
    return depth, source


def _as_mines(packed: bytearray, rows: int, cols: int) -> Layout:
    return np.ndarray((rows, cols), _BOOL, packed)


def _mines_of_text(source: Any, is_stack: bool) -> Layout:
    """A board or a stack of them, or the digits 0 and 1."""
    if not is_stack:
        return _as_mines(*pack_letter_layout(source))
    layouts = [_mines_of_text(board, False) for board in source]
    _check_alike([layout.shape for layout in layouts], "layout")
    return np.stack(layouts)
