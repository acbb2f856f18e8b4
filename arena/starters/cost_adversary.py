"""An adversary for regret-arena. Try `arena check`, `arena play` and `arena submit` on this file."""

import numpy as np

import arena


@arena.compiled  # Remove this to use any Python or any library. It is then about 30 times slower.
class Starter(arena.CostAdversary):
    """Charges the coordinates in which the last point was above the learner's recent mean."""

    def __init__(
        self, game: arena.LinearGame, horizon: int, rng: np.random.Generator, *, memory: float = 0.99
    ) -> None:
        self.memory, self.sizes = memory, game.decisions.safe_costs
        self.mean, self.costs = np.zeros(game.dimension), np.zeros(game.dimension)

    def choose(self) -> arena.Vector:
        """Costs under which every point costs at most 1 in size. `safe_costs` are legal with any signs."""
        return self.costs

    def observe(self, point: arena.Vector) -> None:
        """The learner's point. Without this method, the adversary is oblivious."""
        self.costs[:] = np.where(point > self.mean, self.sizes, -self.sizes)
        self.mean[:] = self.memory * self.mean + (1 - self.memory) * point
