"""Cost sequences that see nothing of the learner."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

import arena
from arena.adversaries.outcomes.oblivious import Phases


def hidden_costs(game: arena.LinearGame, rng: np.random.Generator) -> arena.Vector:
    """Random signs under which the points differ, if any do, scaled up until some point costs ±1."""
    for _ in range(50):
        costs, tells_apart = _scaled(game, rng.integers(2, size=game.dimension).tobytes())
        if tells_apart:
            break
    return costs.copy()


@lru_cache(maxsize=256)
def _scaled(game: arena.LinearGame, bits: bytes) -> tuple[arena.Vector, bool]:
    decisions = game.decisions
    signs = (2.0 * np.frombuffer(bits, np.int64) - 1) * decisions.safe_costs
    spread = signs @ (decisions.oracle(-signs) - decisions.oracle(signs))
    return signs / (decisions.largest_cost(signs) or 1), bool(spread > 1e-9)


@arena.compiled
class Constant(arena.CostAdversary):
    """The same costs every round: random signs, scaled so that the largest cost of a point is `size`."""

    name = "constant"
    pool = {"size": (0.03, 0.1, 0.3, 1)}

    def __init__(
        self, game: arena.LinearGame, horizon: int, rng: np.random.Generator, *, size: arena.Probability = 1.0
    ) -> None:
        self.costs = size * hidden_costs(game, rng)

    def choose(self) -> arena.Vector:
        return self.costs


@arena.compiled
class RandomSigns(arena.CostAdversary):
    """Independent signs, each with a hidden bias of c·d/√T to a side of its own, in d coordinates."""

    name = "random-signs"
    pool = {"c": (1, 4, 16)}

    def __init__(
        self, game: arena.LinearGame, horizon: int, rng: np.random.Generator, *, c: arena.Positive = 1.0
    ) -> None:
        bias = min(1.0, c * game.dimension / math.sqrt(horizon))
        self.chances = (1 + bias * rng.choice([-1.0, 1.0], game.dimension)) / 2
        self.rng, self.sizes, self.costs = rng, game.decisions.safe_costs, np.zeros(game.dimension)

    @classmethod
    def least_mean(cls, game: Any, horizon: int) -> float | None:
        return 0.0  # No learner beats the best point on independent draws.

    def choose(self) -> arena.Vector:
        for i in range(len(self.costs)):
            self.costs[i] = math.copysign(self.sizes[i], self.chances[i] - self.rng.random())
        return self.costs


@arena.compiled
class Switching(Phases, arena.CostAdversary):
    """The costs of `constant` and their negative in turn, each for a phase.

    The first phase has `period` rounds, and each is `growth` times as long as the last.
    """

    name = "switching"

    def __init__(
        self,
        game: arena.LinearGame,
        horizon: int,
        rng: np.random.Generator,
        *,
        period: arena.Count = 1,
        growth: arena.Positive = 2.0,
    ) -> None:
        super().__init__(period, growth)
        self.both = np.outer([1, -1], hidden_costs(game, rng))

    def choose(self) -> arena.Vector:
        costs: arena.Vector = self.both[self.phase() % 2]
        return costs
