"""Win rates. This seed was not used for tuning."""

import pytest

import fastmines

RATE_SEED = 1


@pytest.mark.parametrize(
    ("spec", "first_click", "games", "target"),
    [
        (fastmines.Spec(8, 8, 10), "safe", 1_000_000, None),
        ("beginner", "safe", 1_000_000, 0.916),
        ("intermediate", "safe", 1_000_000, 0.782),
        ("expert", "safe", 1_000_000, 0.407),
        ("expert", "opening", 500_000, 0.539),
    ],
)
def test_win_rate(report, spec, first_click, games, target):
    for strategy in ("simple", "greedy", "lookahead"):
        result = fastmines.simulate(
            spec, games, strategy=strategy, seed=RATE_SEED, first_click=first_click
        )
        verdict = ""
        if target and strategy == "lookahead":
            verdict = f", target {target:.1%}" + " MISSED" * (result.win_rate < target)
        report(
            f"{strategy}, {spec}, {first_click}, {games:,} games",
            "{:.2%} ({:.2%} to {:.2%})".format(result.win_rate, *result.interval) + verdict,
        )


def test_the_record(report):
    games, target = 6_000_000, 0.4132
    result = fastmines.simulate("expert", games, strategy="deep", seed=RATE_SEED)
    verdict = f", target {target:.2%}" + " MISSED" * (result.win_rate < target)
    report(
        f"deep, expert, safe, {games:,} games",
        "{:.2%} ({:.2%} to {:.2%})".format(result.win_rate, *result.interval) + verdict,
    )
