"""Exponential weights on estimated losses or gains."""

import math
from typing import Annotated

import numpy as np
from annotated_types import Gt, Le

import arena
from arena.learners.weights import exponential_weights, weight_of
from arena.vectors import affine, each, smallest, total


class _OneWeightARound(arena.BanditLearner):
    """Plays (1 − γ)·softmax(−ηL̂) + γ/K, where each round changes one estimate, and so one weight.

    Weights are exp(−η(L̂ − origin)). The origin moves whenever their sum nears either end of the range.
    """

    def __init__(self, n_actions: int, eta: float, gamma: float = 0.0) -> None:
        self.eta, self.gamma, self.floor, self.origin = eta, gamma, gamma / n_actions, 0.0
        self.estimates, self.weights, self.p = np.zeros(n_actions), np.ones(n_actions), np.zeros(n_actions)

    def act(self) -> arena.Vector:
        mass = total(self.weights)
        if not 1e-20 < mass < 1e20:
            self.origin = smallest(self.estimates)
            each(self.weights, weight_of, self.estimates, self.origin, self.eta)
            mass = total(self.weights)
        each(self.p, affine, self.weights, (1 - self.gamma) / mass, self.floor)
        return self.p

    def charge(self, action: int, estimate: float) -> None:
        self.estimates[action] += estimate
        self.weights[action] = math.exp(min(self.eta * (self.origin - self.estimates[action]), 100.0))


def _exp3_rate(n_actions: int, horizon: int) -> float:
    return math.sqrt(2 * math.log(n_actions) / (n_actions * horizon))


@arena.compiled
class Exp3(_OneWeightARound):
    """Exp3 on losses, with no forced exploration.

    Rule: p ∝ exp(−ηL̂). By default η = √(2 ln K/(KT)).
    Bound: pseudo-regret ≤ ln K/η + ηKT/2, which is √(2KT ln K) by default.
    Source: Auer, Cesa-Bianchi, Freund and Schapire 2002; this form, Bubeck and Cesa-Bianchi 2012.
    """

    name = "exp3"

    def __init__(
        self,
        game: arena.LossGame,
        horizon: int,
        rng: np.random.Generator,
        *,
        eta: arena.Positive | None = None,
    ) -> None:
        k = game.n_actions
        super().__init__(k, eta or _exp3_rate(k, horizon))
        self.bound = arena.Bound(math.log(k) / self.eta + self.eta * k * horizon / 2, "pseudo")

    def observe(self, action: int, loss: float) -> None:
        self.charge(action, loss / self.p[action])


@arena.compiled
class Exp3Mixed(_OneWeightARound):
    """The original Exp3, on gains and mixed with the uniform distribution.

    Rule: A adds (1 − l)/p to its estimated gain Ĝ, and p = (1 − γ)·softmax(γĜ/K) + γ/K.
    By default γ = min(1, √(K ln K/((e − 1)T))).
    Bound: pseudo-regret ≤ (e − 1)γT + K ln K/γ; by default the least of T and 2.63√(KT ln K).
    Source: Auer, Cesa-Bianchi, Freund and Schapire 2002.
    """

    name = "exp3-mixed"

    def __init__(
        self,
        game: arena.LossGame,
        horizon: int,
        rng: np.random.Generator,
        *,
        gamma: Annotated[float, Gt(0), Le(1)] | None = None,
    ) -> None:
        k = game.n_actions
        gamma = gamma or min(1.0, math.sqrt(k * math.log(k) / ((math.e - 1) * horizon)))
        super().__init__(k, gamma / k, gamma)
        self.bound = arena.Bound(
            min(horizon, (math.e - 1) * gamma * horizon + k * math.log(k) / gamma), "pseudo"
        )

    def observe(self, action: int, loss: float) -> None:
        self.charge(action, (loss - 1) / self.p[action])


@arena.compiled
class Exp3IX(_OneWeightARound):
    """Exp3 with implicit exploration.

    Rule: A adds l/(p + η/2) to L̂, and p ∝ exp(−ηL̂), with η = √(2 ln K/(KT)).
    Bound: with probability 1 − δ, realised regret ≤ 2√(2KT ln K) + (√(KT/(2 ln K)) + 1) ln(2/δ).
    Its mean over δ is declared.
    Source: Neu 2015.
    """

    name = "exp3-ix"

    def __init__(self, game: arena.LossGame, horizon: int, rng: np.random.Generator) -> None:
        k = game.n_actions
        super().__init__(k, _exp3_rate(k, horizon))
        tail = (1 / self.eta + 1) * (1 + math.log(2))
        self.bound = arena.Bound(2 * math.sqrt(2 * k * horizon * math.log(k)) + tail)

    def observe(self, action: int, loss: float) -> None:
        self.charge(action, loss / (self.p[action] + self.eta / 2))


def _biased(estimate: float, beta: float, p: float) -> float:
    return estimate - beta / p


@arena.compiled
class Exp3P(arena.BanditLearner):
    """Exp3.P: mixing, and gains biased upwards.

    Rule: every action adds ((1 − l)·1[A = i] + β)/p_i to Ĝ_i, and p = (1 − γ)·softmax(ηĜ) + γ/K, with
    β = √(ln K/(KT)), η = 0.95β and γ = min(1, 1.05Kβ).
    Bound: with probability 1 − δ, realised regret ≤ 5.15√(KT ln K) + √(KT/ln K)·ln(1/δ). Its mean over
    δ is declared.
    Source: Auer, Cesa-Bianchi, Freund and Schapire 2002; this tuning, Bubeck and Cesa-Bianchi 2012.
    """

    name = "exp3-p"

    def __init__(self, game: arena.LossGame, horizon: int, rng: np.random.Generator) -> None:
        k = game.n_actions
        self.beta = math.sqrt(math.log(k) / (k * horizon))
        self.eta, self.gamma = 0.95 * self.beta, min(1.0, 1.05 * k * self.beta)
        self.estimates, self.p = np.zeros(k), np.zeros(k)
        self.bound = arena.Bound(5.15 * math.sqrt(k * horizon * math.log(k)) + 1 / self.beta)

    def act(self) -> arena.Vector:
        exponential_weights(self.estimates, self.eta, self.p)
        each(self.p, affine, self.p, 1 - self.gamma, self.gamma / len(self.p))
        return self.p

    def observe(self, action: int, loss: float) -> None:
        each(self.estimates, _biased, self.estimates, self.beta, self.p)
        self.estimates[action] -= (1 - loss) / self.p[action]


@arena.compiled
class Exp3PlusPlus(arena.BanditLearner):
    """Exp3++: each action is explored according to its estimated gap.

    Rule: p = (1 − Σε)·softmax(−η_t L̂) + ε, with η_t = √(ln K/(Kt))/2 and
    ε_i = min(1/(2K), η_t, 256 ln t/(tΔ_i²)). The gap Δ_i = max(0, LCB_i − min UCB) uses plain
    averages of n_i draws, with radius √(3 ln(tK^(1/3))/(2n_i)), clipped to [0, 1].
    Bound: pseudo-regret ≤ 4√(KT ln K).
    Source: Seldin and Slivkins 2014; these gap estimates, Seldin and Lugosi 2017.
    """

    name = "exp3++"

    def __init__(self, game: arena.LossGame, horizon: int, rng: np.random.Generator) -> None:
        k = game.n_actions
        self.log_k, self.round = math.log(k), 1
        self.estimates, self.sums, self.draws, self.floors, self.p = (np.zeros(k) for _ in range(5))
        self.bound = arena.Bound(4 * math.sqrt(k * horizon * self.log_k), "pseudo")

    def act(self) -> arena.Vector:
        p, floors, t = self.p, self.floors, self.round
        eta = math.sqrt(self.log_k / (len(p) * t)) / 2
        floors.fill(min(0.5 / len(p), eta))
        log_t = math.log(t)
        if 0 < 256 * log_t / t < floors[0]:  # Until then no gap, being at most 1, can lower a floor.
            self.lower_floors(256 * log_t / t, 1.5 * (log_t + self.log_k / 3))
        exponential_weights(self.estimates, eta, p)
        each(p, affine, p, 1 - total(floors), floors)
        return p

    def lower_floors(self, scale: float, width: float) -> None:
        least_upper = 1.0
        for i in range(len(self.draws)):
            if self.draws[i] > 0:
                least_upper = min(
                    least_upper, self.sums[i] / self.draws[i] + math.sqrt(width / self.draws[i])
                )
        for i in range(len(self.draws)):
            if self.draws[i] > 0:
                gap = self.sums[i] / self.draws[i] - math.sqrt(width / self.draws[i]) - least_upper
                if gap > 0:
                    self.floors[i] = min(self.floors[i], scale / (gap * gap))

    def observe(self, action: int, loss: float) -> None:
        self.estimates[action] += loss / self.p[action]
        self.sums[action] += loss
        self.draws[action] += 1
        self.round += 1
