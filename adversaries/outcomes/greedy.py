"""Natures that pick the outcome which takes the total payoff farthest beyond the target's faces.

For a target with no list of faces, they use its tangents near the payoffs. In partial monitoring, the payoff
is the regret to each action.
"""

import math

import numpy as np

import arena
from arena.adversaries.recent import remember
from arena.vectors import add_multiple, dot, each, smallest


def _beyond(total: float, step: float) -> float:
    return max(total + step, 0.0)


def _room(total: float, step: float) -> float:
    return -(total + step)


class Greedy(arena.OutcomeAdversary):
    def __init__(self, game: arena.TargetGame, horizon: int, rng: np.random.Generator) -> None:
        self.excess, self.mixed = game.excess, game.scoring == "mixed"
        self.totals, self.step = np.zeros(game.excess.shape[2]), np.zeros(game.excess.shape[2])
        self.sides, self.outcome = np.zeros(game.excess.shape[2]), 0

    def potential(self, step: arena.Vector) -> float:
        """The sum of the squared excesses after a step. Inside, minus the squared room that is left."""
        each(self.sides, _beyond, self.totals, step)
        squares = dot(self.sides, self.sides)
        if squares > 0:
            return squares
        each(self.sides, _room, self.totals, step)
        room = smallest(self.sides)
        return -room * room

    def mean_step(self, play: arena.Vector, outcome: int) -> arena.Vector:
        self.step.fill(0.0)
        for a in range(len(play)):
            if play[a] != 0:
                add_multiple(self.step, play[a], self.excess[a, outcome])
        return self.step

    def answer(self, play: arena.Vector) -> int:
        most = -math.inf
        for b in range(self.excess.shape[1]):
            expected = self.potential(self.mean_step(play, b)) if self.mixed else 0.0
            for a in range(0 if self.mixed else len(play)):
                if play[a] != 0:
                    expected += play[a] * self.potential(self.excess[a, b])
            if expected > most:
                most, self.outcome = expected, b
        return self.outcome

    def record(self, step: arena.Vector) -> None:
        for k in range(len(step)):
            self.totals[k] += step[k]


@arena.compiled
class InformedBestResponse(Greedy):
    """Picks the outcome that pushes the payoff farthest out, under this round's distribution."""

    name = "informed-best-response"

    def choose(self, forecast: arena.Vector) -> int:
        self.answer(forecast)
        if self.mixed:
            self.record(self.mean_step(forecast, self.outcome))
        return self.outcome

    def observe(self, action: int) -> None:
        if not self.mixed:
            self.record(self.excess[action, self.outcome])


@arena.compiled
class Rehearsal(InformedBestResponse):
    """Answers each action of a private copy of the learner, then repeats those outcomes for real.

    The copy has its own coins. A deterministic learner is answered as if its actions were known.
    """

    name = "rehearsal"
    rehearses = True


@arena.compiled
class BestResponse(Greedy):
    """Picks the outcome that pushes the payoff farthest out, if the learner plays as it has of late.

    "Of late" is an exponential moving average at rate 1/`window`, so 1 means the last action.
    """

    name = "best-response"
    pool = {"window": (1, 30, 300)}

    def __init__(
        self, game: arena.TargetGame, horizon: int, rng: np.random.Generator, *, window: arena.Count = 30
    ) -> None:
        super().__init__(game, horizon, rng)
        self.rate, self.recent = 1 / window, np.full(game.n_actions, 1 / game.n_actions)

    def choose(self) -> int:
        return self.answer(self.recent)

    def observe(self, action: int) -> None:
        remember(self.recent, action, 1 - self.rate, self.rate)
        self.record(self.excess[action, self.outcome])
