"""Checks of simple arguments. Each returns the value in its plain Python type."""

import operator
from collections.abc import Collection
from typing import Any

from fastmines.errors import WrongType, WrongValue


def whole_number(value: Any, name: str, least: int = 0, most: int | None = None) -> int:
    if type(value) is int:
        number = value
    elif isinstance(value, bool) or not hasattr(value, "__index__"):
        raise WrongType(f"{name} must be an integer, not {value!r:.60}")
    else:
        number = operator.index(value)
    if number < least:
        raise WrongValue(f"{name} must be at least {least}, not {number}")
    if most is not None and number > most:
        raise WrongValue(f"{name} must be at most {most}, not {number}")
    return number


def one_of(value: object, name: str, choices: Collection[str]) -> str:
    if isinstance(value, str) and value in choices:
        return value if type(value) is str else str(value)
    error = WrongValue if isinstance(value, str) else WrongType
    raise error(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r:.60}")


def yes_or_no(value: Any, name: str) -> bool:
    if value is True or value is False:
        return value
    if value not in (True, False):
        raise WrongType(f"{name} must be True or False, not {value!r:.60}")
    return bool(value)
