"""Fits the two networks of the `deep` strategy, and writes their weights into the package.

    python tools/fit_deep.py

Seeded games give positions, and rollouts value the cells that `deep` would shortlist in each. A
network then learns what the differences between those values add to the first scores. The weights
that `deep` has now play no part. docs/internals/deep.md has more.
"""

import argparse
from pathlib import Path

import numpy as np
from fitting.labels import SEED, Labels, labels_for
from fitting.training import Samples, fit

from fastmines import Spec
from fastmines._kernel.analysis.fitting import Shortlister
from fastmines._kernel.strategy.network import FILE

GAMES = [
    (Spec(16, 30, 99), "safe", 330_000),
    (Spec(16, 30, 99), "opening", 100_000),
    (Spec(16, 16, 40), "safe", 200_000),
    (Spec(9, 9, 10), "safe", 100_000),
    (Spec(8, 8, 10), "safe", 100_000),
    (Spec(24, 30, 148), "safe", 25_000),
    (Spec(24, 30, 180), "safe", 3000),
    (Spec(6, 6, 8), "safe", 20_000),
    (Spec(6, 6, 5), "safe", 20_000),
    (Spec(5, 5, 5), "safe", 20_000),
]
LENGTHS = [1, 3]  # of the lines that each network follows
PATCH = 49
PATCH_SCALES = np.repeat([1, 1, 0.25], PATCH)  # of walls, numbers and risks, whatever their spread


def kept_labels(spec, first_click, games, folder):
    """The labels take nearly all of the time, so a folder may keep them for another fit."""
    if folder is None:
        return labels_for(spec, first_click, games)
    path = folder / f"{spec.rows}x{spec.cols}-{spec.mines}-{first_click}-{games}.npz"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        np.savez(path, **labels_for(spec, first_click, games)._asdict())
    with np.load(path) as kept:
        return Labels(**kept)


def samples_of(spec, labels, length):
    shortlister, sights, scores, sizes = Shortlister(*spec.shape), bytearray(), [], []
    for view in labels.views:
        outlooks = shortlister.outlooks(view, spec.mines, length).values()
        sizes.append(len(outlooks))
        for score, _, sight in outlooks:
            scores.append(score)
            sights += sight
    has_lines = np.array(sizes) > 0
    values = labels.values[has_lines]
    return Samples(
        np.frombuffer(sights, np.float32),
        np.array(scores),
        values[~np.isnan(values)],
        np.array(sizes, int)[has_lines],
        labels.weights[has_lines],
    )


def fit_network(labelled, length):
    parts = (samples_of(spec, labels, length) for spec, labels in labelled if len(labels.views))
    samples = Samples(*map(np.concatenate, zip(*parts, strict=True)))
    sights = samples.sights.reshape(len(samples.scores), -1)
    spreads = sights[:, len(PATCH_SCALES) :].std(axis=0, dtype=float)
    scales = np.concatenate([PATCH_SCALES, np.where(spreads > 0, spreads, 1)]).astype(np.float32)
    return fit(samples._replace(sights=sights), scales, np.random.default_rng([SEED, length]))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scale", type=float, default=1, help="on the number of games")
    parser.add_argument("--labels", type=Path, metavar="FOLDER", help="keep the labels there")
    parser.add_argument("--output", type=Path, default=FILE)
    given = parser.parse_args()
    labelled = []
    for spec, first_click, games in GAMES:
        labels = kept_labels(spec, first_click, max(round(games * given.scale), 1), given.labels)
        labelled.append((spec, labels))
        print(f"{spec}, {first_click} start: {len(labels.views):,} positions", flush=True)
    np.array([fit_network(labelled, length) for length in LENGTHS], "<f4").tofile(given.output)


if __name__ == "__main__":
    main()
