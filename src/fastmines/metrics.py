"""How much clicking a layout takes."""

from typing import Any, Generic, NamedTuple, TypeVar, overload

import numpy as np

from fastmines._core.arrays import as_layouts
from fastmines._core.pickling import portable
from fastmines._core.types import Counts, LayoutLike, OneLayoutLike, StackLike
from fastmines._kernel.metrics.bbbv import measure_layout, measure_stack
from fastmines._kernel.metrics.zini import zini_stack

_Figure = TypeVar("_Figure", int, Counts)


class Metrics(NamedTuple, Generic[_Figure]):
    """Each field is an int for a layout, and an array of them for a stack."""

    bbbv: _Figure
    """3BV: the fewest left clicks that clear the board."""
    openings: _Figure
    """Connected groups of cells with no neighbouring mine."""
    islands: _Figure
    """Connected groups of numbers that touch no opening."""

    def __reduce__(self: Any) -> tuple[Any, ...]:
        return type(self), tuple(map(portable, self))

    def __copy__(self: Any) -> Any:
        return self


@overload
def measure(layout: OneLayoutLike) -> Metrics[int]: ...  # type: ignore[overload-overlap]
@overload
def measure(layout: StackLike) -> Metrics[Counts]: ...
@overload
def measure(layout: LayoutLike) -> Metrics[int] | Metrics[Counts]: ...
def measure(layout: LayoutLike) -> Metrics[int] | Metrics[Counts]:
    """The 3BV, openings and islands of a layout, or of each in a stack."""
    layouts = as_layouts(layout)
    if layouts.ndim == 2:
        return Metrics._make(measure_layout(layouts))
    table = np.empty((len(layouts), len(Metrics._fields)), np.int64)
    measure_stack(layouts, table)
    return Metrics(*table.T.copy())


@overload
def zini(layout: OneLayoutLike) -> int: ...  # type: ignore[overload-overlap]
@overload
def zini(layout: StackLike) -> Counts: ...
@overload
def zini(layout: LayoutLike) -> int | Counts: ...
def zini(layout: LayoutLike) -> int | Counts:
    """Greedy ZiNi, the actions needed with flags and chords: an int, or an array for a stack."""
    layouts = as_layouts(layout)
    actions = np.empty(len(layouts) if layouts.ndim == 3 else 1, np.int64)
    zini_stack(layouts, actions)
    return actions if layouts.ndim == 3 else int(actions[0])
