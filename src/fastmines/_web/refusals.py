"""Refusals that tell a page more than their reason."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fastmines.errors import BadInput, WrongValue


class Refusal(WrongValue):
    def __init__(self, reason: str, **details: Any) -> None:
        super().__init__(reason)
        self.details = details


@contextmanager
def about(part: str) -> Iterator[None]:
    """Name the part of a game's settings that is at fault, for a page to say in its own words."""
    try:
        yield
    except BadInput as error:
        raise Refusal(str(error), part=part) from None
