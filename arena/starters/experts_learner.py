"""A learner for regret-arena. Try `arena check`, `arena stress` and `arena submit` on this file."""

import numpy as np

import arena


@arena.compiled  # Remove this to use any Python or any library. It is then about 30 times slower.
class Starter(arena.ExpertsLearner):
    """Exponential weights."""

    def __init__(
        self, game: arena.LossGame, horizon: int, rng: np.random.Generator, *, speed: float = 1.0
    ) -> None:
        self.eta = speed * np.sqrt(8 * np.log(game.n_actions) / horizon)
        self.totals = np.zeros(game.n_actions)
        # Optional: a proven guarantee, which `check` and `stress` try to break. Change it with the rule.
        self.bound = arena.Bound(np.log(game.n_actions) / self.eta + self.eta * horizon / 8, "sure")

    def act(self) -> arena.Vector:
        """A distribution over the actions, or one action's index."""
        weights = np.exp(-self.eta * (self.totals - self.totals.min()))
        return weights / weights.sum()

    def observe(self, losses: arena.Vector) -> None:
        """Each action's loss, in [0, 1]."""
        self.totals += losses
