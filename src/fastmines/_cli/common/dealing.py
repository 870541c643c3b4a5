"""The options that choose a board and its layouts."""

import argparse
from dataclasses import replace
from decimal import Decimal
from functools import partial

from fastmines._core.deck import CLEARANCES, REPAIR, Deck, make_deck
from fastmines._core.presets import PRESETS, changed_preset
from fastmines.spec import Spec

_DENSITY = "the share of cells with a mine, from 0 to 1"
_MOST_DENSITIES = 10_000


def add_dealing_options(
    parser: argparse.ArgumentParser, *, sweeps: bool, preset: bool = True
) -> None:
    board = parser.add_argument_group("board", "A preset, changed by any of the options.")
    if preset:  # else the command sets it
        board.add_argument("preset", nargs="?", choices=PRESETS)
    board.add_argument("--rows", type=int)
    board.add_argument("--cols", type=int)
    amount = board.add_mutually_exclusive_group()
    if sweeps:
        amount.add_argument("--mines", type=_sweep, help="a count, or FIRST:LAST:STEP to sweep")
        amount.add_argument("--density", type=_densities, help=f"{_DENSITY}, or FIRST:LAST:STEP")
    else:
        amount.add_argument("--mines", type=int, nargs=1)
        amount.add_argument("--density", type=float, nargs=1, help=_DENSITY)
    layouts = parser.add_argument_group("layouts")
    layouts.add_argument("--seed", type=int, help="default: a random one, which is reported")
    layouts.add_argument("--index", type=int, default=0, help="the number of the first layout")
    layouts.add_argument("--first-click", choices=CLEARANCES, default="safe", help="default: safe")
    layouts.add_argument(
        "--start", type=int, nargs=2, metavar=("ROW", "COL"), help="the first cell"
    )
    layouts.add_argument("--no-guess", action="store_true", help="only layouts that need no guess")
    layouts.add_argument(
        "--repair",
        action="store_true",
        help="move mines until no guess is needed: works on dense boards, but is not uniform",
    )


def _sweep(text: str) -> range:
    try:
        first, *rest = map(int, text.split(":"))
        last, step = [first, 1] if not rest else [*rest, 1] if len(rest) == 1 else rest
        if step > 0 and first <= last:
            return range(first, last + 1, step)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a count, or a rising FIRST:LAST:STEP, not {text!r}")


def _densities(text: str) -> list[float]:
    """Summed as decimals, so that 0.1:0.3:0.1 ends at 0.3."""
    try:
        if ":" not in text:
            return [float(text)]
        first, last, step = map(Decimal, text.split(":"))
        if step > 0 and 0 <= (steps := (last - first) / step) < _MOST_DENSITIES:
            return [float(first + at * step) for at in range(int(steps) + 1)]
    except (ValueError, ArithmeticError):
        pass
    raise argparse.ArgumentTypeError(
        f"expected a share such as 0.2, or a rising FIRST:LAST:STEP of at most {_MOST_DENSITIES} "
        f"steps, not {text!r}"
    )


def _specs(arguments: argparse.Namespace) -> list[Spec]:
    names = "--rows", "--cols", "--mines or --density"
    spec_with = partial(
        changed_preset, arguments.preset, arguments.rows, arguments.cols, names=names
    )
    if arguments.density:  # close densities may round to one count
        return list(dict.fromkeys(spec_with(density=share) for share in arguments.density))
    counts = arguments.mines or [None]
    fullest = spec_with(counts[-1])  # fails at once, however long the sweep
    return [replace(fullest, mines=mines) for mines in counts[:-1]] + [fullest]


def decks_from(arguments: argparse.Namespace) -> list[Deck]:
    """One deck, or one for each step of a sweep. They share a seed."""
    decks: list[Deck] = []
    no_guess = REPAIR if arguments.repair else arguments.no_guess
    for spec in _specs(arguments):
        seed = decks[0].seed if decks else arguments.seed
        decks.append(make_deck(spec, seed, arguments.first_click, arguments.start, no_guess))
    return decks


def rules_of(deck: Deck) -> str:
    click = {"safe": "safe first click", "opening": "opening", "any": "unprotected first click"}
    promise = {False: "", True: ", no guess needed", REPAIR: ", repaired to need no guess"}
    return f"{click[deck.rule]} at {deck.start}{promise[deck.no_guess]}"
