"""What the partial-monitoring learners share."""

import math
from collections.abc import Iterable
from functools import lru_cache

import arena
from arena.learners.weights import normalise
from arena.vectors import smallest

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


def floored_weights(totals: arena.Vector, eta: float, out: arena.Vector) -> None:
    """EW, with no weight below e^−30 of the largest. An infinite total gets none."""
    least = smallest(totals)
    for i in range(len(totals)):
        exponent = eta * (least - totals[i])
        out[i] = (
            0.0 if totals[i] == math.inf else math.exp(max(exponent, LEAST_EXPONENT)) if exponent < 0 else 1.0
        )
    normalise(out)
