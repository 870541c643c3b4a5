"""Tests an idea against `greedy`: among nearly safest cells, guess where an opening is likeliest.

python examples/compare_idea.py [GAMES]
"""

import sys

import numpy as np

import fastmines


@fastmines.guesser
def seek_openings(positions):
    count, rows, cols = positions.views.shape
    risks = positions.probabilities
    safety = np.pad(1 - np.nan_to_num(risks), [(0, 0), (1, 1), (1, 1)], constant_values=1)
    # Roughly the chance of an opening: the cell and its neighbours are not really independent.
    opening = np.ones_like(risks)
    for down, across in np.ndindex(3, 3):
        opening *= safety[:, down : down + rows, across : across + cols]
    return np.nanargmin((risks - 0.05 * opening).reshape(count, -1), axis=1)


if __name__ == "__main__":
    games = int(sys.argv[1]) if sys.argv[1:] else 100_000
    comparison = fastmines.compare("expert", games, ["greedy", seek_openings], seed=1)
    print(comparison, end="\n\n")
    print(comparison.results["seek_openings"].replay(0))
