"""Matches that are played together come out exactly as they do alone."""

import pickle
import sys
from pathlib import Path

import numpy as np
import pytest

import arena
from arena.commands.pairings import single_pairing
from arena.naming.games import resolve_game
from arena.referee.clock import Clock
from arena.referee.coins import Purse
from arena.referee.match import Match
from arena.referee.referee import Referee
from helpers import PlainBandit, PlainExperts, names, replay

GAMES = {
    "experts": ["experts(n_actions=7)"],
    "bandit": ["bandit(n_actions=5)"],
    "linear": ["cube(full_information=True)"],
    "linear-bandit": ["cube", "grid-paths"],
    "partial-monitoring": ["triangle_with_centre"],
    "approachability": ["weather", "tracking", "pennies_band(scoring='mixed')", "pennies_excluded"],
    "robust-approachability": ["two_experts_boxes"],
    "partial-approachability": ["blurred"],
    "self-play": ["random-matrix(n_rows=5, n_columns=3)"],
}
SEEDS = [3, *range(10, 28)]


def outcomes(pairing, together):
    return [one._replace(seconds=0) for one in Referee(Clock()).play(pairing, SEEDS, together)]


@pytest.mark.parametrize("track", GAMES)
def test_every_built_in_plays_a_group_as_it_plays_each_seed(track, monkeypatch):
    groups, play = [], Match.play

    def recorded(self, rounds):
        played = play(self, rounds)
        groups.append(len(played))
        return played

    monkeypatch.setattr(Match, "play", recorded)
    learners, adversaries = (
        names("learner", track),
        [one for one in names("adversary", track) if one != "replay"],
    )
    sides = [(learner, "best-response" if adversaries else None) for learner in learners]
    sides += [(learner, one) for one in adversaries for learner in (learners[1], learners[-1], "uniform")]
    finished = 0
    for game in GAMES[track]:
        for learner, adversary in sides:
            pairing, _ = single_pairing(game, learner, adversary, 70, 1, 5, True)
            groups.clear()
            together = outcomes(pairing, True)
            if together[0].status == "ok" and (adversary or learner != "ftpl"):
                assert groups == [len(SEEDS)], (learner, adversary)
                finished += 1
            assert together == outcomes(pairing, False), (game, learner, adversary)
    assert finished > len(sides) / 2


def test_a_rehearsal_that_outruns_its_tape_is_the_same_in_a_group(monkeypatch):
    pairing, _ = single_pairing("bandit(n_actions=3)", "thompson", "rehearsal", 100, 1, 0, True)
    alone = outcomes(pairing, False)
    monkeypatch.setattr("arena.referee.match.TAPE_FLOATS", 7 * 3 * len(SEEDS))
    assert outcomes(pairing, True) == alone


def test_a_group_that_runs_out_of_time_blames_its_first_match():
    pairing, _ = single_pairing("bandit", "exp3", "needle", 10**9, 1, 0, True)
    with Clock(0.05) as clock:
        first = next(Referee(clock).play(pairing, range(4)))
    assert (first.seed, first.status) == (0, "timeout")


def test_a_reused_generator_draws_as_a_new_one_does():
    pairing, _ = single_pairing("bandit", "exp3", "needle", 10, 1, -7, True)
    purse = Purse()
    for seeds in ([0, 1], [10**6, 5, 0]):
        purse.refill()
        for seed, rng in zip(seeds, purse.take(pairing.seed_words("adversary", seeds)), strict=True):
            new = np.random.Generator(np.random.SFC64(pairing.seed_sequence("adversary", seed)))
            # An odd number of small integers leaves half a word behind.
            assert [*rng.integers(9, size=3), rng.random()] == [*new.integers(9, size=3), new.random()]


@pytest.mark.parametrize("bits", [np.random.SFC64, np.random.PCG64])
def test_compiled_code_draws_numpys_own_numbers(bits):
    @arena.compiled
    class Drawing(arena.LossAdversary):
        def __init__(self, game, horizon, rng):
            self.rng = np.random.Generator(bits(1))

        def choose(self):
            return [self.rng.random(), self.rng.random(2)[1]]

    table = np.random.Generator(bits(1)).random((50, 3))[:, ::2]
    played = arena.play("experts(n_actions=2)", "uniform", Drawing, 50, 1)
    assert played.mean == arena.play("experts", "uniform", replay(table), 50, 1).mean


@pytest.mark.parametrize(
    "move",
    [
        [0.0, 1.0, 0.0],
        [0, 1, np.float32(0)],
        [np.float64(0), 1.0, 0.0],
        (0, 1, 0),
        1,
        np.int64(1),
        np.uint8(1),
        np.array([0.0, 1, 0], ">f8"),
        np.array([0.0, 1, 0], np.float32),
        np.array([0, 1, 0]),
        np.array([0.0, 9, 1, 9, 0])[::2],
        np.frombuffer(b" " + np.array([0.0, 1, 0]).tobytes(), offset=1),
    ],
    ids=repr,
)
def test_a_plain_move_means_the_same_in_every_type_and_is_let_go(move):
    class Fixed(PlainBandit):
        def act(self):
            return move

    table = replay([[0.25, 1, 0.5]] * 400)
    before = sys.getrefcount(move)
    assert arena.play("bandit", Fixed, table, seeds=1).mean == 300
    assert abs(sys.getrefcount(move) - before) < 100


def test_the_vector_that_a_plain_player_is_handed_is_its_own():
    counts = set()

    class Counting(PlainExperts):
        last = None

        def observe(self, losses):
            if self.last is not None:
                counts.add(sys.getrefcount(self.last))
            self.last = losses

    arena.play("experts", Counting, "needle", 20, 1)
    assert counts == {2}


def test_a_worker_keeps_a_game_that_it_has_met():
    first, again, other = (
        pickle.loads(pickle.dumps(resolve_game(spec, Path()))) for spec in ("weather", "weather", "pennies")
    )
    assert first.game is again.game is not other.game
    assert first.key == resolve_game("weather", Path()).key != other.key
