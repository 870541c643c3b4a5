"""The traits of each look that `efficient` sees. `look_of` in the kernel's `scene` makes the looks.

A network is fitted to the traits, so that rare looks learn from common ones that are like them.
"""

from itertools import product

import numpy as np


def at_least(value, most):
    return [value >= step for step in range(1, most + 1)]


def of_safe_cell(cost, unknown, safe):
    may_open = (cost == 0) * 2 * 0.8**unknown
    may_chord = max(safe + 0.6 * unknown - max(cost, 1), 0) / 2
    return [1, *at_least(cost, 3), *at_least(unknown, 4), *at_least(safe, 4), may_open, may_chord]


def of_number(doubt, hidden, gain):
    saves = (doubt == 0) * max(gain - 2, 0)
    may_save = (doubt > 0) * max(gain + doubt - 2 * hidden - 3, 0) / 2
    return [1, *at_least(doubt, 3), *at_least(hidden, 2), *at_least(gain, 5), saves, may_save]


# A row for each look of a kind, in the kernel's order: flags, mines, unknown, safe, numbers.
KINDS = [
    [at_least(pairs, 2) for pairs in range(3)],
    [at_least(pairs, 3) for pairs in range(1, 4)],
    [[1, *at_least(cost, 3)] for cost in range(4)],
    [of_safe_cell(*digits) for digits in product(range(4), range(5), range(5))],
    [of_number(*digits) for digits in product(range(4), range(3), range(6))],
]
FIRST_NUMBER = sum(map(len, KINDS[:-1]))

# No two kinds share a trait.
TRAITS = np.block(
    [
        [np.array(own) if own is other else np.zeros((len(own), len(other[0]))) for other in KINDS]
        for own in KINDS
    ]
).astype(np.float32)
