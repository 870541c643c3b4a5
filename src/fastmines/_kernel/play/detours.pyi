import numpy as np
from numpy.typing import NDArray

from fastmines._kernel.play.dealer import Dealer

def take_detours(dealer: Dealer, weights: bytes, out: NDArray[np.void]) -> None: ...
