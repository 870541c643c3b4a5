import json

import pytest

from fastmines import Spec, compare, deal, simulate, write_layouts
from tests import strategies
from tests.strategies import noisy, safest
from tests.support import assert_one_line_error, command

OWN = "tests.strategies:safest"


def test_simulate_takes_a_function():
    done = command("simulate", "beginner", "--games", 90, "--seed", 1, "--strategy", OWN, "--json")
    assert json.loads(done.stdout) == simulate("beginner", 90, strategy=safest, seed=1).to_dict()


def test_a_strategy_is_found_in_the_current_folder(tmp_path):
    (tmp_path / "my_idea.py").write_text("from tests.strategies import first_hidden as policy")
    done = command(
        "simulate", "beginner", "--games", 9, "--strategy", "my_idea:policy", cwd=tmp_path
    )
    assert "Strategy  tests.strategies.first_hidden\n" in done.stdout


def test_the_users_own_error_keeps_its_traceback():
    done = command("simulate", "expert", "--strategy", "tests.strategies:broken")
    assert done.returncode == 1
    assert 'raise ValueError("my own mistake")' in done.stderr


@pytest.mark.parametrize(
    "words", [f"beginner simple {OWN}", f"simple {OWN} --rows 9 --cols 9 --mines 10"]
)
def test_compare_prints_the_functions_tables(words):
    expected = compare("beginner", 300, {"simple": "simple", OWN: safest}, seed=2)
    arguments = ["compare", *words.split(), "--games", 300, "--seed", 2]
    assert command(*arguments).stdout.endswith(f"\n{expected}\n")
    assert json.loads(command(*arguments, "--json").stdout) == expected.to_dict()


def test_replay_tells_the_game_of_a_seed_and_an_index():
    replay = simulate("expert", 9, seed=1).replay(7)
    arguments = ["replay", "expert", "--seed", 1, "--index", 7]
    assert command(*arguments).stdout.endswith(f"\n{replay}\n")
    assert command(*arguments, "--move", -1).stdout == f"{replay.analysis(-1)}\n"
    moves = json.loads(command(*arguments, "--json").stdout)["moves"]
    assert [tuple(move["cell"]) for move in moves] == [move.cell for move in replay.moves]


def test_solve_says_where_the_first_guess_falls():
    layouts = "...\n..*\n\n...\n...\n..*\n\n*.\n..\n"
    assert command("solve", "-", "--start", 0, 0, stdin=layouts).stdout.splitlines() == [
        "Layout 0: From (0, 0) a guess is needed with 1 safe cell left. "
        "The first falls at (0, 2), at 50.0% risk, and greedy wins.",
        "Layout 1: Cleared from (0, 0) without a guess.",
        "Layout 2: (0, 0) is a mine.",
    ]


def test_solve_tells_one_game_even_if_the_guesser_minds_its_company(tmp_path):
    write_layouts(tmp_path / "all.txt", layouts := deal("beginner", 40, seed=1))
    words = ["--start", "0", "0", "--json", "--strategy", "tests.strategies:at_random"]
    reports = json.loads(command("solve", tmp_path / "all.txt", *words).stdout)
    guessed = [report for report in reports if report["guesses"]]
    assert guessed
    for report in guessed:
        is_fatal = layouts[report["index"]][tuple(report["first_guess"]["cell"])]
        assert is_fatal == (report["guesses"] == 1 and not report["won"])


@pytest.mark.parametrize(
    "name", ["simple", "greedy", "deep", "tests.strategies:noisy", "tests.strategies:three_hidden"]
)
def test_solve_gives_each_games_record_and_the_first_guess_of_its_replay(name, tmp_path):
    strategy = getattr(strategies, name.partition(":")[2], name)
    options = {"seed": 0, "first_click": "any"}  # `solve` has the seed 0 for its random choices
    runs = [
        simulate(spec, 30, strategy=strategy, records=True, **options)
        for spec in (Spec(6, 7, 6), Spec(3, 40, 14))
    ]
    layouts = [deal(runs[at % 2].spec, index=at, **options) for at in range(30)]
    write_layouts(tmp_path / "all.txt", layouts)
    done = command("solve", tmp_path / "all.txt", 0, 0, "--json", "--strategy", name)
    reports = json.loads(done.stdout)
    assert len(reports) == 30
    for index, report in enumerate(reports):
        record, replay = runs[index % 2].records[index], runs[index % 2].replay(index)
        assert tuple(report[field] for field in record.dtype.names) == record.item()
        guesses = (
            {
                "cell": list(move.cell),
                "risk": pytest.approx(move.risk),
                "exact": True,
                "safe_left": ((replay.view(at) < 0) & ~replay.layout).sum(),
            }
            for at, move in enumerate(replay.moves)
            if move.guess
        )
        assert report["first_guess"] == next(guesses, None)


def test_solve_needs_no_solver_for_a_board_that_simple_clears(tmp_path):
    write_layouts(tmp_path / "big.npy", deal(Spec(1100, 1000, 1), seed=1))
    done = command("solve", tmp_path / "big.npy", 0, 0, "--strategy", "simple")
    assert done.stdout == "Cleared from (0, 0) without a guess.\n"


def test_solve_starts_at_the_files_first_click():
    done = command("solve", "-", "--json", stdin="9x9:4,4,004000007c00010022080")
    ((report),) = json.loads(done.stdout)
    assert (report["start"], report["won"], report["first_guess"]) == ([4, 4], True, None)


@pytest.mark.parametrize(
    ("words", "phrase"),
    [
        ("simulate expert --strategy best", "MODULE:FUNCTION"),
        ("simulate expert --strategy no_such_module:f", "No module named 'no_such_module'"),
        ("simulate expert --strategy tests.strategies:nothing", "has nothing named nothing"),
        ("compare expert greedy", "two or more"),
        ("compare greedy simple", "name a preset"),
        ("replay expert --index 3", "--seed"),
        ("solve -", "--start ROW COL"),
    ],
)
def test_an_error_is_one_line(words, phrase):
    assert_one_line_error(command(*words.split(), stdin="..*"), phrase)


def test_replay_tells_the_recorded_game_of_a_guesser_that_uses_noise():
    result = simulate("beginner", 300, strategy=noisy, seed=1, records=True)
    for index, won, guesses, *_ in result.records[result.records["guesses"] > 1][:8].tolist():
        words = ["--seed", 1, "--index", index, "--strategy", "tests.strategies:noisy", "--json"]
        told = json.loads(command("replay", "beginner", *words).stdout)
        assert (told["won"], sum(move["guess"] for move in told["moves"])) == (won, guesses)


@pytest.mark.parametrize("index", range(0, 100, 10))
def test_replay_refuses_a_guesser_that_depends_on_the_other_games_of_a_call(index):
    words = ["--seed", 1, "--index", index, "--strategy", "tests.strategies:at_random"]
    assert_one_line_error(command("replay", "beginner", *words), "other games", "positions.noise")


def test_words_after_two_dashes_are_no_options(tmp_path):
    for name in ("-2.txt", "--csv", "a.txt"):
        (tmp_path / name).write_text("..*\n")
    for words in ("--json -- -2.txt --csv", "a.txt --json -- -2.txt"):
        rows = json.loads(command("measure", *words.split(), cwd=tmp_path).stdout)
        assert [row["file"] for row in rows] == words.replace("--json -- ", "").split()
    assert command("count", "--", "-2.txt", cwd=tmp_path).stdout == "01*\n"
    assert_one_line_error(command("count", "--", "-2.txt", "-x", cwd=tmp_path), "arguments: -x")


def test_words_after_two_dashes_are_never_options(tmp_path):
    for name in ("a.txt", "--json", "-b.txt"):
        (tmp_path / name).write_text("..*")
    for words in ["a.txt --csv -- --json -b.txt", "--csv -- a.txt --json -b.txt"]:
        done = command("measure", *words.split(), cwd=tmp_path)
        assert len(done.stdout.splitlines()) == 4, done.stderr


def test_the_start_takes_two_words_wherever_it_stands(tmp_path):
    (tmp_path / "f.txt").write_text("..*")
    for words in ["--start 0 0 f.txt", "f.txt --start 0 0", "f.txt 0 0"]:
        done = command("solve", *words.split(), cwd=tmp_path)
        assert done.stdout == "Cleared from (0, 0) without a guess.\n"
    assert_one_line_error(command("solve", "f.txt", 0, cwd=tmp_path), "not 1 number")
    assert_one_line_error(command("solve", "f.txt", 0, 1, "--start", 0, 0, cwd=tmp_path), "either")


@pytest.mark.parametrize("strategy", ["simple", "tests.strategies:first_hidden"])
def test_only_a_strategy_with_the_solver_says_that_a_guess_is_needed(strategy):
    layouts = command("deal", "expert", "--no-guess", "--count", 5, "--seed", 1).stdout
    told = command("solve", "-", 0, 0, "--strategy", strategy, stdin=layouts).stdout
    assert f"From (0, 0) {strategy} makes a guess with" in told
    assert "needed" not in told


def test_the_commands_report_the_clicks_of_efficient(tmp_path):
    result = simulate("beginner", 50, strategy="efficient", seed=1, records=True)
    mean, (low, high) = result.efficiency, result.efficiency_interval
    options = "beginner", "--seed", 1, "--strategy", "efficient"
    told = command("simulate", *options, "--games", 50, "--records", "g.csv", cwd=tmp_path).stdout
    assert f"{mean:.2%} (95% interval {low:.2%} to {high:.2%})" in told
    header, *rows = (tmp_path / "g.csv").read_text().splitlines()
    assert header == "index,won,guesses,opened,bbbv,clicks"
    assert [tuple(map(int, row.split(","))) for row in rows] == result.records.tolist()
    for more in (["simulate", "--mines", "10:12"], ["compare", "--strategy", "greedy"]):
        table = command(more[0], *options, *more[1:], "--games", 50, cwd=tmp_path).stdout
        assert "Efficiency" in table
        assert f"{mean:.2%}" in table


def test_one_game_of_efficient_is_told_with_its_clicks(tmp_path):
    replay = simulate("beginner", 1, strategy="efficient", seed=1).replay(0)
    options = "beginner", "--seed", 1, "--strategy", "efficient"
    clicks = json.loads(command("replay", *options, "--json").stdout)["clicks"]
    assert clicks == [{"kind": click.kind, "cell": list(click.cell)} for click in replay.clicks]
    write_layouts(tmp_path / "board.txt", replay.layout)
    solving = "solve", tmp_path / "board.txt", 0, 0, "--strategy", "efficient"
    assert json.loads(command(*solving, "--json").stdout)[0]["clicks"] == len(clicks)
    for words in (solving, ("replay", *options)):
        assert f"It took {len(clicks)} clicks for a 3BV of" in command(*words).stdout
