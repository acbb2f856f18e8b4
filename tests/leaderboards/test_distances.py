"""Boards of the tracks that are scored by a distance."""

from pathlib import Path

import numpy as np
import pytest

import arena
from helpers import run


def test_a_distance_of_0_at_the_horizon_does_not_make_the_score():
    done = run(games="tracking", learners="distribution-tracking", adversaries="iid", horizons=1000)
    curve = done.results.curves.groupby("round").value.mean()
    assert set(done.results.matches.value) == {0}
    assert done.results.leaderboard.worst.item() == curve[curve.index >= 500].max() > 0
    assert len(curve) <= 32
    assert done.results.action_regrets.empty


def test_boards_show_the_class_the_exponent_and_a_reached_target():
    games, learners = ["weather", "pennies", "pennies_band"], ["blackwell", "shrinkage"]
    done = run(games=games, learners=learners, adversaries=["iid", "switching"], horizons=None, seeds=64)
    rows = done.results.leaderboard.set_index(["game", "learner"])
    assert rows.exponent["weather", "blackwell"] == pytest.approx(-1, abs=0.02)
    assert rows.exponent["pennies", "blackwell"] == pytest.approx(-0.5, abs=0.1)
    assert rows.reached_target.groupby("game").all().to_dict() == {
        "pennies": 0,
        "pennies_band": 1,
        "weather": 0,
    }
    assert rows["class"].groupby("game").first().tolist() == ["slow", "fast", "fast"]
    page = "".join(path.read_text() for path in Path("out/site/games").glob("*.html"))
    assert all(text in page for text in ("reached target", "0.02209/√n", "shrinkage declined", "-curves.png"))
    assert "U+" not in Path("out/site/leaderboard.tex").read_text()
    before = {path: path.read_bytes() for path in done.paths}
    assert {path: path.read_bytes() for path in arena.publish("out")} == before


def test_tiny_units_change_no_rank():
    game = arena.approachability(1e-12 * arena.game("weather").payoff, arena.Point([0]))
    done = run(games=game, learners=["blackwell", "uniform"], adversaries="switching", horizons=100)
    rows = done.results.leaderboard
    assert rows["rank"].tolist() == [1, 2]
    assert np.isclose(rows.worst[0], 2e-14, rtol=0.1, atol=0)
    assert "e-14" in Path("out/site/leaderboard.md").read_text()


def test_regret_gets_an_exponent_from_four_horizons():
    done = run(games="experts", learners="uniform", adversaries="constant-gap", horizons=[10, 20, 40, 80])
    assert done.results.leaderboard.exponent.item() == pytest.approx(1)
