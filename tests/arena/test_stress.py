import json
import math
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arena
import flawed
from arena.attacks.moves import loss_moves
from arena.referee.clock import Clock
from arena.search import findings
from arena.search.budget import Budget, Meter
from arena.search.clues import Clues
from arena.search.draws import Draws
from arena.search.families import FAMILIES
from arena.search.mutations import mutate
from arena.search.simplify import simplify
from helpers import PlainExperts, command, run, write

EXPERTS, TWO = "experts(n_actions=4)", "experts(n_actions=2)"


def stress(game, learner, horizon, matches=300, **options):
    return arena.stress(
        game, learner, horizon, rounds=matches * max(horizon, 100), **{"workers": 1, **options}
    )


@pytest.mark.parametrize("name", ["Subsampling", "Rounding"])
def test_it_finds_a_flaw_that_the_pool_misses(name):
    cls = getattr(flawed, name)
    known = arena.play(EXPERTS, cls, arena.spec(flawed.Attack, on=name), 500, seeds=1).mean
    found = stress(EXPERTS, cls, 500, 1200)
    assert found.pool["mean"] < 0.5 * known
    assert found.mean >= 0.8 * known
    assert found.broken
    assert found.exponent["value"] > 0.8


def test_without_the_thresholds_an_adaptive_attack_separates_exp3_from_exp3_ix():
    without = ["threshold", "informed-threshold"]
    exp3, ix = (
        stress("bandit(n_actions=2)", one, 20_000, 6000, without=without) for one in ("exp3", "exp3-ix")
    )
    adaptive = exp3.kinds["adaptive"]
    assert adaptive["mean"] - 2 * adaptive["stderr"] > ix.mean + 2 * ix.stderr
    assert not exp3.broken  # Its bound is on pseudo-regret.


class _Sampler(flawed._Hedge):
    def __init__(self, game, horizon, rng):
        super().__init__(game, horizon, rng)
        self.rng, self.bound = rng, arena.Bound(self.bound.value)

    def act(self):
        return int((super().act().cumsum()[:-1] < self.coin()).sum())


class OwnCoins(_Sampler):
    def coin(self):
        return self.rng.random()


_UNSEEN = np.random.default_rng(1)


class UnseenCoins(_Sampler):
    def coin(self):
        return _UNSEEN.random()


class LateCoins(UnseenCoins):
    """It is pure Hedge until some action has fallen far behind."""

    def act(self):
        self.samples = getattr(self, "samples", False) or np.ptp(self.totals) > 12
        return super().act() if self.samples else flawed._Hedge.act(self)


class Tight(PlainExperts):
    """A private uniform draw, which meets its bound exactly."""

    def __init__(self, game, horizon, rng):
        self.rng, self.bound = rng, arena.Bound(horizon / 2)

    def act(self):
        return int(self.rng.random() < 0.5)


@pytest.mark.parametrize("learner", ["hedge", "uniform", "ftpl", OwnCoins, UnseenCoins, LateCoins, Tight])
def test_no_sound_learner_is_accused(learner):
    found = stress(TWO, learner, 100, 800)
    assert not found.broken
    assert found.mean <= found.bound["value"] + 4 * found.stderr + 1e-9
    assert ("informed" in found.kinds) <= (learner in ("hedge", "uniform", LateCoins))
    assert any("seed" in note for note in found.notes) >= (learner is UnseenCoins)


def test_a_bound_is_tested_only_against_the_kinds_that_it_covers():
    class Modest(arena.learners.bandit.exp3.Exp3):
        def __init__(self, game, horizon, rng, *, against):
            super().__init__(game, horizon, rng, eta=1.0)
            self.bound = arena.Bound(-1.0 if against == "adaptive" else horizon, "pseudo", against)

    assert stress("bandit(n_actions=2)", arena.spec(Modest, against="adaptive"), 60).broken
    assert (
        stress("bandit(n_actions=2)", arena.spec(Modest, against="oblivious"), 60).bound["kind"]
        == "oblivious"
    )


@pytest.mark.parametrize(
    ("game", "learner"),
    [
        ("bandit(n_actions=3)", "exp3-ix"),
        ("two_experts", "blackwell"),
        ("farthest_point_trap", "farthest-point"),
        ("apple-tasting", "feed-exp3"),
        ("pay_to_look", "uniform"),
        ("cube(full_information=True)", "ogd"),
        ("grid-paths", "bga"),
    ],
)
def test_on_each_track_its_score_is_what_play_gives_and_no_less_than_the_pools(game, learner):
    found = stress(game, learner, 150, 600)
    assert arena.play(game, learner, found.attack, 150, found.seeds or 1).mean == pytest.approx(found.mean)
    assert found.mean >= 0.97 * found.pool["mean"] - 3 * math.hypot(found.stderr, found.pool["stderr"])
    assert not found.broken


@pytest.mark.parametrize("name", ["worst.toml", "worst.JSON", "worst.py", "worst"])
def test_its_file_replays_under_any_name(name):
    found = stress(TWO, "ftl", 120, 60, out=name, plot=None if name == "worst" else "picture.svg")
    assert arena.play(TWO, "ftl", name, 120, found.seeds or 1).mean == pytest.approx(found.mean)
    assert [path.name for path in found.paths] == [name, "worst.png" if name == "worst" else "picture.svg"]
    assert run(games=TWO, learners="ftl", adversaries=name, horizons=120).failed == 0


def test_rounds_give_one_result_wherever_the_islands_run(monkeypatch):
    monkeypatch.setattr("arena.search.spread.CHILD_SECONDS", 0)
    learner = write("mine.py", Path(flawed.__file__).read_text()) + ":Clipped"
    results = [stress("bandit(n_actions=3)", learner, 30, 900, workers=workers) for workers in (0, 2)]
    monkeypatch.setattr("arena.search.spread.RAY_SECONDS", 0)
    assert results[0] == results[1] == stress("bandit(n_actions=3)", learner, 30, 900, workers=2)


FRAGILE = """
    import numpy as np
    import arena

    class Fragile(arena.ExpertsLearner):
        def __init__(self, game, horizon, rng):
            self.p = np.full(game.n_actions, 1 / game.n_actions)

        def act(self):
            return self.p

        def observe(self, losses):
            assert not 0 < losses.max() < 0.02, "tiny"
"""


def test_a_forfeit_is_reported_with_an_attack_that_repeats_it():
    options = ["--horizon", 100, "--rounds", 1e5, "--out", "a.json", "--json"]
    finished = command("stress", TWO, write("mine.py", FRAGILE), *options)
    assert finished.returncode == 1
    assert "AssertionError: tiny" in finished.stderr
    assert json.loads(finished.stdout)["mean"] == pytest.approx(50, rel=0.03)
    with pytest.raises(arena.Forfeit, match="tiny"):
        arena.play(TWO, "mine.py", "a-failure.json", 100)


def test_a_broken_bound_exits_with_1():
    finished = command("stress", EXPERTS, f"{flawed.__file__}:Rounding", "--horizon", 200, "--seconds", 1.5)
    assert (finished.returncode, "BROKEN" in finished.stdout) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (("kuhn-poker", "rm"), {}, "no adversary to find"),
        (("bandit(n_actions=5000)", "exp3"), {}, "up to 1,000"),
        ((TWO, "exp3"), {}, "cannot play"),
        (("two_experts", "shrinkage"), {}, "declined"),
        ((TWO, "hedge", 10, 0), {}, "seconds must be above 0"),
        ((TWO, "hedge", 10, 1), {"rounds": 5}, "not both"),
        ((TWO, "hedge"), {"without": "treshold"}, "Did you mean 'threshold'"),
        ((TWO, "hedge"), {"out": "mine.py"}, "not replaced"),
        ((TWO, "hedge"), {"out": "a.csv"}, "another name"),
        ((TWO, "hedge"), {"out": "nowhere/a.toml"}, "no folder"),
    ],
)
def test_bad_input_is_refused(arguments, options, cause):
    write("mine.py", FRAGILE)
    with pytest.raises(arena.InputError, match=cause):
        arena.stress(*arguments, **options)
    assert "Fragile" in Path("mine.py").read_text()


def test_a_suite_adds_searched_adversaries_and_reuses_them():
    keys = {"games": EXPERTS, "horizons": 200, "adversaries": "constant-gap"}
    plain = run("plain", learners=["hedge", flawed.Rounding], **keys).results.leaderboard.set_index("learner")
    done = run(learners=["hedge", flawed.Rounding], search=True, **keys)
    rows = done.results.leaderboard.set_index("learner")
    assert rows.adversary["Rounding"].startswith("searched-")
    assert rows.worst["Rounding"] > 1.2 * plain.worst["Rounding"]
    assert plain.worst["hedge"] <= rows.worst["hedge"] <= math.sqrt(200 * math.log(4) / 2)
    kinds = done.results.matches.groupby("adversary").kind.first()
    assert (kinds["searched-oblivious"], kinds["searched-adaptive"]) == ("oblivious", "adaptive")
    again = run(learners="hedge", search=True, **keys)
    assert (again.played, again.results.leaderboard.worst[0]) == (0, rows.worst["hedge"])


def test_a_suites_search_is_the_same_on_ray_and_a_failure_in_it_unranks():
    write(
        "exits.py",
        FRAGILE.replace(
            'assert not 0 < losses.max() < 0.02, "tiny"',
            "if 0 < losses.max() < 0.02: __import__('os')._exit(3)",
        ),
    )
    keys = {"games": TWO, "horizons": 100, "search": True}
    local = run("local", learners=["hedge", write("mine.py", FRAGILE)], **keys).results.leaderboard
    on_ray = run("ray", 2, learners=["hedge", "mine.py", "exits.py"], **keys).results.leaderboard
    assert on_ray[on_ray.learner != "exits.py:Fragile"].reset_index(drop=True).equals(local)
    assert list(on_ray.status) == ["ranked", "unranked", "unranked"]
    assert ["crashed" in on_ray.reason[1], "tiny" in on_ray.reason[2]] == [True, True]


@settings(max_examples=60)
@given(st.integers(0, 10**6))
def test_simplifying_ends_even_if_every_change_is_free_and_harmless(seed):
    class Indifferent:
        trials = SimpleNamespace(kind=lambda attack: "adaptive")
        asked = 0

        def values(self, attack, seeds):
            return np.ones(len(seeds))

        def mean(self, attack, seeds):
            self.asked += 1
            assert self.asked < 5000
            return 1.0 * (sum(1 for _ in attack.steps()) == steps)

    draw = Draws(np.random.default_rng(seed), loss_moves(arena.game(TWO)), 100, ["actions"], Clues())
    attack = draw.pick(FAMILIES)(draw)
    for _ in range(6):
        attack = mutate(draw, attack, attack)
    steps, endless = sum(1 for _ in attack.steps()), Budget.of(Meter(Clock(), False), 1)
    assert sum(1 for _ in simplify(Indifferent(), attack, endless, None, [], True).steps()) == steps


def test_drawing_in_private_does_not_hide_an_oblivious_attack_from_a_board():
    options = {"games": TWO, "adversaries": "cover", "horizons": 400, "seeds": 200, "search": 1200}
    matches = run(learners=["hedge", OwnCoins], **options).results.matches
    exact = matches.query("learner == 'hedge' and adversary == 'searched-oblivious'").value.mean()
    borrowed = matches.query("adversary == 'searched-borrowed'")
    assert set(borrowed.learner) == set(matches.learner) - {"hedge"}
    assert exact > 0.9 * math.sqrt(400 * math.log(2) / 2)
    assert borrowed.value.mean() == pytest.approx(exact, abs=3 * borrowed.value.sem())


def test_the_lender_is_searched_once_for_all_who_borrow(monkeypatch):
    searched, search = [], findings.search

    def recorded(subject, *arguments):
        searched.append(subject.learner.label)
        return search(subject, *arguments)

    monkeypatch.setattr(findings, "search", recorded)
    keys = {"games": TWO, "adversaries": "cover", "search": 100}
    matches = run(learners=["ftpl", OwnCoins], **keys).results.matches
    assert set(matches.query("adversary == 'searched-borrowed'").learner) == {"ftpl", "OwnCoins"}
    run(learners=["ftpl", "hedge"], **keys)
    assert sorted(searched) == ["OwnCoins", "ftpl", "hedge", "uniform"]  # The last is the baseline.
