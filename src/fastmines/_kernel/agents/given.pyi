from fastmines._base.types import Counts, Layout
from fastmines._kernel.play.dealer import Dealer

class GivenDealer(Dealer):
    def give(self, stack: Layout, starts: Counts, index: int) -> None: ...
