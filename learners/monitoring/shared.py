"""What the partial-monitoring learners share."""

import math
from collections.abc import Iterable
from functools import lru_cache

import arena
from arena.learners.weights import normalise
from arena.vectors import each, exp, smallest

LEAST_EXPONENT = -30.0


def require(covered: bool, anyway: bool, reason: str) -> None:
    if not (covered or anyway):
        raise arena.Decline(reason)


def require_observable(game: arena.MonitoringGame, anyway: bool) -> None:
    require(
        game.structure.label != "hopeless", anyway, "the game is hopeless: no signals compare some neighbours"
    )


@lru_cache(maxsize=100_000)
def _observer(game: arena.MonitoringGame, first: int, second: int, actions: tuple[int, ...]) -> arena.Vector:
    return game.structure.observer(game.structure.difference(first, second), actions)


def observer(game: arena.MonitoringGame, first: int, second: int, actions: Iterable[int]) -> arena.Vector:
    """By column of `game.flags`, the weights that estimate the first's loss less the second's."""
    return math.copysign(1, second - first) * _observer(
        game, *sorted((first, second)), tuple(sorted(actions))
    )


def _floored(total: float, least: float, eta: float) -> float:
    exponent = eta * (least - total)
    return exp(max(exponent, LEAST_EXPONENT) if exponent < 0 else 0.0) if total < math.inf else 0.0


def floored_weights(totals: arena.Vector, eta: float, out: arena.Vector) -> None:
    """EW, with no weight below e^−30 of the largest. An infinite total gets none."""
    each(out, _floored, totals, smallest(totals), eta)
    normalise(out)
