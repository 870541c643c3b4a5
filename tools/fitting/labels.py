"""Positions from seeded games, with the value of each cell that `deep` would shortlist.

Neither the games nor the values depend on the networks, so a fit never builds on an earlier one.
"""

import os
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from fastmines import analyze, guesser, simulate
from fastmines._kernel.analysis.fitting import Shortlister

SEED = 1003
SHORTLIST = 8
# It plays much as `deep` does, in a quarter of the time. A fit to `greedy` gains half as much.
STRATEGY, ROLLOUTS = "lookahead", 16
# A cell whose score is this much lower is played e times less often.
TEMPERATURE = 0.004
# A position that recurs counts as its visits to this power, and gets that many times the rollouts.
DAMPING = 0.85


class Labels(NamedTuple):
    views: np.ndarray
    weights: np.ndarray
    values: np.ndarray
    """By position, and place in the shortlist. NaN past its end."""


def visited(spec, first_click, games):
    """The shortlist of each view that has one, and how often the view came up."""
    shortlister, shortlists, visits = Shortlister(*spec.shape), {}, Counter()

    @guesser
    def exploring(positions):
        moves = positions.best("lookahead")
        for at, view in enumerate(positions.views):
            if (key := view.tobytes()) not in shortlists:
                outlooks = shortlister.outlooks(view, spec.mines, 1)
                shortlists[key] = {cell: score for cell, (score, _, _) in outlooks.items()}
            if len(scores := shortlists[key]) > 1:
                visits[key] += 1
                noise = positions.noise[at]
                luck = {cell: -TEMPERATURE * np.log(-np.log(noise[cell])) for cell in scores}
                row, col = max(scores, key=lambda cell: scores[cell] + luck[cell])
                moves[at] = row * spec.cols + col
        return moves

    simulate(spec, games, strategy=exploring, seed=SEED, first_click=first_click, workers=1)
    return shortlists, visits


def labels_for(spec, first_click, games):
    shortlists, visits = visited(spec, first_click, games)
    keys = sorted(visits)
    views = np.frombuffer(b"".join(keys), np.int8).reshape(-1, *spec.shape)
    weights = np.rint(np.array([visits[key] for key in keys]) ** DAMPING).astype(int)
    values = np.full((len(keys), SHORTLIST), np.nan, np.float32)

    def label(at):
        analysis, cells = analyze(views[at], spec.mines), list(shortlists[keys[at]])
        seed = zlib.crc32(keys[at] + STRATEGY.encode())
        found, _ = analysis.rollouts(cells, ROLLOUTS * weights[at], STRATEGY, seed)
        values[at, : len(cells)] = found

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(label, range(len(keys))))
    return Labels(views, weights, values)
