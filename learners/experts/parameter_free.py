"""Learners with no rate to tune, which weight each action by its own regret."""

import math

import numpy as np

import arena
from arena.learners.weights import add_regrets, normalise
from arena.vectors import affine, dot, each, exp, smallest, total


def _share(regret: float, largest: float) -> float:
    return regret / largest if regret > 0 else 0.0


def _potential(share: float, peak: float) -> float:
    return exp(peak * share * share)


@arena.compiled
class NormalHedge(arena.ExpertsLearner):
    """NormalHedge.

    Rule: p ∝ G₊·exp(G₊²/2c), where c solves mean exp(G₊²/2c) = e; uniform if G₊ vanishes.
    Bound: √((1 + ln K)(3(1 + 50δ)T + (16 ln²K/δ)(10.2/δ² + ln K))) on every sequence, for each
    δ in (0, 1/2]; the best δ is declared.
    Source: Chaudhuri, Freund and Hsu 2009.
    """

    name = "normalhedge"

    def __init__(self, game: arena.LossGame, horizon: int, rng: np.random.Generator) -> None:
        self.regrets, self.shares, self.p = (np.zeros(game.n_actions) for _ in range(3))
        self.peak = 1.0  # The largest G₊²/2c, kept as the start of the next search.
        log_k, delta = math.log(game.n_actions), 0.5 * 0.8 ** np.arange(40)
        inner = 3 * (1 + 50 * delta) * horizon + 16 * log_k**2 / delta * (10.2 / delta**2 + log_k)
        self.bound = arena.Bound(math.sqrt((1 + log_k) * inner.min()), "sure")

    def act(self) -> arena.Vector:
        shares, p = self.shares, self.p
        each(shares, affine, self.regrets, -1.0, 0.0)
        each(shares, _share, self.regrets, -smallest(shares))
        # Newton's method on ln(mean exp), which is convex and increasing in the peak.
        for _ in range(50):
            each(p, _potential, shares, self.peak)
            mass = total(p)
            each(p, affine, p, shares, 0.0)
            slope, excess = dot(p, shares), math.log(mass / len(p)) - 1
            if slope == 0 or abs(excess) < 1e-11:
                break
            self.peak = min(self.peak - excess * mass / slope, 1 + math.log(len(p)))
        normalise(p)
        return p

    def observe(self, losses: arena.Vector) -> None:
        add_regrets(self.regrets, self.p, losses)


def _deficit(regret: float, squares: float, eta: float) -> float:
    return eta * (eta * squares - regret)


def _with_rate(weight: float, regret: float, squares: float, eta: float, least: float) -> float:
    return weight + eta * exp(least - _deficit(regret, squares, eta))


def _with_square(squares: float, expected: float, loss: float) -> float:
    return squares + (expected - loss) * (expected - loss)


@arena.compiled
class Squint(arena.ExpertsLearner):
    """Squint, with a uniform prior over a grid of rates.

    Rule: p_i ∝ Σ_η η·exp(ηG_i − η²V_i), where V_i = Σr_i² and η runs over 1/2, 1/4, ..., 2⁻ᵐ with
    m = max(1, ⌈log₂(T)/2⌉).
    Bound: G_i ≤ 2.13√(V_iΛ) + 4Λ with Λ = ln(Km), on every sequence; declared with V_i ≤ T.
    Source: Koolen and van Erven 2015.
    """

    name = "squint"

    def __init__(self, game: arena.LossGame, horizon: int, rng: np.random.Generator) -> None:
        self.rates = 0.5 ** np.arange(1, max(1, math.ceil(math.log2(horizon) / 2)) + 1)
        self.regrets, self.squares, self.p = (np.zeros(game.n_actions) for _ in range(3))
        complexity = math.log(game.n_actions * len(self.rates))
        self.bound = arena.Bound(2.13 * math.sqrt(horizon * complexity) + 4 * complexity, "sure")

    def act(self) -> arena.Vector:
        p, least = self.p, math.inf
        for j in range(len(self.rates)):
            each(p, _deficit, self.regrets, self.squares, self.rates[j])
            least = min(least, smallest(p))
        p.fill(0.0)
        for j in range(len(self.rates)):
            each(p, _with_rate, p, self.regrets, self.squares, self.rates[j], least)
        normalise(p)
        return p

    def observe(self, losses: arena.Vector) -> None:
        add_regrets(self.regrets, self.p, losses)
        each(self.squares, _with_square, self.squares, dot(self.p, losses), losses)
