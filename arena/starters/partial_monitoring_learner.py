"""A learner for regret-arena. Try `arena check`, `arena stress` and `arena submit` on this file."""

import numpy as np

import arena


@arena.compiled  # Remove this to use any Python or any library. It is then about 30 times slower.
class Starter(arena.PartialMonitoringLearner):
    """Exponential weights on losses that are estimated from the signals, with uniform exploration."""

    def __init__(
        self, game: arena.MonitoringGame, horizon: int, rng: np.random.Generator, *, exploration: float = 1.0
    ) -> None:
        # `flags` has a column for each pair of an action and a signal, and `signal_rows` says which.
        losses = (game.loss - game.loss.mean(axis=0)).T / (np.ptp(game.loss) or 1)
        self.guesses, self.columns = np.linalg.lstsq(game.flags, losses)[0], game.signal_rows
        self.gamma, self.eta = min(1.0, exploration * horizon ** (-1 / 3)), horizon ** (-2 / 3)
        self.estimates, self.p = np.zeros(game.n_actions), np.zeros(game.n_actions)

    def act(self) -> arena.Vector:
        """A distribution over the actions, or one action's index."""
        weights = np.exp(-self.eta * (self.estimates - self.estimates.min()))
        self.p[:] = (1 - self.gamma) * weights / weights.sum() + self.gamma / len(weights)
        return self.p

    def observe(self, action: int, signal: int) -> None:
        """The action that the referee drew, and its entry of `game.feedback` for the hidden outcome."""
        self.estimates += self.guesses[self.columns[action, signal]] / self.p[action]
