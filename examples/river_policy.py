"""Any bandit policy of the river library, as a learner. It needs `pip install river`."""

import inspect

from river import bandit

import arena


class River(arena.BanditLearner):
    """`policy` names a class of `river.bandit`, and any other setting goes to it."""

    def __init__(self, game, horizon, rng, *, policy="Exp3", **settings):
        cls = getattr(bandit, policy)
        if policy == "Exp3":
            settings.setdefault("gamma", min(1.0, (game.n_actions / horizon) ** 0.5))
        if "seed" in inspect.signature(cls).parameters:  # Unseeded, its matches would not repeat.
            settings["seed"] = int(rng.integers(2**32))
        self.policy, self.arms = cls(**settings), list(range(game.n_actions))

    def act(self):
        return self.policy.pull(self.arms)

    def observe(self, action, loss):
        self.policy.update(action, 1 - loss)  # River maximises rewards.
