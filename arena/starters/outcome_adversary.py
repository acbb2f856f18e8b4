"""An adversary for regret-arena. Try `arena check`, `arena play` and `arena submit` on this file."""

import numpy as np

import arena


@arena.compiled  # Remove this to use any Python or any library. It is then about 30 times slower.
class Starter(arena.OutcomeAdversary):
    """Keeps one outcome until the learner has repeated an action so many times running."""

    def __init__(
        self, game: arena.TargetGame, horizon: int, rng: np.random.Generator, *, patience: int = 10
    ) -> None:
        self.n_outcomes, self.patience = game.n_outcomes, patience
        self.outcome, self.last, self.repeats = 0, -1, 0

    def choose(self) -> int:
        """An outcome's index, or a distribution over the outcomes."""
        return self.outcome

    def observe(self, action: int) -> None:
        """The learner's action. Without this method, the adversary is oblivious."""
        self.last, self.repeats = action, self.repeats + 1 if action == self.last else 0
        if self.repeats == self.patience:
            self.outcome, self.repeats = (self.outcome + 1) % self.n_outcomes, 0
