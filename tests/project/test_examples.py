import re
import runpy

import numpy as np
import pytest

import fastmines
from tests.positions import guess_views
from tests.support import ROOT, python

PSEQ = ROOT / "examples" / "pseq.py"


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
        moves = [divmod(at, 16) for at in saved["best"][:20]]
    assert moves == [fastmines.analyze(view, 40, strategy="deep").best for view in views[:20]]
    assert len({view.tobytes() for view in views}) == len(views) > 50
    np.testing.assert_allclose(chances, fastmines.probabilities(views, 40))
    assert not (chances == 0).any()
    assert (fastmines.count_adjacent(mines) == views)[views >= 0].all()


def test_an_agent_learns_from_the_environment_and_is_compared():
    pytest.importorskip("gymnasium")
    done = python(ROOT / "examples" / "train_agent.py", 500, env={"OMP_NUM_THREADS": "1"})
    assert done.returncode == 0, done.stderr
    assert float(re.search(r"agent +2,000 +([\d.]+)%", done.stdout)[1]) > 5  # untrained, none


def gain_of(*arguments, cwd=ROOT):
    done = python(ROOT / "examples" / "measure_gain.py", *arguments, cwd=cwd)
    assert done.returncode == 0, done.stderr
    return map(float, re.search(r"([-+.\d]+) ± ([.\d]+)", done.stdout).groups())


def test_the_measured_gain_is_the_known_gap_between_greedy_and_lookahead():
    gain, margin = gain_of("lookahead", "greedy", "--games", 1200)
    assert margin < 0.9
    assert gain == pytest.approx(41.06 - 38.72, abs=1.5 * margin)


def test_the_gain_of_a_users_guesser_is_what_playing_shows(tmp_path):
    riskiest = "(p.probabilities % 1).reshape(len(p), -1)"
    source = f"import numpy\ndef rash(p): return numpy.nanargmax({riskiest}, axis=1)"
    (tmp_path / "mine.py").write_text(source)
    gain, margin = gain_of("mine:rash", "greedy", "--spec", 8, 8, 10, "--games", 1000, cwd=tmp_path)
    rash = fastmines.guesser(runpy.run_path(str(tmp_path / "mine.py"))["rash"])
    played = fastmines.compare(fastmines.Spec(8, 8, 10), 20_000, [rash, "greedy"], seed=1)
    assert gain == pytest.approx(100 * played.gain("rash", "greedy").mean, abs=1.5 * margin)
    assert margin < -gain / 5


def pseq_by_analysing(view, mines):
    """The cells that the rule leaves, from an analysis of each number at each safest cell."""
    analysis, scores = fastmines.analyze(view, mines), {}
    risks = analysis.probabilities
    for cell in map(tuple, np.argwhere(risks < np.nanmin(risks) + 1e-9)):
        later, chances, score = view.copy(), analysis.outcomes(cell), np.zeros(3)
        for later[cell] in np.flatnonzero(chances):
            safe, chance = len(fastmines.analyze(later, mines).safe), chances[later[cell]]
            score += chance * np.array([safe > 0, safe, -np.log(chance)])
        scores[cell] = score.round(8).tolist()
    return [cell for cell in scores if scores[cell] == max(scores.values())]


def test_pseq_follows_its_rule():
    pseq, views = runpy.run_path(str(PSEQ))["pseq"], guess_views(fastmines.Spec(6, 6, 8), 15)
    moves = pseq(fastmines.Positions.from_views(views, 8))
    for view, move in zip(views, moves, strict=True):
        assert divmod(move, 6) in pseq_by_analysing(view, 8)


@pytest.mark.slow
def test_pseq_has_its_published_win_rate():
    result = fastmines.simulate(
        "expert", 60_000, strategy=runpy.run_path(str(PSEQ))["pseq"], seed=1
    )
    assert result.win_rate == pytest.approx(0.3962, abs=0.004)  # the 95% interval
