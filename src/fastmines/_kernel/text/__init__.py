"""The inner loop of the readers of text."""

from fastmines._kernel import path_of

__path__ = path_of(__name__)
