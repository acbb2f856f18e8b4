"""Oblivious adversaries whose losses follow a fixed pattern."""

from typing import Any

import numpy as np

import arena


@arena.compiled
class ConstantGap(arena.LossAdversary):
    """One action, picked at random, is always better by the same gap.

    Its loss is (1 − gap)/2, and that of the others is (1 + gap)/2.
    """

    name = "constant-gap"
    pool = {"gap": (0.03, 0.1, 0.3, 1)}

    def __init__(
        self, game: arena.LossGame, horizon: int, rng: np.random.Generator, *, gap: arena.Probability = 0.1
    ) -> None:
        self.losses = np.full(game.n_actions, (1 + gap) / 2)
        self.losses[rng.integers(game.n_actions)] = (1 - gap) / 2

    @classmethod
    def least_mean(cls, game: Any, horizon: int) -> float | None:
        return 0.0

    def choose(self) -> arena.Vector:
        return self.losses


@arena.compiled
class FtlKiller(arena.LossAdversary):
    """Staggers the totals, then gives loss 1 to each leader in turn.

    Round 1 gives action i the loss (K − 1 − i)/K. With two actions the sequence is (1/2, 0), then
    (0, 1) and (1, 0) alternately.
    """

    name = "ftl-killer"

    def __init__(self, game: arena.LossGame, horizon: int, rng: np.random.Generator) -> None:
        self.losses = np.arange(game.n_actions - 1, -1, -1) / game.n_actions
        self.leader = -1

    def choose(self) -> arena.Vector:
        if self.leader >= 0:
            self.losses.fill(0.0)
            self.losses[self.leader] = 1.0
        self.leader = self.leader - 1 if self.leader > 0 else len(self.losses) - 1
        return self.losses


@arena.compiled
class HighVariance(arena.LossAdversary):
    """A switch at half time that ruins some runs of Exp3. It tests tails, not means.

    The first two actions have losses (0, alpha) up to round T/2, then (1, 0). Any others have loss 1.
    Source: Lattimore and Szepesvári 2020, exercise 11.6.
    """

    name = "high-variance"

    def __init__(
        self, game: arena.LossGame, horizon: int, rng: np.random.Generator, *, alpha: arena.Probability = 0.3
    ) -> None:
        self.losses = np.ones(game.n_actions)
        self.losses[:2] = 0, alpha
        self.until_switch = horizon // 2

    def choose(self) -> arena.Vector:
        if self.until_switch == 0:
            self.losses[0], self.losses[1] = 1.0, 0.0
        self.until_switch -= 1
        return self.losses
