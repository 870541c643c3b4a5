"""Pickles that open under every NumPy.

NumPy 2 rebuilds an array with a function from a private module, and NumPy 1.26 lacks the one that
protocol 5 names.
"""

from typing import Any, Self

import numpy as np


class _Array:
    """Unpickles as the array itself, by public names alone."""

    def __init__(self, array: np.ndarray[Any, Any]) -> None:
        self.array = array

    def __reduce__(self) -> tuple[Any, ...]:
        return np.ndarray, (0,), self.array.__reduce__()[2]


def portable(value: object) -> object:
    """What to pickle in a value's place."""
    if type(value) is tuple:
        return tuple(map(portable, value))
    return _Array(value) if type(value) is np.ndarray else value


class HoldsArrays:
    """The base of each public class that has an array as an attribute."""

    def __getstate__(self) -> dict[str, Any]:
        return {name: portable(value) for name, value in vars(self).items()}

    def __copy__(self) -> Self:
        """Without this, a shallow copy would be left holding the stand-ins."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self))
        return copy
