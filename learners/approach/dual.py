"""Strategies that keep their own steering direction, and do not project the average."""

import math

import numpy as np

import arena
from arena.learners.approach.steering import Steering, add_payoff
from arena.vectors import add_multiple, affine, dot, each, over


def _against(table: arena.Vector, nature: arena.Vector, out: arena.Vector) -> None:
    """Each action's mean under a mixture of outcomes."""
    out.fill(0.0)
    for b in range(len(nature)):
        if nature[b] != 0:
            for a in range(out.shape[0]):
                add_multiple(out[a], nature[b], table[a, b])


@arena.compiled
class ResponseBased(Steering, arena.ApproachabilityLearner):
    """Steers by how far its payoffs are from those of replies that would land in the target.

    Rule: steer along w, where Nature's optimal mixture is y; then w ← w + r − r(reply to y, y).
    Bound: D/√T.
    Source: Bernstein and Shimkin 2015.
    """

    name = "response-based"

    def __init__(self, game: arena.VectorGame, horizon: int, rng: np.random.Generator) -> None:
        super().__init__(game, game.payoff, game.target)
        self.guarantee = game.diameter / math.sqrt(horizon)
        self.has_faces = game.rows.exact and len(game.rows.h) > 0
        self.excess = game.rows.excess
        self.mean_excess = np.zeros((game.n_actions, len(game.rows.h)))
        self.mean_payoff = np.zeros((game.n_actions, game.dimension))

    def act(self) -> arena.Vector:
        return self.steer()

    def observe(self, action: int, outcome: int) -> None:
        _against(self.payoff, self.nature, self.mean_payoff)
        if self.has_faces:
            _against(self.excess, self.nature, self.mean_excess)
            reply = arena.solve_matrix(self.mean_excess)[1]
        else:
            reply = arena.mix_into(self.target, self.mean_payoff)[0]
        add_payoff(self.direction, self.payoff, self.p, self.mixed, action, outcome)
        for a in range(len(reply)):
            add_multiple(self.direction, -reply[a], self.mean_payoff[a])


@arena.compiled
class OnlineConvex(Steering, arena.ApproachabilityLearner):
    """The reduction to online convex optimisation: gradient ascent finds the direction.

    Rule: steer along w; then v = w + ηr and w ← v − ηΠ(v/η), cut back to length 1, with η = √2/(D√t).
    That is the proximal step on C's support function, so C need not be compact or a cone.
    Bound: 2√2·D/√T.
    Source: Abernethy, Bartlett and Hazan 2011; Shimkin 2016.
    """

    name = "oco"

    def __init__(self, game: arena.VectorGame, horizon: int, rng: np.random.Generator) -> None:
        super().__init__(game, game.payoff, game.target)
        self.guarantee = 2 * math.sqrt(2 / horizon) * game.diameter
        self.first_step = math.sqrt(2) / (game.diameter or 1.0)

    def act(self) -> arena.Vector:
        return self.steer()

    def observe(self, action: int, outcome: int) -> None:
        self.rounds += 1
        w, step = self.direction, self.first_step / math.sqrt(self.rounds)
        each(w, over, w, step)
        add_payoff(w, self.payoff, self.p, self.mixed, action, outcome)
        add_multiple(w, -1.0, self.target.project(w))
        each(w, affine, w, step, 0.0)
        each(w, over, w, max(math.sqrt(dot(w, w)), 1.0))
