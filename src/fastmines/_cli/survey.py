import argparse
from functools import partial

import numpy as np

from fastmines._cli.common.bulk import Bulk, add_bulk_options
from fastmines._cli.common.sweeps import print_sweep
from fastmines._core.wording import METRIC_NAMES
from fastmines.surveys import Survey

EXAMPLE = "fastmines survey expert --boards 1000000 --seed 1"
MOST_BARS, LONGEST_BAR = 20, 50


def configure(parser: argparse.ArgumentParser) -> None:
    add_bulk_options(parser, "boards", "draw the distributions, or a sweep's curves")


def run(arguments: argparse.Namespace) -> int:
    bulk = Bulk[Survey](arguments, "boards")
    show = partial(_show_sweep, by_density=bulk.sweeps_density) if bulk.is_sweep else _show
    return bulk.run(Survey._job, [], show)


def _summary(survey: Survey, name: str) -> str:
    return f"{getattr(survey, name).mean:.3f} (sd {getattr(survey, name).std:.3f})"


def _show(surveys: list[Survey]) -> None:
    (survey,) = surveys
    for name, label in METRIC_NAMES.items():
        print(f"{label:10}{_summary(survey, name)}")
    counts = survey.bbbv.counts
    least = int(np.flatnonzero(counts)[0])
    width = (len(counts) - least - 1) // MOST_BARS + 1
    edges = range(least, len(counts), width)
    bars = np.add.reduceat(counts, edges).tolist()
    print(f"\n{'3BV':>13}  Layouts")
    for edge, count in zip(edges, bars, strict=True):
        values = f"{edge}-{edge + width - 1}" if width > 1 else edge
        bar = "#" * round(LONGEST_BAR * count / max(bars))
        print(f"{values:>13}  {count / survey.boards:7.2%} {bar}".rstrip())


def _show_sweep(surveys: list[Survey], by_density: bool) -> None:
    print()
    print_sweep(
        ["Boards", *METRIC_NAMES.values()],
        {s.spec: [s.boards, *(_summary(s, name) for name in METRIC_NAMES)] for s in surveys},
        by_density,
    )
