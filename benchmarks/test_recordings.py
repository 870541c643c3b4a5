"""An expert game's reading and survival, beside ms_toollib's parse, analysis and pluck."""

import gc
import math

import ms_toollib
import pytest

from benchmarks.jobs import Job
from benchmarks.recorded import expert_events, large_game, survival
from tests.formats import replays
from tests.formats.real_games import real_games

GAMES = 8
PEERS = {"avf": ms_toollib.AvfVideo, "rmv": ms_toollib.RmvVideo, "evf": ms_toollib.EvfVideo}


def pluck(path):
    video = PEERS[path.suffix[1:]](str(path))
    video.parse()
    video.analyse()
    video.analyse_for_features(["pluck"])
    video.current_time = math.inf
    return video.pluck


@pytest.mark.parametrize("source", ["avf", "rmv", "evf", "real avf"])
def test_review(compare, tmp_path, source):
    if source in PEERS:
        write = {"avf": replays.avf, "rmv": replays.rmv, "evf": replays.evf}[source]
        options = {"version": 3} if source == "evf" else {}
        files = [write(*expert_events(seed), **options) for seed in range(GAMES)]
    else:
        files = [data for _, data in real_games() if data[5] == 5][:GAMES]  # the level is expert
    paths = [tmp_path / f"{number}.{source[-3:]}" for number in range(GAMES)]
    for path, data in zip(paths, files, strict=True):
        path.write_bytes(data)
    ours = Job(lambda: [survival(path) for path in paths], GAMES)
    theirs = Job(lambda: [pluck(path) for path in paths], GAMES)
    assert [-math.log10(chance) for chance in ours.run()] == pytest.approx(theirs.run(), abs=1e-9)
    work = f"read_recordings and survival, expert, {source}"
    compare(work, ours, {"ms_toollib": theirs}, at_least=8, rounds=3)


def reviewing(recording, judges):
    def run():
        replay = recording.review()
        return replay.moves, replay.survival, replay.guesses() if judges else None

    return Job(run, 1)


@pytest.fixture
def own_heap():
    """Many moves set off a full collection, which would mostly time pytest's own objects."""
    gc.freeze()
    yield
    gc.unfreeze()


@pytest.mark.usefixtures("own_heap")
@pytest.mark.parametrize(("guesses", "judges"), [(False, True), (True, False), (True, True)])
def test_review_of_ten_times_the_cells(compare, guesses, judges):
    large, small = (reviewing(large_game(side, guesses), judges) for side in (320, 101))
    work = f"a review of 320×320, {'lucky' if guesses else 'proved'}{', judged' if judges else ''}"
    compare(work, large, {"101×101": small}, within=25, rounds=7)
