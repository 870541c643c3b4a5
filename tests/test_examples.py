import numpy as np

import fastmines
from tests.support import ROOT, python


def test_an_idea_is_compared_with_greedy():
    done = python(ROOT / "examples" / "compare_idea.py", 300)
    assert done.returncode == 0, done.stderr
    greedy = fastmines.simulate("expert", 300, seed=1)
    assert done.stdout.splitlines()[1].split()[:3] == ["greedy", "300", f"{greedy.win_rate:.2%}"]
    assert "seek_openings over greedy" in done.stdout
    assert " game 0 from (0, 0)" in done.stdout


def test_a_training_set_has_distinct_guesses_and_true_labels(tmp_path):
    done = python(ROOT / "examples" / "training_set.py", tmp_path / "set.npz", 200)
    assert done.returncode == 0, done.stderr
    with np.load(tmp_path / "set.npz") as saved:
        views, chances, mines = saved["views"], saved["chances"], saved["mines"]
    assert len({view.tobytes() for view in views}) == len(views) > 50
    np.testing.assert_allclose(chances, fastmines.probabilities(views, 40))
    assert not (chances == 0).any()
    assert (fastmines.count_adjacent(mines) == views)[views >= 0].all()
