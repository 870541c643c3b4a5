"""Nothing that is done to a public attribute changes how a game or a batch plays."""

import copy
import dataclasses

import numpy as np
import pytest

import fastmines
from fastmines import Batch, Game, Spec, deal


def public_attributes(thing):
    return [name for name in dir(thing) if name[0] != "_" and not callable(getattr(thing, name))]


@pytest.mark.parametrize(
    "make",
    [
        lambda: Game("beginner", seed=1),
        lambda: Batch("beginner", 200, seed=1, start=(0, 0)),
        lambda: Spec(3, 3, 1),
        lambda: fastmines.simulate("beginner", 1),
        lambda: fastmines.survey("beginner", 1),
        lambda: fastmines.survey("beginner", 1).bbbv,
        lambda: fastmines.measure([[0, 1]]),
    ],
)
def test_no_public_attribute_can_be_set_or_deleted(make):
    thing = make()
    assert public_attributes(thing)
    for name in public_attributes(thing):
        with pytest.raises((AttributeError, dataclasses.FrozenInstanceError)):
            setattr(thing, name, (10**8, 0))
        with pytest.raises((AttributeError, dataclasses.FrozenInstanceError)):
            delattr(thing, name)


@pytest.mark.parametrize(
    "make", [lambda: Game("beginner", seed=1, start=(0, 0)), lambda: Batch("beginner", 2, seed=1)]
)
@pytest.mark.filterwarnings("ignore:Setting the (shape|dtype):DeprecationWarning")
def test_the_arrays_cannot_be_written_or_reshaped_under_their_owner(make):
    ours, fresh = make(), make()
    names = [name for name in public_attributes(ours) if hasattr(getattr(ours, name), "strides")]
    assert len(names) >= 2
    for name in names:
        array = getattr(ours, name)
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.flags.writeable = True
        array.shape, array.dtype = -1, np.uint8
        np.testing.assert_array_equal(getattr(ours, name), getattr(fresh, name), strict=True)


def test_the_callers_own_attributes_cannot_shadow_the_settings():
    game = Game("beginner", seed=1)
    vars(game).update(seed=2, start=(8, 8), label="mine")
    twin = copy.copy(game)
    for one in (game, twin):
        one.reveal((4, 4))
        assert (one.seed, one.start, one.label) == (1, (4, 4), "mine")
        assert (one.layout == deal("beginner", seed=1, start=(4, 4))).all()
