"""Fits the weights of the `deep` strategy, and prints them for `_kernel/strategy/outlook.pyx`.

    python tools/fit_deep.py

`lookahead` plays some games. At each guess, the cells that `deep` would shortlist are valued by
`greedy` rollouts on the same random layouts. Least squares then explains the differences between
their values by the differences between their terms. The weights that `deep` has now play no part.
"""

import argparse
from collections import Counter

import numpy as np

from fastmines import Spec, analyze, guesser, simulate
from fastmines._kernel.analysis.analyst import Analyst, Question
from fastmines._kernel.strategy.outlook import WEIGHTS

SEED = 1003
GAMES = [
    (Spec(16, 30, 99), "safe", 12_000),
    (Spec(16, 30, 99), "opening", 6000),
    (Spec(16, 16, 40), "safe", 6000),
    (Spec(8, 8, 10), "safe", 3000),
]
ROLLOUTS = 24
# A position that recurs is valued again, but only so often: the fit should not hang on a few.
MOST_VISITS = 30
# These pick the shortlist and the replies: roughly, the chance to survive the next two guesses.
FIRST_WEIGHTS = dict.fromkeys(WEIGHTS, 0.0) | {
    "safety": 1.0,
    "shared risk": 1.0,
    "spared risk": 1.0,
    "reply risk": -1.0,
    "stuck": -0.03,
    "lowest risk": -0.5,
    "second risk": -0.5,
    "lone cell": -0.01,
}


def samples(spec, first_click, games):
    """For each position, its cells' terms and their values, each less its mean over the cells."""
    analyst, visits, found = Analyst(*spec.shape), Counter(), []

    @guesser
    def noting(positions):
        for view, noise in zip(positions.views, positions.noise[:, 0, 0], strict=True):
            visits[view.tobytes()] += 1
            if visits[view.tobytes()] <= MOST_VISITS and (
                terms := Question(analyst, view, spec.mines).terms(list(FIRST_WEIGHTS.values()))
            ):
                analysis = analyze(view, spec.mines)
                values, _ = analysis.rollouts(terms, ROLLOUTS, seed=int(noise * 2**53))
                table = np.array(list(terms.values()))
                # The score is a logarithm, so a term moves the value in proportion to it.
                found.append(((table - table.mean(axis=0)) * values.mean(), values - values.mean()))
        return positions.best("lookahead")

    simulate(spec, games, strategy=noting, seed=SEED, first_click=first_click)
    return found


def fit(scale):
    found = [
        sample
        for spec, first_click, games in GAMES
        for sample in samples(spec, first_click, round(games * scale))
    ]
    terms, values = map(np.concatenate, zip(*found, strict=True))
    return dict(zip(WEIGHTS, np.linalg.lstsq(terms, values, rcond=None)[0], strict=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scale", type=float, default=1, help="on the number of games")
    weights = fit(parser.parse_args().scale)
    print("WEIGHTS = {", *(f'    "{name}": {w:.3f},' for name, w in weights.items()), "}", sep="\n")
