from typing import Any

from numpy.typing import NDArray

from fastmines._core.types import Layout

def count_neighbours(stack: Layout, out: NDArray[Any]) -> None: ...
