from fastmines._core.types import Cell
from fastmines._kernel.analysis.analyst import Question

def find_hint(question: Question) -> Cell: ...
