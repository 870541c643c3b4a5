from fastmines._core.types import Counts
from fastmines._kernel.analysis.analyst import Question

def find_wins(question: Question, budget: int, out: Counts) -> None: ...
