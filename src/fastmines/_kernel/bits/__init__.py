"""Sets of cells as bits: in a word, a vector, a tile, and a plane of any size."""

from fastmines._kernel import path_of

__path__ = path_of(__name__)
