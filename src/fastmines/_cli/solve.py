import argparse
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastmines._cli.common.input import FILE_HELP, add_input_options, reading
from fastmines._cli.common.output import print_json
from fastmines._cli.common.strategies import HELP, player_named
from fastmines._core.limits import check_solver_size
from fastmines._core.types import Cell
from fastmines._core.wording import clicks_told, counted, percent
from fastmines._kernel.play.playout import first_guesses
from fastmines._runs.given import GivenDeck
from fastmines._runs.players import BuiltIn, Own, Player, decks_for
from fastmines._runs.traces import trace_of_moves, watch
from fastmines.errors import WrongValue
from fastmines.replays import Replay
from fastmines.views import HIDDEN

EXAMPLE = "fastmines solve board.mbf --start 4 4"


# A flat index, its risk, whether that is exact, and the safe cells that were left.
_Guess = tuple[int, float, bool, int]


class _Game(NamedTuple):
    number: int
    won: bool
    guesses: int
    opened: int
    bbbv: int
    start: Cell | None
    cols: int
    first_guess: _Guess | None
    clicks: int | None = None  # of a strategy that counts them

    def to_dict(self) -> dict[str, Any]:
        first = None
        if self.first_guess:
            at, risk, is_exact, safe_left = self.first_guess
            cell = divmod(at, self.cols)
            first = {"cell": cell, "risk": risk, "exact": is_exact, "safe_left": safe_left}
        return {
            "index": self.number,
            "start": self.start,
            "won": self.won,
            "guesses": self.guesses,
            "opened": self.opened,
            "bbbv": self.bbbv,
            "first_guess": first,
            **({} if self.clicks is None else {"clicks": self.clicks}),
        }

    def told(self, strategy: str, uses_solver: bool) -> str:
        story = self._guesses_told(strategy, uses_solver)
        if self.clicks is None or not self.won:
            return story
        return f"{story} {clicks_told(self.clicks, self.bbbv)}"

    def _guesses_told(self, strategy: str, uses_solver: bool) -> str:
        if self.first_guess is None:
            if self.won:
                return f"Cleared from {self.start} without a guess."
            return f"{self.start} is a mine."
        cell, risk, is_exact, safe_left = self.first_guess
        # Only then is it certain that no player could have done without one.
        guessing = "a guess is needed" if uses_solver and is_exact else f"{strategy} makes a guess"
        return (
            f"From {self.start} {guessing} with {counted(safe_left, 'safe cell')} left. "
            f"The first falls at {divmod(cell, self.cols)}, at {percent(risk, is_exact)} risk, "
            f"and {strategy} {'wins' if self.won else 'loses'}."
        )


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=FILE_HELP)
    parser.add_argument("cell", type=int, nargs="*", metavar="ROW COL", help="the same as --start")
    parser.add_argument(
        "--start", type=int, nargs=2, metavar=("ROW", "COL"), help="default: the file's first click"
    )
    parser.add_argument("--strategy", default="greedy", help=f"{HELP}; default: greedy")
    add_input_options(parser)


def run(arguments: argparse.Namespace) -> int:
    start, player = _start_of(arguments), player_named(arguments.strategy)
    with reading(arguments.file, arguments) as document:
        stacks = document.layouts()
        starts = [start] * document.grid_count if start else document.starts()
    layouts = stacks[0] if len(stacks) == 1 else [layout for stack in stacks for layout in stack]
    if None in starts:
        raise WrongValue("the file has no first click: give --start ROW COL")
    games: list[Any] = [None] * len(layouts)
    for deck in decks_for(player, layouts, start or starts, None):
        records, guesses = _played(player, deck)
        for record, guess in zip(records.tolist(), guesses, strict=True):
            number, won, guessed, opened, bbbv, *clicks = record
            games[number] = _Game(
                number, won, guessed, opened, bbbv, starts[number], deck.spec.cols, guess, *clicks
            )
    if arguments.json:
        print_json([game.to_dict() for game in games])
    else:
        lines = [game.told(arguments.strategy, player.uses_solver) for game in games]
        if len(lines) > 1:
            lines = [f"Layout {at}: {line}" for at, line in enumerate(lines)]
        print("\n".join(lines))
    return 0


def _start_of(arguments: argparse.Namespace) -> Cell | None:
    if arguments.start and arguments.cell:
        raise WrongValue("give either ROW COL or --start ROW COL")
    match arguments.start or arguments.cell:
        case []:
            return None
        case [row, col]:
            return row, col
        case numbers:
            raise WrongValue(
                f"the start is a row and a column, not {counted(len(numbers), 'number')}"
            )


def _played(player: Player, deck: GivenDeck) -> tuple[NDArray[np.void], Sequence[_Guess | None]]:
    """The records, and each game's first guess. A function plays once, as it may not repeat."""
    places = range(len(deck.stack))
    if isinstance(player, BuiltIn):
        records = player.play(deck, places, True, None).records
        if not records["guesses"].any():
            return records, [None] * len(places)
        check_solver_size(*deck.spec.shape)  # for the risks, whoever plays
        return records, first_guesses(deck.dealer(), player.name, len(places), None)
    check_solver_size(*deck.spec.shape)
    played, made = watch(player, deck, places)
    moves = [made[number] for number in deck.numbers.tolist()]
    if player.counts_guesses:
        return played.records, first_guesses(deck.dealer(), "greedy", len(places), moves)
    return played.records, [_first_of_policy(player, deck, at, moves[at]) for at in places]


def _first_of_policy(policy: Own, deck: GivenDeck, place: int, moves: list[int]) -> _Guess | None:
    replay = Replay._of(deck, place, policy.name, trace_of_moves(policy, deck, place, moves))
    for at, (risk, is_exact) in replay._guesses.items():
        safe_left = np.count_nonzero((replay.view(at) == HIDDEN) & ~replay.layout)
        return replay._clicks.item(at + 1), risk, is_exact, int(safe_left)
    return None
