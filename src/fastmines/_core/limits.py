"""The sizes past which input is refused."""

from fastmines.errors import WrongValue

MOST_CELLS = 2**26
MOST_SOLVER_CELLS = 2**20
MOST_FILE_BYTES = 2**28
OPTIMAL_BUDGET = 500_000_000  # the layouts that perfect play looks at, unless the caller says
FEWEST_BUDGET = 20_000_000_000  # the comparisons of two plans that one layout may take


def check_solver_size(rows: int, cols: int, job: str = "the solver") -> None:
    if rows * cols > MOST_SOLVER_CELLS:
        raise WrongValue(
            f"{job} takes at most {MOST_SOLVER_CELLS} cells, but {rows}x{cols} has {rows * cols}"
        )
