import pickle
import random
from collections import Counter

import numpy as np
import pytest

from fastmines import FormatError, Game, Replay, Spec, analyze, deal, probabilities, read_layouts
from fastmines import _formats as formats
from fastmines._core.types import BY_HAND
from fastmines.recordings import Click, parse_recordings, read_recordings
from tests.formats import replays
from tests.formats.conftest import as_rows
from tests.formats.real_games import real_games
from tests.formats.replays import BBBV, CLICKS, EVENTS, ROWS, START, WRITERS, events_of
from tests.positions import chequered, uncountable
from tests.reference import recordings as plain

each_format = pytest.mark.parametrize(
    ("name", "write", "options"), WRITERS, ids=[name for name, *_ in WRITERS]
)
LOSING_CLICK = [(9000, "lc", 2, 0), (9000, "lr", 2, 0)]


def one(data, name=""):
    (recording,) = parse_recordings(data, name)
    return recording


def script(text):
    """Events a tenth of a second apart, from words such as `lc13`: a name, a row and a column."""
    return [
        (100 * at, word[:-2], int(word[-2]), int(word[-1])) for at, word in enumerate(text.split())
    ]


def told(recording):
    """Clicks as words such as `open13`. One with no effect is in brackets; the last is left out."""
    words = []
    for _, kind, cell, effective in recording.clicks[:-1]:
        word = kind + ("{}{}".format(*cell) if cell else "")
        words.append(word if effective else f"[{word}]")
    return " ".join(words)


@each_format
def test_every_format_gives_the_same_game(name, write, options, tmp_path):
    (tmp_path / name).write_bytes(write(ROWS, EVENTS, BBBV, **options))
    (recording,) = read_recordings(tmp_path / name)
    assert as_rows(recording.layout) == ROWS
    assert recording.clicks == [
        Click(second, kind, cell, True) for second, (kind, cell) in enumerate(CLICKS)
    ]
    assert (recording.won, recording.seconds, recording.bbbv_solved) == (True, 5, 3)
    assert (recording.bbbv_per_second, recording.efficiency) == (3 / 5, 3 / 6)


@each_format
def test_random_play_matches_a_plain_game(name, write, options):
    endings = Counter()
    for seed in range(12):
        rng, layout = random.Random(f"{name} {seed}"), deal(Spec(3, 18, 7), seed=seed)
        game, clicks = plain.careless_game(layout.tolist(), rng, slips=seed % 2 * 0.3)
        ending = {"ending": 15} if write is replays.rmv and game.status == 2 else {}
        events = events_of([(kind, cell) for kind, cell, _ in clicks])
        recording = one(write(as_rows(layout), events, **options, **ending), name)
        assert [click[1:] for click in recording.clicks] == clicks
        assert (recording.won, recording.seconds) == (game.status == 1, len(clicks) - 1)
        assert recording.bbbv_solved == plain.bbbv_solved(game)
        endings[game.status] += 1
    assert len(endings) == 2


@pytest.mark.parametrize(
    ("events", "clicks"),
    [
        pytest.param("lc00 lr13", "open13", id="left opens where it is released"),
        pytest.param("lr13", "open13", id="the first press may be missing"),
        pytest.param("lc13 lr13 lr04", "open13", id="no later press may be"),
        pytest.param("lc13 lr13 lc13 lr13", "open13 [open13]", id="an open cell"),
        pytest.param("lc13 lr13 rc02 rr03", "open13 flag02", id="right flags where it is pressed"),
        pytest.param("lc13 lr13 rc13 rr13", "open13 [flag13]", id="right on an open cell"),
        pytest.param(
            "lc12 lr12 rc02 rr02 lc12 rc12 rr12 lr00", "open12 flag02 chord12", id="left first"
        ),
        pytest.param(
            "lc12 lr12 rc02 rr02 rc12 lc12 lr12 rr12", "open12 flag02 chord12", id="right first"
        ),
        pytest.param("lc12 lr12 rc02 lc12 lr12 rr12", "open12 flag02 chord12", id="1.5 click"),
        pytest.param("lc12 lr12 rc02 rr02 mc00 mr12", "open12 flag02 chord12", id="middle"),
        pytest.param("lc12 lr12 rc02 rr02 sc12 lr12", "open12 flag02 chord12", id="shift"),
        pytest.param(
            "lc12 lr12 lc12 rc12 lr12 lc12 lr12 rr12", "open12 [chord12] [chord12]", id="left again"
        ),
        pytest.param(
            "lc12 lr12 lc12 rc12 rr12 rc12 rr12 lr00",
            "open12 [chord12] [chord12]",
            id="right again",
        ),
        pytest.param("lc13 lr13 lc04 lr09 rc90 rr04", "open13 [open] [flag]", id="off the board"),
        pytest.param("lc13 lr13 lc13 rc13 rr09 lr04", "open13", id="a chord let go off the board"),
        pytest.param("rc13 rr13 lc13 lr13 lc04 lr04", "flag13 [open13] open04", id="an early flag"),
        pytest.param("lc13 rc13 rr13 lr13 lc04 lr04", "[chord13] open04", id="an early chord"),
        pytest.param(
            "lc13 lr13 rc04 rr04 rc04 rr04 lc04 lr04", "open13 flag04 flag04 open04", id="unflag"
        ),
    ],
)
def test_presses_and_releases_become_clicks(events, clicks):
    data = replays.rawvf(ROWS, script(events) + LOSING_CLICK)
    recording = one(data)
    assert told(recording) == clicks
    first = next(click for click in recording.clicks if click.kind == "open" and click.effective)
    assert (first.seconds, first.cell) == (0, formats.parse(data).only_grid().start)
    assert (recording.won, recording.clicks[-1].cell) == (False, (2, 0))


@pytest.mark.parametrize("version", [3, 4])
def test_evf_events_that_do_not_say_which_way_a_button_went(version):
    events = script("pf24 l12 l12 r02 r02 r12 cc12 l12 r12 m13 m13 l12 cc12 rr12 lr12")
    recording = one(replays.evf(ROWS, events + LOSING_CLICK, version=version), "a.evf")
    assert told(recording) == "flag24 open12 flag02 chord12 chord13 [chord12]"


@pytest.mark.parametrize("version", [1, 2])
def test_an_rmv_lists_its_early_flags(version):
    events = [(0, "pf", 0, 2), *script("lc12 lr12 mc12 mr12"), *LOSING_CLICK]
    assert told(one(replays.rmv(ROWS, events, version=version, ending=15))) == (
        "flag02 open12 chord12"
    )


def test_arbiter_does_not_count_a_release_off_the_board():
    assert told(one(replays.avf(ROWS, script("lc13 lr13 lc04 lr35") + LOSING_CLICK))) == "open13"


@pytest.mark.parametrize("marks", [False, True])
@each_format
def test_question_marks_come_between_a_flag_and_nothing(name, write, options, marks):
    clicks = [("open", START), *[("flag", (0, 4))] * 3, ("open", (0, 4)), ("open", (2, 0))]
    clicks[4:4] = [*[("flag", (0, 0))] * 2, ("open", (0, 0))]
    ending = {"ending": 15} if write is replays.rmv else {}
    recording = one(write(ROWS, events_of(clicks), marks=marks, **options, **ending), name)
    is_on = marks and options.get("version", 3) >= (3 if write is replays.evf else 0)
    assert told(recording).split()[-2:] == ["open00", "open04" if is_on else "[open04]"]


def test_question_marks_may_be_switched_during_a_game():
    events = script("lc13 lr13 mt00 rc04 rr04 rc04 rr04 rc04 rr04 lc04 lr04")
    assert told(one(replays.rawvf(ROWS, events + LOSING_CLICK))).endswith(" open04")


def test_the_clock_runs_from_the_first_opened_cell_to_the_end_of_the_game():
    events = events_of([("flag", (2, 4)), *CLICKS, ("open", (2, 0))])
    recording = one(replays.rawvf(ROWS, events))
    assert [click.seconds for click in recording.clicks] == [*range(-1, 6)]
    assert (recording.won, recording.seconds) == (True, 5)


def test_a_game_of_one_click_has_no_speed():
    recording = one(replays.played(["...*"], [("open", (0, 0))]))
    assert (recording.won, recording.seconds, recording.bbbv_per_second) == (True, 0, None)


def test_an_avf_may_last_for_more_than_255_seconds():
    events = [(time * 51, *rest) for time, *rest in EVENTS]
    assert one(replays.avf(ROWS, events)).seconds == 255


def test_an_rmv_may_have_any_number_of_moves_between_clicks():
    events = [*EVENTS[:2], *[(0, "mv", 0, 0)] * 2000, *EVENTS[2:]]
    assert one(replays.rmv(ROWS, events)).won


def test_a_set_holds_wins_losses_and_restarts(tmp_path):
    games = [EVENTS, EVENTS[:2] + LOSING_CLICK, EVENTS[:2]]
    data = replays.evfs(*(replays.evf(ROWS, events) for events in games))
    (tmp_path / "set").write_bytes(data)
    found = [(game.won, len(game.clicks)) for game in read_recordings(tmp_path / "set")]
    assert found == [(True, 6), (False, 2), (False, 1)]
    assert [as_rows(layout) for layout in read_layouts(tmp_path / "set")] == [ROWS] * 3
    with pytest.raises(FormatError, match=r"^a\.evfs: game 2: the recording ends at"):
        parse_recordings(data[:-9], "a.evfs")


def test_rawvf_is_read_as_the_reference_parser_writes_it():
    data = replays.rawvf(ROWS, EVENTS, header="RAW_Time: 5.000 \nRAW_3BV: 3")
    data = data.replace(b"Board:\n", b"").replace(b"pressed 1 1", b"0.000 Solved 3BV: 1 of 3")
    data += b"\nCell opened (Number 2) 4 2"
    assert one(data).clicks == one(replays.played(ROWS, CLICKS)).clicks


@pytest.mark.parametrize(
    ("data", "mode"),
    [
        (replays.evf(ROWS, EVENTS, mode=10), "weak guessable"),
        (replays.evf(ROWS, EVENTS, mode=65535, version=3), "number 65535"),
        (replays.rmv(ROWS, EVENTS, mode=2), "cheat"),
        (replays.rmv(ROWS, EVENTS, mode=11, version=2), "chording recursive"),
        (replays.mvf(ROWS, EVENTS, mode=4), "cheat"),
        (replays.rawvf(ROWS, EVENTS, header="Mode: Cheat"), "cheat"),
        (replays.rawvf(ROWS, EVENTS, header="Level: Marathon\nMode: Classic"), "marathon"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else value,
)
def test_other_rules_are_refused_by_name_but_their_layout_is_read(data, mode):
    with pytest.raises(FormatError, match=f"the mode '{mode}'"):
        parse_recordings(data)
    assert formats.parse(data).only_grid().start == START


@pytest.mark.parametrize("mode", [1, 3, 4, 5])
def test_modes_that_only_choose_the_layout_are_read(mode):
    assert one(replays.evf(ROWS, EVENTS, mode=mode)).won


@each_format
def test_a_cut_recording_is_refused_and_keeps_its_layout(name, write, options):
    data = write(ROWS, EVENTS, **options)
    whole, outcomes = one(data, name), []
    for size in range(len(data)):
        try:
            assert as_rows(replays_layout(data[:size], name)) == ROWS
        except FormatError:
            outcomes.append("nothing")
            continue
        try:
            assert one(data[:size], name).clicks == whole.clicks
            outcomes.append("game")
        except FormatError:
            outcomes.append("layout")
    assert "nothing" not in outcomes[outcomes.index("layout") :]
    assert outcomes.count("layout") > 4 * len(EVENTS)


def replays_layout(data, name):
    return formats.parse(data, name).only_grid().layouts[0]


@each_format
def test_a_damaged_recording_raises_nothing_but_format_errors(name, write, options):
    rng, data, refused = random.Random(name), write(ROWS, EVENTS, **options), 0
    for at in rng.sample(range(len(data)), 100):
        try:
            parse_recordings(data[:at] + rng.randbytes(1) + data[at + 1 :], name)
        except FormatError:
            refused += 1
    assert refused


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (replays.rawvf(ROWS, EVENTS[:-1]), "stop before the game is over"),
        (replays.avf(ROWS, EVENTS[:-1]), "stop before the game is over"),
        (replays.evf(ROWS, EVENTS[:-1], flags=128), "over, though the file says that it was won"),
        (replays.rmv(ROWS, EVENTS, ending=15), "game won, though the file says that it was lost"),
        (replays.rmv(ROWS, EVENTS, ending=8), "none has the code 8"),
        (replays.played(ROWS, [("open", (2, 0)), *CLICKS]), "6 clicks follow the one that lost"),
        (replays.evf(ROWS, script("rc00 rr00")), "no cell is opened"),
        (replays.rawvf(ROWS, [*EVENTS[2:5], *EVENTS]), "runs back from 1.0 s to 0.0 s"),
        (replays.rawvf(ROWS, script("lc00 ll00")), "line 15: '0.100 ll 1 1 .*' is no mouse event"),
        *(
            (replays.rawvf(ROWS, EVENTS).replace(b"1.000 rc", damaged), "is no mouse event")
            for damaged in [b"l.000 rc", b".000 rc", b"rc"]
        ),
        (b"*..\n...\n", "its format is text, which holds no recording"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else value[:20],
)
def test_an_error_names_the_file_and_the_cause(data, message):
    with pytest.raises(FormatError, match=f"^name: .*{message}"):
        parse_recordings(data, "name")


def test_a_recording_pickles():
    recording = one(replays.played(ROWS, CLICKS))
    data = pickle.dumps(recording)
    assert b"._" not in data
    copy = pickle.loads(data)
    assert (copy.clicks, as_rows(copy.layout)) == (recording.clicks, ROWS)


def reviewed(rows, clicks):
    return one(replays.played(rows, clicks)).review()


@pytest.mark.every_backend
def test_a_review_matches_a_count_of_the_layouts_before_each_click():
    met = Counter()
    for seed in range(60):
        layout = deal(Spec(3, 4, 3), seed=seed).tolist()
        _, clicks = plain.careless_game(layout, random.Random(seed), slips=0.2)
        replay = reviewed(as_rows(np.array(layout)), [click[:2] for click in clicks])
        moves, survival, widest = plain.review(layout, clicks)
        assert [move.cell for move in replay.moves] == [cell for cell, _, _ in moves]
        for at, (_, risk, view) in enumerate(moves):
            assert replay.moves[at][1:] == (risk > 0, pytest.approx(float(risk)))
            assert replay.view(at).tolist() == view
        assert replay.survival == pytest.approx(float(survival), rel=1e-9, abs=0)
        met[replay.won, widest > 1] += 1
    assert len(met) == 4, "won and lost, with and without several guesses in one chord"


def test_a_chord_is_judged_by_what_was_seen_before_it():
    clicks = [("open", (0, 0)), ("flag", (1, 1)), ("chord", (0, 0))]
    won, lost = reviewed(["..", ".*"], clicks), reviewed([".*", ".."], clicks)
    assert [move.risk for move in won.moves] == pytest.approx([1 / 3, 1 / 3])
    assert won.survival == lost.survival == pytest.approx(1 / 3)
    assert (won.view(0) == won.view(1)).all()
    assert [move.cell for move in lost.moves] == [(1, 0), (0, 1)]
    assert str(lost).splitlines()[::2] == [
        "The player lost the game from (0, 0) in 2 moves, with 2 guesses.",
        "Move 1: (0, 1) at 33.3% risk was a mine.",
    ]


def test_a_flag_keeps_its_cell_out_of_an_opening():
    replay = reviewed(["....*"], [("flag", (0, 2)), ("open", (0, 0)), ("open", (0, 4))])
    assert replay.view(0).tolist() == [[0, 0, -1, -1, -1]]
    assert replay.verdicts() == {0: "needless"}


def test_a_review_of_a_game_lost_at_the_start_has_no_moves():
    replay = reviewed(ROWS, [("open", (0, 2))])
    assert (replay.moves, replay.survival, replay.verdicts()) == ([], 1, {})
    assert str(replay).endswith("The start was a mine.")


def test_an_abandoned_game_is_not_told_as_lost():
    assert "abandoned the game" in str(one(replays.evf(ROWS, EVENTS[:2])).review())


def test_real_games_have_the_figures_that_arbiter_recorded():
    for case, data in real_games():
        recording = one(data)
        assert recording.won
        assert (recording.seconds, recording.bbbv_solved) == (case["seconds"], case["bbbv"])
        made = Counter(click.kind for click in recording.clicks)
        effective = Counter(click.kind for click in recording.clicks if click.effective)
        for counts, name in [(made, "clicks"), (effective, "effective")]:
            assert [counts[kind] for kind in ("open", "flag", "chord")] == case[name]


def test_a_guess_knows_its_click():
    clicks = [("open", (0, 0)), ("flag", (1, 1)), ("chord", (0, 0)), ("open", (1, 3))]
    guesses = reviewed(["....", ".*.*"], clicks).guesses()
    assert [(one.move, one.cell, one.in_chord, one.seconds) for one in guesses] == [
        (0, (0, 1), True, 2),
        (1, (1, 0), True, 2),
        (2, (1, 3), False, 3),
    ]


def replay_of(layout, cells):
    """Of a player who opens them in turn, as far as they are closed."""
    game = Game.from_layout(layout)
    return Replay(game, *game._reveal_in_turn(np.ravel_multi_index(cells.T, layout.shape)))


@pytest.mark.every_backend
@pytest.mark.parametrize("spec", [Spec(9, 9, 15), Spec(16, 30, 99), Spec(3, 140, 70)], ids=str)
@pytest.mark.parametrize("jumps", [0, 0.03, 1])
def test_a_review_finds_the_risks_that_the_solver_gives_for_each_view(spec, jumps):
    """The player goes along the rows, but jumps to any safe cell for a share of the moves."""
    for seed in range(3):
        layout, rng = deal(spec, seed=seed), np.random.default_rng(seed)
        cells = np.argwhere(~layout)
        jumping = np.flatnonzero(rng.random(len(cells)) < jumps)
        cells[jumping] = rng.permutation(cells[jumping])
        replay = replay_of(layout, cells)
        risks = [
            probabilities(replay.view(at), spec.mines)[move.cell]
            for at, move in enumerate(replay.moves)
        ]
        assert [move.risk for move in replay.moves] == pytest.approx(risks, rel=1e-9, abs=0)
        assert [move.guess for move in replay.moves] == [risk > 0 for risk in risks]


def test_a_guess_past_the_solvers_budget_is_judged_but_not_handed_over_as_exact():
    layout, (view, mines) = chequered(), uncountable()
    game, opened_by = Game.from_layout(layout), np.where(view < 0, layout.size, 0).astype(np.int32)
    chord = [(0, 0), (0, 2)]
    for cell in [*np.argwhere(view >= 0).tolist(), *chord]:
        game.reveal(cell)
    opened_by[tuple(np.transpose(chord))] = 2
    replay = Replay(game, np.array([22, 0, 2]), opened_by, by_hand=np.ones(3, BY_HAND))
    risks = [analyze(view, mines).probabilities[cell] for cell in chord]
    assert [move.risk for move in replay.moves] == risks
    assert str(replay).count(" at about ") == 2
    assert str(replay).endswith("their risks are estimates.")
    with pytest.warns(RuntimeWarning, match="estimate"):
        assert replay.survival == (1 - risks[0]) * (1 - risks[1])
    with pytest.warns(RuntimeWarning, match="estimate"):
        guesses = replay.guesses()
    assert [(guess.exact, "estimates" in guess.reason) for guess in guesses] == [(False, True)] * 2


def test_a_review_has_the_clicks_of_its_recording():
    recording = one(replays.evf(ROWS, EVENTS))
    assert recording.review().clicks == recording.clicks != []
