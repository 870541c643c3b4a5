"""What a release has pickled opens whole in every later one."""

import pickle
import sys

import numpy as np
import pytest

from fastmines import (
    FLAG,
    Batch,
    Game,
    Positions,
    Spec,
    Status,
    compare,
    deal,
    guesser,
    measure,
    simulate,
    survey,
)
from fastmines._kernel.strategy.choice import REVISIONS
from tests.core.pickles import load
from tests.strategies import at_random, safest
from tests.support import python


@pytest.fixture
def stored():
    return load("0.1.0")


@pytest.fixture
def more():
    pytest.importorskip("numpy", "2", reason="NumPy 1 cannot open Gymnasium's generators from 2")
    return load("0.1.0-environments")


def test_plain_values_open(stored):
    assert stored["spec"] == Spec(4, 5, 3)
    assert stored["status"] is Status.WON
    assert stored["metrics"] == measure(deal("expert", seed=1))


def test_a_game_opens_and_plays_on(stored):
    fresh = Game("beginner", seed=5, index=2, first_click="opening", start=(4, 4))
    fresh.toggle_flag((0, 8))
    game = stored["game"]
    assert (game.seed, game.index, game.view[0, 8]) == (5, 2, FLAG)
    for cell in [(row, col) for row in range(9) for col in range(9)]:
        assert game.reveal(cell) == fresh.reveal(cell)
    assert (game.view == fresh.view).all()


def test_a_game_that_was_not_dealt_deals_the_same_layout(stored):
    stored["undealt"].reveal((1, 1))
    assert (stored["undealt"].layout == deal("beginner", seed=5, start=(1, 1))).all()


def test_a_batch_opens_and_plays_on(stored):
    batch, fresh = stored["batch"], Batch("beginner", 2, seed=5, start=(4, 4))
    assert batch.step([0, 80]).tolist() == fresh.step([0, 80]).tolist()
    assert (batch.views == fresh.views).all()
    batch.reset()
    assert batch.indices.tolist() == [2, 3]


def test_runs_open_and_add_up(stored):
    options = {"strategy": "simple", "seed": 1, "records": True}
    whole = stored["result"] + simulate("beginner", 5, index=20, **options)
    assert whole == simulate("beginner", 25, **options)
    assert (whole.records == simulate("beginner", 25, **options).records).all()
    assert stored["survey"] + survey("beginner", 5, seed=1, index=20) == survey(
        "beginner", 25, seed=1
    )


def test_an_analysis_opens(stored):
    analysis = stored["analysis"]
    assert analysis.probabilities[0] == pytest.approx([1 / 3] * 3)
    assert (analysis.best, analysis.safe) == ((0, 0), [])
    assert "66.7%" in analysis.reason


def test_an_analysis_keeps_each_kind_of_reason(more):
    assert len(more["analyses"]) == 4
    for analysis, reason in more["analyses"]:
        assert analysis.reason == pickle.loads(pickle.dumps(analysis)).reason == reason


def test_a_given_layout_and_the_callers_attributes_open(more):
    game, batch = more["given game"], more["undealt batch"]
    assert (game.seed, game.start, game.label) == (None, None, "mine")
    assert game.reveal((1, 2)) == [(1, 2)]
    assert (batch.index, batch.start, batch.label) == (7, None, "mine")
    batch.step([0, 80])
    assert (batch.layouts[1] == deal("beginner", seed=5, index=8, start=(8, 8))).all()


def test_an_environment_opens_and_plays_on(more):
    from fastmines.env import MinesweeperEnv

    env, fresh = more["env"], MinesweeperEnv("beginner", win_reward=5, max_steps=7)
    fresh.reset(seed=3)
    fresh.reset()
    fresh.step(40)
    for action in np.flatnonzero(~deal("beginner", seed=3, index=1, start=(4, 4))):
        np.testing.assert_equal(env.step(action), fresh.step(action))
    np.testing.assert_equal(env.reset(), fresh.reset())


def test_a_vector_environment_opens_and_plays_on(more):
    from fastmines.env import MinesweeperVectorEnv

    envs, fresh = more["vector env"], MinesweeperVectorEnv(4, "beginner", start=(4, 4))
    fresh.reset(seed=3)
    fresh.step(np.arange(4))
    for actions in np.random.default_rng(0).integers(81, size=(30, 4)):
        np.testing.assert_equal(envs.step(actions), fresh.step(actions))


def test_runs_of_format_2_open_and_add_up():
    old, options = load("format-2"), {"seed": 1, "index": 20, "records": True}
    assert old["result"] + simulate("beginner", 5, **options) == simulate("beginner", 25, seed=1)
    assert old["survey"] == survey("beginner", 20, seed=1)
    fresh = compare("beginner", 20, ["greedy", "simple"], seed=1)
    assert old["gain"] == fresh.gain("greedy", "simple")
    if sys.version_info[:2] == (3, 11):  # a function's identity includes its bytecode
        more = compare("beginner", 5, ["greedy", safest], **options)
        assert len((old["guesser result"] + more.results["safest"]).records) == 25
        assert (old["comparison"] + more).games == 25
    assert old["guesser result"].replay(3, safest).won == old["guesser result"].records["won"][3]


def test_positions_and_their_answers_of_format_2_open():
    old = load("format-2")
    fresh = simulate("expert", 20, seed=1).replay(7)
    assert (old["replay"].won, old["replay"].view().tolist()) == (fresh.won, fresh.view().tolist())
    assert old["guesser result"].efficiency is old["replay"].clicks is None
    assert str(old["replay"]).startswith("greedy")
    assert old["replay"].analysis(0).best is not None
    assert old["analysis"].candidates[0].cell == old["analysis"].best
    assert old["positions"].noise.shape == (1, 2, 3)


def test_environments_of_format_2_open_in_a_fresh_process_and_play_on(more):
    from fastmines.env import MinesweeperEnv

    script = "import pickle; pickle.load(open('tests/pickles/format-2-environments.pickle', 'rb'))"
    assert python("-c", script).returncode == 0
    old, fresh = load("format-2-environments"), MinesweeperEnv("beginner", max_steps=7)
    fresh.reset(seed=3)
    fresh.step(40)
    np.testing.assert_equal(old["env"].step(3), fresh.step(3))
    assert old["env"].spec == fresh.spec
    assert old["vector env"].step(np.arange(4))[0].shape == (4, 9, 9)


def test_old_and_new_pickles_explain_themselves(more):
    for analysis, _ in more["analyses"]:
        assert analysis.candidates[0].cell == analysis.best
        assert analysis.outcomes(analysis.best).sum() == pytest.approx(
            1 - analysis.probabilities[analysis.best]
        )
        assert pickle.loads(pickle.dumps(analysis)).candidates == analysis.candidates


def test_analyses_of_format_3_keep_their_reasons_and_their_candidates():
    old = load("format-3")
    assert len(old["analyses"]) == 8
    for analysis, reason, candidates in old["analyses"]:
        assert analysis.reason == reason
        if any(one.basis in ("three moves", "narrow search") for one in candidates):
            # They were never stored, so today's `deep` weighs the rivals of the stored guess.
            assert analysis.candidates[0].cell == candidates[0].cell == analysis.best
            assert {one.cell for one in analysis.candidates} >= {one.cell for one in candidates[:4]}
            continue
        assert [(one.cell, one.basis) for one in analysis.candidates] == [
            (one.cell, one.basis) for one in candidates
        ]
        scores = [one.score for one in candidates]
        assert [one.score for one in analysis.candidates] == pytest.approx(scores)
    assert not old["changed analysis"].probabilities.any()
    assert old["changed analysis"].candidates[0].risk == pytest.approx(0.2)
    assert old["density analysis"].count == 3 * 2**2
    assert old["density analysis"].outcomes((0, 2)).sum() == pytest.approx(0.8)


def test_positions_of_every_format_say_whether_they_are_exact_and_keep_their_noise():
    old = load("format-3")
    assert (old["positions"].noise == old["noise"]).all()
    fresh = Positions.from_views(old["positions from views"].views, [1, 2])
    assert (old["positions from views"].noise == fresh.noise).all()
    for positions in (old["positions"], old["positions from views"], load("format-2")["positions"]):
        assert positions.exact.tolist() == [True] * len(positions)
        assert vars(positions).keys() - {"noise"} == vars(fresh).keys() - {"noise"}


def test_a_persons_replay_of_format_3_has_guesses_with_no_times():
    guesses = load("format-3-review").guesses()
    assert load("format-3-review").clicks is None
    assert [(one.cell, one.in_chord, one.seconds) for one in guesses] == [
        ((0, 1), True, None),
        ((1, 0), True, None),
        ((1, 3), False, None),
    ]


def test_runs_replays_and_errors_of_format_3_open(monkeypatch):
    monkeypatch.setitem(REVISIONS, "deep", 2)  # these few games are the same since
    old, options = load("format-3"), {"seed": 1, "strategy": "deep", "records": True}
    whole = old["result"] + simulate("beginner", 5, index=20, **options)
    assert (whole.records == simulate("beginner", 25, **options).records).all()
    assert old["guesser result"].replay(13, safest).won == old["guesser result"].records["won"][13]
    assert old["comparison"] == compare("beginner", 20, ["greedy", "simple"], seed=1)
    assert old["replay"].survival == simulate("expert", 20, seed=1).replay(7).survival
    assert (old["recording"].won, old["recording"].review().start) == (True, (0, 0))
    assert str(old["error"]).startswith("no layout fits")
    assert old["error"].cells


@pytest.mark.parametrize("name", ["0.1.0", "format-2", "format-3", "format-3-functions"])
def test_what_was_upgraded_is_saved_again_with_no_private_name(name):
    assert b"fastmines._" not in pickle.dumps(load(name))


def test_environments_of_format_3_open_in_a_fresh_process_and_hold_plain_specs(more):
    from gymnasium.envs.registration import EnvSpec

    from fastmines.env import MinesweeperEnv

    script = "import pickle; pickle.load(open('tests/pickles/format-3-environments.pickle', 'rb'))"
    assert python("-c", script).returncode == 0
    old, fresh = load("format-3-environments"), MinesweeperEnv("beginner", max_steps=7)
    fresh.reset(seed=3)
    fresh.step(40)
    expected = fresh.step(3)
    for env in (old["env"], old["made env"]):
        np.testing.assert_equal(env.step(3), expected)
        assert (type(env.spec), env.spec.max_episode_steps) == (EnvSpec, 7)
    assert old["spec"] == fresh.spec
    assert old["vector env"].step(np.arange(4))[0].shape == (4, 9, 9)
    assert b"fastmines._" not in pickle.dumps([old, more])


@pytest.mark.parametrize(
    ("name", "expression", "expected"),
    [
        ("solution", "old.updateBoard([['E', 'M']], (0, 0))", "[['1', 'M']]"),
        ("missing-total", "type(old), old", "<class 'fastmines.errors.MissingTotal'> pasted: the"),
    ],
)
def test_objects_whose_module_is_gone_open_in_a_fresh_process(name, expression, expected):
    script = f"import pickle; old = pickle.load(open('tests/pickles/format-3-{name}.pickle', 'rb'))"
    assert python("-c", f"{script}; print({expression})").stdout.startswith(expected)


def test_results_of_functions_of_format_3_are_replayed_and_added_to():
    old = load("format-3-functions")
    fresh = sum(simulate("beginner", 30, strategy=at_random, seed=1, index=at) for at in (0, 30))
    for index in range(20, 30):
        assert old["recorded"].replay(index, at_random).moves == fresh.replay(index).moves
    if sys.version_info[:2] == (3, 11):  # with no records, it has only the bytecode to go by
        more = simulate("beginner", 5, strategy=at_random, seed=1, index=60)
        for index in range(25, 65):
            assert (old["joined"] + more).replay(index).moves == (fresh + more).replay(index).moves


def test_results_of_functions_of_format_3_refuse_another_function_of_the_same_name():
    old, other = load("format-3-functions"), guesser(lambda positions: safest(positions))
    other.__module__, other.__qualname__ = at_random.__module__, at_random.__qualname__
    with pytest.raises(ValueError, match="had other code or values"):
        old["joined"].replay(3, other)
    now = simulate("beginner", 30, strategy=other, seed=1, records=True).records
    with pytest.raises(ValueError, match="differently this time"):
        old["recorded"].replay((now != old["recorded"].records).argmax(), other)


def test_replays_of_format_3_keep_their_moves_and_their_story():
    for replay, moves, story in load("format-3-functions")["replays"]:
        assert (replay.moves, str(replay)) == (moves, story)
        assert replay.survival == pytest.approx(np.prod([1 - move.risk for move in moves]))
        assert str(pickle.loads(pickle.dumps(replay))) == story
