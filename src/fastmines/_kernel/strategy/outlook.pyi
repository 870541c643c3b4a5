WEIGHTS: dict[str, float]
