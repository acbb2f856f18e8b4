"""Blackwell's strategy, on the target itself, on a smaller one, and on the pairs' frequencies."""

import math
from functools import lru_cache

import numpy as np

import arena
from arena.learners.approach.steering import Steering, add_payoff
from arena.vectors import add_multiple, each, over

MOST_PAIRS = 1000


class TowardsProjection(Steering):
    def __init__(self, game: arena.TargetGame, payoff: arena.Vector, target: arena.Target) -> None:
        super().__init__(game, payoff, target)
        self.totals = np.zeros(target.dimension)

    def act(self) -> arena.Vector:
        if self.rounds:
            each(self.direction, over, self.totals, self.rounds)
            add_multiple(self.direction, -1.0, self.target.project(self.direction))
        return self.steer()

    def observe(self, action: int, outcome: int) -> None:
        add_payoff(self.totals, self.payoff, self.p, self.mixed, action, outcome)
        self.rounds += 1


@arena.compiled
class Blackwell(TowardsProjection, arena.ApproachabilityLearner):
    """Blackwell's strategy.

    Rule: steer along z − Π(z), and play uniformly while z is in the target.
    Bound: D/√T, which is at most 2M/√T for payoffs of length at most M.
    Source: Blackwell 1956.
    """

    name = "blackwell"

    def __init__(self, game: arena.VectorGame, horizon: int, rng: np.random.Generator) -> None:
        super().__init__(game, game.payoff, game.target)
        self.guarantee = game.diameter / math.sqrt(horizon)


@lru_cache(maxsize=16)
def _shrunk_target(game: arena.VectorGame) -> arena.Target:
    if not game.analysis.depth:
        raise arena.Decline("no points strictly inside the target are known to be approachable")
    try:
        return game.target.shrunk(game.analysis.depth)
    except arena.InputError as error:
        raise arena.Decline(str(error)) from None


@arena.compiled
class Shrinkage(TowardsProjection, arena.ApproachabilityLearner):
    """Blackwell's strategy on a smaller target, for targets with room to spare.

    Rule: approach the points that lie δ inside C, for the largest δ that is proven approachable.
    Bound: D²/(4δT), for a ball or a target with flat faces.
    Source: Mannor and Perchet 2013.
    """

    name = "shrinkage"

    def __init__(self, game: arena.VectorGame, horizon: int, rng: np.random.Generator) -> None:
        super().__init__(game, game.payoff, _shrunk_target(game))
        self.guarantee = game.diameter**2 / (4 * game.analysis.depth * horizon)


@lru_cache(maxsize=16)
def _lifted_target(game: arena.SetGame) -> arena.Target:
    pairs = game.n_actions * game.n_outcomes
    if not game.rows.exact:
        raise arena.Decline("it needs a target with flat faces")
    if pairs > MOST_PAIRS:
        raise arena.Decline(f"it covers at most {MOST_PAIRS:,} pairs of an action and an outcome")
    excess = game.rows.excess.reshape(pairs, -1).T
    crossed = excess[excess.max(axis=1) > 1e-14 * np.abs(game.payoff).max()]
    rows = np.vstack([crossed, -np.eye(pairs), np.ones(pairs), -np.ones(pairs)])
    try:
        return arena.Polyhedron(rows, np.append(np.zeros(len(rows) - 2), [1, -1]))
    except arena.InputError:
        raise arena.Decline("no frequencies put the mean set inside the target") from None


@arena.compiled
class Lifted(TowardsProjection, arena.RobustLearner):
    """For payoff sets: Blackwell's strategy on the frequencies of action and outcome.

    Rule: approach the frequencies whose mean set lies in C, which form a polytope if C has flat faces.
    Bound: 2M√(AB/T), with A actions, B outcomes and vertices of length at most M.
    Source: Mannor, Perchet and Stoltz 2011.
    """

    name = "lifted"

    def __init__(self, game: arena.SetGame, horizon: int, rng: np.random.Generator) -> None:
        target, pairs = _lifted_target(game), game.n_actions * game.n_outcomes
        super().__init__(game, np.eye(pairs).reshape(game.n_actions, game.n_outcomes, pairs), target)
        self.guarantee = 2 * float(np.linalg.norm(game.payoff, axis=-1).max()) * math.sqrt(pairs / horizon)
