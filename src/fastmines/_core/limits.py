"""The sizes past which input is refused."""

from fastmines.errors import WrongValue

MOST_CELLS = 2**26
MOST_SOLVER_CELLS = 2**20
MOST_FILE_BYTES = 2**28
OPTIMAL_BUDGET = 500_000_000  # the layouts that perfect play looks at, unless the caller says


def check_solver_size(rows: int, cols: int) -> None:
    if rows * cols > MOST_SOLVER_CELLS:
        raise WrongValue(
            f"the solver takes at most {MOST_SOLVER_CELLS} cells, "
            f"but {rows}x{cols} has {rows * cols}"
        )
