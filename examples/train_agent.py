"""Trains a tiny agent on the solver's chances in the environment, and compares it with `simple`.

python examples/train_agent.py [STEPS]
"""

import sys

import gymnasium
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import fastmines

HIDDEN_CHANNEL, INPUTS, UNITS = 9, 11 * 7 * 7, 64
LEARNING_RATE = 3


def patches_of(observations, cells):
    """The 7x7 around each cell of a mask, as a row of inputs."""
    padded = np.pad(observations, [(0, 0), (0, 0), (3, 3), (3, 3)])
    patches = sliding_window_view(padded, (7, 7), axis=(2, 3)).transpose(0, 2, 3, 1, 4, 5)
    return patches[cells].reshape(-1, INPUTS).astype(np.float32)


class Agent:
    """A network with one hidden layer, which gives a cell's risk. It opens the safest."""

    def __init__(self):
        random = np.random.default_rng(0)
        self.first = random.standard_normal((INPUTS, UNITS), np.float32) / 10
        self.second = random.standard_normal(UNITS, np.float32) / 10

    def act(self, observations):
        hidden = observations[:, HIDDEN_CHANNEL] == 1
        scores = np.full(hidden.shape, np.inf)
        scores[hidden] = np.maximum(patches_of(observations, hidden) @ self.first, 0) @ self.second
        return scores.reshape(len(scores), -1).argmin(axis=1)

    def learn(self, observations, chances):
        """One step down the gradient of the cross-entropy."""
        hidden = observations[:, HIDDEN_CHANNEL] == 1
        inputs = patches_of(observations, hidden)
        units = np.maximum(inputs @ self.first, 0)
        risks = 1 / (1 + np.exp(-units @ self.second))
        errors = LEARNING_RATE * (risks - chances[hidden].astype(np.float32)) / len(risks)
        self.first -= inputs.T @ (np.outer(errors, self.second) * (units > 0))
        self.second -= errors @ units

    def __call__(self, views, indices):
        """As a policy, it is shown plain views."""
        return self.act(fastmines.one_hot(views))


def trained(steps):
    envs = gymnasium.make_vec("fastmines.env:Minesweeper-v0", 16, one_hot=True, start=(0, 0))
    agent, (observations, _) = Agent(), envs.reset(seed=0)
    for _ in range(steps):
        agent.learn(observations, envs.unwrapped.batch.probabilities())
        observations, *_ = envs.step(agent.act(observations))
    return agent


if __name__ == "__main__":
    agent = trained(int(sys.argv[1]) if sys.argv[1:] else 5000)
    print(fastmines.compare("beginner", 2000, {"simple": "simple", "agent": agent}, seed=1))
