"""Exponential weights, with a fixed, a decreasing and a self-tuning rate."""

import math

import numpy as np

import arena
from arena.learners.weights import add, exponential_weights, plus
from arena.vectors import dot, each, smallest


@arena.compiled
class Hedge(arena.ExpertsLearner):
    """Hedge: exponential weights at a fixed rate.

    Rule: p ∝ exp(−ηL). By default η = √(8 ln K/T). The optimistic form counts the last l twice, and its
    default η is half that.
    Bound: ln K/η + ηT/8 on every sequence, which is √(T ln K/2) by default. If optimistic, ln K/η + ηT/2.
    Source: Freund and Schapire 1997; Cesa-Bianchi and Lugosi 2006, theorem 2.2.
    """

    name = "hedge"

    def __init__(
        self,
        game: arena.LossGame,
        horizon: int,
        rng: np.random.Generator,
        *,
        eta: arena.Positive | None = None,
        optimistic: bool = False,
    ) -> None:
        log_k, spread = math.log(game.n_actions), 4 if optimistic else 1
        self.eta, self.optimistic = eta or math.sqrt(8 * log_k / (spread * horizon)), bool(optimistic)
        self.totals, self.p = np.zeros(game.n_actions), np.zeros(game.n_actions)
        self.expected = np.zeros(game.n_actions) if optimistic else self.totals
        self.bound = arena.Bound(log_k / self.eta + self.eta * spread * horizon / 8, "sure")

    def act(self) -> arena.Vector:
        exponential_weights(self.expected, self.eta, self.p)
        return self.p

    def observe(self, losses: arena.Vector) -> None:
        add(self.totals, losses)
        if self.optimistic:
            each(self.expected, plus, self.totals, losses)


@arena.compiled
class AnytimeHedge(Hedge):
    """Hedge at a decreasing rate, which needs no horizon.

    Rule: in round t, p ∝ exp(−η_t L) with η_t = 2√(ln K/t).
    Bound: √(T ln K) on every sequence.
    Source: Auer, Cesa-Bianchi and Gentile 2002, with the rate that minimises ln K/η_T + Ση_t/8.
    """

    name = "anytime-hedge"

    def __init__(self, game: arena.LossGame, horizon: int, rng: np.random.Generator) -> None:
        self.log_k, self.round = math.log(game.n_actions), 1
        super().__init__(game, horizon, rng, eta=2 * math.sqrt(self.log_k))
        self.bound = arena.Bound(math.sqrt(horizon * self.log_k), "sure")

    def observe(self, losses: arena.Vector) -> None:
        add(self.totals, losses)
        self.round += 1
        self.eta = 2 * math.sqrt(self.log_k / self.round)


@arena.compiled
class AdaHedge(arena.ExpertsLearner):
    """Hedge at a rate set by its own cumulative mixability gap Δ.

    Rule: p ∝ exp(−ηL) with η = ln K/Δ, and follow the leader while Δ = 0. Each round Δ grows by
    p·l − (Φ(L + l) − Φ(L)), where Φ(L) = −ln(mean exp(−ηL))/η.
    Bound: √(T ln K) + (4/3) ln K + 2 on every sequence.
    Source: de Rooij, van Erven, Grünwald and Koolen 2014.
    """

    name = "adahedge"

    def __init__(self, game: arena.LossGame, horizon: int, rng: np.random.Generator) -> None:
        self.log_k = math.log(game.n_actions)
        self.gap, self.before = 0.0, 0.0
        self.totals, self.p = np.zeros(game.n_actions), np.zeros(game.n_actions)
        self.bound = arena.Bound(math.sqrt(horizon * self.log_k) + 4 / 3 * self.log_k + 2, "sure")

    def potential(self) -> float:
        """Φ of the totals, up to a constant for the present rate. It leaves their weights in `p`."""
        eta = self.log_k / self.gap if self.gap > 0 else math.inf
        return smallest(self.totals) - math.log(exponential_weights(self.totals, eta, self.p)) / eta

    def act(self) -> arena.Vector:
        self.before = self.potential()
        return self.p

    def observe(self, losses: arena.Vector) -> None:
        expected = dot(self.p, losses)
        add(self.totals, losses)
        self.gap += max(0.0, expected - (self.potential() - self.before))
