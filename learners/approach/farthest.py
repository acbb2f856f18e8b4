"""The rule that seems to carry Blackwell's strategy over to payoff sets, and does not."""

import math

import numpy as np

import arena
from arena.vectors import dot


@arena.compiled
class FarthestPoint(arena.RobustLearner):
    """A known failure: steers the mean set's farthest point, and can stay away for ever.

    Rule: with f that point and q = f − Π(f), play the action whose largest ⟨q, vertex⟩ is least.
    It starts with action 0, and keeps its action while the mean set is inside.
    Bound: none. On farthest_point_trap its distance stays at 1.
    Source: folklore.
    """

    name = "farthest-point"

    def __init__(self, game: arena.SetGame, horizon: int, rng: np.random.Generator) -> None:
        self.target, self.corners, self.n_outcomes = game.target, game.corners, game.n_outcomes
        self.vertices = game.payoff.reshape(game.n_actions, -1, game.dimension)
        self.totals = np.zeros((len(game.corners), game.dimension))
        self.point, self.direction = np.zeros(game.dimension), np.zeros(game.dimension)
        self.action, self.rounds = 0, 0

    def act(self) -> int:
        return self.action

    def observe(self, action: int, outcome: int) -> None:
        self.rounds += 1
        point, farthest = self.point, 0.0
        for corner in range(len(self.totals)):
            for i in range(len(point)):
                self.totals[corner, i] += self.corners[corner, action * self.n_outcomes + outcome, i]
                point[i] = self.totals[corner, i] / self.rounds
            nearest = self.target.project(point)
            for i in range(len(point)):
                point[i] -= nearest[i]
            if dot(point, point) >= farthest:
                farthest = dot(point, point)
                for i in range(len(point)):
                    self.direction[i] = point[i]
        least = math.inf
        for a in range(len(self.vertices) if farthest > 0 else 0):
            worst = -math.inf
            for vertex in range(self.vertices.shape[1]):
                worst = max(worst, dot(self.direction, self.vertices[a, vertex]))
            if worst < least:
                least, self.action = worst, a
