"""Follow the regularised leader, with regularisers that keep probabilities away from zero."""

import math

import numpy as np

import arena
from arena.vectors import dot, each, smallest, total


def _inverse(estimate: float, least: float, rate: float, depth: float) -> float:
    return 1 / (rate * (estimate - least) + depth)


def _weight(inverse: float, squared: bool) -> float:
    return inverse * inverse if squared else inverse


def _with_baseline(estimate: float, p: float, level: float) -> float:
    return estimate + 0.5 if p >= level else estimate


class _InversePower(arena.BanditLearner):
    """Plays p_i = (rate·(L̂_i − x))^(−power), for a power of 1 or 2, where x < min L̂ makes the sum 1."""

    power: int

    def __init__(self, game: arena.LossGame, horizon: int, rng: np.random.Generator) -> None:
        self.estimates, self.inverses, self.p = (np.zeros(game.n_actions) for _ in range(3))
        self.round = 1
        self.depth = 1.0  # rate·(min L̂ − x), kept as the start of the next search.

    def solve(self, rate: float) -> arena.Vector:
        """Newton's method on (Σp)^(−1/power), which is concave, increasing and nearly linear in the depth.

        The root is at least 1. One step lands at or below it, and the next ones rise to it.
        """
        inverses, p, depth, squared = self.inverses, self.p, self.depth, self.power == 2
        least = smallest(self.estimates)
        for _ in range(100):
            each(inverses, _inverse, self.estimates, least, rate, depth)
            each(p, _weight, inverses, squared)
            mass, slope = total(p), dot(p, inverses)
            if abs(mass - 1) < 1e-11:
                break
            depth = max(1.0, depth + ((math.sqrt(mass) if squared else mass) - 1) * mass / slope)
        self.depth = depth
        return p

    def observe(self, action: int, loss: float) -> None:
        self.estimates[action] += loss / self.p[action]
        self.round += 1


@arena.compiled
class TsallisInf(_InversePower):
    """Tsallis-INF with importance-weighted estimates.

    Rule: p_i = 4/(η_t(L̂_i − x))² with η_t = 2/√t, where x makes the sum 1.
    Bound: pseudo-regret ≤ 4√(KT) + 1.
    Source: Zimmert and Seldin 2021.
    """

    name = "tsallis-inf"
    power = 2

    def __init__(self, game: arena.LossGame, horizon: int, rng: np.random.Generator) -> None:
        super().__init__(game, horizon, rng)
        self.bound = arena.Bound(4 * math.sqrt(game.n_actions * horizon) + 1, "pseudo")

    def act(self) -> arena.Vector:
        return self.solve(1 / math.sqrt(self.round))


@arena.compiled
class TsallisInfReducedVariance(_InversePower):
    """Tsallis-INF with reduced-variance estimates.

    Rule: as `tsallis-inf`, with η_t = 4/√t. Every action adds b_i + (l_i − b_i)·1[A = i]/p_i to L̂_i,
    where b_i is 1/2 if p_i ≥ η_t² and 0 otherwise.
    Bound: pseudo-regret ≤ 2√(KT) + 14K ln T + 16.
    Source: Zimmert and Seldin 2021.
    """

    name = "tsallis-inf-rv"
    power = 2

    def __init__(self, game: arena.LossGame, horizon: int, rng: np.random.Generator) -> None:
        super().__init__(game, horizon, rng)
        k = game.n_actions
        self.bound = arena.Bound(2 * math.sqrt(k * horizon) + 14 * k * math.log(horizon) + 16, "pseudo")

    def act(self) -> arena.Vector:
        return self.solve(2 / math.sqrt(self.round))

    def observe(self, action: int, loss: float) -> None:
        p, level = self.p, 16 / self.round
        each(self.estimates, _with_baseline, self.estimates, p, level)
        _InversePower.observe(self, action, loss - 0.5 * (p[action] >= level))


@arena.compiled
class LogBarrier(_InversePower):
    """Follow the leader, regularised by the log-barrier.

    Rule: p_i = 1/(η(L̂_i − x)), where x makes the sum 1. By default η = √(K ln T/T), with T at least 2.
    Bound: pseudo-regret ≤ K ln T/η + ηT/2 + K, which is 1.5√(KT ln T) + K by default.
    Source: Foster, Li, Lykouris, Sridharan and Tardos 2016; Wei and Luo 2018.
    """

    name = "log-barrier"
    power = 1

    def __init__(
        self,
        game: arena.LossGame,
        horizon: int,
        rng: np.random.Generator,
        *,
        eta: arena.Positive | None = None,
    ) -> None:
        super().__init__(game, horizon, rng)
        penalty = game.n_actions * math.log(max(horizon, 2))
        self.eta = eta or math.sqrt(penalty / horizon)
        self.bound = arena.Bound(penalty / self.eta + self.eta * horizon / 2 + game.n_actions, "pseudo")

    def act(self) -> arena.Vector:
        return self.solve(self.eta)
