"""Measures a small gap between two strategies' win rates, with far fewer games than playing needs.

    python examples/measure_gain.py deep lookahead --games 100000
    python examples/measure_gain.py pseq:pseq greedy

The first strategy plays: a built-in one, or your guesser as module:function. Wherever the second
would guess another cell, both cells are valued by rollouts of the second on the same random
layouts. Summed over a game, the differences have the gap as their mean: each is what one more move
of the first strategy adds, before the second takes over.
"""

import argparse
import pkgutil
import sys

import numpy as np

import fastmines
from fastmines._kernel.strategy.choice import SOLVER_STRATEGIES


def gains(spec, games, new, old, rollouts, **dealing):
    """For each game, an unbiased estimate of the new strategy's win rate less the old one's."""
    found = np.zeros(games)

    @fastmines.guesser
    def judged(positions):
        views, indices = positions.views.copy(), positions.indices.copy()  # `new` may change them
        others = positions.best(old)
        moves = np.asarray(new(positions)) if callable(new) else positions.best(new)
        for at in np.flatnonzero(moves != others):
            view = views[at]
            cells = [divmod(move, view.shape[1]) for move in (moves[at], others[at])]
            seed = [dealing["seed"], indices[at], (view >= 0).sum()]
            chances, _ = fastmines.analyze(view, positions.mines).rollouts(
                cells, rollouts, strategy=old, seed=np.random.default_rng(seed).integers(2**63)
            )
            found[indices[at]] += chances[0] - chances[1]
        return moves

    fastmines.simulate(spec, games, strategy=judged, **dealing)
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "new", help=f"{', '.join(SOLVER_STRATEGIES)}, or a guesser as module:function"
    )
    parser.add_argument("old", choices=SOLVER_STRATEGIES)
    parser.add_argument(
        "--spec", type=int, nargs=3, default=[16, 30, 99], metavar=("ROWS", "COLS", "MINES")
    )
    parser.add_argument("--first-click", choices=["safe", "opening"], default="safe")
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=3)
    parser.add_argument("--rollouts", type=int, default=4, help="for each of two cells")
    given = parser.parse_args()
    sys.path.append("")  # so that a guesser may lie in the current folder, as well as in this one
    new = pkgutil.resolve_name(given.new) if ":" in given.new else given.new
    spec, dealing = (
        fastmines.Spec(*given.spec),
        {"seed": given.seed, "first_click": given.first_click},
    )
    points = 100 * gains(spec, given.games, new, given.old, given.rollouts, **dealing)
    margin = 1.96 * points.std(ddof=1) / np.sqrt(len(points))
    print(f"{given.new} over {given.old}: {points.mean():+.3f} ± {margin:.3f} points (95%)")


if __name__ == "__main__":
    main()
