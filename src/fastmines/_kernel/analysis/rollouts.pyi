from fastmines._core.types import Cell, Layout
from fastmines._kernel.analysis.analyst import Question

def sample(question: Question, seed: int, count: int, out: Layout) -> None: ...
def weigh_moves(
    question: Question, cells: list[Cell], count: int, strategy: str, seed: int
) -> tuple[list[float], list[float]]: ...
