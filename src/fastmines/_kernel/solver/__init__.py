"""What a position proves, and each cell's chance of a mine."""

from fastmines._kernel import path_of

__path__ = path_of(__name__)
