"""Exponential weights over the listed points of a decision set."""

import math
from functools import lru_cache

import numpy as np

import arena
from arena.learners.linalg import solve_linear
from arena.learners.weights import exponential_weights
from arena.vectors import add_multiple, dot

MOST_WORK = 2 * 10**6
"""The points times the square of the rank, which each round reads."""


def optimal_design(points: arena.Vector) -> tuple[arena.Vector, float]:
    """Weights under which no point's variance g exceeds the rank by more than 1%, and the largest g."""
    count, d = points.shape
    weights = np.full(count, 1 / count)
    while True:
        variances = (points @ np.linalg.inv(points.T * weights @ points) * points).sum(axis=1)
        if (g := float(variances.max())) <= 1.01 * d:
            return weights, g
        step = (g / d - 1) / (g - 1)
        weights *= 1 - step
        weights[variances.argmax()] += step


@lru_cache(maxsize=16)
def _tables(game: arena.LinearGame) -> tuple[arena.Vector, arena.Vector, arena.Vector, float]:
    if (count := game.decisions.count) is None:
        raise arena.Decline("it must list the decision set's points, and this set has no such list")
    # The first test spares a large set its spanner.
    if count * game.dimension > MOST_WORK or count * len(game.spanner.points) ** 2 > MOST_WORK:
        many = f"{count:,}" if count < 10**15 else "too many"
        raise arena.Decline(
            f"it must list the decision set's points and read them every round, and there are {many}"
        )
    points = game.decisions.corners()
    coordinates = points @ game.spanner.dual.T
    return points, coordinates, *optimal_design(coordinates)


@arena.compiled
class Exp2(arena.LinearBanditLearner):
    """Exp2, or GeometricHedge, which learns from every round but must list the set's N points.

    Rule: draw from p = (1 − γ)·softmax(−η x·Σĉ) + γμ, with μ a G-optimal design of variance g. Estimate
    ĉ = Q⁻¹x·cost, with Q = Σp(x)xxᵀ. Here η = √(ln N/(3dT)) and γ = ηg, cut back to at most 1.
    Bound: pseudo-regret ≤ ln N/η + ηT(d + 2g), about 2√(3dT ln N), against oblivious adversaries.
    Source: Dani, Hayes and Kakade 2008; Bubeck, Cesa-Bianchi and Kakade 2012.
    """

    name = "exp2"

    def __init__(self, game: arena.LinearGame, horizon: int, rng: np.random.Generator) -> None:
        self.points, self.coordinates, self.design, g = _tables(game)
        count, d = self.coordinates.shape
        self.eta = min(math.sqrt(math.log(count) / (3 * max(d, 1) * horizon)), 1 / max(g, 1))
        self.rng, self.gamma, self.drawn = rng, self.eta * g, 0
        self.totals, self.p = np.zeros(count), np.zeros(count)
        self.system, self.estimate = np.zeros((d, d + 1)), np.zeros(d)
        total = math.log(count) / self.eta + self.eta * horizon * (d + 2 * g) if self.eta else 0.0
        self.bound = arena.Bound(total, "pseudo", "oblivious")

    def act(self) -> arena.Vector:
        exponential_weights(self.totals, self.eta, self.p)
        coin, mass, self.drawn = self.rng.random(), 0.0, 0
        for k in range(len(self.p)):
            self.p[k] = (1 - self.gamma) * self.p[k] + self.gamma * self.design[k]
            self.drawn = k if mass <= coin and self.p[k] > 0 else self.drawn
            mass += self.p[k]
        point: arena.Vector = self.points[self.drawn]
        return point

    def observe(self, cost: float) -> None:
        system, d = self.system, len(self.estimate)
        system.fill(0.0)
        for k in range(len(self.p)):
            x = self.coordinates[k]
            for i in range(d):
                if x[i]:
                    add_multiple(system[i, :d], self.p[k] * x[i], x)
        for i in range(d):
            system[i, d] = cost * self.coordinates[self.drawn, i]
        solve_linear(system, self.estimate)
        for k in range(len(self.totals)):
            self.totals[k] += dot(self.coordinates[k], self.estimate)
