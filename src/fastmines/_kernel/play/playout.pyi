from fastmines._core.types import Counts
from fastmines._kernel.base.stopping import StopFlag
from fastmines._kernel.play.dealer import Dealer

def play_range(
    dealer: Dealer,
    strategy: str,
    index: int,
    count: int,
    out: Counts | None,
    flag: StopFlag | None,
    out_clicks: Counts | None = None,
) -> tuple[int, int, int]: ...
def trace_game(
    dealer: Dealer, strategy: str, index: int, given: list[int] | None, out: Counts
) -> tuple[int, list[tuple[int, float, bool]], list[int] | None]: ...
def first_guesses(
    dealer: Dealer, strategy: str, count: int, given: list[list[int]] | None
) -> list[tuple[int, float, bool, int] | None]: ...
