"""A learner for regret-arena. Try `arena check`, `arena stress` and `arena submit` on this file."""

import numpy as np

import arena


@arena.compiled  # Remove this to use any Python or any library. It is then about 30 times slower.
class Starter(arena.LinearBanditLearner):
    """Explores a basis of the set at random times, and otherwise follows a perturbed leader."""

    def __init__(
        self, game: arena.LinearGame, horizon: int, rng: np.random.Generator, *, exploration: float = 1.0
    ) -> None:
        self.rng, self.decisions = rng, game.decisions
        self.basis, self.dual = game.spanner.points, game.spanner.dual
        self.gamma = min(1.0, exploration * horizon ** (-1 / 3)) * (len(self.basis) > 0)
        self.sizes = horizon ** (2 / 3) * game.decisions.safe_costs
        self.estimates, self.explored = np.zeros(game.dimension), -1

    def act(self) -> arena.Vector:
        """A point of the decision set. The oracle gives one of least cost."""
        self.explored = int(self.rng.integers(len(self.basis))) if self.rng.random() < self.gamma else -1
        if self.explored >= 0:
            return self.basis[self.explored].copy()
        return self.decisions.oracle(self.estimates + self.sizes * self.rng.standard_normal(len(self.sizes)))

    def observe(self, cost: float) -> None:
        """The cost of the point played, in [-1, 1]."""
        if self.explored >= 0:
            self.estimates += self.dual[self.explored] * (cost * len(self.basis) / self.gamma)
