"""How a distribution over finitely many choices is checked and drawn from. Compiled into the loop."""

import numpy as np

from arena.players import Vector
from arena.vectors import dot, smallest, total

ROUNDING = 1e-13
"""A mass this close to 1 is drawn from as if it were 1, which saves a pass."""


def mass_tolerance(size: int) -> float:
    """How far from 1 float32 rounding can take the sum of a distribution."""
    return 1e-6 + 6e-8 * size


def dot_and_room(play: Vector, losses: Vector) -> tuple[float, float]:
    """The room is how far the losses keep inside [0, 1]. A loss of NaN shows in the product."""
    return dot(play, losses), smallest(np.minimum(losses, 1 - losses))


def head(longer: Vector, model: Vector) -> Vector:
    """Its first entries, as many as the model has. Compiled, it is spared the arithmetic of a slice."""
    return longer[: len(model)]


def scan(weights: Vector, level: float) -> tuple[float, float, int]:
    """Their sum, the smallest, and how many of their running sums are at most `level`, up to rounding."""
    return total(weights), smallest(weights), int((np.cumsum(weights) <= level).sum())


def draw(distribution: Vector, coin: float) -> tuple[bool, float, int]:
    """Whether it is a distribution, its total mass, and the choice that a coin in [0, 1) picks."""
    mass, least, choice = scan(distribution, coin)
    if not (least >= 0 and abs(mass - 1) <= ROUNDING):
        if not (least >= 0 and abs(mass - 1) <= mass_tolerance(len(distribution))):
            return False, mass, 0
        choice = scan(distribution, coin * mass)[2]
    while choice == len(distribution) or not distribution[np.uint64(choice)] > 0:  # By rounding alone.
        choice -= 1
    return True, mass, choice


def draw_action(data: Vector, play: Vector, coin: float) -> tuple[bool, float, int]:
    return draw(play, coin)


def explain_distribution(distribution: Vector) -> str:
    if not (legal := (distribution >= 0) & np.isfinite(distribution)).all():
        at = int(np.argmin(legal))
        return f"entry {at} has probability {distribution[at]}. Return finite, non-negative probabilities"
    return (
        f"its sum is {distribution.sum():.8g}. Make it 1, to within {mass_tolerance(len(distribution)):.1g}"
    )
