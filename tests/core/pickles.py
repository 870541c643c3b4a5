"""The stored samples, and an unpickler that is as strict as the oldest NumPy."""

import pickle

from tests.support import ROOT


def load(name):
    return pickle.loads((ROOT / "tests" / "pickles" / f"{name}.pickle").read_bytes())


class OldestNumPy(pickle.Unpickler):
    """Knows only the names that NumPy has in every version, and none of our private modules."""

    def find_class(self, module, name):
        assert not module.startswith(("numpy.", "fastmines._")), f"{module}.{name}"
        return super().find_class(module, name)
