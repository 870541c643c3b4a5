"""A game as a page sees it: with a clock, and with its layout hidden until the end."""

import hashlib
import secrets
import time
from collections import OrderedDict
from copy import copy
from typing import Any
from urllib.parse import urlencode

import numpy as np

from fastmines._base.checks import one_of, whole_number
from fastmines._base.types import Cell, Layout
from fastmines._deck import room_beside_opening
from fastmines._kernel.base.arguments import checked_cell
from fastmines._presets import changed_preset
from fastmines.game import Game
from fastmines.metrics import measure
from fastmines.solver import analyze
from fastmines.spec import Spec
from fastmines.views import EXPLODED, FLAG, HIDDEN, Status

Json = dict[str, Any]

MOST_SIDE = 100
MOST_GAMES = 256
# A character for each value of a view, from EXPLODED up. The end adds `*` (mine), `W` (wrong flag).
_LETTERS = np.frombuffer(b"XF#012345678", np.uint8)
_SETTINGS = {"preset", "rows", "cols", "mines", "density", "no_guess", "first_click", "seed"}
_SETTINGS |= {"start", "file"}


def check_playable(rows: int, cols: int) -> None:
    for name, size in [("rows", rows), ("columns", cols)]:
        whole_number(size, name, 1, MOST_SIDE)


def fingerprint(layout: Layout) -> str:
    return hashlib.sha256(repr(layout.shape).encode() + layout.tobytes()).hexdigest()[:12]


def _spec(settings: Json) -> Spec:
    check_playable(settings.get("rows", 1), settings.get("cols", 1))
    preset = settings.get("preset", None if settings.keys() & {"rows", "cols"} else "beginner")
    numbers = map(settings.get, ["rows", "cols", "mines", "density"])
    return changed_preset(preset, *numbers, names=("rows", "cols", "a mine count or a mine rate"))


def _dealt_game(settings: Json) -> Game:
    spec, seed = _spec(settings), settings.get("seed")
    if isinstance(seed, str) and seed.isdecimal():  # JavaScript's numbers are too short for a seed
        seed = int(seed)
    has_room = spec.mines <= room_beside_opening(spec)
    first_click = settings.get("first_click", "opening" if has_room else "safe")
    return Game(spec, seed=seed, first_click=first_click, no_guess=settings.get("no_guess", False))


class Session:
    def __init__(
        self, settings: Json, file_layout: Layout | None, file_start: Cell | None = None
    ) -> None:
        """With no settings, the server's file is played if it has one, from its first click."""
        if unknown := set(settings) - _SETTINGS:
            raise ValueError(f"{min(unknown)!r:.40} is not a setting")
        self.file = None if file_layout is None else fingerprint(file_layout)
        if settings.get("file", self.file) != self.file:
            raise ValueError("this link needs its layout's file: run `fastmines play FILE` with it")
        if file_layout is not None and (not settings or "file" in settings):
            self.game = Game.from_layout(file_layout)
            if file_start is not None:
                settings = {"start": file_start} | settings
        else:
            self.game, self.file = _dealt_game(settings), None
        self.start: Cell | None = None
        self.started = self.ended = 0.0
        self.moves = 0
        if "start" in settings:
            self.move("open", settings["start"])
            self.started = self.ended = 0.0  # the clock waits for the player

    def fork(self) -> "Session":
        twin = copy(self)
        twin.game = self.game.copy()
        return twin

    def move(self, kind: object, place: Any) -> None:
        """`open` reveals a hidden cell and chords a number, so the page need not know which."""
        game, cell = self.game, checked_cell(place, *self.game.spec.shape)
        if one_of(kind, "kind", ["open", "flag"]) == "flag":
            game.toggle_flag(cell)
        elif game.reveal(cell) if game.view[cell] == HIDDEN else game.chord(cell):
            self.start, self.ended = self.start or cell, time.monotonic()
            self.started = self.started or self.ended
        self.moves += 1

    def state(self) -> Json:
        game, status = self.game, self.game.status
        letters = _LETTERS[game.view - EXPLODED]
        is_running = bool(self.started) and status == Status.PLAYING
        seconds = (time.monotonic() if is_running else self.ended) - self.started
        state: Json = {
            **vars(game.spec),
            "no_guess": game.no_guess,
            "file": self.file,
            "status": status.name.lower(),
            "mines_left": game.mines_left,
            "seconds": seconds,
            "running": is_running,
            "moves": self.moves,
        }
        if status != Status.PLAYING and game.layout is not None:
            letters[game.layout & (game.view == HIDDEN)] = ord(
                "*" if status == Status.LOST else "F"
            )
            letters[~game.layout & (game.view == FLAG)] = ord("W")
            if status == Status.WON:
                bbbv = measure(game.layout).bbbv
                state |= {
                    "mines_left": 0,
                    "bbbv": bbbv,
                    "speed": bbbv / seconds if seconds else None,
                }
        return state | {"cells": letters.tobytes().decode()}

    def link(self) -> str:
        """It gives the seed away, so it is sent only when asked for."""
        game = self.game
        if self.start is None:
            raise ValueError("open a cell first: a link replays the first click too")
        dealing = {
            "seed": game.seed,
            "first_click": game.first_click,
            "no_guess": int(game.no_guess),
        }
        query = {"file": self.file} if self.file else vars(game.spec) | dealing
        return "/?" + urlencode({**query, "start": "{},{}".format(*self.start)}, safe=",")

    def advice(self) -> Json:
        game = self.game
        if game.status != Status.PLAYING:
            raise ValueError("the game is over")
        analysis = analyze(game.view, game.spec.mines, strategy="lookahead")
        chances = np.nan_to_num(analysis.probabilities, nan=-1)
        reason = analysis.reason
        if game.layout is None and game._deck.rule != "any":
            chances[:], reason = 0, "The first click is always safe."
        return {
            "moves": self.moves,
            "best": analysis.best,
            "reason": reason,
            "exact": analysis.exact,
            "chances": chances.ravel().tolist(),
        }


class Sessions:
    """Keeps the games that were used last."""

    def __init__(self) -> None:
        self._by_id: OrderedDict[str, Session] = OrderedDict()

    def add(self, session: Session) -> str:
        self._by_id[key := secrets.token_urlsafe(16)] = session
        while len(self._by_id) > MOST_GAMES:
            self._by_id.popitem(last=False)
        return key

    def find(self, key: str) -> Session | None:
        if key in self._by_id:
            self._by_id.move_to_end(key)
        return self._by_id.get(key)
