"""A recording is played by the rules that it states, and held to all else that it states."""

import random
import re

import pytest

from fastmines import FormatError, Spec, deal
from fastmines.recordings import parse_recordings
from tests.formats import replays
from tests.formats.conftest import as_rows
from tests.formats.replays import CLICKS, EVENTS, ROWS, events_of
from tests.reference import recordings as plain
from tests.test_recordings import each_format, one, replays_layout

LEFT_CHORD = [(kind.replace("chord", "open"), cell) for kind, cell in CLICKS]


def test_a_left_click_on_an_open_cell_chords_under_superclick():
    endings = set()
    for seed in range(30):
        layout = deal(Spec(4, 9, 6), seed=seed)
        game, clicks = plain.careless_game(layout.tolist(), random.Random(seed), seed % 2 * 0.3)
        # With one button, a chord that does nothing cannot be told from an open that does nothing.
        clicks = [click for click in clicks if click[2]]
        events = events_of([(kind.replace("chord", "open"), cell) for kind, cell, _ in clicks])
        recording = one(replays.rawvf(as_rows(layout), events, header="SuperClick: On"))
        assert [click[1:] for click in recording.clicks] == clicks
        assert recording.won == (game.status == 1)
        endings.add((recording.won, any(kind == "chord" for kind, _, _ in clicks)))
    assert endings >= {(True, True), (False, True)}


def test_without_superclick_such_a_click_does_nothing():
    recording = one(replays.rawvf(ROWS, events_of(LEFT_CHORD), header="SuperClick: Off"))
    assert recording.clicks[4] == (4, "open", (1, 2), False)


def test_pixels_are_trusted_over_cells_and_the_total_may_be_left_out():
    """As LlamaSweeper writes: its cells count from 0, and its pixels are in its own unit."""
    events = [
        f"{time / 1000} {name} {col} {row} ({64 * col + 32} {64 * row + 32})"
        for time, name, row, col in events_of(LEFT_CHORD)
    ]
    header = "RawVF_Version: Rev6.2\nWidth: 5\nHeight: 3\nSuperClick: On\nSquareSize: 64\nBoard:"
    text = "\n".join([header, *(row.replace(".", "0") for row in ROWS), "Events:", *events])
    assert one(text.encode()).clicks == one(replays.played(ROWS, CLICKS)).clicks


def test_cells_are_trusted_over_pixels_of_an_unstated_size():
    data = replays.played(ROWS, CLICKS)
    doubled = re.sub(
        rb"(\d+) (\d+)\)", lambda at: b"%d %d)" % (2 * int(at[1]), 2 * int(at[2])), data
    )
    assert one(doubled).clicks == one(data).clicks


@pytest.mark.parametrize("mode", ["No Guess", "Classic NG", "Eff Boards", "UPK", "Density"])
def test_a_mode_that_only_chooses_the_layout_is_read(mode):
    assert one(replays.rawvf(ROWS, EVENTS, header=f"Mode: {mode}")).won


@pytest.mark.parametrize(
    "name", ["SuperFlag", "Lives", "Autoflag", "Lawnmower", "ElmarTechnique", "NonoMouse"]
)
def test_a_setting_that_changes_the_rules_is_refused_by_name(name):
    changed, usual = ("3", "1") if name == "Lives" else ("On", "Off")
    data = replays.rawvf(ROWS, EVENTS, header=f"{name}: {changed}")
    with pytest.raises(FormatError, match=f"with `{name}: {changed}`, whose rules"):
        parse_recordings(data)
    assert as_rows(replays_layout(data, "")) == ROWS
    assert one(replays.rawvf(ROWS, EVENTS, header=f"{name}: {usual}")).won


@pytest.mark.parametrize("write", [replays.avf, replays.rawvf])
def test_a_first_press_may_be_stamped_a_tick_late(write):
    assert one(write(ROWS, [(10, *EVENTS[0][1:]), *EVENTS[1:]])).seconds == 5
    with pytest.raises(FormatError, match="clock runs back"):
        one(write(ROWS, [(30, *EVENTS[0][1:]), *EVENTS[1:]]))


@each_format
def test_the_stated_time_must_be_that_of_the_clicks(name, write, options):
    assert one(write(ROWS, EVENTS, time=5000, **options), name).seconds == 5
    for time in (3000, 7000):
        message = rf"after 5.0 s, but .* took {time / 1000} s"
        # The earliest MVF has no count of its events, which end at the stated time.
        with pytest.raises(FormatError, match="cut" if write is replays.early_mvf else message):
            one(write(ROWS, EVENTS, time=time, **options), name)


def test_arbiters_times_of_day_may_vouch_for_a_game_whose_timer_went_wrong():
    data = replays.avf(ROWS, EVENTS, time=2000)
    for start, end in [(b"10:00:00", b"10:00:05"), (b"23:59:58", b"00:00:03")]:
        assert one(data.replace(b"10:00:00", start).replace(b"10:00:01", end)).seconds == 5


def test_the_reference_parser_is_not_believed_after_a_click_left_of_the_board():
    stray = [*EVENTS[:2], (500, "lc", 1, -1), (500, "lr", 1, -1), *EVENTS[2:]]
    data = re.sub(
        rb"(0\.500 lr .*)", rb"\1\nCell opened (Number 1) 1 2", replays.rawvf(ROWS, stray)
    )
    assert one(data).clicks[1] == (0.5, "open", None, False)


def test_a_game_that_went_on_after_our_end_is_refused():
    """Other rules spared the player a mine that ours do not."""
    events = [*events_of([CLICKS[0], ("open", (2, 0))]), (1900, "lc", 2, 4), (1900, "lr", 2, 4)]
    assert not one(replays.rawvf(ROWS, events, time=1000)).won
    with pytest.raises(FormatError, match=r"after 1\.0 s, but .* took 1\.9 s"):
        one(replays.rawvf(ROWS, events, time=1900))


@pytest.mark.parametrize(
    ("header", "footer", "message"),
    [
        ("Status: loss", "", "leave the game won, though the file says that it was lost"),
        ("", "5.000 boom", "leave the game won, though the file says that it was lost"),
        ("", "blast", "leave the game won, though the file says that it was lost"),
        ("Status: loss", "5.000 won", "both that it was lost and won"),
        ("", "number3 4 2", r"\(1, 3\) showed 3 at 5.0 s, but its mines do not give that"),
        ("", "number0 1 3", r"\(2, 0\) showed 0 at 5.0 s, but its clicks had not opened it"),
        ("", "number0 9 9", "its clicks had not opened it"),
    ],
)
def test_the_ending_and_the_cells_of_a_rawvf_must_agree(header, footer, message):
    with pytest.raises(FormatError, match=message):
        one(replays.rawvf(ROWS, EVENTS, header=header) + f"\n{footer}".encode())
    assert one(replays.rawvf(ROWS, EVENTS, header="Status: won") + b"\nnumber2 4 2\nwon").won


def test_a_cell_must_be_open_by_the_time_that_the_file_says_so():
    data = replays.played(ROWS, CLICKS)
    assert one(re.sub(rb"(2\.000 lr .*)", rb"\1\nnumber0 3 3", data)).won
    with pytest.raises(FormatError, match=r"showed 0 at 1\.0 s, but its clicks had not"):
        one(re.sub(rb"(1\.000 rr .*)", rb"\1\nnumber0 3 3", data))


@pytest.mark.parametrize("version", [1, 2])
def test_the_cells_of_an_rmv_must_agree(version):
    assert one(replays.rmv(ROWS, EVENTS, version=version, opened=[(2, 1, 3)])).won
    with pytest.raises(FormatError, match=r"\(1, 3\) showed 1"):
        one(replays.rmv(ROWS, EVENTS, version=version, opened=[(1, 1, 3)]))
