IDEAS: dict[str, int]
