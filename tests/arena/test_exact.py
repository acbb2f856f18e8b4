"""Backward induction against plain recursions that share none of its code."""

import copy
import itertools
import random

import numpy as np
import pytest

import arena
from helpers import PlainExperts, build


def worst_regret(learner, rounds, totals, bandit):
    if not rounds:
        return -totals.min()
    learner, values = copy.deepcopy(learner), []
    p = learner.act()
    p = np.eye(len(totals))[p] if np.ndim(p) == 0 else p.copy()
    for losses in map(np.array, itertools.product((0.0, 1.0), repeat=len(totals))):
        value = p @ losses
        for action in np.flatnonzero(p) if bandit else [None]:
            child = copy.deepcopy(learner)
            child.observe(*((action, losses[action]) if bandit else (losses,)))
            value += (p[action] if bandit else 1) * worst_regret(child, rounds - 1, totals + losses, bandit)
        values.append(value)
    return max(values)


@pytest.mark.parametrize(
    ("track", "name", "actions", "horizon"),
    [
        ("experts", "hedge", 3, 4),
        ("experts", "adahedge", 2, 6),
        ("experts", "rm+", 2, 1),
        ("bandit", "exp3", 2, 4),
        ("bandit", "ucb1", 2, 6),
        ("bandit", "tsallis-inf", 3, 2),
    ],
)
def test_it_equals_a_plain_recursion_and_its_adversary_replays(track, name, actions, horizon):
    game = f"{track}(n_actions={actions})"
    found = arena.stress(game, name, horizon, exact=True)
    expected = worst_regret(build(name, actions, horizon), horizon, np.zeros(actions), track == "bandit")
    assert (found.mean, found.stderr) == (pytest.approx(expected, abs=1e-12), 0)
    played = arena.play(game, name, found.attack, horizon, seeds=2000)
    assert played.mean == pytest.approx(expected, abs=4 * played.stderr + 1e-12)


class Chasing(arena.ApproachabilityLearner):
    def __init__(self, game, horizon, rng):
        self.p = np.array([0.5, 0.5])

    def act(self):
        return self.p

    def observe(self, action, outcome):
        self.p = 0.6 * self.p + 0.4 * np.eye(2)[action ^ outcome]


def test_a_distance_equals_a_plain_recursion():
    def worst(p, matches, rounds):
        if not rounds:
            return abs(matches / 5 - 0.5)
        after = [0.6 * p + 0.4 * row for row in np.eye(2)]
        return max(
            sum(p[a] * worst(after[a ^ b], matches + (a == b), rounds - 1) for a in (0, 1)) for b in (0, 1)
        )

    game = arena.approachability([[[1.0], [0.0]], [[0.0], [1.0]]], arena.Point([0.5]))
    assert arena.stress(game, Chasing, 5, exact=True).mean == pytest.approx(worst(np.array([0.5, 0.5]), 0, 5))


@pytest.mark.parametrize(
    ("game", "learner"), [("apple-tasting", "feed-exp3"), ("cube(dimension=2, full_information=True)", "ogd")]
)
def test_other_tracks_replay_to_their_value(game, learner):
    found = arena.stress(game, learner, 5, exact=True)
    played = arena.play(game, learner, found.attack, 5, seeds=2000)
    assert played.mean == pytest.approx(found.mean, abs=4 * played.stderr + 1e-12)
    assert found.mean >= arena.play(game, learner, "informed-best-response", 5, seeds=2000).mean - 0.05


class Entangled(arena.ExpertsLearner):
    """Hedge whose state no pickle can copy."""

    def __init__(self, game, horizon, rng):
        totals = np.zeros(game.n_actions)
        self.weights, self.view = (lambda: np.exp(-0.7 * totals)), totals[:]

    def act(self):
        return self.weights() / self.weights().sum()

    def observe(self, losses):
        self.view += losses


class Viewing(Entangled):
    def __init__(self, game, horizon, rng):
        self.totals = np.zeros(game.n_actions)
        self.view = self.totals[:]

    def weights(self):
        return np.exp(-0.7 * self.totals)


class Closing(Entangled):
    def __init__(self, game, horizon, rng):
        totals = np.zeros(game.n_actions)
        self.weights, self.observe = (lambda: np.exp(-0.7 * totals)), totals.__iadd__


def test_a_sure_bound_is_tested_on_runs_and_not_on_their_mean():
    class Sure(arena.learners.bandit.exp3.Exp3):
        def __init__(self, game, horizon, rng):
            super().__init__(game, horizon, rng)
            self.bound = arena.Bound(2.0, "sure")

    found = arena.stress("bandit(n_actions=2)", Sure, 4, exact=True)
    assert (found.mean < 2, found.broken) == (True, True)


@pytest.mark.parametrize("awkward", [Entangled, Viewing, Closing])
def test_a_learner_that_cannot_be_copied_is_replayed(awkward):
    mine, hedge = (
        arena.stress("experts(n_actions=2)", one, 6, exact=True) for one in (awkward, "hedge(eta=0.7)")
    )
    assert mine.mean == pytest.approx(hedge.mean)


def test_a_learner_with_views_is_copied_and_so_merged():
    mine, hedge = (
        arena.stress("experts(n_actions=2)", one, 20, exact=True) for one in (Viewing, "hedge(eta=0.7)")
    )
    assert mine.mean == pytest.approx(hedge.mean)


def test_equal_states_are_merged_so_long_games_are_solved():
    assert arena.stress("experts(n_actions=2)", "uniform", 200, exact=True).mean == pytest.approx(100)


_HIDDEN = random.Random(0)


class Hidden(PlainExperts):
    def act(self):
        return _HIDDEN.randrange(2)


@pytest.mark.parametrize(
    ("game", "learner", "horizon", "cause"),
    [
        ("experts(n_actions=4)", "hedge", 10**9, "too large"),
        ("experts(n_actions=500)", "hedge", 2, "too large"),
        ("bandit(n_actions=4)", "exp3", 12, "too large"),
        ("bandit(n_actions=2)", "thompson", 3, "draws coins"),
        ("experts(n_actions=2)", Hidden, 5, "copies play differently"),
        ("blurred", "uniform", 3, "signals at random"),
    ],
)
def test_what_it_cannot_solve_is_refused(game, learner, horizon, cause):
    with pytest.raises(arena.InputError, match=cause):
        arena.stress(game, learner, horizon, exact=True)


@pytest.mark.parametrize(
    ("game", "learner"), [("experts(n_actions=3)", "hedge"), ("bandit(n_actions=2)", "exp3")]
)
def test_the_search_is_never_below_it(game, learner):
    exact = arena.stress(game, learner, 5, exact=True).mean
    assert arena.stress(game, learner, 5, rounds=400_000, workers=1).mean >= exact - 1e-9
