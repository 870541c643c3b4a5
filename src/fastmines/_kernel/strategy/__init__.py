"""Which cell to guess in a solved position."""

from fastmines._kernel import path_of

__path__ = path_of(__name__)
