"""Dealing layouts, and playing games on them."""

from fastmines._kernel import path_of

__path__ = path_of(__name__)
