"""The ℓp families, which need no step size. Regret matching and RM+ are the case p = 2."""

import math

import numpy as np

import arena
from arena.learners.lp import Order, dual_order, sharpen
from arena.learners.weights import normalise
from arena.vectors import dot, each


def _raised(regret: float, expected: float, loss: float, floor: float) -> float:
    return max(regret + (expected - loss), floor)


@arena.compiled
class LpDualAveraging(arena.ExpertsLearner):
    """Dual averaging with the ℓp norm, for 1 < p ≤ 2. It needs no step size and no horizon.

    Rule: with q = p/(p − 1), play ∝ max(G, 0)^(q − 1), and uniformly if that vanishes. The optimistic form
    adds the last r to G first. By default p minimises the bound, and is 2 up to 7 actions.
    Bound: K^(1/q)·√((q − 1)T) on every sequence, and twice that if optimistic.
    Source: the polynomial potential of Cesa-Bianchi and Lugosi 2006, corollary 2.1.
    """

    name = "lp-da"
    forgets = False

    def __init__(
        self,
        game: arena.LossGame,
        horizon: int,
        rng: np.random.Generator,
        *,
        p: Order | None = None,
        optimistic: bool = False,
    ) -> None:
        q = dual_order(p, game.n_actions)
        self.power, self.optimistic = q - 1, bool(optimistic)
        self.regrets, self.p = np.zeros(game.n_actions), np.full(game.n_actions, 1 / game.n_actions)
        plain = game.n_actions ** (1 / q) * math.sqrt((q - 1) * horizon)
        self.bound = arena.Bound(plain * (1 + self.optimistic), "sure")

    def act(self) -> arena.Vector:
        return self.p

    def observe(self, losses: arena.Vector) -> None:
        expected = dot(self.p, losses)
        each(self.regrets, _raised, self.regrets, expected, losses, 0.0 if self.forgets else -math.inf)
        if self.optimistic:
            each(self.p, _raised, self.regrets, expected, losses, 0.0)
        else:
            each(self.p, _raised, self.regrets, 0.0, 0.0, 0.0)
        sharpen(self.p, self.power)
        normalise(self.p)


@arena.compiled
class LpMirrorDescent(LpDualAveraging):
    """Mirror descent with the ℓp norm: as lp-da, but it forgets negative regret.

    Rule: Q ← max(Q + r, 0), and play ∝ Q^(q − 1). The optimistic form plays ∝ max(Q + r, 0)^(q − 1).
    Bound: K^(1/q)·√((q − 1)T) on every sequence, and twice that if optimistic.
    Source: at p = 2, Farina, Kroer and Sandholm 2021.
    """

    name = "lp-omd"
    forgets = True


@arena.compiled
class RegretMatching(LpDualAveraging):
    """Regret matching, which is lp-da at p = 2.

    Rule: play ∝ max(G, 0), and uniformly if that vanishes. The optimistic form adds the last r to G first.
    Bound: √(KT) on every sequence, and twice that if optimistic.
    Source: Hart and Mas-Colell 2000, after Blackwell 1956.
    """

    name = "rm"

    def __init__(
        self, game: arena.LossGame, horizon: int, rng: np.random.Generator, *, optimistic: bool = False
    ) -> None:
        super().__init__(game, horizon, rng, p=2, optimistic=optimistic)


@arena.compiled
class RegretMatchingPlus(RegretMatching):
    """Regret matching that forgets negative regret, which is lp-omd at p = 2.

    Rule: Q ← max(Q + r, 0) and play ∝ Q. The optimistic form, predictive RM+, plays ∝ max(Q + r, 0).
    Bound: √(KT) on every sequence, and twice that if optimistic.
    Source: Tammelin 2014; Farina, Kroer and Sandholm 2021 for the optimistic form.
    """

    name = "rm+"
    forgets = True
