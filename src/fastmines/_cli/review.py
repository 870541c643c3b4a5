import argparse
import os
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from fastmines import _formats as formats
from fastmines._cli.common.many_files import Column, Row, Walk, add_files, print_rows
from fastmines._cli.common.output import print_in_colour, report_error, wants_colour
from fastmines._core import pictures
from fastmines._core.analysts import weigh
from fastmines._core.wording import SOME_ESTIMATES, percent
from fastmines._kernel.strategy.choice import SOLVER_STRATEGIES
from fastmines._runs.fewest import clicks_needed
from fastmines.errors import WrongValue
from fastmines.recordings import Recording
from fastmines.replays import Guess, Replay

EXAMPLE = "fastmines review game.avf"


def _yes_or_no(holds: bool) -> str:
    return "yes" if holds else "no"


COLUMNS = {
    "file": Column("File"),
    "game": Column("Game"),
    "rows": Column("Rows"),
    "cols": Column("Cols"),
    "mines": Column("Mines"),
    "won": Column("Won", _yes_or_no),
    "seconds": Column("Seconds", "{:.2f}".format),
    "bbbv": Column("3BV"),
    "bbbv_solved": Column("Solved"),
    "bbbv_per_second": Column("3BV/s", lambda speed: "-" if speed is None else f"{speed:.2f}"),
    "clicks": Column("Clicks"),
    "efficiency": Column("Efficiency", "{:.0%}".format),
    "guesses": Column("Guesses"),
    "needless": Column("Needless"),
    "worse": Column("Worse"),
    "survival": Column("Survival", percent),
    "exact": Column("Exact", _yes_or_no),
}
_MOST_TOLD, _MOST_DRAWN = 12, 3  # guesses, in a story
_ROWS_AROUND, _COLS_AROUND = 3, 5  # of a guess, in its picture
_MOST_APART = 10  # rows or columns, for the picture to show the better cell too


class _Game(NamedTuple):
    file: str
    number: int
    recording: Recording
    replay: Replay
    guesses: list[Guess]
    survival: float


def configure(parser: argparse.ArgumentParser) -> None:
    add_files(parser, "recording")
    parser.add_argument(
        "--game", type=int, metavar="N", help="only this game of each file, counted from 0"
    )
    parser.add_argument(
        "--strategy",
        choices=SOLVER_STRATEGIES,
        default="deep",
        help="the judge of guesses; default: deep",
    )
    parser.add_argument("--json", action="store_true", help="print JSON, with every guess")
    parser.add_argument(
        "--format", choices=formats.RECORDINGS, help="the input's; default: by suffix and content"
    )
    parser.set_defaults(marks=None, key=None, shape=None)  # a recording has no use for these


def run(arguments: argparse.Namespace) -> int:
    suffixes = [formats.FORMATS[name].suffixes for name in formats.RECORDINGS]
    walk = Walk(arguments, "recording", suffixes)
    first, *others = arguments.files
    games = _games(walk, arguments.game, arguments.strategy)
    if not (others or arguments.csv or arguments.json or os.path.isdir(first)):
        if len(listed := list(games)) == 1 and not walk.status:
            _tell(listed[0])
            return 0
        games = iter(listed)
    print_rows(arguments, COLUMNS, map(_row, games))
    return walk.status


def _games(walk: Walk, wanted: int | None, strategy: str) -> Iterator[_Game]:
    for file, document in walk:
        with walk.passing_over(file):
            numbers = document.game_numbers()
            if wanted is not None and wanted not in numbers:
                raise WrongValue(f"it has no game {wanted}: its last is game {numbers[-1]}")
            for number in numbers if wanted is None else [wanted]:
                with walk.passing_over(file):
                    yield _reviewed(file, number, Recording._of(document, number), strategy)


def _reviewed(file: str, number: int, recording: Recording, strategy: str) -> _Game:
    replay = recording.review()
    if not replay._is_exact:
        report_error(f"warning: {file}: some risks are estimates, past the solver's budget")
    guesses = list(replay._judged(strategy))
    return _Game(file, number, recording, replay, guesses, replay._survival())


def _row(game: _Game) -> Row:
    file, number, recording, replay, guesses, survival = game
    rows, cols = recording.layout.shape
    verdicts = Counter(guess.verdict for guess in guesses)
    own = ["won", "seconds", "bbbv", "bbbv_solved", "bbbv_per_second"]
    return {
        "file": file,
        "game": number,
        "rows": rows,
        "cols": cols,
        "mines": int(recording.layout.sum()),
        **{name: getattr(recording, name) for name in own},
        "clicks": len(recording.clicks),
        "efficiency": recording.efficiency,
        "guesses": len(guesses),
        "needless": verdicts["needless"],
        "worse": verdicts["worse"],
        "survival": survival,
        "exact": replay._is_exact,
        "verdicts": [_as_json(guess, replay) for guess in guesses],
    }


def _as_json(guess: Guess, replay: Replay) -> dict[str, object]:
    names = ["move", "seconds", "cell", "risk", "exact", "verdict", "better", "reason"]
    click = {"kind": "chord" if guess.in_chord else "open", "mine": replay.layout.item(guess.cell)}
    return {name: getattr(guess, name) for name in names} | click


def _tell(game: _Game) -> None:
    _, _, recording, replay, guesses, _ = game
    _draw(replay._game._picture(True), f"{_figures(recording)}\n{_luck(game)}")
    is_safe = ~recording.layout
    # The fatal guess comes first, then the mistakes, and the riskier before the safer.
    ranked = sorted(guesses, key=lambda one: (is_safe[one.cell], one.verdict == "sound", -one.risk))
    drawn = [one for one in ranked[:_MOST_DRAWN] if one.better or not is_safe[one.cell]]
    follows_picture = True
    for guess in sorted(ranked[:_MOST_TOLD], key=lambda one: one.move):
        if follows_picture or guess in drawn:
            print()
        if follows_picture := guess in drawn:
            _draw_around(guess, replay)
        print(replay._tell(guess))
    if untold := len(ranked[_MOST_TOLD:]):
        print(f"... and {untold:,} more, which --json lists.")


def _figures(recording: Recording) -> str:
    kinds, speed = Counter(click.kind for click in recording.clicks), recording.bbbv_per_second
    return (
        f"The player {recording._summary()}.\n"
        f"3BV {recording.bbbv_solved:,} of {recording.bbbv:,}"
        + ("" if speed is None else f", at {speed:.2f} a second")
        + f". Clicks: {kinds['open']:,} to open, {kinds['flag']:,} to flag and "
        f"{kinds['chord']:,} to chord, for an efficiency of {recording.efficiency:.0%}.\n"
        f"{clicks_needed(recording.layout)}"
    )


def _luck(game: _Game) -> str:
    _, _, _, replay, guesses, survival = game
    if not guesses:
        return "The start was a mine." if replay.layout[replay.start] else "No move was a guess."
    verdicts = Counter(guess.verdict for guess in guesses)
    told = (
        f"Guesses: {verdicts['sound']:,} sound, {verdicts['worse']:,} worse and "
        f"{verdicts['needless']:,} needless. The chance of surviving them was "
        f"{percent(survival, replay._is_exact)}."
    )
    return told if replay._is_exact else f"{told} {SOME_ESTIMATES}"


def _draw_around(guess: Guess, replay: Replay) -> None:
    """The odds of a whole expert board would take 180 columns."""
    cell, better, view = guess.cell, guess.better or guess.cell, replay.view(guess.move)
    if max(abs(cell[0] - better[0]), abs(cell[1] - better[1])) > _MOST_APART:
        better = cell
    rows, cols = map(_span, cell, better, (_ROWS_AROUND, _COLS_AROUND))
    risks, _ = weigh(view, replay._game.spec.mines)
    print(pictures.as_labelled_text(pictures.of_chances(view, risks, cell).part(rows, cols)))


def _span(one: int, other: int, around: int) -> slice:
    """Of about `around` on each side of their middle, but at least one past each of them."""
    low, high = sorted([one, other])
    margin = max(around - (high - low) // 2, 1)
    return slice(max(low - margin, 0), high + margin + 1)


def _draw(picture: pictures.Picture, caption: str) -> None:
    if wants_colour():
        print_in_colour(pictures.as_rich(picture, caption))
    else:
        print(f"{pictures.as_labelled_text(picture)}\n{caption}")
