"""The work on some layouts. A task runs on any worker, and answers in plain numbers."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastmines._core.deck import Deck
from fastmines._kernel.base.stopping import StopFlag
from fastmines._runs.given import given_decks
from fastmines._runs.players import RECORD, Own, Player, check_fit
from fastmines._runs.run import Part
from fastmines.metrics import Metrics


def play(
    deck: Deck, name: str, player: Player, records: bool, numbers: range, flag: StopFlag | None
) -> Part:
    sums, rows = player.play(deck, numbers, records, flag)
    return sums, {name: rows}


def play_all(
    deck: Deck, players: dict[str, Player], records: bool, numbers: range, flag: StopFlag | None
) -> Part:
    sums, rows = {}, {}
    for name, player in players.items():
        sums[name], rows[name] = player.play(deck, numbers, True, flag)
    over = {a: {b: int((rows[a]["won"] > rows[b]["won"]).sum()) for b in rows} for a in rows}
    return {"games": len(numbers), "results": sums, "wins_over": over}, rows if records else {}


def measure_all(deck: Deck, numbers: range, flag: StopFlag | None) -> Part:
    table = np.empty((len(numbers), len(Metrics._fields)), np.int64)
    deck.dealer().measure_range(table, numbers.start, len(numbers), flag)
    counts = zip(Metrics._fields, map(np.bincount, table.T), strict=True)
    return {"boards": len(numbers), **dict(counts)}, {}


def play_given(
    layouts: Any, start: Any, view: ArrayLike | None, player: Player
) -> NDArray[np.void]:
    """A caller's function is told one total at a time."""
    decks = list(given_decks(layouts, start, view, by_mines=isinstance(player, Own)))
    for deck in decks:
        check_fit(player, deck.spec)
    parts = [np.empty(0, RECORD)]
    for deck in decks:
        numbers = range(deck.first, deck.first + len(deck.stack))
        parts.append(player.play(deck, numbers, True, None)[1])
    return np.concatenate(parts)
