"""A game as a page sees it: with a clock, and with its layout hidden until the end."""

import hashlib
import secrets
import time
from collections import OrderedDict
from copy import copy
from typing import Any
from urllib.parse import urlencode

import numpy as np

from fastmines._core.analysts import borrowed, weigh
from fastmines._core.checks import one_of, whole_number
from fastmines._core.deck import REPAIR, Deck, room_beside_opening
from fastmines._core.pictures import MINE, WRONG_FLAG, with_mines_shown
from fastmines._core.presets import changed_preset
from fastmines._core.types import Cell, Layout, View
from fastmines._core.verdicts import judge
from fastmines._kernel.base.arguments import checked_cell
from fastmines._kernel.base.stopping import StopFlag
from fastmines._web import dealing
from fastmines._web.advice import STRATEGY, advice_from, review_of
from fastmines._web.refusals import Refusal, about
from fastmines.errors import WrongValue
from fastmines.game import Game
from fastmines.grids import count_adjacent
from fastmines.metrics import measure
from fastmines.solver import analyze
from fastmines.spec import Spec
from fastmines.views import EXPLODED, FLAG, HIDDEN, Status

Json = dict[str, Any]

MOST_SIDE = 100
MOST_GAMES = 256
LETTERS = "XF#012345678"  # for the values of a view, from EXPLODED up
_ALL_LETTERS = f"W*{LETTERS}".encode()  # with WRONG_FLAG and MINE
_SETTINGS = {"preset", "rows", "cols", "mines", "density", "no_guess", "first_click", "seed"}
_SETTINGS |= {"start", "file"}


def check_playable(rows: int, cols: int) -> None:
    for name, size in [("rows", rows), ("columns", cols)]:
        whole_number(size, name, 1, MOST_SIDE)


def fingerprint(layout: Layout) -> str:
    return hashlib.sha256(repr(layout.shape).encode() + layout.tobytes()).hexdigest()[:12]


def spelled(view: View) -> str:
    return np.frombuffer(_ALL_LETTERS, np.uint8)[view - WRONG_FLAG].tobytes().decode()


def _spec(settings: Json) -> Spec:
    check_playable(settings.get("rows", 1), settings.get("cols", 1))
    preset = settings.get("preset", None if settings.keys() & {"rows", "cols"} else "beginner")
    numbers = map(settings.get, ["rows", "cols", "mines", "density"])
    return changed_preset(preset, *numbers, names=("rows", "cols", "a mine count or a mine rate"))


def _new_game(settings: Json) -> Game:
    with about("board"):
        spec = _spec(settings)
    seed, no_guess = settings.get("seed"), settings.get("no_guess", False)
    if isinstance(seed, str) and seed.isdecimal():  # JavaScript's numbers are too short for a seed
        seed = int(seed)
    has_room = spec.mines <= room_beside_opening(spec)
    first_click = settings.get("first_click", "opening" if has_room else "safe")
    with about("dealing"):
        return Game(spec, seed=seed, first_click=first_click, no_guess=no_guess)


class Session:
    def __init__(
        self,
        settings: Json,
        file_layout: Layout | None,
        file_start: Cell | None = None,
        flag: StopFlag | None = None,
    ) -> None:
        """With no settings, the server's file is played if it has one, from its first click."""
        if unknown := set(settings) - _SETTINGS:
            raise WrongValue(f"{min(unknown)!r:.40} is not a setting")
        self.file = None if file_layout is None else fingerprint(file_layout)
        if settings.get("file", self.file) != self.file:
            reason = "this game needs its layout's file: start the server with that file"
            raise Refusal(reason, part="file")
        if file_layout is not None and (not settings or "file" in settings):
            self.game = Game.from_layout(file_layout)
            if file_start is not None:
                settings = {"start": file_start} | settings
        else:
            self.game, self.file = _new_game(settings), None
        # A seed names one dealer's layout, so only without one may the server choose.
        self.may_repair = settings.get("no_guess") == 1 and settings.get("seed") is None
        self.start: Cell | None = None
        self.starts: list[Cell] | None = None  # unless the game can start anywhere
        self.last: Cell | None = None  # the last click that opened something
        self.started = self.ended = 0.0
        self.moves = 0
        self.before_loss: View | None = None
        if "start" in settings:
            with about("start"):
                start = checked_cell(settings["start"], *self.game.spec.shape)
            self.move("open", start, flag)
            self.started = self.ended = 0.0  # the clock waits for the player
        elif self.deck and self.deck.no_guess:  # refuse now, while the player has the old game
            surest = self.deck._replace(no_guess=REPAIR) if self.may_repair else self.deck
            self.starts = dealing.working_starts(surest, flag)

    @property
    def deck(self) -> Deck | None:
        """None for a file's layout."""
        return None if self.file else self.game._deck

    def fork(self) -> "Session":
        twin = copy(self)
        twin.game = self.game.copy()
        return twin

    def move(self, kind: object, place: Any, flag: StopFlag | None = None) -> None:
        """`open` reveals a hidden cell and chords a number, so the page need not know which."""
        cell = checked_cell(place, *self.game.spec.shape)
        kind = one_of(kind, "kind", ["open", "chord", "flag"])
        reveals = kind == "open" and self.game.view[cell] == HIDDEN
        if reveals and self.deck and self.game.layout is None:
            self._deal_around(self.deck._replace(start=cell), flag)
        game, before = self.game, self.game.view.copy()
        if kind == "flag":
            game.toggle_flag(cell)
        elif game.reveal(cell) if reveals else game.chord(cell):
            self.start, self.last, self.ended = self.start or cell, cell, time.monotonic()
            self.started = self.started or self.ended
            self.before_loss = before if game.status == Status.LOST else None
        self.moves += 1

    def _deal_around(self, deck: Deck, flag: StopFlag | None) -> None:
        if self.starts and deck.start not in self.starts:
            raise WrongValue("a game that starts there would need a guess: start at a marked cell")
        dealing.deal(self.game, deck, self.may_repair, flag)
        self.starts = None

    def state(self) -> Json:
        game, status = self.game, self.game.status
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
            "last": self.last,
            "starts": self.starts,
        }
        shown = game.view
        if status != Status.PLAYING and game.layout is not None:
            shown = with_mines_shown(shown, game.layout)
            if status == Status.WON:
                shown[shown == MINE] = FLAG
                bbbv = measure(game.layout).bbbv
                speed = bbbv / seconds if seconds else None
                state |= {"mines_left": 0, "bbbv": bbbv, "speed": speed}
        return state | {"cells": spelled(shown)}

    def link(self) -> str:
        """It gives the seed away, so it is sent only when asked for."""
        if self.start is None:
            raise WrongValue("open a cell first: a link replays the first click too")
        query: Json = {"file": self.file}
        if deck := self.deck:
            no_guess = REPAIR if deck.no_guess == REPAIR else int(deck.no_guess)
            options = {"seed": deck.seed, "first_click": deck.first_click, "no_guess": no_guess}
            query = vars(deck.spec) | options
        return "/?" + urlencode({**query, "start": "{},{}".format(*self.start)}, safe=",")

    def position(self) -> Json:
        """What the player sees or, after a loss, saw before the fatal move."""
        view = self.game.view if self.before_loss is None else self.before_loss
        return {**vars(self.game.spec), "cells": spelled(view)}

    def advice(self) -> Json:
        game = self.game
        if game.status != Status.PLAYING:
            raise WrongValue("the game is over")
        advice = advice_from(analyze(game.view, game.spec.mines, strategy=STRATEGY))
        if self.start is None and game.layout is not None:
            # Nothing protects the first click on a file's layout, so give a safe one away.
            best = int(np.where(game.layout, 9, count_adjacent(game.layout)).argmin())
            advice["chances"][best] = 0
            advice["best"] = divmod(best, game.spec.cols)
            advice |= {"reason": "The file has no mine there.", "proof": None}
        elif self.start is None and self.deck and self.deck.rule != "any":
            advice["chances"] = [0.0] * game.spec.cells
            advice["best"] = self.starts[0] if self.starts else advice["best"]
            advice |= {"reason": "The first click is always safe.", "proof": None}
        return {"moves": self.moves, **advice}

    def review(self) -> Json:
        if self.before_loss is None or self.last is None:
            raise WrongValue("only a lost game has a review")
        spec = self.game.spec
        risks, _ = weigh(self.before_loss, spec.mines)
        # A chord can hit several mines. The riskiest is the one to answer for.
        cell = divmod(int(np.where(self.game.view == EXPLODED, risks, -1).argmax()), spec.cols)
        with borrowed(spec.shape) as analyst:
            judgement = judge(analyst, self.before_loss, spec.mines, cell, STRATEGY)
        review = review_of(judgement, cell, risks)
        return review | {"wrong_flags": self._flags_chorded_wrongly(self.last)}

    def _flags_chorded_wrongly(self, click: Cell) -> list[Cell]:
        if self.game.view[click] == EXPLODED:  # it was no chord
            return []
        wrong = dealing.cells_of((self.game.view == FLAG) & ~np.asarray(self.game.layout))
        return [cell for cell in wrong if np.abs(np.subtract(cell, click)).max() == 1]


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
