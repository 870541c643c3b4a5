"""Saves positions in which a guess is due, labelled with exact chances and with the true mines.

    python examples/training_set.py FILE.npz [GAMES]

The first positions of games repeat: from a corner, most games begin with a lone 1 or 2. So each
view is kept only once here, or the same one would land in both a training and a test set.
"""

import sys

import numpy as np

import fastmines

PRESET, SEED = "intermediate", 1


def collect(games):
    calls = []

    @fastmines.guesser
    def recorder(positions):
        calls.append((positions.views, positions.probabilities, positions.indices))
        return np.nanargmin(positions.probabilities.reshape(len(positions), -1), axis=1)

    fastmines.simulate(PRESET, games, strategy=recorder, seed=SEED)
    views, chances, indices = map(np.concatenate, zip(*calls, strict=True))
    _, first = np.unique(views, axis=0, return_index=True)
    print(f"{len(views):,} positions, of which {len(first):,} are distinct")
    # A guesser never sees a layout, but the same seed deals it again.
    layouts = fastmines.deal(PRESET, games, seed=SEED)
    return {"views": views[first], "chances": chances[first], "mines": layouts[indices[first]]}


if __name__ == "__main__":
    np.savez_compressed(sys.argv[1], **collect(int(sys.argv[2]) if sys.argv[2:] else 10_000))
