"""Exploration by Optimisation."""

import math

import numpy as np

import arena
from arena.learners.monitoring.saddle import Saddle
from arena.learners.monitoring.shared import floored_weights, require_observable
from arena.learners.weights import normalise
from arena.vectors import total

MOST_CHOICES = 150


@arena.compiled
class ExplorationByOptimisation(Saddle):
    """Exploration by Optimisation: one learner for easy and hard games, with nothing to tune.

    Rule: with q = EW(Z), choose the distribution and the unbiased estimates that minimise U, the worst
    outcome's extra loss over η plus the estimates' second moment under q. Here η = √(ln n/(1 + ΣU)),
    and at most 1/4.
    Bound: ln n/η + ΣηU in the mean, which depends on the play: of order √T if easy and T^(2/3) if hard.
    Source: Lattimore and Szepesvári 2020, in its second-order form.
    """

    name = "exploration-by-optimisation"

    def __init__(
        self, game: arena.MonitoringGame, horizon: int, rng: np.random.Generator, *, anyway: bool = False
    ) -> None:
        require_observable(game, anyway)
        if game.n_actions + game.n_outcomes > MOST_CHOICES:
            raise arena.Decline(f"it covers at most {MOST_CHOICES} actions and outcomes together")
        super().__init__(game)
        self.signal_rows, self.totals, self.spent = game.signal_rows, np.zeros(len(self.pareto)), 0.0
        self.p, self.moments = np.zeros(game.n_actions), np.zeros(len(self.owners))

    def floors(self) -> float:
        """Put in `p` what each action needs so that no step of η·estimate is below −1. Returns their sum."""
        self.p.fill(0.0)
        for b in range(len(self.q)):
            for r in range(len(self.owners)):
                self.p[self.owners[r]] = max(self.p[self.owners[r]], -self.eta * self.tables[b, r])
        return total(self.p)

    def worst_cost(self) -> float:
        """U."""
        for r in range(len(self.moments)):
            self.moments[r] = 0.0
            for b in range(len(self.q)):
                self.moments[r] += self.q[b] * self.tables[b, r] ** 2
            self.moments[r] /= self.p[self.owners[r]]
        worst = -math.inf
        for x in range(len(self.mean_loss)):
            loss, moment = -self.mean_loss[x], 0.0
            for a in range(len(self.p)):
                loss += self.p[a] * self.loss[a, x]
                moment += self.moments[self.shown[a, x]]
            worst = max(worst, loss / self.eta + moment)
        return worst

    def act(self) -> arena.Vector:
        if len(self.pareto) == 1:
            self.p[self.pareto[0]] = 1.0
            return self.p
        self.eta = min(self.eta, math.sqrt(math.log(len(self.q)) / (1 + self.spent)))
        while True:
            floored_weights(self.totals, self.eta, self.q)
            self.optimise()
            reserved = self.floors()
            if not reserved > 0.5:
                break
            self.eta /= 2
        for a in range(len(self.p)):
            self.p[a] += (1 - reserved) * self.y[a]
        normalise(self.p)
        self.spent += max(self.worst_cost(), 0.0)
        return self.p

    def observe(self, action: int, signal: int) -> None:
        for b in range(len(self.totals)):
            self.totals[b] += self.tables[b, self.signal_rows[action, signal]] / self.p[action]
