"""Approachability from signals, which the referee draws.

The tally is that of the other approachability tracks. The data is whether scoring is mixed, and then
the signals' laws.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from arena.geometry.constrained import solve_constrained
from arena.players import PartialApproachabilityLearner, Vector
from arena.referee.sampling import draw
from arena.signals.examples import GAMES
from arena.signals.games import TRACK as NAME
from arena.signals.games import SignalGame, observed_payoff, partial_approachability
from arena.signals.rustichini import rustichini_regret
from arena.tracks import outcomes


def settle(
    data: Vector,
    tally: Vector,
    play: Vector,
    mass: float,
    action: int,
    mixture: Vector,
    given: Vector,
    dice: Vector,
) -> tuple[bool, float]:
    legal, outcome = outcomes.settle(data, tally, play, mass, action, mixture, given, dice)
    n_signals = (len(data) - 1) // (len(play) * len(mixture))
    start = 1 + (action * len(mixture) + int(outcome)) * n_signals
    return legal, 1.0 * draw(data[start : start + n_signals], dice[1])[2]


def _prepare(game: SignalGame) -> None:
    _SEEN.prepare(game)
    solve_constrained.linked  # noqa: B018


def _inspect(game: SignalGame, seconds: float | None) -> dict[str, Any]:
    from arena.signals.analysis import report

    _prepare(game)
    return report(game, seconds)


_CONSTRUCTORS: dict[str, Any] = {
    NAME: partial_approachability,
    "rustichini-regret": rustichini_regret,
    "observed-payoff": observed_payoff,
}
_SEEN = outcomes.outcome_track(
    NAME, "distance", _CONSTRUCTORS | GAMES, PartialApproachabilityLearner, "per-round"
)
TRACK = replace(
    _SEEN,
    feedback=outcomes.SIGNAL,
    dice=2,
    settle=settle,
    data=lambda game: np.append(game.scoring == "mixed", game.feedback),
    prepare=_prepare,
    inspect=_inspect,
)
