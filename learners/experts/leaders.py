"""Learners that follow the action with the least total loss."""

import math

import numpy as np

import arena
from arena.learners.weights import add, normalise
from arena.vectors import each, smallest


def _leads(total: float, least: float) -> float:
    return 1.0 if total == least else 0.0


@arena.compiled
class FollowTheLeader(arena.ExpertsLearner):
    """Follow the leader.

    Rule: play uniformly over the actions with the least L.
    Bound: none below order T; `ftl-killer` costs it T/2 − 1/4 with two actions.
    Source: Hannan 1957; Cesa-Bianchi and Lugosi 2006, section 3.2.
    """

    name = "ftl"

    def __init__(self, game: arena.LossGame, horizon: int, rng: np.random.Generator) -> None:
        self.totals, self.p = np.zeros(game.n_actions), np.zeros(game.n_actions)

    def act(self) -> arena.Vector:
        each(self.p, _leads, self.totals, smallest(self.totals))
        normalise(self.p)
        return self.p

    def observe(self, losses: arena.Vector) -> None:
        add(self.totals, losses)


@arena.compiled
class FollowThePerturbedLeader(arena.ExpertsLearner):
    """Follow the perturbed leader.

    Rule: play argmin(L − Z/η), with each Z_i drawn afresh from Exp(1). By default η = √((1 + ln K)/T).
    Bound: mean regret ≤ (1 + ln K)/η + ηT, which is 2√(T(1 + ln K)) by default.
    Source: Kalai and Vempala 2005.
    """

    name = "ftpl"

    def __init__(
        self,
        game: arena.LossGame,
        horizon: int,
        rng: np.random.Generator,
        *,
        eta: arena.Positive | None = None,
    ) -> None:
        spread = 1 + math.log(game.n_actions)
        eta = eta or math.sqrt(spread / horizon)
        self.rng, self.noise, self.totals = rng, 1 / eta, np.zeros(game.n_actions)
        self.bound = arena.Bound(spread / eta + eta * horizon, against="adaptive")

    def act(self) -> int:
        leader, least = 0, math.inf
        for i in range(len(self.totals)):
            perturbed = self.totals[i] - self.noise * self.rng.standard_exponential()
            if perturbed < least:
                leader, least = i, perturbed
        return leader

    def observe(self, losses: arena.Vector) -> None:
        add(self.totals, losses)
