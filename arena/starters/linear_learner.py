"""A learner for regret-arena. Try `arena check`, `arena stress` and `arena submit` on this file."""

import numpy as np

import arena


@arena.compiled  # Remove this to use any Python or any library. It is then about 30 times slower.
class Starter(arena.LinearLearner):
    """Follows the leader of the total costs, perturbed afresh in each round."""

    def __init__(
        self, game: arena.LinearGame, horizon: int, rng: np.random.Generator, *, noise: float = 1.0
    ) -> None:
        self.rng, self.decisions = rng, game.decisions
        self.sizes = noise * np.sqrt(horizon) * game.decisions.safe_costs
        self.totals = np.zeros(game.dimension)

    def act(self) -> arena.Vector:
        """A point of the decision set. The oracle gives one of least cost."""
        return self.decisions.oracle(self.totals + self.sizes * self.rng.standard_normal(len(self.totals)))

    def observe(self, costs: arena.Vector) -> None:
        """The cost of each coordinate."""
        self.totals += costs
