"""Figures of a layout: neighbour counts, 3BV and ZiNi."""

from fastmines._kernel import path_of

__path__ = path_of(__name__)
