"""An adversary for regret-arena. Try `arena check`, `arena play` and `arena submit` on this file."""

import numpy as np

import arena


@arena.compiled  # Remove this to use any Python or any library. It is then about 30 times slower.
class Starter(arena.LossAdversary):
    """Gives loss 1 to every action but the one that has been played least of late."""

    def __init__(
        self, game: arena.LossGame, horizon: int, rng: np.random.Generator, *, memory: float = 0.99
    ) -> None:
        self.memory, self.recent = memory, np.zeros(game.n_actions)

    def choose(self) -> arena.Vector:
        """A loss in [0, 1] for each action."""
        losses = np.ones(len(self.recent))
        losses[self.recent.argmin()] = 0.0
        return losses

    def observe(self, action: int) -> None:
        """The learner's action. Without this method, the adversary is oblivious."""
        self.recent *= self.memory
        self.recent[action] += 1
