"""People's games, as replay files hold them. docs/recordings.md has the rules."""

import os
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fastmines import _formats as formats
from fastmines._core.cells import cells_around
from fastmines._core.limits import check_solver_size
from fastmines._core.pickling import HoldsArrays
from fastmines._core.types import BY_HAND, AnyPath, Cell, ClickKind, Layout
from fastmines._core.wording import ENDINGS
from fastmines._formats.disk import check_size, read_file
from fastmines._formats.documents import Document
from fastmines._formats.places import naming
from fastmines._formats.recorded.checks import Played, check_claims
from fastmines._formats.recorded.mouse import Tape, clicks_of
from fastmines._kernel.metrics.units import count_unsolved
from fastmines.errors import FormatError
from fastmines.game import Click, Game
from fastmines.metrics import measure
from fastmines.replays import Replay
from fastmines.views import FLAG, HIDDEN, Status


@dataclass(frozen=True, eq=False, repr=False)
class Recording(HoldsArrays):
    """A person's game, from `read_recordings`."""

    layout: Layout
    clicks: list[Click]
    won: bool
    seconds: float
    """From the first click that opened a cell to the last click."""
    bbbv: int
    bbbv_solved: int
    """The part of the 3BV that was done. An opening counts once all its blank cells are open."""
    _game: Game  # as it ended
    _opened_in: NDArray[np.int32]  # the number of the click that opened each cell, or -1

    @staticmethod
    def _of(document: Document, number: int) -> "Recording":
        with naming(f"game {number}" if len(document.tapes) > 1 else ""):
            return _played(document.stacks[number].layouts[0], document.tapes[number]())

    @property
    def bbbv_per_second(self) -> float | None:
        """None for a game that took no time."""
        return self.bbbv_solved / self.seconds if self.seconds else None

    @property
    def efficiency(self) -> float:
        """3BV solved over clicks. Chords can take it above 1."""
        return self.bbbv_solved / len(self.clicks)

    def review(self) -> Replay:
        """The game with each move's risk. Each closed cell around a chord is a move."""
        check_solver_size(*self.layout.shape)
        cells: list[Cell] = []
        by_hand: list[tuple[float, bool]] = []
        moves_made = []  # by the end of each click, the start not being one
        for number, (seconds, kind, cell, effective) in enumerate(self.clicks):
            if cell and effective and kind != "flag":
                opened = [cell] if kind == "open" else self._chorded(cell, number)
                cells += opened
                by_hand += [(seconds, kind == "chord")] * len(opened)
            moves_made.append(len(cells) - 1)
        # The last item, at -1, is for the cells that never opened.
        opened_by = np.array([*moves_made, self.layout.size], np.int32)[self._opened_in]
        width = self.layout.shape[1]
        clicks = np.array([row * width + col for row, col in cells], np.int64)
        how = np.array(by_hand, BY_HAND)
        return Replay(self._game, clicks, opened_by, by_hand=how, made=list(self.clicks))

    def _chorded(self, cell: Cell, click: int) -> list[Cell]:
        """Mines come last, so that a lost game ends with its fatal move."""
        around = cells_around(cell, self.layout.shape)
        opened = (near for near in around if self._opened_in.item(near) == click)
        return sorted(opened, key=self.layout.item)

    def _summary(self) -> str:
        return f"{ENDINGS[self._game.status]} {self._game.spec} in {self.seconds:.2f} s"

    def __repr__(self) -> str:
        return f"<Recording: {self._summary()}, 3BV {self.bbbv_solved:,} of {self.bbbv:,}>"


def read_recordings(path: AnyPath, *, format: str | None = None) -> list[Recording]:
    """The games in an AVF, RMV, EVF, EVFS, MVF or RAWVF file. Only EVFS holds more than one."""
    name = os.fsdecode(path)
    with naming(name):
        return _recordings_in(formats.parse(read_file(name), name, format))


def parse_recordings(data: bytes, name: str = "", *, format: str | None = None) -> list[Recording]:
    """As `read_recordings`, from a file's bytes. Its `name` gives a suffix, and starts errors."""
    with naming(name):
        check_size(len(data))
        return _recordings_in(formats.parse(data, name, format))


def _recordings_in(document: Document) -> list[Recording]:
    return [Recording._of(document, number) for number in document.game_numbers()]


def _played(layout: Layout, tape: Tape) -> Recording:
    if tape.other_rules:
        raise FormatError(
            f"it was played {tape.other_rules}, whose rules are not ours: "
            "only its layout can be read"
        )
    game = Game.from_layout(layout)
    view, opened_in = game.view, np.full(layout.shape, -1, np.int32)
    made: list[tuple[int, ClickKind, Cell | None, bool]] = []
    raw_clicks = clicks_of(tape, *layout.shape)
    for time, kind, cell, flagged, starts_chord in raw_clicks:
        if kind == "open" and tape.left_chords and cell and view.item(cell) >= 0:
            kind = "chord"
        if kind != "flag":
            opened = (game.reveal if kind == "open" else game.chord)(cell) if cell else []
            for place in opened:
                opened_in[place] = len(made)
            effective = bool(opened)
        elif cell and (shown := view.item(cell)) in (HIDDEN, FLAG):
            if flagged != (shown == FLAG):
                game.toggle_flag(cell)
            effective = True
        elif starts_chord:
            continue
        else:
            effective = False
        made.append((time, kind, cell, effective))
        if effective and game.status is not Status.PLAYING:
            break
    late_clicks = sum(1 for _ in raw_clicks)
    start = next((time for time, kind, _, effective in made if effective and kind == "open"), None)
    if start is None:
        raise FormatError("no cell is opened in it")
    times = [time for time, *_ in made]
    played = Played(ENDINGS[game.status], view, opened_in, times, start, late_clicks)
    check_claims(played, tape.claims())
    clicks = [Click((time - start) / 1000, kind, cell, did) for time, kind, cell, did in made]
    won, bbbv = game.status is Status.WON, measure(layout).bbbv
    solved = bbbv if won else bbbv - count_unsolved(layout, view)
    return Recording(layout, clicks, won, clicks[-1].seconds, bbbv, solved, game, opened_in)
