import random
from contextlib import suppress

import pytest

from fastmines import FormatError, read_layouts
from fastmines import _formats as formats
from tests.formats import replays
from tests.formats.conftest import as_rows
from tests.formats.replays import BBBV, EVENTS, REPLAYS, ROWS

each_replay = pytest.mark.parametrize(
    ("name", "data", "start"), REPLAYS, ids=[name for name, *_ in REPLAYS]
)


@each_replay
def test_a_replay_gives_its_layout_and_first_click_with_or_without_its_suffix(name, data, start):
    for path in [name] if "headless" in name else [name, ""]:
        grid = formats.parse(data, path).only_grid()
        assert (as_rows(grid.layouts[0]), grid.start) == (ROWS, start)


@each_replay
def test_a_cut_replay_is_refused_unless_only_its_recording_is_lost(name, data, start):
    for size in range(len(data)):
        with suppress(FormatError):
            grid = formats.parse(
                data[:size], name, "tatham" if ".txt" in name else None
            ).only_grid()
            assert as_rows(grid.layouts[0]) == ROWS
            assert grid.start in (start, None)
            assert not name.endswith(".txt")


@each_replay
def test_a_corrupt_replay_raises_nothing_but_format_errors(name, data, start):
    rng, refused = random.Random(name), 0
    for at in range(len(data)):
        try:
            changed = data[:at] + bytes([data[at] ^ rng.randrange(1, 256)]) + data[at + 1 :]
            formats.parse(changed, name).layouts()
        except FormatError:
            refused += 1
    assert refused


@pytest.mark.parametrize(
    ("data", "message"),
    [
        *(
            (data, f"states a 3BV of {BBBV + 1}, but its layout has {BBBV}")
            for data in [
                replays.rmv(ROWS, EVENTS, BBBV + 1, version=1),
                replays.rmv(ROWS, EVENTS, BBBV + 1, version=2),
                replays.mvf(ROWS, EVENTS, BBBV + 1),
                replays.avf(ROWS, EVENTS, BBBV + 1),
                replays.rawvf(ROWS, EVENTS, BBBV + 1),
            ]
        ),
        (replays.rawvf(ROWS, EVENTS, total=4), "total is 4, but the grid has 3"),
        (
            replays.rawvf(ROWS, EVENTS).replace(b"00000\n", b""),
            "the height is 3, but 2 rows follow",
        ),
        (b"*rmv\0\3" + bytes(40), "version 3"),
        (b"5x3n4:2022", "line 1: the mine total is 4"),
        (b"5x3:2,0,2022", r"first click, at \(0, 2\)"),
        (b"5x3:2023", "past the last cell"),
        (b"5x3:202", "4 hex digits"),
        (b"9x9n10#12345", "no layout"),
        (b"9x9:r10,u,0a1b", "no layout"),
        (b"99999x99999:00", "67108864 cells"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else value[:20],
)
def test_a_replay_that_contradicts_itself_is_refused(saved, data, message):
    with pytest.raises(FormatError, match=message):
        read_layouts(saved(data))


@pytest.mark.parametrize("line", ["*****", "...", "0: none", "Events: 17", "RAW_Time: 1\n" * 2])
def test_other_lines_in_the_header_of_a_rawvf_are_passed_over(line):
    grid = formats.parse(replays.rawvf(ROWS, EVENTS, header=line)).only_grid()
    assert (as_rows(grid.layouts[0]), grid.start) == (ROWS, replays.START)


@pytest.mark.parametrize("version", [2, 4])
def test_an_evf_is_checked_against_its_total_and_3bv(saved, version):
    for options, message in [({"total": 4}, "total is 4"), ({"bbbv": 1}, "3BV of 1")]:
        with pytest.raises(FormatError, match=message):
            read_layouts(saved(replays.evf(ROWS, EVENTS, version=version, **options), "a.evf"))


def test_masked_game_ids_are_unmasked_and_each_keeps_its_start():
    text = b"9x9:4,4,mb071b49fbd1cb6a0d5868\n9:3,4,004000007c00010022080\n"
    masked, unmasked = formats.parse(text).grids()
    assert as_rows(masked.layouts[0]) == as_rows(unmasked.layouts[0])
    assert as_rows(masked.layouts[0])[1] == "*........"
    assert (masked.start, unmasked.start) == ((4, 4), (4, 3))
