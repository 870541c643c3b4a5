STRATEGIES: tuple[str, ...]
SOLVER_STRATEGIES: tuple[str, ...]
