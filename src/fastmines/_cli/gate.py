import argparse
import math
import sys
from contextlib import redirect_stdout
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from fastmines._cli.common.output import describe, print_json, print_table, printable, report_error
from fastmines._cli.common.progress import progress_bar
from fastmines._cli.common.signals import Signals
from fastmines._core.extras import needs_extra
from fastmines._gate import GateError, reports, verdicts
from fastmines._gate.comparison import Comparison, Settings, compare

EXAMPLE = "fastmines gate tests/test_speed.py -k parse --base main"
TAKES_OTHER_ARGUMENTS = True


def percentage(text: str) -> float:
    if not 0 <= (value := float(text.removesuffix("%"))) < math.inf:
        raise ValueError(text)
    return value / 100


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [PYTEST ARGUMENTS] --base REV [OPTIONS]"
    parser.add_argument(
        "--base", metavar="REV", required=True, help="the git revision to compare with"
    )
    parser.add_argument(
        "--threshold",
        metavar="PERCENT",
        type=percentage,
        default="3",
        help="how many percent more instructions still pass; default: 3",
    )
    parser.add_argument(
        "--build", metavar="COMMAND", help="a shell command to run first, in each side's copy"
    )
    parser.add_argument(
        "--ignore-values", action="store_true", help="do not compare what the benchmarks return"
    )
    parser.add_argument(
        "--profiles", metavar="FOLDER", type=Path, help="keep Callgrind's files, for KCachegrind"
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print JSON")
    form.add_argument("--markdown", action="store_true", help="print Markdown, for a CI summary")


def _say(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def _print_text(comparison: Comparison) -> None:
    print(reports.conclusion(comparison))
    for part in reports.parts(comparison):
        print()
        if isinstance(part, reports.Table):
            print_table(part.header, part.rows, left=2)
        else:
            print(printable(part.heading), *(f"  {printable(x)}" for x in part.lines), sep="\n")
    print(f"\n{reports.tally(comparison)}")


def run(arguments: argparse.Namespace) -> int:
    settings = Settings(
        revision=arguments.base,
        arguments=arguments.others,
        threshold=arguments.threshold,
        build=arguments.build,
        ignore_values=arguments.ignore_values,
        profiles=arguments.profiles,
    )
    try:
        with needs_extra("gate"):
            import_module("pytest" if find_spec("pytest_codspeed") else "pytest_benchmark.plugin")
        with Signals(interrupts=True):  # so a cancelled CI job cleans up as Ctrl-C does
            comparison = compare(settings, _say, progress_bar)
    except (GateError, ImportError, OSError) as error:
        for line in error.log.splitlines() if isinstance(error, GateError) else []:
            _say(line.expandtabs())
        report_error(describe(error))
        if arguments.json:
            print_json({"status": verdicts.NOT_COMPARED, "error": describe(error)})
        return verdicts.NOT_COMPARED
    if arguments.json:
        print_json(reports.as_json(comparison))
    elif arguments.markdown:
        print(reports.markdown(comparison))
        with redirect_stdout(sys.stderr):  # for the job's log
            _print_text(comparison)
    else:
        _print_text(comparison)
    return reports.status(comparison)
