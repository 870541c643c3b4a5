import copy
import pickle
from collections import defaultdict
from functools import partial

import numpy as np
import pytest

from fastmines import Game, Spec, Status, analyze, compare, deal, guesser, replays, simulate
from fastmines._kernel.strategy.choice import SOLVER_STRATEGIES, STRATEGIES
from fastmines._runs.trails import MOST_TRAILS
from tests.strategies import at_random, first_hidden, safest, three_hidden


@guesser
def riskiest(positions):
    """It opens proved mines too."""
    return np.nanargmax(positions.probabilities.reshape(len(positions), -1), axis=1)


@pytest.mark.every_backend
@pytest.mark.parametrize(
    "strategy",
    [*STRATEGIES, at_random, riskiest, first_hidden, three_hidden],
)
@pytest.mark.parametrize("spec", [Spec(6, 7, 7), Spec(3, 35, 12), Spec(19, 4, 9)])
def test_a_replay_is_the_recorded_game(spec, strategy):
    options = {"seed": 2, "first_click": "any", "start": (1, 2)}
    result = simulate(spec, 15, strategy=strategy, index=3, records=True, **options)
    for index, won, guesses, opened, *_ in result.records.tolist():
        replay, game = result.replay(index), Game(spec, index=index, **options)
        for at, (cell, guess, risk) in enumerate(replay.moves):
            assert (replay.view(at) == game.view).all()
            analysis = replay.analysis(at)
            assert risk == pytest.approx(analysis.probabilities[cell])
            assert guess == (risk > 0) or (guess and strategy == "simple")
            if guess and strategy in SOLVER_STRATEGIES:
                assert cell == analysis.best
            assert game.reveal(cell)
        assert (replay.view() == game.view).all()
        assert (replay.layout == game.layout).all()
        assert game.status is (Status.WON if won else Status.LOST)
        assert (replay.won, (game.view >= 0).sum()) == (won, opened)
        assert guesses in (-1, sum(move.guess for move in replay.moves))
        assert replay.survival == pytest.approx(np.prod([1 - move.risk for move in replay.moves]))
        guesses = replay.guesses()
        assert [(one.move, one.cell, one.risk) for one in guesses] == [
            (at, move.cell, move.risk) for at, move in enumerate(replay.moves) if move.guess
        ]
        assert all(one.exact and not one.in_chord and one.seconds is None for one in guesses)
        assert replay.verdicts() == {one.move: one.verdict for one in guesses}


@pytest.mark.parametrize("strategy", SOLVER_STRATEGIES)
def test_a_strategy_finds_its_own_guesses_sound_and_not_those_of_a_worse_one(strategy):
    def verdicts(player):
        replays = map(simulate("beginner", 30, strategy=player, seed=1).replay, range(30))
        return {verdict for replay in replays for verdict in replay.verdicts(strategy).values()}

    assert verdicts(strategy) == {"sound"}
    assert verdicts("simple") == {"sound", "worse", "needless"}


@pytest.mark.parametrize("method", ["guesses", "verdicts"])
def test_verdicts_check_their_strategy_even_with_no_guess(method):
    with pytest.raises(ValueError, match="strategy"):
        getattr(simulate(Spec(2, 2, 0), 1).replay(0), method)("simple")


def test_a_guess_names_the_better_cell_and_pickles_by_public_names():
    guess = simulate("beginner", 1, seed=5, index=535).replay(535).guesses()[0]
    assert (guess.move, guess.cell, guess.verdict, guess.better) == (9, (8, 8), "worse", (8, 6))
    assert (
        guess.reason
        == "Worse: (8, 6), at 33.3% risk, had the better chance to win: 66.7% against 33.3%."
    )
    data = pickle.dumps(guess)
    assert b"fastmines._" not in data
    assert (pickle.loads(data), pickle.loads(data).reason) == (guess, guess.reason)


def test_a_game_of_a_later_group_is_replayed_with_that_group():
    result = simulate("beginner", 4500, strategy=at_random, seed=1, index=7, records=True)
    for record in result.records[result.records["guesses"] > 2][-5:]:
        replay = result.replay(record["index"])
        assert sum(move.guess for move in replay.moves) == record["guesses"]


def test_a_lost_game_tells_its_story_and_shows_its_mines():
    result = simulate("expert", 20, seed=1, records=True)
    replay = result.replay(result.records["won"].argmin())
    cell, _, risk = replay.moves[-1]
    assert str(replay).startswith(f"greedy lost game {replay.index} from (0, 0)")
    assert str(replay).endswith(f"{cell} at {risk:.1%} risk was a mine.")
    assert replay.analysis(-1).best == cell
    assert replay._repr_html_().count(">*<") == str(replay.__rich__()).count("*") == 98
    assert pickle.loads(pickle.dumps(replay)).moves == replay.moves
    with pytest.raises(IndexError, match="no move 999"):
        replay.view(999)


def test_a_pickled_result_asks_for_its_function():
    result = simulate("beginner", 5, strategy=first_hidden, seed=1)
    stored = pickle.loads(pickle.dumps(result))
    with pytest.raises(ValueError, match="pass the function"):
        stored.replay(2)
    with pytest.raises(ValueError, match=r"played by .*first_hidden, not .*three_hidden"):
        stored.replay(2, three_hidden)
    assert stored.replay(2, first_hidden).moves == result.replay(2).moves
    with pytest.raises(IndexError, match="game 5 is not in this result"):
        result.replay(5)


def test_a_strategy_that_does_not_repeat_itself_is_found_out():
    knows_layout = [deal("expert", seed=1).ravel()]

    @guesser
    def fickle(positions):
        hidden = positions.views.ravel() < 0
        return [(hidden & ~knows_layout[0]).argmax()]

    result = simulate("expert", 1, strategy=fickle, seed=1, records=True)
    knows_layout[0] = ~knows_layout[0]
    with pytest.raises(ValueError, match="differently this time"):
        result.replay(0)


def test_pictures_have_coordinates_and_a_finished_game_shows_its_mines():
    game = Game.from_layout([[0] * 10 + [1, 1]])
    game.toggle_flag((0, 0))
    assert game.to_text().splitlines() == [
        "                      1 1",
        "  0 1 2 3 4 5 6 7 8 9 0 1",
        "0 F # # # # # # # # # # #",
    ]
    assert ">*<" not in game._repr_html_()
    game.reveal((0, 10))
    assert game.to_text().endswith("0 W # # # # # # # # # X *")
    assert game.to_text(mines=False).endswith(str(game))
    assert ">*<" in game._repr_html_()
    assert ">11</th>" in game._repr_html_()


def test_the_mark_of_the_best_move_is_no_greater_than_sign():
    assert "[<1%]" in str(analyze(np.full((20, 20), -1), 1))


def test_runs_that_were_added_are_replayed_as_each_was_played():
    head, tail = (simulate("beginner", 30, strategy=at_random, seed=1, index=at) for at in (0, 30))
    for index in range(25, 45):
        part = tail if index >= 30 else head
        assert (tail + head).replay(index).moves == part.replay(index).moves


def test_a_function_with_its_own_luck_is_refused_even_without_records():
    luck = np.random.default_rng(0)

    @guesser
    def lucky(positions):
        risks = positions.probabilities + luck.random(positions.views.shape)
        return np.nanargmin(risks.reshape(len(positions), -1), axis=1)

    with pytest.raises(ValueError, match=r"does not repeat its moves.*positions\.noise"):
        simulate("beginner", 50, strategy=lucky, seed=1).replay(3)


@pytest.mark.parametrize("strategy", ["simple", "greedy", safest])
def test_the_kernel_knows_the_risks_of_a_strategy_that_counts_its_guesses(strategy, monkeypatch):
    options = {"seed": 1, "first_click": "opening", "records": True}
    result = simulate(Spec(10, 2000, 2000), 5, strategy=strategy, **options)
    record = result.records[result.records["opened"].argmax()]
    monkeypatch.delattr(replays, "unproved_moves")
    replay = result.replay(record["index"])
    assert (replay.view() >= 0).sum() == record["opened"] > 200
    assert sum(move.guess for move in replay.moves) == record["guesses"]


@pytest.mark.slow
def test_a_simulated_guess_past_the_solvers_budget_is_not_handed_over_as_exact():
    spec, options = Spec(40, 40, 640), {"seed": 0, "start": (1, 1)}
    layout, estimates = deal(spec, **options), []
    is_wanted = ~layout & (np.indices(spec.shape) % 2 == 1).all(axis=0)

    @guesser
    def scattering(positions):
        """It knows the layout, and opens a mine once it has made the position too hard."""
        (view,), (risks,) = positions.views, positions.probabilities
        if positions.exact.all():
            return [(is_wanted & (view < 0)).argmax()]
        estimates.append(risks.item(cell := (layout & (risks < 1)).argmax()))
        return [cell]

    replay = simulate(spec, 1, strategy=scattering, **options).replay(0)
    assert replay.moves[-1].risk == pytest.approx(estimates[0])
    with pytest.warns(RuntimeWarning, match="estimate"):
        assert replay.survival > 0


class Agent:
    def __init__(self):
        self.weights, self.calls = np.zeros((9, 9)), []

    @guesser
    def __call__(self, positions):
        self.calls.append(positions.indices.tolist())
        risks = positions.probabilities + self.weights
        return np.nanargmin(risks.reshape(len(positions), -1), axis=1)


def moves_or_none(result, index):
    try:
        return result.replay(index).moves
    except ValueError as error:
        if "plays differently this time" not in str(error):
            raise
        return None


@pytest.mark.parametrize("records", [False, True])
def test_a_changed_agent_replays_the_game_that_was_played_or_none(records):
    agent = Agent()
    result = compare("beginner", 60, [agent, "greedy"], seed=1, records=records).results["Agent"]
    played = [result.replay(index).moves for index in range(60)]
    agent.weights -= 1e-6 * np.arange(81).reshape(9, 9)
    now = simulate("beginner", 60, strategy=agent, seed=1)
    expected = [old if now.replay(at).moves == old else None for at, old in enumerate(played)]
    assert [moves_or_none(result, index) for index in range(60)] == expected
    assert 10 < expected.count(None) < 50


def test_each_run_of_a_sum_is_checked_by_its_own_games():
    agent = Agent()
    head = simulate("beginner", 30, strategy=agent, seed=1)
    agent.weights -= 1e-6 * np.arange(81).reshape(9, 9)
    both = head + simulate("beginner", 30, strategy=agent, seed=1, index=30)
    refused = [index for index in range(60) if moves_or_none(both, index) is None]
    assert 0 < len(refused) <= max(refused) < 30


def test_a_game_past_the_kept_trails_is_vouched_for_by_the_first_games():
    agent, last = Agent(), MOST_TRAILS + 9
    result = simulate("beginner", last + 1, strategy=agent, seed=1)
    alone = simulate("beginner", 1, strategy=agent, seed=1, index=last)
    assert result.replay(last).moves == alone.replay(last).moves
    assert len(pickle.dumps(result)) < 2 * MOST_TRAILS + 1000
    agent.weights[8, 8] = -1e-6
    assert moves_or_none(result, last) is None


def test_a_late_game_is_refused_if_only_the_start_of_the_run_repeats():
    @guesser
    def seeded_once(positions):
        risks = positions.probabilities + luck.random(positions.views.shape)
        return np.nanargmin(risks.reshape(len(positions), -1), axis=1)

    luck = np.random.default_rng(0)
    result = simulate("beginner", MOST_TRAILS + 100, strategy=seeded_once, seed=1)
    luck = np.random.default_rng(0)
    assert moves_or_none(result, MOST_TRAILS) is None


def test_a_result_knows_whether_the_object_that_is_passed_was_a_guesser():
    unmarked = partial(safest.__call__)
    result = simulate("beginner", 9, strategy=guesser(unmarked), seed=1)
    assert pickle.loads(pickle.dumps(result)).replay(5, unmarked).moves == result.replay(5).moves


def test_a_function_is_called_only_for_the_games_that_are_asked_for():
    agent, count = Agent(), MOST_TRAILS + 100
    head = simulate("beginner", count, strategy=agent, seed=1, records=True)
    tail = simulate("beginner", 5, strategy=agent, seed=1, index=count, records=True)
    both = pickle.loads(pickle.dumps(head + tail))
    assert sum(map(len, agent.calls)) == both.guesses
    agent.calls.clear()
    record = both.records[both.records["guesses"] > 1][-1]
    both.replay(record["index"], agent)
    assert agent.calls == [[record["index"]]] * record["guesses"]


@pytest.mark.parametrize("records", [False, True])
def test_a_function_that_minds_its_company_is_replayed_move_for_move(records):
    made = defaultdict(list)

    @guesser
    def noting(positions):
        for index, cell in zip(positions.indices.tolist(), at_random(positions), strict=True):
            made[index].append(divmod(cell, 9))
        return at_random(positions)

    result = simulate("beginner", 80, strategy=noting, seed=1, records=records)
    for index, guesses in copy.deepcopy(made).items():
        assert [move.cell for move in result.replay(index).moves if move.guess] == guesses


def test_a_policy_that_fails_on_a_call_of_one_game_is_replayed_in_its_group():
    def squeezing(views, indices):
        hidden = views.reshape(len(views), -1).squeeze() == -1
        return (hidden & (hidden.cumsum(axis=1) <= 80)).reshape(views.shape)

    result = simulate("beginner", 9, strategy=squeezing, seed=1)
    assert not result.replay(3).won
