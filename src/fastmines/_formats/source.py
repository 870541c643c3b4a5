"""What every reader takes: a file's bytes, and the caller's options."""

import os
import re
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from fastmines._core.checks import whole_number
from fastmines._formats.lines import decode, filled_lines, lines_under_title
from fastmines._formats.marks import NO_MARKS, Marks, checked_marks
from fastmines.errors import FormatError, WrongType

Shape = tuple[int, int]
_OPENING_LINES = 12


class Options(NamedTuple):
    marks: Marks = NO_MARKS
    key: str | None = None
    """The name of the grid to read, in an object that has several."""
    shape: Shape | None = None
    """Of each board, where a line may hold a whole one."""

    @classmethod
    def checked(cls, marks: object = None, key: object = None, shape: object = None) -> "Options":
        if not isinstance(key, str | None):
            raise WrongType(f"key must be a string, not {key!r:.60}")
        return cls(checked_marks(marks), key, None if shape is None else _checked_shape(shape))

    def given(self) -> list[str]:
        return [name for name, value in self._asdict().items() if value not in (None, NO_MARKS)]


NO_OPTIONS = Options()


def _checked_shape(shape: Any) -> Shape:
    sides = shape.tolist() if isinstance(shape, np.ndarray) else shape
    if not isinstance(sides, Sequence) or len(sides) != 2:
        raise WrongType(f"shape must be (rows, cols), not {shape!r:.60}")
    return whole_number(sides[0], "shape's rows", 1), whole_number(sides[1], "shape's cols", 1)


def suffix_of(path: str) -> str:
    return os.path.splitext(path)[1].lower()


class Source:
    def __init__(self, data: bytes, name: str = "", options: Options = NO_OPTIONS) -> None:
        self.data, self.suffix, self.options = data, suffix_of(name), options

    @cached_property
    def text(self) -> str:
        """If the file is not text, this raises a `FormatError` that says why."""
        return decode(self.data)

    @cached_property
    def text_if_any(self) -> str:
        try:
            return self.text
        except FormatError:
            return ""

    def opening(self, start: re.Pattern[str]) -> tuple[re.Match[str] | None, str]:
        """The match of a format's start with the first line under a title, and the next line."""
        lines = (line for _, line in lines_under_title(self._head, start))
        return start.match(next(lines, "")), next(lines, "")

    @cached_property
    def _head(self) -> str:
        return "\n".join(line for _, line in islice(filled_lines(self.text_if_any), _OPENING_LINES))
