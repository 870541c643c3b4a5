"""The work on some layouts. A task runs on any worker, and answers in plain numbers."""

import numpy as np

from fastmines._core.deck import Deck
from fastmines._kernel.base.stopping import StopFlag
from fastmines._runs.players import Player
from fastmines._runs.run import Part
from fastmines.metrics import Metrics


def play(
    deck: Deck, name: str, player: Player, records: bool, numbers: range, flag: StopFlag | None
) -> Part:
    played = player.play(deck, numbers, records, flag)
    return Part(numbers, played.sums, {name: played.records}, {name: played.trails})


def play_all(
    deck: Deck, players: dict[str, Player], records: bool, numbers: range, flag: StopFlag | None
) -> Part:
    sums, rows, trails = {}, {}, {}
    for name, player in players.items():
        sums[name], rows[name], trails[name] = player.play(deck, numbers, True, flag)
    over = {a: {b: int((rows[a]["won"] > rows[b]["won"]).sum()) for b in rows} for a in rows}
    all_sums = {"games": len(numbers), "results": sums, "wins_over": over}
    return Part(numbers, all_sums, rows if records else {}, trails)


def measure_all(deck: Deck, numbers: range, flag: StopFlag | None) -> Part:
    table = np.empty((len(numbers), len(Metrics._fields)), np.int64)
    deck.dealer().measure_range(table, numbers.start, len(numbers), flag)
    counts = zip(Metrics._fields, map(np.bincount, table.T), strict=True)
    return Part(numbers, {"boards": len(numbers), **dict(counts)}, {}, {})
