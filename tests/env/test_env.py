import copy
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import TimeAwareObservation

from fastmines import HIDDEN, Game, Spec, deal, one_hot, probabilities
from fastmines.env import MinesweeperEnv

NAME = "fastmines.env:Minesweeper-v0"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "options",
    [{"preset": "expert"}, {"one_hot": True, "start": (4, 4)}, {"rows": 4, "cols": 6, "mines": 3}],
)
def test_passes_gymnasiums_checks(options):
    check_env(gymnasium.make(NAME, **options).unwrapped)


def test_default_rewards_through_a_win_and_a_loss():
    env, layout = gymnasium.make(NAME, preset="beginner"), deal("beginner", seed=3).ravel()
    first, _ = env.reset(seed=3)
    view, reward, *_, info = env.step(0)
    assert reward == pytest.approx((view >= 0).sum() / 71)
    assert (first == HIDDEN).all()
    assert info["action_mask"].dtype == np.int8
    assert view.flat[env.action_space.sample(info["action_mask"])] == HIDDEN
    assert env.step(0)[1:4] == (0, False, False)
    steps = [env.step(action)[1:4] for action in np.flatnonzero(~layout)]
    assert [step for step in steps if step[0] == 1] == [(1, True, False)]
    env.reset(seed=3)
    env.step(0)
    assert env.step(layout.argmax())[1:4] == (-1, True, False)


@pytest.mark.parametrize("limit", ["max_steps", "max_episode_steps"])
def test_rewards_and_the_step_limit_can_be_set(limit):
    env = gymnasium.make(NAME, preset="expert", idle_reward=-0.5, progress_reward=0, **{limit: 2})
    env.reset(seed=0)
    assert [env.step(0)[1:4] for _ in range(2)] == [(0, False, False), (-0.5, False, True)]


def test_renders_text_and_pixels():
    for mode in ("ansi", "rgb_array"):
        env = gymnasium.make(NAME, rows=1, cols=3, mines=2, render_mode=mode)
        env.reset()
        before = env.render()
        env.step(0)
        if mode == "ansi":
            assert (before, env.render()) == ("# # #", "1 # #")
        else:
            assert (before.shape, before.dtype) == ((16, 48, 3), np.uint8)
            assert (env.render() != before).any(axis=(0, 2)).nonzero()[0].max() == 15


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize("more", [{}, {"start": (0, 0), "one_hot": True}])
@pytest.mark.parametrize("seed", [1, [7, 2**70, 7]])
def test_the_native_vector_environment_equals_gymnasiums_own(mode, more, seed):
    size = 1 if seed == 1 else len(seed)
    options = {"num_envs": size, "rows": 3, "cols": 3, "mines": 1, "max_episode_steps": 3, **more}
    native = gymnasium.make_vec(NAME, autoreset_mode=mode, **options)
    wrapped = gymnasium.make_vec(
        NAME, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **options
    )
    assert type(native).__name__ == "MinesweeperVectorEnv"
    actions = np.random.default_rng(0).integers(9, size=(400, size))
    ours, theirs = ([env.reset(seed=seed), *map(env.step, actions)] for env in (native, wrapped))
    for *_, info in [*ours, *theirs]:  # NumPy cannot compare arrays of arrays
        info["final_obs"] = list(info.get("final_obs", []))
    np.testing.assert_equal(ours, theirs)
    assert {(step[2][0], step[3][0]) for step in ours[1:]} >= {(True, False), (False, True)}


def test_only_ended_games_are_reset():
    envs = gymnasium.make_vec(NAME, num_envs=50, preset="beginner")
    envs.reset(seed=1)
    envs.step(np.zeros(50, int))
    before, _, ended, *_ = envs.step(np.full(50, 40))
    views, rewards, *_, info = envs.step(np.full(50, 40))
    assert 0 < ended.sum() < 50
    assert (views[ended] == HIDDEN).all()
    assert (views[~ended] == before[~ended]).all()
    assert not rewards.any()
    assert info["index"][ended].tolist() == list(range(50, 50 + ended.sum()))


def test_a_deep_copy_forks_the_game():
    env = gymnasium.make(NAME, preset="expert")
    env.reset(seed=1)
    env.step(0)
    np.testing.assert_equal(copy.deepcopy(env).step(479), env.step(479))


def test_trainers_find_the_action_masks_and_the_success():
    env, layout = gymnasium.make(NAME, preset="beginner"), deal("beginner", seed=3).ravel()
    env.reset(seed=3)
    view, *_, info = env.step(0)
    masks = env.get_wrapper_attr("action_masks")()
    np.testing.assert_array_equal(masks, view.ravel() == HIDDEN, strict=True)
    assert info["is_success"] is False
    assert [env.step(action) for action in np.flatnonzero(~layout)][-1][4]["is_success"] is True
    envs = gymnasium.make_vec(NAME, 2)
    assert (envs.step([0, 1])[4]["action_mask"] == envs.action_masks()).all()


@pytest.mark.every_backend
def test_a_one_hot_observation_has_a_channel_for_each_value():
    plain, hot = (
        gymnasium.make_vec(NAME, 30, preset="beginner", mines=30, one_hot=on)
        for on in (False, True)
    )
    assert plain.reset(seed=1)[0].shape + hot.reset(seed=1)[0].shape == (30, 9, 9, 30, 11, 9, 9)
    for actions in np.random.default_rng(0).integers(81, size=(9, 30)):
        views, channels = plain.step(actions)[0], hot.step(actions)[0]
        assert channels in hot.observation_space
        assert (channels == (views[:, None] == np.reshape([*range(9), -1, -3], (11, 1, 1)))).all()


@pytest.mark.parametrize("first_click", ["safe", "any"])
def test_a_game_that_its_start_ends_is_skipped(first_click):
    options = {"start": (0, 0), "first_click": first_click}
    games = [Game(Spec(5, 5, 2), seed=1, index=index, **options) for index in range(60)]
    playable = [game for game in games if not game.status]
    assert len(playable) < 60
    env = gymnasium.make(NAME, rows=5, cols=5, mines=2, **options)
    for game in playable:
        view, info = env.reset(seed=1 if game is playable[0] else None)
        assert (info["index"], view.tolist()) == (game.index, game.view.tolist())
    with pytest.raises(ValueError, match="nothing to play"):
        gymnasium.make(NAME, rows=5, cols=5, mines=0, start=(0, 0))


def first_view(env, **options):
    return env.reset(**options)[0].tolist()


def test_a_reset_can_name_its_layout():
    env = gymnasium.make(NAME, preset="expert", first_click="opening", start=(3, 3))
    game = Game("expert", seed=4, index=77, first_click="opening", start=(3, 3))
    assert first_view(env, seed=4, options={"index": 77}) == game.view.tolist()
    assert env.reset()[1]["index"] == 78
    assert first_view(env, options={"index": 77}) == game.view.tolist()
    with pytest.warns(UserWarning, match="ignores the option 'indx'"):
        env.reset(options={"indx": 77})


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_the_generator_and_its_seed_fix_the_boards(make):
    one, two = (make(NAME, preset="expert", first_click="opening", start=(3, 3)) for _ in "12")
    views = [first_view(one), first_view(one)]
    assert views == [first_view(two, seed=one.np_random_seed), first_view(two)]
    one.np_random, two.np_random = np.random.default_rng(5), np.random.default_rng(5)
    assert first_view(one) == first_view(two) != views[0]
    assert first_view(one) == first_view(two)


def test_a_seed_with_a_mask_restarts_only_those_games():
    options = {"preset": "expert", "first_click": "opening", "start": (3, 3)}
    envs, mask = gymnasium.make_vec(NAME, 3, **options), np.array([False, True, True])
    preset = options.pop("preset")

    def views(*games):
        return [Game(preset, seed=s, index=i, **options).view.tolist() for s, i in games]

    envs.reset(seed=1)
    assert first_view(envs, seed=2, options={"reset_mask": mask}) == views((1, 0), (2, 0), (2, 1))
    assert first_view(envs) == views((1, 3), (2, 2), (2, 3))
    assert first_view(envs, seed=[None, None, 5]) == views((1, 4), (2, 4), (5, 0))
    with pytest.raises(ValueError, match="a list of 3"):
        envs.reset(seed=[1, 2])


def test_wrappers_find_the_step_limit():
    for env in (gymnasium.make(NAME, max_steps=7), MinesweeperEnv(max_steps=7)):
        assert TimeAwareObservation(env).max_timesteps == 7


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_a_misspelt_option_is_named_with_the_right_ones(make):
    with pytest.raises(TypeError, match=r"'mine' is no option: the options are preset, rows"):
        make(NAME, mine=5)


@pytest.mark.parametrize(
    ("action", "error"), [(81, IndexError), (-1, IndexError), (2**70, IndexError), (1.5, TypeError)]
)
def test_a_bad_action_changes_nothing(action, error):
    env = MinesweeperEnv(max_steps=2)
    with pytest.raises(error):
        env.step(action)
    assert env.action_masks().all()
    assert not env.step(0)[3]


def test_the_spec_holds_the_limit_and_make_applies_it():
    def steps_until_truncated(env):
        env.reset(seed=0)
        return next(step for step in range(1, 2000) if env.step(0)[3])

    beginner = gymnasium.make(NAME)
    for env, limit in [
        (beginner, 162),
        (MinesweeperEnv("expert"), 960),
        (gymnasium.make(NAME, max_episode_steps=5), 5),
        (gymnasium.make(beginner.spec, preset="expert"), 162),
        (gymnasium.make(beginner.spec, preset="expert", max_episode_steps=-1), 960),
    ]:
        assert type(env.spec) is gymnasium.envs.registration.EnvSpec
        assert env.spec.max_episode_steps == steps_until_truncated(env) == limit
    assert type(beginner.spec).from_json(beginner.spec.to_json()) == beginner.spec


def test_a_change_to_the_spec_stays():
    for env in (MinesweeperEnv(), gymnasium.make(NAME), gymnasium.make(NAME).unwrapped):
        env.spec.reward_threshold = 3
        assert env.spec.reward_threshold == copy.deepcopy(env).spec.reward_threshold == 3
    assert gymnasium.spec("Minesweeper-v0").reward_threshold is None


def test_a_partial_reset_marks_only_the_games_that_it_reset():
    envs, mask = gymnasium.make_vec(NAME, 3), np.array([False, True, False])
    envs.reset(seed=0)
    info = envs.reset(options={"reset_mask": mask})[1]
    assert [info[key].tolist() for key in info if key[0] == "_"] == [mask.tolist()] * 3


@pytest.mark.parametrize("size", [None, 5])
def test_the_batch_has_the_games_that_are_observed(size):
    make = gymnasium.make if size is None else partial(gymnasium.make_vec, num_envs=size)
    env = make(NAME, one_hot=True)
    env.reset(seed=7)
    observed = env.step(40 if size is None else np.full(size, 40))[0]
    for batch in (env.unwrapped.batch, copy.deepcopy(env).unwrapped.batch):
        assert (one_hot(batch.views) == observed).all()
        assert (batch.layouts == deal("beginner", size or 1, seed=batch.seed, start=(4, 4))).all()
        np.testing.assert_array_equal(batch.probabilities(), probabilities(batch.views, 10))


@pytest.mark.parametrize(
    "action", [np.array(40), np.array([40]), np.array([[40]], np.uint8), [40], np.int32(40)]
)
def test_an_action_may_come_in_an_array_of_one(action):
    env, plain = gymnasium.make(NAME), gymnasium.make(NAME)
    env.reset(seed=1)
    plain.reset(seed=1)
    np.testing.assert_equal(env.step(action), plain.step(40))


@pytest.mark.parametrize("action", [np.array([4, 4]), (4, 4), [], np.ones(81, bool)])
def test_an_action_of_another_shape_is_told_its_own(action):
    with pytest.raises(ValueError, match=rf"one integer.*shape \({len(action)},\)$"):
        MinesweeperEnv().step(action)
