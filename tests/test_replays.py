import pickle

import numpy as np
import pytest

from fastmines import Game, Spec, Status, analyze, deal, guesser, replays, simulate
from tests.strategies import at_random, first_hidden, three_hidden


@pytest.mark.every_backend
@pytest.mark.parametrize(
    "strategy", ["simple", "greedy", "lookahead", "deep", at_random, first_hidden, three_hidden]
)
@pytest.mark.parametrize("spec", [Spec(6, 7, 7), Spec(3, 35, 12), Spec(19, 4, 9)])
def test_a_replay_is_the_recorded_game(spec, strategy):
    options = {"seed": 2, "first_click": "any", "start": (1, 2)}
    result = simulate(spec, 15, strategy=strategy, index=3, records=True, **options)
    for index, won, guesses, opened, _ in result.records.tolist():
        replay, game = result.replay(index), Game(spec, index=index, **options)
        for at, (cell, guess, risk) in enumerate(replay.moves):
            assert (replay.view(at) == game.view).all()
            analysis = replay.analysis(at)
            assert risk == pytest.approx(analysis.probabilities[cell])
            assert guess == (risk > 0) or (guess and strategy == "simple")
            if guess and strategy in ("greedy", "lookahead", "deep"):
                assert cell == analysis.best
            assert game.reveal(cell)
        assert (replay.view() == game.view).all()
        assert (replay.layout == game.layout).all()
        assert game.status is (Status.WON if won else Status.LOST)
        assert (replay.won, (game.view >= 0).sum()) == (won, opened)
        assert guesses in (-1, sum(move.guess for move in replay.moves))
        assert replay.survival == pytest.approx(np.prod([1 - move.risk for move in replay.moves]))
        assert list(replay.verdicts()) == [at for at, move in enumerate(replay.moves) if move.guess]


@pytest.mark.parametrize("strategy", ["greedy", "lookahead", "deep"])
def test_a_strategy_finds_its_own_guesses_sound_and_not_those_of_a_worse_one(strategy):
    def verdicts(player):
        replays = map(simulate("beginner", 30, strategy=player, seed=1).replay, range(30))
        return {verdict for replay in replays for verdict in replay.verdicts(strategy).values()}

    assert verdicts(strategy) == {"sound"}
    assert verdicts("simple") == {"sound", "worse", "needless"}


def test_verdicts_check_their_strategy_even_with_no_guess():
    with pytest.raises(ValueError, match="strategy"):
        simulate(Spec(2, 2, 0), 1).replay(0).verdicts("simple")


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


def test_a_long_board_is_solved_only_for_its_guesses(monkeypatch):
    result = simulate(Spec(10, 2000, 2000), 5, seed=1, first_click="opening", records=True)
    record, solves = result.records[result.records["opened"].argmax()], []
    weigh = replays.weigh
    monkeypatch.setattr(replays, "weigh", lambda *position: solves.append(1) or weigh(*position))
    replay = result.replay(record["index"])
    assert (replay.view() >= 0).sum() == record["opened"] > 10_000
    assert len(solves) == record["guesses"]
