import argparse
from functools import partial

from fastmines._cli.common.bulk import Bulk, add_bulk_options
from fastmines._cli.common.strategies import HELP, player_named
from fastmines._cli.common.sweeps import density_label
from fastmines._core.presets import PRESETS
from fastmines.comparisons import Comparison
from fastmines.errors import WrongValue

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
    presets = [word for word in words if word in PRESETS]
    if presets[1:]:
        raise WrongValue(f"name one preset, not {' and '.join(presets)}")
    arguments.preset = presets[0] if presets else None
    names = [word for word in words if word not in PRESETS]
    if len(set(names)) < max(len(names), 2):
        raise WrongValue(f"name two or more different strategies: {HELP}")
    bulk = Bulk[Comparison](arguments, "games")
    players = {name: player_named(name) for name in names}

    def show(comparisons: list[Comparison]) -> None:
        for comparison in comparisons:
            spec = comparison.spec
            density = f", density {density_label(spec)}" if bulk.sweeps_density else ""
            heading = f"\n{spec}{density}\n" if bulk.is_sweep else ""
            print(heading, comparison, sep="\n")

    return bulk.run(partial(Comparison._job, players=players, records=False), names, show)
