"""A learner for regret-arena. Try `arena check`, `arena stress` and `arena submit` on this file."""

import numpy as np

import arena


@arena.compiled  # Remove this to use any Python or any library. It is then about 30 times slower.
class Starter(arena.BanditLearner):
    """Exponential weights on estimated losses, with implicit exploration."""

    def __init__(
        self, game: arena.LossGame, horizon: int, rng: np.random.Generator, *, speed: float = 2.0
    ) -> None:
        k = game.n_actions
        self.eta = speed * np.sqrt(2 * np.log(k) / (k * horizon))
        self.estimates, self.p = np.zeros(k), np.full(k, 1 / k)
        # Given self.bound = arena.Bound(value), `check` and `stress` would try to break it.

    def act(self) -> arena.Vector:
        """A distribution over the arms, or one arm's index."""
        weights = np.exp(-self.eta * (self.estimates - self.estimates.min()))
        self.p[:] = weights / weights.sum()
        return self.p

    def observe(self, action: int, loss: float) -> None:
        """The arm that the referee drew, and its loss in [0, 1]."""
        self.estimates[action] += loss / (self.p[action] + self.eta / 2)
