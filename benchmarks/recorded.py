"""Expert games as a person might record them, so that no real file is needed."""

import math
import random
import tempfile
from pathlib import Path

import numpy as np

import fastmines
from benchmarks.jobs import Job
from fastmines import FLAG, HIDDEN
from fastmines.recordings import parse_recordings
from tests.formats import replays

_MOVES_A_CLICK, _MILLISECONDS_A_CLICK = 36, 250  # about as in real files


def expert_events(seed: int) -> tuple[list[str], list[tuple[int, str, int, int]]]:
    """A win that opens the nearest safe cell, sometimes by a chord, and is lucky in its guesses."""
    game, rng = fastmines.Game("expert", seed=seed), random.Random(seed)
    clicks = [("open", (0, 0))]
    game.reveal((0, 0))
    while not game.status:
        risks = fastmines.probabilities(game.view, 99)
        wanted = np.argwhere(risks == np.nanmin(risks[~game.layout]))
        cells = [(row, col) for row, col in wanted.tolist() if not game.layout[row, col]]
        cell = min(cells, key=lambda cell: math.dist(cell, clicks[-1][1]))
        game.reveal(cell)
        clicks.append(("open", cell))
        top, left = max(cell[0] - 1, 0), max(cell[1] - 1, 0)
        block = np.s_[top : cell[0] + 2, left : cell[1] + 2]
        mines, view = risks[block] == 1, game.view[block]
        is_ready = mines.sum() == game.view[cell] and ((view == HIDDEN) & ~mines).sum() > 1
        if is_ready and rng.random() < 0.6:
            for row, col in np.argwhere(mines & (view != FLAG)).tolist():
                game.toggle_flag((top + row, left + col))
                clicks.append(("flag", (top + row, left + col)))
            game.chord(cell)
            clicks.append(("chord", cell))
    events = [
        (number * _MILLISECONDS_A_CLICK, name, *cell)
        for number, (kind, cell) in enumerate(clicks)
        for name in ["mv"] * _MOVES_A_CLICK * bool(number) + replays.GESTURES[kind]
    ]
    return ["".join(".*"[mine] for mine in row) for row in game.layout.tolist()], events


def survival(path: Path) -> float:
    return fastmines.read_recordings(path)[0].review().survival


def reviews(count: int) -> Job:
    folder = tempfile.TemporaryDirectory()  # it is deleted along with the job
    names = [f"{seed}.avf" for seed in range(count)]
    for seed, name in enumerate(names):
        Path(folder.name, name).write_bytes(replays.avf(*expert_events(seed)))
    return Job(lambda: [survival(Path(folder.name, name)) for name in names], count)


def large_game(side: int, guesses: bool) -> fastmines.Recording:
    """A win with 15% mines, by proofs alone or else row by row with luck."""
    spec = fastmines.Spec.from_density(side, side, 0.15)
    options = {"seed": 1, "first_click": "opening", "start": (0, 0), "no_guess": "repair"}
    replay = fastmines.simulate(spec, 1, **options).replay(0)
    cells = [replay.start, *(move.cell for move in replay.moves)]
    if guesses:
        game = fastmines.Game.from_layout(replay.layout)
        cells = [cell for cell in np.argwhere(~replay.layout).tolist() if game.reveal(cell)]
    rows = ["".join(".*"[mine] for mine in row) for row in replay.layout.tolist()]
    return parse_recordings(replays.played(rows, [("open", cell) for cell in cells]))[0]
