"""Measures a small gap between two strategies' win rates, with far fewer games than playing needs.

    python tools/measure_gain.py deep lookahead --games 100000 --seed 3

The first strategy plays. Wherever the second would guess another cell, both cells are valued by
rollouts of the second on the same random layouts. Summed over a game, the differences have the gap
as their mean: each is what one more move of the first strategy adds, before the second takes over.
"""

import argparse

import numpy as np
from rollout_games import STARTS, guesses_in

from fastmines import Spec, analyze
from fastmines._kernel.play.rollouts import Rollouts
from fastmines.solver import STRATEGIES


def gains(spec, new, old, first_click, seed, indices, rollouts_each):
    """For each game, an unbiased estimate of the new strategy's win rate less the old one's."""
    rollouts, moves = Rollouts(*spec.shape, old), {}
    for index in indices:
        gain = 0.0
        for turn, (view, play) in enumerate(guesses_in(rollouts, spec, first_click, seed, index)):
            cells = moves.get(view.tobytes()) or [
                analyze(view, spec.mines, strategy=name).best for name in (new, old)
            ]
            if turn < 3 and (view >= 0).sum() < 10:  # openings recur
                moves[view.tobytes()] = cells
            if cells[0] != cells[1]:
                gain += np.subtract(*rollouts.weigh(cells, rollouts_each))
            play(cells[0])
        yield gain


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("new", choices=STRATEGIES)
    parser.add_argument("old", choices=STRATEGIES)
    parser.add_argument(
        "--spec", type=int, nargs=3, default=[16, 30, 99], metavar=("ROWS", "COLS", "MINES")
    )
    parser.add_argument("--first-click", choices=STARTS, default="safe")
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=3)
    parser.add_argument("--rollouts", type=int, default=4, help="for each of two cells")
    given = parser.parse_args()
    spec, indices = Spec(*given.spec), range(given.games)
    points = 100 * np.fromiter(
        gains(spec, given.new, given.old, given.first_click, given.seed, indices, given.rollouts),
        float,
    )
    margin = 1.96 * points.std(ddof=1) / np.sqrt(len(points))
    print(f"{given.new} over {given.old}: {points.mean():+.3f} ± {margin:.3f} points (95%)")


if __name__ == "__main__":
    main()
