"""Exploration within a barrier's Dikin ellipsoid."""

import math

import numpy as np

import arena
from arena.vectors import dot


@arena.compiled
class Scrible(arena.LinearBanditLearner):
    """SCRiBLe, on the cube and the ball, where its barrier F has a closed form.

    Rule: with z = argmin(ηΣĉ·x + F), pick an eigenpair (λ, v) of ∇²F(z) and a sign s. Play z + sv/√λ, and
    estimate ĉ = d·cost·s√λ·v. Here η = √(θ ln T/(2d²T)), at most 1/(4d); θ is d on the cube, 1 on the ball.
    Bound: pseudo-regret ≤ θ ln T/η + 2ηd²T + 2, which is d√(8θT ln T) + 2, against oblivious adversaries.
    Source: Abernethy, Hazan and Rakhlin 2008.
    """

    name = "scrible"

    def __init__(self, game: arena.LinearGame, horizon: int, rng: np.random.Generator) -> None:
        if game.decisions.shape not in ("cube", "ball"):
            raise arena.Decline("it needs a barrier, and has one only for the cube and the ball")
        self.rng, self.is_cube, d = rng, game.decisions.shape == "cube", game.dimension
        spread = (d if self.is_cube else 1) * math.log(max(horizon, 2))
        self.eta = min(math.sqrt(spread / (2 * d**2 * horizon)), 1 / (4 * d))
        self.totals, self.point, self.axis = np.zeros(d), np.zeros(d), np.zeros(d)
        self.stiffness = 1.0
        """s√λ."""
        self.bound = arena.Bound(spread / self.eta + 2 * self.eta * d**2 * horizon + 2, "pseudo", "oblivious")

    def sample(self, chosen: int, sign: float) -> arena.Vector:
        z, axis = self.point, self.axis
        length = self.eta * math.sqrt(dot(self.totals, self.totals))
        for i in range(len(z)):
            pull = self.eta * self.totals[i]
            z[i] = -pull / (1 + math.hypot(1, pull if self.is_cube else length))
        axis.fill(0.0)
        axis[chosen] = 1.0
        if not self.is_cube and length > 0:  # A reflection that takes the first axis along z.
            radial = self.eta / length
            flip = math.copysign(1, self.totals[0])
            share = (flip * (chosen == 0) + radial * self.totals[chosen]) / (1 + radial * abs(self.totals[0]))
            for i in range(len(z)):
                axis[i] -= share * (flip * (i == 0) + radial * self.totals[i])
        pull = abs(self.eta * self.totals[chosen]) if self.is_cube else length
        room = 2 / (1 + math.hypot(1, pull))  # 1 − z², without its cancellation.
        curvature = 2 * (2 - room) / room**2 if self.is_cube or chosen == 0 else 2 / room
        self.stiffness = sign * math.sqrt(curvature)
        for i in range(len(z)):
            z[i] += axis[i] / self.stiffness
        return z

    def act(self) -> arena.Vector:
        coin = int(self.rng.random() * 2 * len(self.totals))
        return self.sample(coin // 2, 1.0 - 2 * (coin % 2))

    def observe(self, cost: float) -> None:
        for i in range(len(self.totals)):
            self.totals[i] += len(self.totals) * cost * self.stiffness * self.axis[i]
