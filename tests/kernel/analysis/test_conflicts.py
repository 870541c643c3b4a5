"""The numbers that prove a cell, and those that make a position impossible."""

import io
import math
import pickle
import random
from itertools import permutations

import numpy as np
import pytest

from fastmines import (
    EXPLODED,
    FLAG,
    HIDDEN,
    ImpossiblePosition,
    Proof,
    analyze,
    probabilities,
    simulate,
)
from tests.core.pickles import OldestNumPy
from tests.positions import guess_views, small_positions
from tests.reference.conflicts import is_least_conflict

pytestmark = pytest.mark.every_backend


def fault_in(view, mines, **options):
    try:
        analyze(view, mines, **options)
    except ImpossiblePosition as error:
        return error
    return None


def test_a_proof_suffices_and_none_of_it_can_go():
    kinds = set()
    for view, mines in small_positions(60):
        analysis = analyze(view, mines)
        for cell in [*analysis.safe[::2], *analysis.mines[::2]]:
            proof, opposite = analysis.proof(cell), {cell: int(cell in analysis.safe)}
            total = mines if proof.total else None
            assert is_least_conflict(view.tolist(), proof.numbers, total, opposite)
            assert proof.minimal
            kinds.add((proof.total, min(len(proof.numbers), 3)))
    assert len(kinds) >= 6


def cells_that_two_numbers_prove(view):
    numbers = [(row, col) for row, col in np.argwhere(view > 0).tolist()]
    closed = [(row, col) for row, col in np.argwhere(view == HIDDEN).tolist()]
    around = {one: {cell for cell in closed if math.dist(one, cell) < 2} for one in numbers}
    for small, large in permutations(numbers, 2):
        if view[large] - view[small] == len(around[large] - around[small]):
            yield from around[small] ^ around[large]


def test_where_two_numbers_suffice_a_proof_takes_no_more():
    lengths = []
    for replay in map(simulate("beginner", 40, seed=2, first_click="opening").replay, range(40)):
        for analysis in map(replay.analysis, range(0, len(replay.moves), 4)):
            cells = set(cells_that_two_numbers_prove(analysis.view))
            lengths += [len(analysis.proof(cell).numbers) for cell in cells]
    assert set(lengths) == {1, 2}


def test_a_conflict_is_one_and_none_of_it_can_go():
    rng, totals = random.Random(1), []
    for view, mines in small_positions(150):
        view[rng.randrange(len(view)), rng.randrange(4)] = rng.randint(0, 3)
        if error := fault_in(view, mines):
            totals.append(error.total)
            assert is_least_conflict(view.tolist(), error.cells, mines if error.total else None)
            assert error.minimal
    assert 5 < sum(totals) < len(totals) - 5


def test_a_typo_in_an_expert_position_is_always_among_the_cells():
    rng, sizes = random.Random(2), []
    for view in guess_views("expert", 60):
        typo = tuple(rng.choice(np.argwhere(view > 0).tolist()))
        view[typo] += rng.choice([-1, 1]) if view[typo] < 8 else -1
        if error := fault_in(view, 99):
            assert typo in error.cells
            sizes.append(len(error.cells))
    assert len(sizes) > 50
    assert np.median(sizes) <= 3


@pytest.mark.parametrize(
    ("view", "mines", "grounds"),
    [
        ([[HIDDEN, 0]], 0, "the 0 at (0, 1)"),
        ([[HIDDEN, HIDDEN]], 0, "the mine total"),
        ([[1, HIDDEN, 1, HIDDEN]], 1, "the 1 at (0, 0) and the 1 at (0, 2)"),
        ([[HIDDEN, 1, HIDDEN, HIDDEN]], 1, "the 1 at (0, 1) and the mine total"),
        (
            [[HIDDEN] + [HIDDEN, 1, HIDDEN] * 6],
            6,
            "the 1 at (0, 2), the 1 at (0, 5), the 1 at (0, 8), 3 more numbers and the mine total",
        ),
    ],
)
def test_the_reason_names_the_numbers(view, mines, grounds):
    assert analyze(view, mines).reason == f"It is proved safe by {grounds}."


def test_a_flag_needs_its_proof_unless_it_is_trusted():
    view = [[1, FLAG, 1, HIDDEN, HIDDEN, 1, EXPLODED]]
    doubting, trusting = analyze(view, 2), analyze(view, 2, trust_flags=True)
    assert doubting.proof((0, 1)) == Proof([(0, 0)], False)
    assert doubting.proof((0, 3)).numbers == [(0, 0), (0, 2)]
    assert doubting.proof((0, 4)).numbers == [(0, 5)]
    assert trusting.proof((0, 1)) == Proof([], False)
    assert trusting.proof((0, 3)).numbers == [(0, 2)]
    assert fault_in([[FLAG, 0]], 1, trust_flags=True).cells == [(0, 1)]


def test_past_the_budget_a_proof_suffices_but_says_that_it_may_have_spare_numbers():
    units = 5000
    proof = analyze([[HIDDEN] + [HIDDEN, 1, HIDDEN] * units], units).proof((0, 0))
    assert (len(proof.numbers), proof.total, proof.minimal) == (units, True, False)


@pytest.mark.parametrize(
    ("cell", "error", "message"),
    [
        ((0, 0), ValueError, r"\(0, 0\) is not proved: its risk is 50.0%"),
        ((0, 1), ValueError, "open already"),
        ((0, 4), IndexError, "outside"),
        (3, TypeError, "a cell is"),
    ],
)
def test_only_a_proved_cell_has_a_proof(cell, error, message):
    with pytest.raises(error, match=message):
        analyze([[HIDDEN, 1, HIDDEN, HIDDEN]], 1).proof(cell)


def test_a_conflict_outlives_its_view_and_pickles_by_public_names():
    views = np.int8([[[1, HIDDEN, 1]], [[1, HIDDEN, 0]]])
    with pytest.raises(ImpossiblePosition, match="view 1") as caught:
        probabilities(views, 1)
    views[:] = 0
    data = pickle.dumps(caught.value)
    for error in (caught.value, OldestNumPy(io.BytesIO(data)).load()):
        assert (error.cells, error.total) == ([(0, 0), (0, 2)], False)
        assert str(error) == str(caught.value)


def test_a_total_that_cannot_fit_conflicts_with_no_number():
    for mines in (3, 4):
        error = fault_in([[HIDDEN, 1, HIDDEN]], mines)
        assert (error.cells, error.total, error.minimal) == ([], True, True)
