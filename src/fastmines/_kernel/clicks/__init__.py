"""Winning in few clicks: the fewest for a known layout, and a player that saves them."""

from fastmines._kernel import path_of

__path__ = path_of(__name__)
