"""Seeds for heavy tails, and what stands beside a score."""

import math

import numpy as np
import pytest
from scipy import stats

import arena
from arena.leaderboards.placing import compare
from helpers import PlainExperts, run
from interval_coverage import POOLS, coverage

TWO = "experts(n_actions=2)"


def rows(done):
    return done.results.leaderboard.set_index("learner")


def test_the_pilot_restores_coverage_where_one_adversary_rarely_blows_up():
    pool = POOLS["One of 20 blows up in 2% of runs"]
    assert coverage(pool, 32, 32, 1, 200) < 0.6
    assert coverage(pool, 32, 512, 4, 600) > 0.85


class Rare(arena.LossAdversary):
    def __init__(self, game, horizon, rng, *, size=1.0):
        self.losses = [size * (1 if rng.random() < 0.08 else 0.01), 0]

    def choose(self):
        return self.losses


def test_only_heavy_cells_that_could_decide_get_more_seeds_and_a_rerun_plays_none():
    pool = [Rare, arena.spec(Rare, size=0.001), "constant-gap(gap=0.02)"]
    keys = {"games": TWO, "learners": "uniform", "adversaries": pool, "horizons": 10, "seeds": 32}
    done = run(**keys, max_seeds=400)
    seeds = done.results.matches.groupby("adversary").seed.nunique().to_dict()
    assert seeds == {"Rare": 400, "Rare(size=0.001)": 32, "constant-gap(gap=0.02)": 32}
    row = rows(done).loc["uniform"]
    assert (done.played, row.seeds, row.low < 5 * (0.08 + 0.92 * 0.01) < row.high) == (464, 400, True)
    assert "32 to 400 seeds" in done.paths[0].read_text()
    again = run(**keys, max_seeds=400)
    assert (again.played, again.reused) == (0, 464)
    assert run(**keys).reused == 96


class Memoriser(PlainExperts):
    """Knows each match's sequence, by the first number that its own generator gives."""

    def __init__(self, game, horizon, rng, *, book):
        self.moves = book.setdefault(rng.random(), [])
        self.round = 0

    def act(self):
        return int(np.argmin(self.moves[self.round])) if self.round < len(self.moves) else 0

    def observe(self, losses):
        self.round += 1


def test_a_learner_that_knows_the_seeds_is_flagged_and_gains_nothing_on_others():
    book = {}

    class Recorder(PlainExperts):
        def __init__(self, game, horizon, rng):
            super().__init__(game, horizon, rng)
            self.observe = book.setdefault(rng.random(), []).append

    arena.play(TWO, Recorder, "cover", 100, seeds=32)
    keys = {"games": TWO, "adversaries": "cover", "horizons": 100, "seeds": 32}
    keys["learners"] = [arena.spec(type("Cheat", (Memoriser,), {}), book=book), "hedge"]
    known, fresh = run(**keys), run("fresh", seed=1, **keys)
    assert list(known.results.leaderboard.below_floor.fillna("")) == ["cover", ""]
    assert "It may know the seeds" in known.paths[0].read_text()
    assert fresh.results.leaderboard.below_floor.isna().all()
    assert fresh.results.leaderboard.worst.min() > 2


class Boastful(PlainExperts):
    bound = arena.Bound(3.0, "sure")


def test_bounds_stand_beside_scores_and_a_broken_one_is_named():
    done = run(games=TWO, learners=["hedge", "ftl", Boastful], adversaries="constant-gap(gap=1)")
    board = rows(done)
    assert board.bound["hedge"] == pytest.approx(math.sqrt(50 * math.log(2) / 2))
    assert math.isnan(board.bound["ftl"])
    assert board.bound_broken.dropna().to_dict() == {"Boastful": "constant-gap(gap=1.0)"}


def test_pseudo_regret_is_the_largest_mean_regret_to_one_action():
    done = run(learners="exp3", adversaries="best-response(window=1)", seeds=20)
    played = arena.play("bandit(n_actions=3)", "exp3", "best-response(window=1)", 50, 20)
    assert rows(done).pseudo["exp3"] == pytest.approx(played.action_regrets.mean(axis=0).max())
    assert rows(done).pseudo["exp3"] < rows(done).worst["exp3"]
    assert 0 < done.results.speed.seconds_per_round.item() < 1


class OnlyTwo(PlainExperts):
    def __init__(self, game, horizon, rng):
        if game.n_actions > 2:
            raise arena.Decline("too many")
        super().__init__(game, horizon, rng)


def test_a_summary_takes_the_worst_scaled_game_and_ranks_only_those_that_played_all():
    games = [TWO, {"game": "experts(n_actions=5)", "scale": 100}, "hopeless_blind_pennies"]
    done = run(games=games, learners=["uniform", "ftl", OnlyTwo], adversaries=["constant-gap(gap=1)", "iid"])
    summary = done.results.summary.set_index("learner")
    assert set(summary.track) == {"experts"}
    assert summary["rank"].fillna(0).to_dict() == {"ftl": 1, "uniform": 2, "OnlyTwo": 0}
    assert (summary.score["uniform"], summary.game["uniform"]) == (
        pytest.approx(25 / math.sqrt(50 * math.log(2))),
        TWO,
    )


def test_stated_rates_are_held_against_the_fitted_ones():
    entry = {"game": TWO, "learners": ["uniform", "hedge"], "rates": {"uniform": 0.5, "hedge": 0.5}}
    done = run(games=[entry], adversaries="constant-gap(gap=1)", horizons=[100, 400, 1600, 6400])
    assert done.results.theory.set_index("learner").agrees.to_dict() == {"hedge": "yes", "uniform": "no"}
    assert "Theory against measurement" in done.paths[0].read_text()


def test_the_comparison_with_the_leader_is_scipys_paired_test():
    results = run(learners=["exp3", "ucb1"], seeds=12).results
    ours, theirs = (one.to_numpy() for _, one in results.matches.groupby("learner").value)
    found = compare(results.boards[0], "exp3", "ucb1")
    assert (found["low"], found["high"]) == pytest.approx(
        tuple(stats.ttest_rel(ours, theirs).confidence_interval())
    )
