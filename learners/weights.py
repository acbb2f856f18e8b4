"""Arithmetic on weights that the learners share. It allocates nothing."""

from arena import Vector
from arena.vectors import dot, each, exp, over, smallest, total, with_regret


def plus(left: float, right: float) -> float:
    return left + right


def add(totals: Vector, values: Vector) -> None:
    each(totals, plus, totals, values)


def normalise(weights: Vector) -> float:
    """Scale to a distribution, which is uniform if all weights vanish. Returns what their sum was."""
    mass = total(weights)
    if mass != 0:
        each(weights, over, weights, mass)
    else:
        weights.fill(1 / len(weights))
    return mass


def weight_of(loss: float, least: float, eta: float) -> float:
    return exp(eta * (least - loss) if loss > least else 0.0)


def exponential_weights(totals: Vector, eta: float, out: Vector) -> float:
    """Write the distribution ∝ exp(−eta·totals), which at eta = inf is uniform over the leaders.

    Returns the sum of the weights, scaled so that a leader's is 1.
    """
    each(out, weight_of, totals, smallest(totals), eta)
    return normalise(out)


def add_regrets(regrets: Vector, play: Vector, losses: Vector) -> None:
    each(regrets, with_regret, regrets, dot(play, losses), losses)
