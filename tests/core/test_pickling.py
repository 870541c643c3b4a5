"""New pickles open under every NumPy, and name no private module."""

import copy
import io
import pickle
from dataclasses import replace

import numpy as np
import pytest

from fastmines import (
    Batch,
    Game,
    Positions,
    Solution,
    analyze,
    compare,
    deal,
    measure,
    simulate,
    survey,
)
from fastmines.recordings import parse_recordings
from tests.core.pickles import OldestNumPy
from tests.formats.replays import played
from tests.strategies import noisy


def analysis_with_candidates():
    analysis = analyze([[-1, -1, -1], [-1, 1, -1]], 1, strategy="deep")
    assert analysis.candidates
    return analysis


HOLDERS = {
    "Analysis": analysis_with_candidates,
    "Batch": lambda: Batch("beginner", 2, start=(4, 4)),
    "Comparison": lambda: compare("beginner", 5, ["simple", "greedy"], records=True),
    "Game": lambda: Game("beginner", start=(4, 4)),
    "Metrics": lambda: measure(deal("beginner", 3)),
    "Positions": lambda: Positions.from_views([[1, -1]], 1),
    "Recording": lambda: parse_recordings(played(["..*"], [("open", (0, 0))]))[0],
    "Replay": lambda: simulate("beginner", 1, seed=1).replay(0),
    "Result": lambda: simulate("beginner", 5, records=True),
    "Result of a function": lambda: replace(
        simulate("beginner", 5, strategy=noisy), _identity=None
    ),
    "Solution": Solution,
    "Survey": lambda: survey("beginner", 5),
}


def contents(value):
    """Everything in it, as plain values."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, Game | Batch):
        return value.__getstate__()
    if isinstance(value, dict):
        return {name: contents(item) for name, item in value.items()}
    if isinstance(value, tuple | list):
        return [contents(item) for item in value]
    return contents(vars(value)) if hasattr(value, "__dict__") else value


@pytest.mark.parametrize("name", HOLDERS)
def test_pickles_open_under_the_oldest_numpy_and_copies_are_whole(name):
    original = HOLDERS[name]()
    for protocol in range(2, pickle.HIGHEST_PROTOCOL + 1):
        opened = OldestNumPy(io.BytesIO(pickle.dumps(original, protocol))).load()
        assert (type(opened), contents(opened)) == (type(original), contents(original))
    assert contents(copy.copy(original)) == contents(copy.deepcopy(original)) == contents(original)


def test_unpickled_arrays_can_be_written_to():
    records = pickle.loads(pickle.dumps(simulate("beginner", 5000, records=True))).records
    records["index"] += 1
    assert records["index"][-1] == 5000


def test_new_pickles_name_no_private_module():
    pytest.importorskip("gymnasium")
    from fastmines.env import MinesweeperEnv, MinesweeperVectorEnv

    comparison = compare("beginner", 5, ["greedy", noisy])
    for value in (comparison, MinesweeperEnv(), MinesweeperVectorEnv(2)):
        assert b"fastmines._" not in pickle.dumps(value)
        assert type(pickle.loads(pickle.dumps(value))) is type(value)
