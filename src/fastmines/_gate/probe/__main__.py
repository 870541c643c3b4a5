import json
import sys
from pathlib import Path

from . import steadiness
from .imports import Redirect
from .records import Plan


def main() -> int:
    plan = Plan(**json.loads(Path(sys.argv.pop()).read_text("utf-8")))
    sys.meta_path.insert(0, Redirect(plan))
    # Only now, since pytest may itself import the project.
    import pytest

    from .fixtures import StandIn
    from .plugin import Lister, Runner

    if plan.task != "plain":
        steadiness.steady_process()
    plugin = Lister(plan) if plan.task == "list" else Runner(plan)
    return pytest.main(plan.arguments, plugins=[StandIn(), plugin])


if __name__ == "__main__":
    sys.exit(main())
