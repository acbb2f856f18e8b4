"""What the learners that steer along a direction share."""

from typing import Any

import numpy as np

import arena
from arena.vectors import add_multiple, copy_into


def add_payoff(
    totals: arena.Vector, payoff: arena.Vector, play: arena.Vector, mixed: bool, action: int, outcome: int
) -> None:
    """Add the round's payoff, as the game scores it."""
    for a in range(len(play)) if mixed else range(action, action + 1):
        weight = play[a] if mixed else 1.0
        if weight != 0:
            add_multiple(totals, weight, payoff[a, outcome])


class Steering(arena.Learner):
    """A subclass that sets `guarantee` has that bound wherever the target is proven approachable."""

    guarantee: float

    def __init__(self, game: Any, payoff: arena.Vector, target: arena.Target) -> None:
        n_actions, n_outcomes, dimension = payoff.shape
        self.game, self.payoff, self.target, self.mixed = game, payoff, target, game.scoring == "mixed"
        self.by_coordinate = payoff.reshape(-1, dimension).T.copy()
        self.matrix = np.zeros((n_actions, n_outcomes))
        self.entries = self.matrix.reshape(-1)
        self.p, self.nature = np.full(n_actions, 1 / n_actions), np.full(n_outcomes, 1 / n_outcomes)
        self.direction, self.rounds = np.zeros(dimension), 0

    @property
    def bound(self) -> arena.Bound | None:
        notion: Any = "sure" if self.mixed else "expected"
        return arena.Bound(self.guarantee, notion) if self.game.analysis.approachable else None

    def steer(self) -> arena.Vector:
        """Set both sides' optimal mixtures along `direction`. With none, the learner's is uniform."""
        entries, moving = self.entries, False
        entries.fill(0.0)
        for i in range(len(self.direction)):
            if self.direction[i] != 0:
                add_multiple(entries, self.direction[i], self.by_coordinate[i])
                moving = True
        if not moving:
            self.p.fill(1 / len(self.p))
            return self.p
        _, play, nature = arena.solve_matrix(self.matrix)
        copy_into(self.p, play)
        copy_into(self.nature, nature)
        return self.p
