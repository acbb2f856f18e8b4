"""A learner for regret-arena. Try `arena check`, `arena stress` and `arena submit` on this file."""

import numpy as np

import arena


@arena.compiled  # Remove this to use any Python or any library. It is then about 30 times slower.
class Starter(arena.PartialApproachabilityLearner):
    """Blackwell's strategy on outcomes guessed from the signals. It trusts them, so it can be beaten."""

    def __init__(
        self, game: arena.SignalGame, horizon: int, rng: np.random.Generator, *, exploration: float = 1.0
    ) -> None:
        # `flags` gives, for each outcome, the chance of each signal under each action.
        self.guesses = (
            np.linalg.pinv(game.flags).reshape(game.n_actions, game.n_signals, game.n_outcomes).copy()
        )
        self.payoff, self.target = game.payoff, game.target
        self.gamma = min(1.0, exploration * horizon ** (-1 / 3))
        self.total, self.rounds, self.p = np.zeros(game.dimension), 0, np.zeros(game.n_actions)

    def act(self) -> arena.Vector:
        """A distribution over the actions, or one action's index."""
        mean = self.total / max(self.rounds, 1)
        away = mean - self.target.project(mean)
        safest = arena.solve_matrix((self.payoff * away).sum(axis=2))[1]
        self.p[:] = (1 - self.gamma) * safest + self.gamma / len(safest)
        return self.p

    def observe(self, action: int, signal: int) -> None:
        """The two that the referee drew."""
        outcomes = self.guesses[action, signal] / self.p[action]
        for a in range(len(self.p)):
            for b in range(len(outcomes)):
                self.total += self.p[a] * outcomes[b] * self.payoff[a, b]
        self.rounds += 1
