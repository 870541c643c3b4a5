import subprocess

import pytest

from benchmarks.jobs import Job
from fastmines import Spec, deal, survey
from tests.support import need_program


@pytest.mark.parametrize(
    ("spec", "theirs"), [(Spec(9, 9, 35), 100), (Spec(16, 16, 99), 15), (Spec(16, 30, 170), 15)]
)
def test_repair(compare, spec, theirs):
    """Tatham's Mines also opens the first click's neighbours, and repairs a stuck layout."""
    program = need_program("sgt-mines", "/usr/games/sgt-mines")
    words = [program, "--generate", str(theirs), f"{spec.cols}x{spec.rows}n{spec.mines}#0"]
    peer = Job(lambda: subprocess.run(words, check=True, stdout=subprocess.DEVNULL), theirs)
    ours = Job(lambda: deal(spec, 1000, seed=0, first_click="opening", no_guess="repair"), 1000)
    compare(f"deal, repair, {spec}", ours, {"sgt-mines": peer}, at_least=20, rounds=3)


@pytest.mark.parametrize("spec", ["beginner", "intermediate", "expert", Spec(16, 30, 120)])
def test_how_repair_changes_3bv(report, spec):
    uniform, repaired = (
        survey(spec, 2000, seed=0, first_click="opening", no_guess=dealer).bbbv
        for dealer in (True, "repair")
    )
    report(
        f"3BV of no-guess {spec}, uniform and repaired",
        " and ".join(f"{one.mean:.1f} ± {one.std:.1f}" for one in (uniform, repaired)),
    )
