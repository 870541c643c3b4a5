import argparse
from contextlib import ExitStack

from fastmines.cli._bulk import Bulk, add_bulk_options
from fastmines.cli._strategies import HELP, strategy_named
from fastmines.comparisons import Comparison, _Contest
from fastmines.spec import PRESETS

EXAMPLE = "fastmines compare expert greedy lookahead my_module:my_guesser --seed 1"


def configure(parser: argparse.ArgumentParser) -> None:
    add_bulk_options(parser, "games", None, preset=False)
    parser.add_argument(
        "words", nargs="*", metavar="[PRESET] STRATEGY", help=f"two or more of {HELP}"
    )
    parser.add_argument(
        "--strategy", action="extend", nargs="+", default=[], help="another way to name them"
    )


def run(arguments: argparse.Namespace) -> int:
    words = [*arguments.words, *arguments.strategy]
    arguments.preset = next((word for word in words if word in PRESETS), None)
    names = [word for word in words if word != arguments.preset]
    if len(set(names)) < max(len(names), 2):
        raise ValueError(f"name two or more different strategies: {HELP}")
    bulk = Bulk[Comparison](arguments, "games")
    strategies = {name: strategy_named(name) for name in names}
    contests = {deck: _Contest(deck, strategies, False) for deck in bulk.decks}
    with ExitStack() as stack:
        bulk.connect(stack)
        bulk.run(lambda deck, *rest: contests[deck].parts(*rest))

    def show(comparisons: list[Comparison]) -> None:
        for comparison in comparisons:
            print(f"\n{comparison.spec}\n" * bulk.is_sweep, comparison, sep="\n")

    bulk.report(show)
    return bulk.finish(f"compare {' '.join(names)}")
