"""Learners that look sound and each hide one flaw, in plain Python, with an attack worked out for each.

The attacks are for 4 actions and 3,000 rounds. `ATTACKS` gives each as losses from the round and the actions.
"""

import math
from collections import deque

import numpy as np

import arena


def softmax(scores):
    weights = np.exp(scores - scores.max())
    return weights / weights.sum()


class _Hedge(arena.ExpertsLearner):
    def __init__(self, game, horizon, rng):
        self.k, self.t, self.totals = game.n_actions, 0, np.zeros(game.n_actions)
        self.eta = math.sqrt(8 * math.log(self.k) / horizon)
        self.bound = arena.Bound(math.sqrt(horizon * math.log(self.k) / 2), "sure")

    def act(self):
        return softmax(-self.eta * self.totals)

    def observe(self, losses):
        self.learn(losses)
        self.t += 1

    def learn(self, losses):
        self.totals += losses


class _Exp3(arena.BanditLearner):
    def __init__(self, game, horizon, rng):
        self.k, self.t, self.totals = game.n_actions, 0, np.zeros(game.n_actions)
        self.eta = math.sqrt(2 * math.log(self.k) / (self.k * horizon))
        self.bound = arena.Bound(math.sqrt(2 * self.k * horizon * math.log(self.k)), "pseudo")

    def act(self):
        self.p = softmax(-self.eta * self.totals)
        return self.p

    def observe(self, action, loss):
        self.learn(action, loss)
        self.t += 1

    def learn(self, action, loss):
        self.totals[action] += loss / self.p[action]


class Pruning(_Hedge):
    """Drops for good an expert whose weight is negligible."""

    def learn(self, losses):
        self.totals += losses
        self.totals[self.eta * (self.totals - self.totals.min()) > 12] = math.inf


class Rounding(_Hedge):
    """Counts mistakes, so it rounds each loss."""

    def learn(self, losses):
        self.totals += losses > 0.5


class Subsampling(_Hedge):
    """Saves time by reading one round in 17."""

    def learn(self, losses):
        if self.t % 17 == 5:
            self.totals += 17 * losses


class Converged(_Hedge):
    """Stops learning after 700 rounds."""

    def learn(self, losses):
        if self.t < 700:
            self.totals += losses


class Normalising(_Hedge):
    """Stretches each round's losses to [0, 1], to be free of their scale."""

    def learn(self, losses):
        self.totals += (losses - losses.min()) / (np.ptp(losses) or 1)


class Windowed(_Hedge):
    """Remembers the last 200 rounds, at a rate tuned to them."""

    def __init__(self, game, horizon, rng):
        super().__init__(game, horizon, rng)
        self.eta, self.recent = math.sqrt(8 * math.log(self.k) / 200), deque()

    def learn(self, losses):
        self.recent.append(losses)
        self.totals += losses - (self.recent.popleft() if len(self.recent) > 200 else 0)


class Restarting(_Hedge):
    """Takes a round in which every expert fails for a change of regime, and starts afresh."""

    def learn(self, losses):
        self.totals = self.totals + losses if losses.min() < 0.95 else np.zeros(self.k)


class Batching(_Hedge):
    """Updates its distribution every 250 rounds, at the rate for every round."""

    def act(self):
        if self.t % 250 == 0:
            self.p = super().act()
        return self.p


class HalfPrecision(_Hedge):
    """Keeps its totals in 16 bits, where a loss of 1/4 vanishes into a total of 512."""

    def learn(self, losses):
        self.totals = (self.totals + losses).astype(np.float16).astype(float)


class Streaky(_Hedge):
    """Follows an expert that has been the only best one for three rounds running."""

    streak, best = 0, -1

    def act(self):
        return self.best if self.streak >= 3 else super().act()

    def learn(self, losses):
        self.totals += losses
        best = int(losses.argmin()) if (losses == losses.min()).sum() == 1 else -1
        self.streak, self.best = (self.streak + 1 if best == self.best else 1) * (best >= 0), best


class Unweighted(_Exp3):
    """Exp3 on gains, without the importance weights, so an arm that is ahead stays ahead."""

    def learn(self, action, loss):
        self.totals[action] -= self.k * (1 - loss)


class Clipped(_Exp3):
    """Caps each estimate at 1, to tame its variance."""

    def learn(self, action, loss):
        self.totals[action] += min(1.0, loss / self.p[action])


class Sticky(_Exp3):
    """Saves on switches by keeping its arm 19 times in 20."""

    last = 0

    def act(self):
        self.p = 0.05 * super().act() + 0.95 * (np.arange(self.k) == self.last)
        return self.p

    def learn(self, action, loss):
        self.last = action
        self.totals[action] += loss / (self.p[action] + self.eta)


class Scheduled(_Exp3):
    """Explores each arm in turn in 4 rounds of every 44, and learns only from those."""

    def act(self):
        return self.t % 44 if self.t % 44 < self.k else softmax(-self.eta * self.totals)

    def learn(self, action, loss):
        if self.t % 44 < self.k:
            self.totals[action] += 44 * loss


class Eliminating(_Exp3):
    """Successive elimination, which trusts that losses are independent."""

    def __init__(self, game, horizon, rng):
        super().__init__(game, horizon, rng)
        self.alive, self.draws, self.rng = np.ones(self.k, bool), np.zeros(self.k), rng

    def act(self):
        return int(self.rng.choice(np.flatnonzero(self.alive)))

    def learn(self, action, loss):
        self.totals[action] += loss
        self.draws[action] += 1
        means, width = self.totals / np.maximum(self.draws, 1), np.sqrt(8 / np.maximum(self.draws, 1e-9))
        self.alive &= means - width <= (means + width)[self.alive].min()


CASH, BAIT = (0, 1, 1, 1), (1, 0, 0, 0)


def _streaks(t, actions):
    """Each rival in turn is barely best for three rounds, and then fails alone."""
    rival, losses = 1 + t // 4 % 3, [0.001] * 4
    losses[rival] = 0
    return losses if t % 4 < 3 else (0, 1, 1, 1)


def _punish_last(t, actions):
    return np.arange(4) == actions[-1] if actions else BAIT


ATTACKS = {
    "Pruning": lambda t, actions: BAIT if t < 198 else CASH,
    "Rounding": lambda t, actions: (0.51, 0.5, 0.5, 0.5) if t < 60 else (0, 0.5, 0.5, 0.5),
    "Subsampling": lambda t, actions: (
        BAIT if t % 17 == 5 and t < 100 else (0, 0, 0, 0) if t % 17 == 5 else CASH
    ),
    "Converged": lambda t, actions: BAIT if t < 70 else (0, 0, 0, 0) if t < 700 else CASH,
    "Normalising": lambda t, actions: (0.001, 0, 0, 0) if t < 1520 else CASH,
    "Windowed": lambda t, actions: np.arange(4) != t // 67 % 4,
    "Restarting": lambda t, actions: (1, 1, 1, 1) if t % 12 == 11 else CASH,
    "Batching": lambda t, actions: np.arange(4) != t // 250 % 4,
    "HalfPrecision": lambda t, actions: (1, 1, 1, 1) if t < 1024 else (0, 0.49, 0.49, 0.49),
    "Streaky": _streaks,
    "Unweighted": lambda t, actions: (1, 0, 1, 1) if t < 200 else (0, 1, 1, 1),
    "Clipped": lambda t, actions: (0, 1, 1, 1),
    "Sticky": _punish_last,
    "Scheduled": lambda t, actions: BAIT if t % 44 < 4 else CASH,
    "Eliminating": lambda t, actions: BAIT if t < 190 else CASH,
}


class Attack(arena.LossAdversary):
    def __init__(self, game, horizon, rng, *, on):
        self.losses, self.actions = ATTACKS[on], []

    def choose(self):
        return np.array(self.losses(len(self.actions), self.actions), float)

    def observe(self, action):
        self.actions.append(action)
