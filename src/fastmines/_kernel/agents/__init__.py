"""Games in which the caller's code chooses the moves, or brings the layouts."""

from fastmines._kernel import path_of

__path__ = path_of(__name__)
