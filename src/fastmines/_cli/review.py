import argparse
import math
import os
import warnings
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from fastmines import _formats as formats
from fastmines._cli.common.many_files import Column, Row, Walk, add_files, print_rows
from fastmines._cli.common.output import print_in_colour, report_error, wants_colour
from fastmines._core import pictures
from fastmines._core.types import Cell
from fastmines._core.verdicts import Verdict, is_forced
from fastmines._core.wording import percent
from fastmines._kernel.strategy.choice import SOLVER_STRATEGIES
from fastmines.errors import WrongValue
from fastmines.recordings import Recording
from fastmines.replays import Replay
from fastmines.solver import Analysis, analyze

EXAMPLE = "fastmines review game.avf"
COLUMNS = {
    "file": Column("File"),
    "game": Column("Game"),
    "rows": Column("Rows"),
    "cols": Column("Cols"),
    "mines": Column("Mines"),
    "won": Column("Won", lambda won: "yes" if won else "no"),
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
}
_MOST_TOLD, _MOST_DRAWN = 12, 3  # guesses, in a story
_ROWS_AROUND, _COLS_AROUND = 3, 5  # of a guess, in its picture
_MOST_APART = 10  # rows or columns, for the picture to show the better cell too


class _Guess(NamedTuple):
    move: int
    seconds: float
    kind: str
    cell: Cell
    risk: float
    mine: bool
    verdict: Verdict


class _Game(NamedTuple):
    file: str
    number: int
    recording: Recording
    replay: Replay
    guesses: list[_Guess]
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
    parser.set_defaults(marks=None, key=None)  # a recording has no use for these


def run(arguments: argparse.Namespace) -> int:
    suffixes = [formats.FORMATS[name].suffixes for name in formats.RECORDINGS]
    walk = Walk(arguments, "recording", suffixes)
    first, *others = arguments.files
    games = _games(walk, arguments.game, arguments.strategy)
    if not (others or arguments.csv or arguments.json or os.path.isdir(first)):
        if len(listed := list(games)) == 1 and not walk.status:
            _tell(listed[0], arguments.strategy)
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
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # it has been said
        verdicts, survival = replay.verdicts(strategy), replay.survival
    moves, guesses = replay.moves, []
    for at, verdict in verdicts.items():
        cell, _, risk = moves[at]
        click, is_mine = recording._click_that_opened(cell), bool(recording.layout[cell])
        guesses.append(_Guess(at, click.seconds, click.kind, cell, risk, is_mine, verdict))
    return _Game(file, number, recording, replay, guesses, survival)


def _row(game: _Game) -> Row:
    file, number, recording, _, guesses, survival = game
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
        "verdicts": [guess._asdict() for guess in guesses],
    }


def _tell(game: _Game, strategy: str) -> None:
    _, _, recording, replay, guesses, _ = game
    mines = int(recording.layout.sum())
    _draw(replay._game._picture(True), f"{_figures(recording)}\n{_luck(game)}")
    # The fatal guess comes first, then the mistakes, and the riskier before the safer.
    ranked = sorted(guesses, key=lambda one: (not one.mine, one.verdict == "sound", -one.risk))
    drawn = [one for one in ranked[:_MOST_DRAWN] if one.mine or one.verdict != "sound"]
    follows_picture = True
    for guess in sorted(ranked[:_MOST_TOLD]):
        analysis = analyze(replay.view(guess.move), mines, strategy=strategy)
        better = _better_cell(guess, analysis)
        line = f"{_what_happened(guess)} {_judgement(guess, better, analysis, mines)}"
        if follows_picture or guess in drawn:
            print()
        if follows_picture := guess in drawn:
            _draw_around(guess.cell, better, analysis, line)
        else:
            print(line)
    if untold := len(ranked[_MOST_TOLD:]):
        print(f"... and {untold:,} more, which --json lists.")


def _figures(recording: Recording) -> str:
    kinds, speed = Counter(click.kind for click in recording.clicks), recording.bbbv_per_second
    return (
        f"The player {recording._summary()}.\n"
        f"3BV {recording.bbbv_solved:,} of {recording.bbbv:,}"
        + ("" if speed is None else f", at {speed:.2f} a second")
        + f". Clicks: {kinds['open']:,} to open, {kinds['flag']:,} to flag and "
        f"{kinds['chord']:,} to chord, for an efficiency of {recording.efficiency:.0%}."
    )


def _luck(game: _Game) -> str:
    _, _, _, replay, guesses, survival = game
    if not guesses:
        return "The start was a mine." if replay.layout[replay.start] else "No move was a guess."
    verdicts = Counter(guess.verdict for guess in guesses)
    return (
        f"Guesses: {verdicts['sound']:,} sound, {verdicts['worse']:,} worse and "
        f"{verdicts['needless']:,} needless. The chance of surviving them was "
        f"{percent(survival)}."
    )


def _what_happened(guess: _Guess) -> str:
    return (
        f"At {guess.seconds:.2f} s, {guess.cell}{' in a chord' * (guess.kind == 'chord')} at "
        f"{percent(guess.risk)} risk was {'a mine' if guess.mine else 'safe'}."
    )


def _better_cell(guess: _Guess, analysis: Analysis) -> Cell:
    """The cell to open instead, or the guess's own if the story names no other."""
    if guess.verdict == "sound" or guess.risk == 1 or analysis.best is None:
        return guess.cell
    return min(analysis.safe or [analysis.best], key=lambda cell: math.dist(cell, guess.cell))


def _judgement(guess: _Guess, better: Cell, analysis: Analysis, mines: int) -> str:
    if guess.verdict == "sound":
        if is_forced(analysis, guess.cell, mines):
            return "Sound: its only risk was a 50/50 that no number could settle."
        return "Sound."
    if guess.risk == 1:
        return "Needless: it was proved a mine."
    if guess.verdict == "needless":
        return f"Needless: {better} was proved safe."
    risk = analysis.probabilities[better]
    edge = "was safer" if risk < guess.risk - 0.001 else "had the better outlook"
    return f"Worse: {better}, at {percent(risk)} risk, {edge}."


def _draw_around(cell: Cell, better: Cell, analysis: Analysis, caption: str) -> None:
    """The odds of a whole expert board would take 180 columns."""
    if max(abs(cell[0] - better[0]), abs(cell[1] - better[1])) > _MOST_APART:
        better = cell
    rows, cols = map(_span, cell, better, (_ROWS_AROUND, _COLS_AROUND))
    part = slice(rows.stop), slice(cols.stop)
    picture = pictures.of_chances(analysis.view[part], analysis.probabilities[part], cell)
    header, *lines = pictures.with_coordinates(picture)
    print(pictures.as_text([label, *line[cols]] for label, *line in [header, *lines[rows]]))
    print(caption)


def _span(one: int, other: int, around: int) -> slice:
    """Of about `around` on each side of their middle, but at least one past each of them."""
    low, high = sorted([one, other])
    margin = max(around - (high - low) // 2, 1)
    return slice(max(low - margin, 0), high + margin + 1)


def _draw(picture: pictures.Picture, caption: str) -> None:
    if wants_colour():
        print_in_colour(pictures.as_rich(picture, caption))
    else:
        print(f"{pictures.as_text(pictures.with_coordinates(picture))}\n{caption}")
