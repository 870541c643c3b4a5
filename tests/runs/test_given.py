import numpy as np
import pytest

from fastmines import (
    EXPLODED,
    FLAG,
    HIDDEN,
    Game,
    Spec,
    Status,
    analyze,
    deal,
    guesser,
    simulate,
    solve,
)
from tests.strategies import first_hidden, noisy, safest


@pytest.mark.every_backend
@pytest.mark.parametrize("strategy", ["greedy", "lookahead", safest, first_hidden])
def test_dealt_layouts_get_the_records_of_simulate(strategy):
    spec, options = Spec(7, 33, 30), {"seed": 5, "first_click": "any", "start": (2, 3)}
    expected = simulate(spec, 60, strategy=strategy, records=True, **options).records
    found = solve(deal(spec, 60, **options), (2, 3), strategy=strategy)
    np.testing.assert_array_equal(found, expected, strict=True)


def test_no_guess_layouts_are_cleared_each_from_its_own_start():
    starts = [(0, 0), (4, 4), (8, 3)] * 4
    layouts = [deal("beginner", seed=n, start=at, no_guess=True) for n, at in enumerate(starts)]
    for stack in (layouts, np.stack(layouts), iter(layouts)):
        records = solve(stack, np.array(starts))
        assert records["won"].all()
        assert not records["guesses"].any()
    assert solve(layouts, starts[::-1])["guesses"].any()


def test_layouts_may_differ_in_size_and_in_mines():
    seen = []

    @guesser
    def noting(positions):
        seen.extend((index, positions.mines) for index in positions.indices.tolist())
        return safest(positions)

    layouts = [["001"], [[0, 1], [0, 0]], [[0, 1], [1, 0]], ["ME"]]
    records = solve(layouts, (0, 0), strategy=noting)
    assert records.tolist() == [(0, 1, 0, 2, 1), (1, 0, 1, 1, 3), (2, 0, 1, 1, 2), (3, 0, 0, 0, 1)]
    assert seen == [(1, 1), (2, 2)]
    assert solve(layouts, (0, 0)).tolist() == records.tolist()


def test_one_layout_gives_one_record_and_none_gives_none():
    for layout in (["001"], [[0, 0, 1]], np.array([[0, 0, 1]]), [list("EEM")]):
        assert solve(layout, (0, 0))["won"].tolist() == [True]
    assert len(solve([], (0, 0))) == len(solve(np.zeros((0, 3, 3)), (0, 0))) == 0


@pytest.mark.parametrize(
    ("layouts", "start", "error", "message"),
    [
        ([["000"], ["01"]], (0, 2), IndexError, "start of layout 1: .* outside the 1x2"),
        ([["000"], ["001"]], [(0, 0)] * 3, ValueError, "one for each of 2 layouts, not 3"),
        (["001"], (0.5, 0), TypeError, "integers"),
        (["001"], None, TypeError, "a cell is"),
        ([["001"], ["111"]], (0, 0), ValueError, "layout 1 has no safe cell"),
        (np.zeros((1025, 1024), bool), (0, 0), ValueError, "the solver takes at most"),
    ],
)
def test_bad_input_is_named(layouts, start, error, message):
    with pytest.raises(error, match=message):
        solve(layouts, start)


def played_on(layout, view, start, choose):
    game = Game.from_layout(layout)
    for cell in [*np.argwhere(view >= 0), *([start] if start else [])]:
        game.reveal(cell)
    while game.status is Status.PLAYING:
        game.reveal(choose(game.view, int(layout.sum())))
    return game.status is Status.WON, (game.view >= 0).sum()


@pytest.mark.every_backend
@pytest.mark.parametrize("spec", [Spec(6, 7, 9), Spec(4, 40, 30)])
@pytest.mark.parametrize("share", [0, 0.2])
@pytest.mark.parametrize("has_start", [False, True])
def test_every_kind_of_strategy_plays_on_from_a_view(spec, share, has_start):
    layout = deal(spec, seed=3)
    game = Game.from_layout(layout)
    for cell in np.argwhere(~layout & (np.random.default_rng(3).random(spec.shape) < share)):
        game.reveal(cell)
    view = game.view
    layouts = analyze(view, spec.mines).sample(8, seed=3)
    start = tuple(np.argwhere(view < 0)[-1]) if has_start else None
    for strategy, choose in [
        ("lookahead", lambda view, mines: analyze(view, mines, strategy="lookahead").best),
        (guesser(lambda positions: positions.best()), lambda *position: analyze(*position).best),
        (first_hidden, lambda view, _: np.argwhere(view == HIDDEN)[0]),
    ]:
        records = solve(layouts, start, strategy=strategy, view=view)
        expected = [played_on(one, view, start, choose) for one in layouts]
        assert records[["won", "opened"]].tolist() == expected


@pytest.mark.parametrize("strategy", ["simple", "greedy", safest, first_hidden])
def test_a_view_that_leaves_nothing_to_guess_is_won(strategy):
    row, view = "0" * 40 + "1", [[0] + [FLAG] * 40]
    assert solve([row], None, strategy=strategy, view=view)["won"].all()
    assert solve(["01"], None, strategy=strategy, view=[[1, HIDDEN]])["won"].all()


@pytest.mark.parametrize(
    ("layouts", "start", "view", "message"),
    [
        ([["001"], ["101"]], None, [[-1, 1, -1]], r"layout 1 does not fit .* a 2 at \(0, 1\)"),
        (["010"], None, [[-1, 0, -1]], r"layout 0 does not fit the view: it has a mine at"),
        ([["001"], ["01"]], None, [[-1, 1, -1]], "layout 1 is 1x2, but the view is 1x3"),
        (["001"], (0, 1), [[-1, 1, -1]], r"\(0, 1\) is open already: give None"),
        (["001"], (0, 0), [[-1, 1, EXPLODED]], "lost already"),
        (["001"], (0, 0), np.int8([[-1, 1, -4]]), r"\(0, 2\) is -4"),
    ],
)
def test_a_view_that_does_not_serve_is_named(layouts, start, view, message):
    with pytest.raises(ValueError, match=message):
        solve(layouts, start, view=view)


def mixed_layouts():
    specs = [Spec(6, 6, 6), Spec(5, 8, 7), Spec(6, 6, 8)]
    return [deal(specs[at % 3], seed=at, start=(at % 2, 0)) for at in range(60)]


def by_index(views, indices):
    scores = np.sin(indices[:, None] + np.arange(views[0].size)) + 2
    return (scores * (views == HIDDEN).reshape(len(views), -1)).argmax(axis=1)


@pytest.mark.parametrize("strategy", ["simple", "greedy", noisy, by_index])
def test_a_layout_has_the_same_game_whatever_stands_around_it(strategy):
    layouts, starts = mixed_layouts(), [(at % 2, 0) for at in range(60)]
    records = solve(layouts, starts, strategy=strategy)
    assert records["index"].tolist() == list(range(60))
    for at, layout in enumerate(layouts):
        assert records[at] == solve([layout] * (at + 1), starts[at], strategy=strategy)[at]


def test_layouts_that_alternate_share_their_calls():
    sizes = []
    solve(mixed_layouts(), (4, 4), strategy=lambda v, i: sizes.append(len(v)) or by_index(v, i))
    assert max(sizes) > 10


@pytest.mark.parametrize(
    "strategy",
    [
        guesser(lambda positions: np.where(positions.indices == 2, 99, 1)),
        lambda views, indices: np.where(indices == 2, 99, 1),
        lambda views, indices: np.where(indices == 2, 99, 1).astype(np.uint8),
    ],
)
def test_an_error_names_the_layout_by_its_place_in_the_callers_list(strategy):
    with pytest.raises(IndexError, match="99 for game 2"):
        solve([["01", "00"], ["001"], ["00", "01"]], (0, 0), strategy=strategy)
