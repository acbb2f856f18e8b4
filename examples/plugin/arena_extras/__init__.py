"""Players that `pip install ./examples/plugin` adds to the catalogue."""

import numpy as np

import arena


@arena.compiled
class Prod(arena.ExpertsLearner):
    """Multiplies each weight by one plus a share of its regret in the round."""

    name = "prod"

    def __init__(self, game, horizon, rng, *, eta: arena.Positive | None = None):
        self.eta = min(0.5, eta or np.sqrt(np.log(game.n_actions) / horizon))
        self.p = np.full(game.n_actions, 1 / game.n_actions)

    def act(self):
        return self.p

    def observe(self, losses):
        self.p *= 1 + self.eta * ((self.p * losses).sum() - losses)
        self.p /= self.p.sum()
