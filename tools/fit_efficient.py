"""Fits the two networks of the `efficient` strategy, and writes their weights into the package.

    python tools/fit_efficient.py

In each round the player makes detours from its own games, and the networks learn what those cost.
They start from nothing, so the present weights play no part. docs/internals/clicks.md has more.
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from fitting.looks import FIRST_NUMBER, TRAITS
from fitting.training import Adam, backward, forward

from fastmines import Spec
from fastmines._core.deck import make_deck
from fastmines._kernel.clicks.critic import FILE
from fastmines._kernel.play.detours import take_detours

# With their shares of the samples. A small board teaches as much as a large one, and sooner.
BOARDS = [
    (Spec(16, 30, 99), 0.05),
    (Spec(16, 16, 53), 0.2),
    (Spec(14, 14, 31), 0.25),
    (Spec(12, 14, 35), 0.3),
    (Spec(11, 11, 31), 0.05),
    (Spec(9, 9, 10), 0.15),
]
ROUNDS = [200_000, 400_000, 800_000, 1_500_000, 2_500_000, 4_000_000, 6_000_000, 9_000_000]
SEED = 2000  # each round takes the next
EPOCHS, BATCH, RATE, DECAY = 2, 2048, 4e-3, 0.05
# Only differences between moves matter. This much of a pull keeps the best one's waste near 0.
CENTRING = 0.02

# As in the kernel's `critic`.
SEEN, STAGE_TERMS, UNITS = 21, 4, 128
STAGE_SCALE, STAGE_DIVISOR, OUTPUT_FOR_CLICK = 64, 16, 128 * 128
SAMPLE = np.dtype([("looks", "u1", (2, SEEN)), ("stage", "u1", STAGE_TERMS), ("extra", "i1")])


def detours(weights, count, seed):
    def on_board(spec, share):
        samples = np.empty(round(count * share), SAMPLE)
        take_detours(make_deck(spec, seed, "safe", None, False).dealer(), weights, samples)
        return samples

    with ThreadPoolExecutor() as pool:
        return np.concatenate(list(pool.map(on_board, *zip(*BOARDS, strict=True))))


def new_network(rng):
    inputs = SEEN * TRAITS.shape[1] + STAGE_TERMS
    first = np.vstack([rng.normal(0, inputs**-0.5, (inputs, UNITS)), np.zeros(UNITS)])
    return [first.astype(np.float32), np.zeros((UNITS + 1, 1), np.float32)]


def gradients(networks, samples):
    """Of the squared error in each detour's extra clicks."""
    looks, stages = samples["looks"].reshape(-1, SEEN), samples["stage"].repeat(2, axis=0)
    is_chord = looks[:, SEEN // 2] >= FIRST_NUMBER
    wastes, passes = np.empty(len(looks), np.float32), []
    for layers, moves in zip(networks, (~is_chord, is_chord), strict=True):
        traits = TRAITS.take(looks[moves], axis=0).reshape(-1, SEEN * TRAITS.shape[1])
        given = np.hstack([traits, stages[moves] / np.float32(STAGE_SCALE)])
        *inputs, output = forward(layers, given)
        wastes[moves] = output[:, 0]
        passes.append((layers, inputs, moves))
    best, other = wastes[::2], wastes[1::2]
    errors = other - best - samples["extra"]
    slopes = np.column_stack([CENTRING * best - errors, errors]).reshape(-1, 1) / len(samples)
    found = [backward(layers, inputs, slopes[moves]) for layers, inputs, moves in passes]
    for _, last in found:
        last[-1] = 0  # the kernel has no bias there
    return [gradient for own in found for gradient in own]


def fit(networks, samples, rng):
    steps = EPOCHS * len(samples) // BATCH + 1
    adam = Adam([layer for layers in networks for layer in layers], steps, RATE, DECAY)
    for _ in range(steps):
        adam.follow(gradients(networks, samples[rng.integers(len(samples), size=BATCH)]))


def as_bytes(first, last):
    """A unit's scale can move to its last weight, so each is scaled to fill a byte."""
    of_looks = TRAITS @ first[: -STAGE_TERMS - 1].reshape(SEEN, -1, UNITS)
    of_stage = first[-STAGE_TERMS - 1 : -1].copy()
    of_stage[0] += first[-1]  # that term is constant
    rows = np.vstack([of_looks.reshape(-1, UNITS), of_stage * STAGE_DIVISOR / STAGE_SCALE])
    outputs = last[:-1, 0] * OUTPUT_FOR_CLICK
    sizes = np.clip(np.ceil(abs(outputs * rows).max(axis=0) / 127), 1, 127)
    whole = np.vstack([rows * abs(outputs) / sizes, np.copysign(sizes, outputs)])
    return whole.round().clip(-127, 127).astype(np.int8).tobytes()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scale", type=float, default=1, help="on the number of samples")
    parser.add_argument("--output", type=Path, default=Path(FILE))
    given = parser.parse_args()
    rng = np.random.default_rng(SEED)
    networks, rounds = [new_network(rng), new_network(rng)], []
    weights = b"".join(as_bytes(*layers) for layers in networks)
    for seed, count in enumerate(ROUNDS, SEED):
        rounds = [*rounds[-2:], detours(weights, count * given.scale, seed)]
        # Early on, the player changes too much for older samples to hold.
        fit(networks, np.concatenate(rounds[-1 - (seed - SEED) // 3 :]), rng)
        weights = b"".join(as_bytes(*layers) for layers in networks)
        given.output.write_bytes(weights)
        print(f"{len(rounds[-1]):,} detours cost {rounds[-1]['extra'].mean():.3f} each", flush=True)


if __name__ == "__main__":
    main()
