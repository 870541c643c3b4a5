"""The flood, and the surfaces that it reads and paints."""

from fastmines._kernel import path_of

__path__ = path_of(__name__)
