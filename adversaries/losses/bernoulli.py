"""Oblivious adversaries that hide one best action, picked at random, among Bernoulli losses."""

import math
from typing import Any

import numpy as np

import arena


class _HiddenBest(arena.LossAdversary):
    def __init__(self, game: arena.LossGame, horizon: int, rng: np.random.Generator) -> None:
        self.rng, self.best, self.played, self.losses = rng, 0, 0, np.zeros(game.n_actions)

    def draw(self, best_mean: float, other_mean: float) -> arena.Vector:
        if not self.played:  # An `__init__` that draws nothing runs once for a whole group of seeds.
            self.best = int(self.rng.random() * len(self.losses))
        for i in range(len(self.losses)):
            self.losses[i] = self.rng.random() < (best_mean if i == self.best else other_mean)
        self.played += 1
        return self.losses


@arena.compiled
class Needle(_HiddenBest):
    """The lower-bound construction: one action is slightly better than a fair coin.

    Losses are Bernoulli(1/2), except that one action's mean is lower by min(1/2, c√(K/T)).
    Source: Auer, Cesa-Bianchi, Freund and Schapire 2002.
    """

    name = "needle"
    pool = {"c": (1, 2, 4)}

    def __init__(
        self, game: arena.LossGame, horizon: int, rng: np.random.Generator, *, c: arena.Positive = 2.0
    ) -> None:
        super().__init__(game, horizon, rng)
        self.mean = max(0.0, 0.5 - c * math.sqrt(game.n_actions / horizon))

    @classmethod
    def least_mean(cls, game: Any, horizon: int) -> float | None:
        return 0.0  # No learner beats the best action on independent draws.

    def choose(self) -> arena.Vector:
        return self.draw(self.mean, 0.5)


@arena.compiled
class AlternatingPhases(_HiddenBest):
    """A fixed gap, while all losses swing between low and high in ever longer phases.

    Phase k = 0, 1, ... lasts ⌈1.6^k⌉ rounds. The means of the best action and of the others are
    (1 − gap, 1) for even k and (0, gap) for odd k.
    Source: Zimmert and Seldin 2021.
    """

    name = "alternating-phases"

    def __init__(
        self, game: arena.LossGame, horizon: int, rng: np.random.Generator, *, gap: arena.Probability = 0.125
    ) -> None:
        super().__init__(game, horizon, rng)
        self.gap, self.phase, self.phase_end = gap, 0, 1

    def choose(self) -> arena.Vector:
        if self.played == self.phase_end:
            self.phase += 1
            self.phase_end += math.ceil(math.pow(1.6, self.phase))
        low = 0.0 if self.phase % 2 else 1 - self.gap
        return self.draw(low, self.gap if self.phase % 2 else 1.0)


@arena.compiled
class UcbKiller(_HiddenBest):
    """The best action looks bad at first, so that UCB and Thompson sampling dismiss it.

    The means of the best action and of the others are (1, 0.75) up to round `switch`·T, then (0, 0.5).
    """

    name = "ucb-killer"

    def __init__(
        self, game: arena.LossGame, horizon: int, rng: np.random.Generator, *, switch: arena.Probability = 0.1
    ) -> None:
        super().__init__(game, horizon, rng)
        self.early_rounds = round(switch * horizon)

    def choose(self) -> arena.Vector:
        early = self.played < self.early_rounds
        return self.draw(1.0 if early else 0.0, 0.75 if early else 0.5)
