"""What an adversary may play, in a form that is the same on every track: a vector in a box."""

import itertools
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from arena.players import Vector

Plays = Literal["losses", "outcomes", "costs"]


class Moves(NamedTuple):
    """A script writes a move as `size` numbers from `low` to 1, and `legal` turns that into the track's."""

    plays: Plays
    size: int
    legal: Callable[[Vector], Vector]
    units: Vector
    """The scale of each coordinate of the learner's play."""
    noise: Vector
    """The two values between which noise draws each coordinate. A mixture of outcomes is drawn anyway."""

    @property
    def low(self) -> float:
        return -1.0 if self.plays == "costs" else 0.0

    @property
    def n_corners(self) -> int:
        return self.size if self.plays == "outcomes" else int(2**self.size)

    def corners(self) -> Vector:
        """All binary losses, all outcomes or all signs."""
        if self.plays == "outcomes":
            return np.eye(self.size)
        return np.array(list(itertools.product((self.low, 1.0), repeat=self.size)))


def loss_moves(game: Any) -> Moves:
    ones = np.ones(game.n_actions)
    return Moves("losses", game.n_actions, lambda losses: losses, ones, np.outer([0, 1], ones))


def outcome_moves(game: Any) -> Moves:
    def mixture(weights: Vector) -> Vector:
        return weights / weights.sum() if weights.any() else np.full(len(weights), 1 / len(weights))

    return Moves("outcomes", game.n_outcomes, mixture, np.ones(game.n_actions), np.zeros((2, 0)))


def cost_moves(game: Any) -> Moves:
    """A move is a direction in each coordinate's own units. Its largest entry is the dearest point's cost."""
    decisions = game.decisions

    def costs(direction: Vector) -> Vector:
        along = direction * decisions.safe_costs
        return np.asarray(along * (np.abs(direction).max() / (decisions.largest_cost(along) or 1)))

    return Moves("costs", game.dimension, costs, decisions.units, np.outer([-1, 1], decisions.safe_costs))
