"""A learner for regret-arena. Try `arena check`, `arena stress` and `arena submit` on this file."""

import numpy as np

import arena


@arena.compiled  # Remove this to use any Python or any library. It is then about 30 times slower.
class Starter(arena.ApproachabilityLearner):
    """Blackwell's strategy: the mixture that moves least in the direction away from the target."""

    def __init__(
        self, game: arena.VectorGame, horizon: int, rng: np.random.Generator, *, memory: float = 1.0
    ) -> None:
        self.payoff, self.target, self.memory = game.payoff, game.target, memory
        self.total, self.weight = np.zeros(game.dimension), 0.0

    def act(self) -> arena.Vector:
        """A distribution over the actions, or one action's index."""
        mean = self.total / max(self.weight, 1.0)
        away = mean - self.target.project(mean)
        return arena.solve_matrix((self.payoff * away).sum(axis=2))[1]

    def observe(self, action: int, outcome: int) -> None:
        """The two that the referee drew."""
        self.total[:] = self.memory * self.total + self.payoff[action, outcome]
        self.weight = self.memory * self.weight + 1
