"""The sizes past which input is refused."""

MOST_CELLS = 2**26
MOST_SOLVER_CELLS = 2**20
MOST_FILE_BYTES = 2**28
