"""The figures that `--plot` draws."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from fastmines._cli.common.output import check_writable
from fastmines._cli.saving.records import Recorder
from fastmines._core.extras import needs_extra
from fastmines._core.types import Counts
from fastmines._core.wording import METRIC_NAMES
from fastmines._formats.disk import write_file
from fastmines._runs.statistics import wilson_interval
from fastmines.errors import WrongValue
from fastmines.results import Result
from fastmines.surveys import Survey

with needs_extra("plot"):
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_BINS = 40


class Plot:
    """Made before a run, so that a bad file name does not cost its result."""

    def __init__(self, file: str, by_density: bool) -> None:
        self.swept = "density" if by_density else "mines"
        self.file, self.suffix = file, Path(file).suffix.lower()
        self.figure = Figure(figsize=(9, 4.5), layout="constrained")
        suffixes = [f".{kind}" for kind in self.figure.canvas.get_supported_filetypes()]
        if self.suffix not in suffixes:
            raise WrongValue(f"--plot needs a file that ends in one of {', '.join(suffixes)}")
        check_writable(file)

    def draw(self, runs: Sequence[Any], is_sweep: bool, recorder: Recorder | None) -> None:
        """Of results or of surveys. Each kind of figure returns its title."""
        if isinstance(runs[0], Survey):
            title = self._means_of_sweep(runs) if is_sweep else self._distributions(runs[0])
        elif recorder and not is_sweep:
            title = self._win_rate_by_bbbv(runs[0], **recorder.by_bbbv)
        else:
            title = self._win_rates_of_sweep(runs)
        self.figure.suptitle(title)
        picture = io.BytesIO()
        try:
            self.figure.savefig(picture, format=self.suffix[1:])
        except RuntimeError as error:  # a format's own program is missing, as TeX for PGF
            raise OSError(f"{self.file}: {error}") from None
        write_file(self.file, [picture.getvalue()])

    def _win_rate_by_bbbv(self, result: Result, games: Counts, wins: Counts) -> str:
        """`games` and `wins` are indexed by 3BV."""
        seen = np.flatnonzero(games)
        edges = np.arange(seen[0], seen[-1] + 1, (seen[-1] - seen[0]) // MOST_BINS + 1)
        sums, won, played = (
            np.add.reduceat(values, edges)
            for values in (games * np.arange(len(games)), wins, games)
        )
        kept = played > 0
        axes = self.figure.subplots()
        _draw_rates(
            axes, (sums[kept] / played[kept]).tolist(), won[kept].tolist(), played[kept].tolist()
        )
        axes.set_xlabel("3BV")
        return f"{result.strategy} on {result.spec}, {result.games:,} games"

    def _win_rates_of_sweep(self, results: Sequence[Result]) -> str:
        axes, first = self.figure.subplots(), results[0]
        rows = [(getattr(result.spec, self.swept), result.wins, result.games) for result in results]
        _draw_rates(axes, *zip(*rows, strict=True))
        axes.set_xlabel(self.swept.capitalize())
        return f"{first.strategy} on {first.spec.rows}x{first.spec.cols}"

    def _distributions(self, survey: Survey) -> str:
        for axes, (name, label) in zip(
            self.figure.subplots(1, 3), METRIC_NAMES.items(), strict=True
        ):
            counts = getattr(survey, name).counts
            least = int(np.flatnonzero(counts)[0])
            edges = np.arange(least, len(counts) + 1) - 0.5
            axes.stairs(100 * counts[least:] / survey.boards, edges, fill=True)
            axes.set(xlabel=label, ylabel="Layouts (%)")
        return f"{survey.spec}, {survey.boards:,} layouts"

    def _means_of_sweep(self, surveys: Sequence[Survey]) -> str:
        steps, spec = [getattr(survey.spec, self.swept) for survey in surveys], surveys[0].spec
        for axes, (name, label) in zip(
            self.figure.subplots(1, 3), METRIC_NAMES.items(), strict=True
        ):
            metrics = [getattr(survey, name) for survey in surveys]
            axes.errorbar(steps, [m.mean for m in metrics], [m.std for m in metrics], marker="o")
            axes.set(
                xlabel=self.swept.capitalize(), ylabel=f"{label} (mean and standard deviation)"
            )
        return f"{spec.rows}x{spec.cols}"


def _draw_rates(axes: Axes, x: Sequence[float], wins: Sequence[int], games: Sequence[int]) -> None:
    low, high = 100 * np.array(list(map(wilson_interval, wins, games))).T
    axes.fill_between(x, low, high, alpha=0.25, label="95% interval")
    axes.plot(x, 100 * np.divide(wins, games), marker="o", markersize=4)
    axes.set_ylabel("Win rate (%)")
    axes.set_ylim(bottom=0)
    axes.legend()
