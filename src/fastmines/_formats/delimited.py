"""CSV and TSV: a cell a field."""

from collections.abc import Sequence
from functools import partial

from fastmines._formats.cells import marks_in
from fastmines._formats.grids import Document, Rows, only_layout
from fastmines._formats.marks import NO_MARKS, Marks
from fastmines._formats.splitting import grids_under, split
from fastmines._formats.text import decode
from fastmines.errors import FormatError


def read(data: bytes, marks: Marks = NO_MARKS) -> Document:
    headings, blocks = table_of(decode(data), marks)
    rows = [row for block in blocks for row in block]
    is_parted = any(rows[0][0] < line < rows[-1][0] for line, _ in headings if rows)
    # A stray empty row does not leave three equal parts, or two of a usual shape.
    (height, cols), *others = {(len(block), len(block[0][1])) for block in blocks} or [(0, 0)]
    is_usual = height == cols > 2 or {height, cols} == {16, 30}
    are_several = not others and height > 1 and (len(blocks) > 2 or is_usual)
    if blocks[1:] and (is_parted or are_several or marks_in(rows) - {"0", "1", " "}):
        raise FormatError(
            f"line {blocks[0][-1][0] + 1}: a table holds one grid, so this empty row may be a "
            "slip or part two grids: delete it",
            advice="Or read several with --format text (format= in Python)",
        )
    return Document(grids_under(headings, [rows] if rows else [], marks))


def _write(layouts: Sequence[Rows], name: str, delimiter: str) -> bytes:
    rows = (row.translate(str.maketrans("*.", "10")) for row in only_layout(layouts, name))
    return "".join(f"{delimiter.join(row)}\n" for row in rows).encode()


table_of = partial(split, is_table=True)
write_csv = partial(_write, name="CSV", delimiter=",")
write_tsv = partial(_write, name="TSV", delimiter="\t")
