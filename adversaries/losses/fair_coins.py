"""Oblivious adversaries that give every action mean loss 1/2. All learners tie, so they calibrate."""

import math

import numpy as np

import arena


@arena.compiled
class Cover(arena.LossAdversary):
    """A fair coin gives loss 1 to one of two actions: the minimax adversary for two experts.

    With more actions, each pair has a coin of its own, and so has an odd one out.
    Source: Cover 1965.
    """

    name = "cover"

    def __init__(self, game: arena.LossGame, horizon: int, rng: np.random.Generator) -> None:
        self.rng, self.losses = rng, np.zeros(game.n_actions)

    @classmethod
    def least_mean(cls, game: arena.LossGame, horizon: int) -> float:
        """Every learner's mean regret to the first two actions alone."""
        from scipy.special import poch

        return float(poch((horizon + 1) // 2, 0.5)) / math.sqrt(math.pi)

    def choose(self) -> arena.Vector:
        for i in range(len(self.losses)):
            self.losses[i] = 1 - self.losses[i - 1] if i % 2 else self.rng.random() < 0.5
        return self.losses


@arena.compiled
class Comb(arena.LossAdversary):
    """Sorts the actions by total loss; a fair coin gives loss 1 to the odd ranks or to the even ones.

    It is asymptotically minimax for three and four experts.
    Source: Gravin, Peres and Sivan 2016.
    """

    name = "comb"

    def __init__(self, game: arena.LossGame, horizon: int, rng: np.random.Generator) -> None:
        self.rng, self.order = rng, np.arange(game.n_actions)
        self.totals, self.losses = np.zeros(game.n_actions), np.zeros(game.n_actions)

    def choose(self) -> arena.Vector:
        order, totals, heads = self.order, self.totals, self.rng.random() < 0.5
        for rank in range(len(order)):
            action, place = order[rank], rank
            self.losses[action] = (rank % 2 == 0) == heads
            totals[action] += self.losses[action]
            while place > 0 and totals[order[place - 1]] > totals[action]:
                order[place] = order[place - 1]
                place -= 1
            order[place] = action
        return self.losses
