import numpy as np
import pytest

from fastmines import reveal, to_board, to_cells
from tests.support import board_of


def empty_cells(rows, cols):
    return np.full((rows, cols), ord("E"), np.uint8)


@pytest.mark.parametrize(
    "dress",
    [
        lambda cells: cells,
        lambda cells: cells.view(np.int8),
        lambda cells: cells.view("S1"),
        lambda cells: memoryview(cells).cast("B").cast("c", cells.shape),
    ],
)
def test_works_in_place_on_every_kind_of_byte_buffer(dress):
    cells = to_cells(board_of("EEE", "EEM"))
    assert reveal(dress(cells), (0, 0)) == 4
    assert to_board(dress(cells)) == board_of("B1E", "B1M")


def test_a_mine_explodes_once():
    cells = to_cells(board_of("EM"))
    assert [reveal(cells, (0, 1)), reveal(cells, (0, 1))] == [1, 0]
    assert to_board(cells) == board_of("EX")


@pytest.mark.parametrize(
    ("cells", "error", "message"),
    [
        (board_of("EE"), TypeError, "to_cells"),
        (np.zeros((2, 2), np.int32), TypeError, "one byte"),
        (np.zeros((2, 2), bool), TypeError, "one byte"),
        (np.full((2, 2), "E"), TypeError, "one byte"),
        (bytearray(b"EE"), ValueError, "2 dimensions"),
        (empty_cells(0, 3), ValueError, "empty"),
        (np.frombuffer(b"EEEE", np.uint8).reshape(2, 2), ValueError, "read-only.*copy"),
        (empty_cells(4, 4)[:, ::2], ValueError, "ascontiguousarray"),
        (empty_cells(4, 3).T, ValueError, "ascontiguousarray"),
    ],
)
def test_an_unfit_buffer_gets_advice(cells, error, message):
    with pytest.raises(error, match=message):
        reveal(cells, (0, 0))


@pytest.mark.every_backend
@pytest.mark.parametrize("shape", [(2, 2), (300, 300), (900, 4)])
@pytest.mark.parametrize("byte", [0, 31, 127, *b"em*."])
def test_a_foreign_byte_is_named_and_nothing_changes(shape, byte):
    cells = empty_cells(*shape)
    cells[-1, 1] = byte
    before = cells.copy()
    with pytest.raises(ValueError, match=rf"\({shape[0] - 1}, 1\)"):
        reveal(cells, (0, 0))
    assert (cells == before).all()


@pytest.mark.parametrize(
    ("value", "dtype"), [(-1, "i1"), (-2, "i1"), (-10, "i1"), (0, "i1"), (9, "u1"), (255, "u1")]
)
def test_a_grid_of_numbers_is_sent_to_flood(value, dtype):
    cells = np.full((3, 3), value, dtype)
    for call in (lambda: reveal(cells, (0, 0)), lambda: to_board(cells)):
        with pytest.raises(ValueError, match=rf"\(0, 0\) is {value}, .* call flood"):
            call()
