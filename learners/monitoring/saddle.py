"""The saddle point of Exploration by Optimisation, by a warm-started interior-point method.

Against a mixture λ of outcomes the best unbiased estimates are weighted least squares. That leaves a function
of (p, λ) that is convex in p and concave in λ. Below, y holds p and then λ, and z their slacks.
"""

import math

import numpy as np

import arena
from arena.learners.linalg import solve_linear
from arena.vectors import add_multiple, dot

TOLERANCE, WARM_STEPS, COLD_STEPS = 0.05, 15, 60


def _orthonormalise(vectors: arena.Vector, triangle: arena.Vector) -> None:
    """Gram and Schmidt on the rows, twice over where they are nearly dependent."""
    for k in range(len(vectors)):
        row = vectors[k]
        triangle[k].fill(0.0)
        squares = dot(row, row)
        for _ in range(2):
            for j in range(k):
                other = vectors[j]
                along = dot(other, row)
                triangle[k, j] += along
                add_multiple(row, -along, other)
            before, squares = squares, dot(row, row)
            if squares > 0.01 * before:
                break
        triangle[k, k] = math.sqrt(squares)
        for r in range(len(row)):
            row[r] /= triangle[k, k]


class Saddle(arena.PartialMonitoringLearner):
    """Given `q` and `eta`, `optimise` leaves p in `y`, and in `tables` each Pareto action's estimates."""

    def __init__(self, game: arena.MonitoringGame) -> None:
        structure, (n_outcomes, n_columns) = game.structure, game.flags.shape
        self.loss, self.pareto, self.owners = structure.loss, np.array(structure.pareto), game.owners
        self.shown = np.take_along_axis(game.signal_rows, game.feedback, axis=1)
        axes, sizes, _ = np.linalg.svd(game.flags, full_matrices=False)
        axes = axes[:, sizes > 1e-9]
        self.basis, self.coordinates = (
            axes.T @ game.flags,
            (self.loss[self.pareto] - self.loss[self.pareto].mean(axis=0)) @ axes,
        )
        n, rank, size = len(self.pareto), axes.shape[1], game.n_actions + n_outcomes
        self.q, self.eta, self.is_warm = np.full(n, 1 / n), 0.25, False
        self.y, self.z, self.gradient = np.zeros(size), np.zeros(size), np.zeros(size)
        self.mass, self.weight, self.root, self.variance = (np.zeros(n_columns) for _ in range(4))
        self.frame, self.triangle, self.solved = (
            np.zeros((rank, n_columns)),
            np.zeros((rank, rank)),
            np.zeros(rank),
        )
        self.fitted, self.tables = np.zeros((n, n_columns)), np.zeros((n, n_columns))
        self.mean_loss, self.overlap, self.covariance = map(np.zeros, (n_outcomes, n_columns, n_columns))
        self.curvature, self.bent = np.zeros(n_columns), np.zeros((n_columns, size))
        self.second = np.zeros((size, size))
        self.system, self.step = np.zeros((size + 2, size + 3)), np.zeros(size + 2)

    def fit(self) -> None:
        """Each Pareto action's least-squares estimates, divided by `weight`. They depend on y alone."""
        n_actions, n_outcomes = self.loss.shape
        p, nature = self.y[:n_actions], self.y[n_actions:]
        self.mass.fill(0.0)
        for a in range(n_actions):
            for x in range(n_outcomes):
                self.mass[self.shown[a, x]] += nature[x]
        for r in range(len(self.mass)):
            self.weight[r] = p[self.owners[r]] / self.mass[r]
            self.root[r] = math.sqrt(self.weight[r])
        root = self.root
        for k in range(len(self.frame)):
            row, given = self.frame[k], self.basis[k]
            for r in range(len(row)):
                row[r] = root[r] * given[r]
        _orthonormalise(self.frame, self.triangle)
        for k in range(len(self.frame)):
            row = self.frame[k]
            for r in range(len(row)):
                row[r] /= root[r]
        for b in range(len(self.q)):
            fitted = self.fitted[b]
            fitted.fill(0.0)
            for k in range(len(self.frame)):
                share = (self.coordinates[b, k] - dot(self.triangle[k, :k], self.solved[:k])) / self.triangle[
                    k, k
                ]
                self.solved[k] = share
                add_multiple(fitted, share, self.frame[k])

    def evaluate(self) -> float:
        """Centre the estimates under q, and set the gradient. Returns the duality gap."""
        n_actions, n_outcomes = self.loss.shape
        p, nature, gradient = self.y[:n_actions], self.y[n_actions:], self.gradient
        for r in range(len(self.mass)):
            mean, variance = 0.0, 0.0
            for b in range(len(self.q)):
                mean += self.q[b] * self.fitted[b, r]
            for b in range(len(self.q)):
                self.tables[b, r] = self.fitted[b, r] - mean
                variance += self.q[b] * self.tables[b, r] ** 2
            self.variance[r] = variance / self.mass[r]
        for x in range(n_outcomes):
            gradient[n_actions + x] = self.mean_loss[x] / self.eta
        for a in range(n_actions):
            gradient[a] = dot(self.loss[a], nature) / self.eta
            for x in range(n_outcomes):
                r = self.shown[a, x]
                gradient[n_actions + x] -= (
                    p[a] * self.loss[a, x] / self.eta + self.weight[r] * self.variance[r]
                )
        for r in range(len(self.mass)):
            gradient[self.owners[r]] -= self.variance[r]
        return dot(self.y, gradient) - gradient[:n_actions].min() - gradient[n_actions:].min()

    def hessian(self) -> None:
        """Write it into `second`."""
        n_actions, n_outcomes = self.loss.shape
        size, system, overlap, covariance = len(self.y), self.second, self.overlap, self.covariance
        system.fill(0.0)
        for r in range(len(self.mass)):  # A row of 2(K∘E)J, less the direct term in λ.
            bent = self.bent[r]
            bent.fill(0.0)
            overlap.fill(0.0)
            covariance.fill(0.0)
            for k in range(len(self.frame)):
                add_multiple(overlap, self.frame[k, r], self.frame[k])
            for b in range(len(self.q)):
                add_multiple(covariance, self.q[b] * self.tables[b, r], self.tables[b])
            for s in range(len(self.mass)):
                entry = 2 * overlap[s] * covariance[s] / self.mass[s]
                bent[self.owners[s]] += entry
                self.curvature[s] = -entry * self.weight[s]
            self.curvature[r] += 2 * self.variance[r]
            for a in range(n_actions):
                for x in range(n_outcomes):
                    bent[n_actions + x] += self.curvature[self.shown[a, x]]
            row = system[self.owners[r]]
            for j in range(n_actions):
                row[j] += bent[j] / self.mass[r]
        for a in range(n_actions):
            for x in range(n_outcomes):
                r, row = self.shown[a, x], system[n_actions + x]
                add_multiple(row, -self.weight[r] / self.mass[r], self.bent[r])
                row[a] += self.loss[a, x] / self.eta + self.variance[r] / self.mass[r]
        for a in range(n_actions):
            for x in range(n_actions, size):
                system[a, x] = system[x, a]

    def advance(self) -> bool:
        """One Newton step towards the central path, solved for dy/y. Returns whether it could be taken."""
        y, z, system, step = self.y, self.z, self.system, self.step
        size, n_actions = len(y), len(self.loss)
        system.fill(0.0)
        centre = max(0.2 * dot(y, z), 0.005) / size
        for i in range(size):
            row, scale = system[i], y[i] if i < n_actions else -y[i]
            second = self.second[i]
            for j in range(size):
                row[j] = second[j] * scale * y[j]
            block = size + (i >= n_actions)
            row[i] += y[i] * z[i]
            row[block] = system[block, i] = y[i]
            row[size + 2] = centre - y[i] * self.gradient[i]
        solve_linear(system, step)
        length = 1.0
        for i in range(size):
            if not abs(step[i]) < math.inf:
                return False
            change = centre / (y[i] * z[i]) - 1 - step[i]
            length = min(length, 0.9 / max(-step[i], 0.9), 0.99 / max(-change, 0.99))
        for i in range(size):
            z[i] *= 1 + length * (centre / (y[i] * z[i]) - 1 - step[i])
            y[i] *= 1 + length * step[i]
        return True

    def optimise(self) -> None:
        self.mean_loss.fill(0.0)
        for b in range(len(self.q)):
            for x in range(len(self.mean_loss)):
                self.mean_loss[x] += self.q[b] * self.loss[self.pareto[b], x]
        steps = 0 if self.is_warm else WARM_STEPS
        while True:
            if steps == WARM_STEPS:
                for i in range(len(self.y)):
                    self.y[i] = 1 / self.loss.shape[0 if i < len(self.loss) else 1]
                self.z.fill(1 / self.eta)
            if steps:
                self.fit()
            # However inexact the point is, its estimates are unbiased.
            if self.evaluate() <= TOLERANCE or steps >= WARM_STEPS + COLD_STEPS:
                break
            if steps:  # A round's first step makes do with an earlier Hessian.
                self.hessian()
            steps = (
                steps + 1 if self.advance() else WARM_STEPS if steps < WARM_STEPS else WARM_STEPS + COLD_STEPS
            )
        self.is_warm = True
        for b in range(len(self.q)):
            for r in range(len(self.weight)):
                self.tables[b, r] *= self.weight[r]
