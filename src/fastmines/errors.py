"""The errors that fastmines adds to Python's own."""


class FormatError(ValueError):
    """A file or text does not hold what its format calls for, or could mean two things."""


class ImpossiblePosition(ValueError):
    """No layout fits a view's numbers and the mine total."""

    cell: tuple[int, int] | None = None
    """A number that contradicts the cells around it, or None if the total is at fault."""

    def __init__(self, *args: object, cell: tuple[int, int] | None = None) -> None:
        super().__init__(*args)
        self.cell = cell
