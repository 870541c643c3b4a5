"""How the steps of a sweep are labelled: by their mines, and by density if that was swept."""

from collections.abc import Mapping, Sequence

from fastmines._cli.common.output import print_table
from fastmines.spec import Spec


def density_label(spec: Spec) -> str:
    """The share that was played, which is the nearest to the one that was asked for."""
    return f"{spec.density:.4f}"


def print_sweep(
    header: Sequence[str], rows: Mapping[Spec, Sequence[object]], by_density: bool
) -> None:
    if by_density:
        labelled = [[density_label(spec), spec.mines, *row] for spec, row in rows.items()]
        print_table(["Density", "Mines", *header], labelled)
    else:
        print_table(["Mines", *header], [[spec.mines, *row] for spec, row in rows.items()])
