"""A file as the moments that a page steps through: a game's guesses and its end, or boards."""

from collections import Counter
from collections.abc import Iterable, Iterator

from fastmines._core.wording import SOME_ESTIMATES, counted, percent
from fastmines._runs.fewest import clicks_needed
from fastmines._web.advice import STRATEGY, named
from fastmines._web.positions import as_position
from fastmines._web.sessions import Json
from fastmines.recordings import Recording

# Of all moments together. A browser stores them again at each edit.
_MOST_CELLS, _MOST_MOMENTS = 200_000, 1000


def reviewed(games: dict[str, Recording]) -> Json:
    """Each game is under the words that start its titles."""
    moments, is_whole = _those_that_fit(
        moment | {"title": game + moment["title"]}
        for game, recording in games.items()
        for moment in _moments_of(recording, tells_clicks=len(games) == 1)
    )
    verdicts = Counter(moment["verdict"] for moment in moments if moment["verdict"])
    tally = ", ".join(f"{count} {verdict}" for verdict, count in sorted(verdicts.items()))
    notes = [f"Guesses {'in the recording' if is_whole else 'shown'}: {tally or 'none'}."]
    if not is_whole:
        notes.append("The rest is too long to show: “fastmines review FILE --json” has it all.")
    return {"position": moments[0]["position"], "notes": notes, "review": moments}


def listed(positions: Iterable[Json], count: int) -> Json:
    moments, is_whole = _those_that_fit(
        {"title": f"Board {number} of {count}", "position": position}
        for number, position in enumerate(positions, 1)
    )
    rest = "" if is_whole else f", of which the first {len(moments):,} are shown"
    notes = [f"It holds {count:,} boards{rest}."]
    return {"position": moments[0]["position"], "notes": notes, "review": moments}


def _those_that_fit(moments: Iterable[Json]) -> tuple[list[Json], bool]:
    """The first moments, and whether that is all of them."""
    kept: list[Json] = []
    cells = 0
    for moment in moments:
        cells += len(moment["position"]["cells"])
        if cells > _MOST_CELLS or len(kept) == _MOST_MOMENTS:
            return kept, False
        kept.append(moment)
    return kept, True


def _moments_of(recording: Recording, tells_clicks: bool) -> Iterator[Json]:
    replay, mines = recording.review(), int(recording.layout.sum())
    count = len(replay._guesses)
    for number, guess in enumerate(replay._judged(STRATEGY), 1):
        yield {
            "title": f"Guess {number} of {count}: {guess.verdict}",
            "position": as_position(replay.view(guess.move), mines),
            "story": replay._tell(guess, named),
            "cell": guess.cell,
            "better": guess.better,
            "verdict": guess.verdict,
            "exact": guess.exact,
        }
    position = as_position(replay.view(), mines)
    ending = "won" if recording.won else "lost" if "X" in position["cells"] else "abandoned"
    story = f"The game was {ending} after {recording.seconds:.2f} s."
    if count:
        chance = percent(replay._survival(), replay._is_exact)
        story += f" The chance of surviving all its guesses was {chance}."
    if not replay._is_exact:
        story += f" {SOME_ESTIMATES}"
    if tells_clicks:
        made = counted(len(recording.clicks), "click")
        story += f" The player made {made}. {clicks_needed(recording.layout)}"
    yield {
        "title": f"The end: {ending}",
        "position": position,
        "story": story,
        **dict.fromkeys(["cell", "better", "verdict"]),
        "exact": replay._is_exact,
    }
