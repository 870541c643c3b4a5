import random

from fastmines._formats.coding import Codebook
from fastmines._kernel.text.fields import code_cells

END = "\x1f"


def test_cells_are_coded_as_if_the_line_were_split():
    rng = random.Random(1)
    for _ in range(2000):
        parts = [*"01*'  \t\xa0é💣", "-1", "1.0", *[END] * rng.randrange(2) * 5]
        line = "".join(rng.choices(parts, k=rng.randrange(12)))
        cells = line.split(END)[:-1] if END in line else line.split()
        assert code_cells(line, END, Codebook()) == Codebook().row(cells), line
