"""Trails, by which a caller's function is known again.

A game's trail is two bytes: a hash of the function's moves in it, and whether it was won. A
function that leaves the same trails when its games are played again is taken for the same strategy.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastmines._core.types import Counts

Trails: TypeAlias = NDArray[np.uint16]

TRAIL = np.dtype(np.uint16)
NO_TRAILS: Trails = np.empty(0, TRAIL)
# An edit that changes one game in a hundred escapes this many games once in 23,000 times.
ENOUGH_GAMES = 1000
# A result with no records keeps this many, so that its size is bounded.
MOST_TRAILS = 2**14


def trails_of(hashes: NDArray[np.uint64], won: Counts) -> Trails:
    return (2 * hashes.view(np.int64) + won).astype(TRAIL)


def were_won(trails: Trails) -> NDArray[np.bool_]:
    won: NDArray[np.bool_] = trails % 2 == 1
    return won
