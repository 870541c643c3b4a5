import copy
import pickle
import random

import numpy as np
import pytest

from fastmines import EXPLODED, FLAG, HIDDEN, Game, Spec, Status, deal, update_board
from tests.reference.game import Game as PlainGame
from tests.support import RETURNS, assert_reports


@pytest.mark.every_backend
@pytest.mark.parametrize("shape", [(1, 2), (4, 4), (9, 9), (16, 30), (5, 130), (150, 3)])
def test_random_moves_match_the_reference(shape):
    rng = random.Random(str(shape))
    for seed in range(12):
        layout = deal(Spec.from_density(*shape, rng.choice([0.02, 0.1, 0.25])), seed=seed)
        game, plain = Game.from_layout(layout), PlainGame(layout)
        for _ in range(120):
            cell = rng.choice(plain.cells)
            likely = "toggle_flag" if cell in plain.mines else "reveal"
            move = rng.choice([likely] * 20 + ["chord"] * 20 + ["toggle_flag"] * 3 + ["reveal"])
            changed, returns = getattr(plain, move)(cell), rng.choice(RETURNS)
            if move == "toggle_flag":
                game.toggle_flag(cell)
            else:
                assert_reports(getattr(game, move)(cell, returns=returns), returns, changed)
            assert game.status == plain.status
        assert game.view.tolist() == plain.view()
        assert game.mines_left == len(plain.mines) - len(plain.flags)


def test_a_chord_with_a_wrong_flag_loses_and_opens_the_rest():
    game = Game.from_layout([[1, 0, 0], [0, 0, 0]])
    game.reveal((1, 1))
    game.toggle_flag((0, 1))
    assert game.chord((1, 1)) == [(0, 0), (0, 2), (1, 0), (1, 2)]
    assert game.status is Status.LOST
    assert game.view.tolist() == [[EXPLODED, FLAG, 0], [1, 1, 0]]
    assert game.to_board() == [list("XEB"), list("11B")]


def test_without_a_start_the_first_reveal_deals():
    game = Game("beginner", index=4, first_click="opening")
    game.toggle_flag((0, 0))
    assert (game.reveal((0, 0)), game.chord((1, 1)), game.layout, game.start) == (
        [],
        [],
        None,
        None,
    )
    with pytest.raises(ValueError, match="no layout yet"):
        game.to_board()
    assert (5, 6) in game.reveal((5, 6))
    expected = deal("beginner", seed=game.seed, index=4, first_click="opening", start=(5, 6))
    assert (game.layout == expected).all()
    assert (game.start, game.view[0, 0], game.view[5, 6]) == ((5, 6), FLAG, 0)


@pytest.mark.parametrize("returns", RETURNS)
def test_moves_before_the_deal_report_in_each_form(returns):
    game = Game("beginner", seed=1)
    game.toggle_flag((0, 0))
    assert_reports(game.reveal((0, 0), returns=returns), returns, [])
    assert_reports(game.chord((1, 1), returns=returns), returns, [])
    assert_reports(game.copy().reveal((8, 8), returns=returns), returns, game.reveal((8, 8)))


@pytest.mark.parametrize("move", ["reveal", "chord"])
@pytest.mark.parametrize("start", [None, (0, 0)])
def test_an_unknown_form_of_report_changes_nothing(move, start):
    game = Game("expert", seed=1, start=start)
    before = pickle.dumps(game)
    with pytest.raises(ValueError, match="returns must be one of"):
        getattr(game, move)((15, 29), returns="set")
    assert pickle.dumps(game) == before


def test_without_a_start_the_mines_must_fit_around_every_cell():
    assert Game(Spec(9, 9, 77), first_click="opening", start=(0, 0)).status is Status.WON
    with pytest.raises(ValueError, match=r"every cell.*at most 72"):
        Game(Spec(9, 9, 73), first_click="opening")


def test_a_failed_deal_changes_nothing():
    game = Game(Spec(2, 2, 1), no_guess=True)
    with pytest.raises(ValueError, match="too rare"):
        game.reveal((0, 0))
    assert (game.layout, game.start) == (None, None)


def test_it_floods_as_the_drop_in_does():
    layout = deal("intermediate", seed=3, first_click="opening")
    game = Game.from_layout(layout)
    expected = update_board(game.to_board(), (3, 3))
    game.reveal((3, 3))
    assert game.to_board() == expected


def test_its_arrays_are_live_read_only_and_its_own():
    layout = np.array([[False, True, False]])
    game = Game.from_layout(layout)
    view, layout[0, 0] = game.view, True
    game.reveal((0, 0))
    assert view.tolist() == [[1, HIDDEN, HIDDEN]]
    for array in (game.view, game.layout):
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.flags.writeable = True


@pytest.mark.parametrize(
    "clone", [Game.copy, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
@pytest.mark.parametrize("start", [None, (0, 0)])
def test_a_copy_plays_on_alone_and_alike(clone, start):
    game = Game("expert", start=start)
    game.player = "Ada"
    game.toggle_flag((9, 9))
    twin = clone(game)
    assert twin.mines_left == game.mines_left == 99 - (game.view == FLAG).sum()
    cell = tuple(np.argwhere(game.view == HIDDEN)[-1])
    changed = twin.reveal(cell)
    assert game.view[cell] == HIDDEN
    assert game.reveal(cell) == changed
    assert (repr(twin), twin.to_board(), twin.player) == (repr(game), game.to_board(), "Ada")


@pytest.mark.parametrize(("cell", "status"), [((0, 0), Status.LOST), ((0, 1), Status.WON)])
def test_a_copy_of_a_finished_game_is_finished(cell, status):
    game = Game.from_layout([[1, 0]])
    game.reveal(cell)
    twin = copy.copy(game)
    assert (twin.status, twin.seed, twin.reveal((0, 1 - cell[1]))) == (status, None, [])


def test_it_prints_what_the_player_sees():
    game = Game.from_layout([[0, 0, 1, 1, 0]])
    game.reveal((0, 0))
    game.toggle_flag((0, 2))
    assert str(game) == ". 1 F # #"
    assert game._repr_html_().count("<td") == 5
    assert game.__rich__().plain.startswith("  0 1 2 3 4 \n0 . 1 F # #")
    assert Game(Spec(500, 500, 1))._repr_html_().count("<td") == 100 * 100


@pytest.mark.parametrize("move", ["reveal", "chord", "toggle_flag"])
def test_a_bad_cell_is_refused(move):
    with pytest.raises(IndexError, match="outside"):
        getattr(Game("beginner"), move)((-1, 0))
    with pytest.raises(TypeError, match="integers"):
        getattr(Game("beginner"), move)((0.0, 0))
