STRATEGIES: tuple[str, ...]
SOLVER_STRATEGIES: tuple[str, ...]
CLICK_STRATEGIES: tuple[str, ...]
REVISIONS: dict[str, int]
