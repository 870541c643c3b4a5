import io

import numpy as np
import pytest


@pytest.fixture
def saved(tmp_path):
    def save(content, name="file"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


def as_lists(layouts):
    return [layout.tolist() for layout in layouts]


def as_rows(layout):
    return ["".join(".*"[mine] for mine in row) for row in layout.tolist()]


def counts_of(rows):
    """A plain count of the mines around each safe cell, with `*` kept for a mine."""

    def count(row, col):
        near = rows[max(row - 1, 0) : row + 2]
        return str(sum(line[max(col - 1, 0) : col + 2].count("*") for line in near))

    return [
        [cell if cell == "*" else count(row, col) for col, cell in enumerate(line)]
        for row, line in enumerate(rows)
    ]


def npy(array, **options):
    np.save(stream := io.BytesIO(), array, **options)
    return stream.getvalue()
