"""Online gradient descent."""

import math

import numpy as np

import arena
from arena.vectors import add_multiple, copy_into, dot


@arena.compiled
class OnlineGradientDescent(arena.LinearLearner):
    """Online gradient descent, for convex sets with a projection.

    Rule: x ← Π(x − ηc), with η = D/√(2Σ‖c‖²) for a set of diameter D. It starts nearest the origin.
    Bound: D√(2Σ‖c‖²) on every sequence: 2√(2dT) on the cube, 2√(2T) on the ball and 2√(dT) on the simplex.
    Source: Zinkevich 2003, with the step of Streeter and McMahan 2010.
    """

    name = "ogd"

    def __init__(self, game: arena.LinearGame, horizon: int, rng: np.random.Generator) -> None:
        decisions, d = game.decisions, game.dimension
        if (convex := decisions.convex) is None:
            raise arena.Decline(
                "it needs a convex decision set with a projection, of at most 1,000 coordinates"
            )
        self.convex, self.squares = convex, 0.0
        # The diameter, and the greatest length of a legal cost.
        known = {"cube": (2 * math.sqrt(d), 1.0), "ball": (2.0, 1.0), "simplex": (math.sqrt(2), math.sqrt(d))}
        if decisions.shape in known:
            self.diameter, longest = known[decisions.shape]
            self.bound = arena.Bound(self.diameter * longest * math.sqrt(2 * horizon), "sure")
        else:
            self.diameter = math.hypot(
                *(axis @ (decisions.oracle(-axis) - decisions.oracle(axis)) for axis in np.eye(d))
            )
        self.point = convex.project(np.zeros(d))

    def act(self) -> arena.Vector:
        return self.point

    def observe(self, costs: arena.Vector) -> None:
        self.squares += dot(costs, costs)
        step = self.diameter / math.sqrt(2 * self.squares) if self.squares else 0.0
        add_multiple(self.point, -step, costs)
        copy_into(self.point, self.convex.project(self.point))
