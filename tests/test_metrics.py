import csv

import numpy as np
import pytest

from fastmines import Game, Spec, measure, zini
from tests.reference import metrics as reference
from tests.support import corpus

pytestmark = pytest.mark.every_backend


def random_stack(shape, densities):
    rng = np.random.default_rng(shape)
    return rng.random((len(densities), *shape)) < np.array(densities)[:, None, None]


@pytest.mark.parametrize(
    "shape",
    [(1, 1), (1, 70), (70, 1), (9, 9), (16, 31), (17, 31), (16, 32), (25, 57), (40, 66), (9, 64)],
)
def test_measure_matches_the_reference(shape):
    stack = random_stack(shape, [0, 1, *[0.02, 0.06, 0.12, 0.2, 0.35, 0.6] * 3])
    assert list(zip(*measure(stack), strict=True)) == [reference.measure(one) for one in stack]


@pytest.mark.parametrize("side", [15, 41])
def test_rings_within_rings_are_each_counted(side):
    distance = np.abs(np.indices((side, side)) - side // 2).max(axis=0)
    for layout in (distance % 2 == 1, distance % 2 == 0, distance % 4 == 3, distance % 5 == 0):
        assert measure(layout) == reference.measure(layout)


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (40, 1), (9, 9), (12, 20), (70, 4), (2, 300)])
def test_zini_matches_the_reference(shape):
    stack = random_stack(shape, [0, 1, 0.03, 0.1, 0.15, 0.2, 0.3, 0.6])
    assert zini(stack).tolist() == [reference.zini(layout) for layout in stack]


def test_zini_of_an_opening_that_is_worked_in_several_stretches():
    (layout,) = random_stack((150, 250), [0.0005])
    assert zini(layout) == reference.zini(layout)


def test_zini_of_a_large_board_is_the_sum_over_its_walled_rooms():
    rooms = random_stack((9, 9), [0.15] * 64)
    walled = np.pad(rooms, [(0, 0), (1, 1), (1, 1)], constant_values=True)
    whole = np.block([[*walled[row : row + 8]] for row in range(0, 64, 8)])
    assert zini(whole) == zini(walled).sum()


def test_digits_as_text_are_a_layout():
    assert measure(["010", "000"]).bbbv == 5
    assert Game.from_layout(list(csv.reader(["0,1,0", "0,0,0"]))).spec == Spec(2, 3, 1)


def test_one_layout_gives_plain_integers():
    layout = [[0, 0, 0], [0, 0, 1]]
    assert [type(value) for value in (*measure(layout), zini(layout))] == [int] * 4
    assert measure(layout)._asdict() == {"bbbv": 2, "openings": 1, "islands": 1}


def test_boards_that_people_played():
    for case in corpus("metrics.json"):
        layout = [[cell == "*" for cell in row] for row in case["rows"]]
        expected = tuple(case[name] for name in ("bbbv", "openings", "islands", "zini"))
        assert (*measure(layout), zini(layout)) == expected
