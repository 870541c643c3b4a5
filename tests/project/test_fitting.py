"""The scripts that make the weights of `deep` and `efficient`."""

import os
import runpy

import numpy as np
import pytest

from fastmines._kernel.strategy import network
from tests.support import ROOT, python


def test_a_network_learns_what_the_first_scores_leave_out():
    training = runpy.run_path(str(ROOT / "tools/fitting/training.py"))
    rng, positions, cells = np.random.default_rng(1), 20_000, 3
    sights = rng.normal(5, 2, (positions * cells, 4)).astype(np.float32)
    scores, lacking = rng.normal(0, 0.01, len(sights)), 0.005 * abs(sights[:, 0] - 5)
    values = 0.5 * np.exp(scores + lacking)
    sizes = np.full(positions, cells)
    samples = training["Samples"](sights, scores, values, sizes, np.ones(positions, int))
    weights = training["fit"](samples, np.full(4, 2, np.float32), rng)
    parts = np.split(weights, np.cumsum([5 * 64, 65 * 32]))
    layers = [part.reshape(-1, units) for part, units in zip(parts, (64, 32, 1), strict=True)]
    errors = (training["forward"](layers, sights)[-1][:, 0] - lacking).reshape(-1, cells)
    assert errors.std(axis=1).mean() < 0.1 * lacking.std()


@pytest.mark.slow
def test_a_small_fit_repeats_and_has_the_form_of_the_real_one(tmp_path):
    for name in ("one", "other"):
        python("tools/fit_deep.py", "--scale", 0.0005, "--output", tmp_path / name)
    one, other = (np.fromfile(tmp_path / name, "<f4") for name in ("one", "other"))
    assert one.nbytes == os.path.getsize(network.FILE)
    assert np.isfinite(one).all()
    assert (one == other).all()


@pytest.mark.slow
def test_a_small_fit_of_efficient_repeats_and_learns_to_save_clicks(tmp_path):
    for name in ("one", "other"):
        python("tools/fit_efficient.py", "--scale", 0.01, "--output", tmp_path / name)
    assert (tmp_path / "one").read_bytes() == (tmp_path / "other").read_bytes()
    script = (
        "import sys, fastmines\nfrom fastmines._kernel.clicks import critic\n"
        "critic.FILE = sys.argv[1]\n"
        "print(fastmines.simulate('expert', 2000, strategy='efficient', seed=1).efficiency)"
    )
    assert float(python("-c", script, tmp_path / "one").stdout) > 1.1
