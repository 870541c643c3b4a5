import numpy as np
import pytest

import fastmines
from benchmarks.jobs import Job


@pytest.fixture
def game():
    """Half of its safe cells are open."""
    layout = fastmines.deal(fastmines.Spec(200, 200, 6000), seed=1)
    game = fastmines.Game.from_layout(layout)
    for cell in np.argwhere(~layout[:100]).tolist():
        game.reveal(cell)
    return game


def looked_up(table, indices):
    rows = table[indices].view(np.uint8)
    return np.pad(rows, [(0, 0), (0, 1)], constant_values=ord("\n")).tobytes().decode()


def test_a_game_prints_nearly_as_fast_as_a_lookup_table(compare, game):
    table = np.array([f"{letter} " for letter in ".12345678XF#"], "S2")
    baseline = {"a lookup table": Job(lambda: looked_up(table, game.view), game.view.size)}
    compare("str(game), 200×200", Job(lambda: str(game), game.view.size), baseline, within=5)


def test_an_analysis_prints_nearly_as_fast_as_a_lookup_table(compare, game):
    analysis = fastmines.analyze(game.view, game.spec.mines)
    table = np.array([f"{n:5}%" for n in range(101)] + [f"{n:6}" for n in range(9)], "S6")

    def plain():
        percents = np.rint(100 * analysis.probabilities)
        return looked_up(table, np.where(game.view < 0, percents, game.view + 101).astype(int))

    baseline = {"a lookup table": Job(plain, game.view.size)}
    job = Job(lambda: str(analysis), game.view.size)
    compare("str(analysis), 200×200", job, baseline, within=5)
