from typing import Any

from fastmines._core.types import Cell
from fastmines._kernel.analysis.analyst import Question

def judge_move(question: Question, strategy: str, cell: Cell) -> dict[str, Any]: ...
