"""Networks and Adam in NumPy, and the fit of one of `deep`'s networks."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

UNITS = [64, 32, 1]
EPOCHS, BATCH = 14, 512
RATE, WARM_STEPS, DECAY = 2e-3, 100, 0.05
PERCENT = 100  # scores and values are fitted as percentages, which suits the first weights
# Only differences within a position matter. This much of a pull keeps their mean near 0.
CENTRING = 0.01


class Samples(NamedTuple):
    """The cells of each position follow each other."""

    sights: np.ndarray
    scores: np.ndarray
    """Before the correction."""
    values: np.ndarray
    sizes: np.ndarray
    """By position, as `weights` is."""
    weights: np.ndarray


def means_of(numbers, sizes):
    """For each cell, the mean over its position."""
    return np.repeat(np.add.reduceat(numbers, np.cumsum(sizes) - sizes) / sizes, sizes)


def slopes(corrections, scores, values, sizes):
    """Of the squared error in the cells' differences. A score is a logarithm of the value."""
    worth, scores = means_of(values, sizes), PERCENT * scores + corrections
    errors = (scores - means_of(scores, sizes)) * worth - PERCENT * (values - worth)
    return (errors * worth + CENTRING * means_of(corrections, sizes)) / len(sizes)


def forward(layers, inputs):
    """The inputs of each layer, and then the output. A layer's last row is its biases."""
    found = [inputs]
    for layer in layers:
        sums = found[-1] @ layer[:-1] + layer[-1]
        found.append(sums if layer is layers[-1] else np.maximum(sums, 0))
    return found


def backward(layers, inputs, slope):
    """The gradient of each layer."""
    gradients = []
    for layer, given in zip(layers[::-1], inputs[::-1], strict=True):
        gradients.append(np.vstack([given.T @ slope, slope.sum(axis=0)]))
        if layer is not layers[0]:
            slope = (slope @ layer[:-1].T) * (given > 0)
    return gradients[::-1]


def batches(samples, rng):
    """Of positions, each as often in an epoch as its weight says."""
    positions = np.repeat(np.arange(len(samples.sizes)), samples.weights)
    count = max(len(positions) // BATCH, 1)
    return [
        part for _ in range(EPOCHS) for part in np.array_split(rng.permutation(positions), count)
    ]


class Adam:
    """Moves arrays of weights in place. The rate warms up, and falls to 0 over all the steps."""

    def __init__(self, layers, steps, rate=RATE, decay=DECAY):
        self.layers, self.steps, self.rate, self.decay, self.step = layers, steps, rate, decay, 0
        self.moments = [np.zeros((2, *layer.shape), np.float32) for layer in layers]

    def follow(self, gradients):
        self.step += 1
        rate = self.rate * min(self.step / WARM_STEPS, 1 - self.step / self.steps)
        for layer, gradient, (mean, square) in zip(
            self.layers, gradients, self.moments, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            scale = np.sqrt(square / (1 - 0.99**self.step)) + 1e-8
            layer -= rate * (mean / scale + self.decay * layer)


def fit_layers(samples, rng):
    layers = [
        np.vstack([rng.normal(0, inputs**-0.5 * (units > 1), (inputs, units)), np.zeros(units)])
        for inputs, units in pairwise([samples.sights.shape[1], *UNITS])
    ]
    layers = [layer.astype(np.float32) for layer in layers]
    firsts, steps = np.cumsum(samples.sizes) - samples.sizes, batches(samples, rng)
    adam = Adam(layers, len(steps))
    for batch in steps:
        sizes = samples.sizes[batch]
        cells = np.repeat(firsts[batch] - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        *inputs, output = forward(layers, samples.sights[cells])
        slope = slopes(output[:, 0], samples.scores[cells], samples.values[cells], sizes)
        adam.follow(backward(layers, inputs, slope[:, None].astype(np.float32)))
    return layers


def fit(samples, scales, rng):
    """The weights as the kernel takes them. Inputs are fitted centred, and divided by `scales`."""
    centres = samples.sights.mean(axis=0, dtype=float).astype(np.float32)
    first, *middle, last = fit_layers(
        samples._replace(sights=(samples.sights - centres) / scales), rng
    )
    first[:-1] /= scales[:, None]
    first[-1] -= centres @ first[:-1]
    return np.concatenate([layer.ravel() for layer in (first, *middle, last / PERCENT)])
