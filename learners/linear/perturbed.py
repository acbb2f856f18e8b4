"""Follow the perturbed leader, and the bandit learners that feed it estimates from the spanner."""

import math
from functools import lru_cache
from typing import Any, Literal

import numpy as np

import arena
from arena.learners.weights import add
from arena.vectors import copy_into


@lru_cache(maxsize=16)
def _sparse_dual(game: arena.LinearGame) -> tuple[Any, Any, arena.Vector]:
    rows, columns = np.nonzero(game.spanner.dual)
    return rows.copy(), columns.copy(), game.spanner.dual[rows, columns]


class PerturbedLeader(arena.Learner):
    """A total cost is known by coordinate, in `seen`, or by spanner point, in `totals`."""

    def __init__(self, game: arena.LinearGame, rng: np.random.Generator) -> None:
        self.rng, self.decisions, self.basis = rng, game.decisions, game.spanner.points
        self.rows, self.columns, self.entries = _sparse_dual(game)
        self.totals, self.shaken = np.zeros(len(self.basis)), np.zeros(len(self.basis))
        self.seen, self.costs, self.point = (np.zeros(game.dimension) for _ in range(3))
        self.rank, self.constant, self.epsilon = max(len(self.basis), 1), game.spanner.constant, 1.0

    def play(self, point: arena.Vector) -> arena.Vector:
        copy_into(self.point, point)
        return self.point

    def leader(self) -> arena.Vector:
        """The cheapest point, with fresh uniform noise of width 1/ε on each total."""
        width, costs = 1 / self.epsilon, self.costs
        for j in range(len(self.totals)):
            self.shaken[j] = self.totals[j] + (self.rng.random() - 0.5) * width
        copy_into(costs, self.seen)
        for at in range(len(self.entries)):  # Unsigned indices spare a check for negative ones.
            costs[np.uint64(self.columns[at])] += self.entries[at] * self.shaken[np.uint64(self.rows[at])]
        return self.play(self.decisions.oracle(costs))


@arena.compiled
class Fpl(PerturbedLeader, arena.LinearLearner):
    """Follow the perturbed leader.

    Rule: play the cheapest point for the total costs, with fresh noise of width 1/ε on each b_j's total.
    Here ε = √(C/T).
    Bound: 4d√(CT) in the mean.
    Source: Kalai and Vempala 2005.
    """

    name = "fpl"

    def __init__(self, game: arena.LinearGame, horizon: int, rng: np.random.Generator) -> None:
        super().__init__(game, rng)
        self.epsilon = math.sqrt(self.constant / horizon)
        self.bound = arena.Bound(4 * self.rank * math.sqrt(self.constant * horizon), against="adaptive")

    def act(self) -> arena.Vector:
        return self.leader()

    def observe(self, costs: arena.Vector) -> None:
        add(self.seen, costs)


@arena.compiled
class Bga(PerturbedLeader, arena.LinearBanditLearner):
    """The bandit geometric algorithm: it explores the spanner at random times, and otherwise runs fpl.

    Rule: with probability γ play a random b_j, and add d/γ times its cost to its total. By default
    γ = dT^(−1/3) and ε = T^(−2/3). With tuning='original', γ = T^(−1/4) and ε = T^(−3/4).
    Bound: 2γT + 2Cd/ε + 2εCd²T/γ + Cd^(3/2)√(T/γ) in the mean, against adaptive adversaries. That is
    (2 + 5C)dT^(2/3) by default once T ≥ d³, and of order T^(3/4) for the original.
    Source: McMahan and Blum 2004. The rate T^(2/3) is Dani and Hayes's, 2006.
    """

    name = "bga"

    def __init__(
        self,
        game: arena.LinearGame,
        horizon: int,
        rng: np.random.Generator,
        *,
        tuning: Literal["two-thirds", "original"] = "two-thirds",
    ) -> None:
        super().__init__(game, rng)
        d, original = self.rank, tuning == "original"
        self.gamma = horizon**-0.25 if original else min(1.0, d * horizon ** (-1 / 3))
        self.epsilon, self.probed = horizon ** (-3 / 4 if original else -2 / 3), -1
        leading = 2 * d / self.epsilon + 2 * self.epsilon * d**2 * horizon / self.gamma
        estimating = d**1.5 * math.sqrt(horizon / self.gamma)
        total = 2 * self.gamma * horizon + self.constant * (leading + estimating)
        self.bound: arena.Bound | None = arena.Bound(total, against="adaptive")

    def probe(self) -> int:
        """The spanner point to explore this round, or −1."""
        coin = self.rng.random() / self.gamma
        return int(coin * len(self.basis)) if coin < 1 and len(self.basis) else -1

    def act(self) -> arena.Vector:
        self.probed = self.probe()
        return self.play(self.basis[self.probed]) if self.probed >= 0 else self.leader()

    def observe(self, cost: float) -> None:
        if self.probed >= 0:
            self.totals[self.probed] += self.rank / self.gamma * cost


@arena.compiled
class ScheduledBga(Bga):
    """The foil to bga: the same, but it explores on a fixed schedule, which an adversary can learn.

    Rule: every ⌈1/γ⌉ rounds, play the next b_j in turn.
    Bound: none. Against exploration-detector its regret is linear.
    Source: folklore.
    """

    name = "scheduled-bga"

    def __init__(self, game: arena.LinearGame, horizon: int, rng: np.random.Generator) -> None:
        super().__init__(game, horizon, rng)
        self.period, self.rounds, self.bound = math.ceil(1 / self.gamma), -1, None
        self.gamma = 1 / self.period

    def probe(self) -> int:
        self.rounds += 1
        due = self.rounds % self.period == 0 and len(self.basis) > 0
        return self.rounds // self.period % self.rank if due else -1


@arena.compiled
class AwerbuchKleinberg(PerturbedLeader, arena.LinearBanditLearner):
    """Plays in phases, each with one choice of fpl and one look at every spanner point.

    Rule: phases have τ = max(d, (T/d)^(1/3)) rounds. Play each b_j at its own random time, and fpl's choice
    otherwise; the costs seen feed fpl, with ε = √(τ/(dT)).
    Bound: about (2 + 4C)d^(4/3)T^(2/3) in the mean, against oblivious adversaries.
    Source: Awerbuch and Kleinberg 2004.
    """

    name = "awerbuch-kleinberg"

    def __init__(self, game: arena.LinearGame, horizon: int, rng: np.random.Generator) -> None:
        super().__init__(game, rng)
        d = self.rank
        length = max(d, round((horizon / d) ** (1 / 3)))
        phases = math.ceil(horizon / length)
        self.epsilon, self.at, self.probed = 1 / math.sqrt(d * phases), 0, -1
        self.schedule = np.where(np.arange(length) < len(self.basis), np.arange(length), -1)
        self.choice = np.zeros(game.dimension)
        total = 2 * d * phases + 4 * self.constant * length * d**1.5 * math.sqrt(phases) + 2 * length
        self.bound = arena.Bound(total, against="oblivious")

    def act(self) -> arena.Vector:
        schedule = self.schedule
        if self.at == 0:
            copy_into(self.choice, self.leader())
        other = self.at + int(self.rng.random() * (len(schedule) - self.at))  # One step of a shuffle.
        schedule[self.at], schedule[other] = schedule[other], schedule[self.at]
        self.probed = schedule[self.at]
        return self.play(self.basis[self.probed]) if self.probed >= 0 else self.choice

    def observe(self, cost: float) -> None:
        if self.probed >= 0:
            self.totals[self.probed] += cost
        self.at = (self.at + 1) % len(self.schedule)
