"""Partial monitoring: the learner sees only a signal of its action and the outcome.

The tally is that of the loss tracks. The data holds each outcome's losses, and then each outcome's signals.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from arena.attacks.moves import outcome_moves
from arena.geometry.constrained import solve_constrained
from arena.monitoring.examples import GAMES
from arena.monitoring.games import TRACK as NAME
from arena.monitoring.games import MonitoringGame, partial_monitoring
from arena.players import OutcomeAdversary, PartialMonitoringLearner, Vector
from arena.referee.protocol import Returns, Sizes
from arena.referee.sampling import draw, explain_distribution
from arena.tracks.bandit import TRACK as BANDIT
from arena.tracks.losses import charge
from arena.tracks.outcomes import HORIZONS, SIGNAL
from arena.tracks.sparring import RandomLearner, RandomOutcomes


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
    n_actions = len(play)
    legal, _, outcome = draw(mixture, dice[0])
    if not legal:
        return False, 0.0
    charge(tally, play, mass, action, data[outcome * n_actions : (outcome + 1) * n_actions])
    return True, data[(len(mixture) + outcome) * n_actions + action]


def _data(game: MonitoringGame) -> Vector:
    return np.concatenate([(game.loss - game.loss.min(axis=0)).T, game.feedback.T])


def _scale(game: MonitoringGame, horizon: int, label: str | None) -> float | None:
    power = {"easy": 1 / 2, "hard": 2 / 3}.get(label or "")
    return power and float(np.ptp(game.loss, axis=0).max() * horizon**power)


def _prepare(game: MonitoringGame) -> None:
    BANDIT.prepare(game)
    solve_constrained.linked  # noqa: B018


def _inspect(game: MonitoringGame, seconds: float | None) -> dict[str, Any]:
    from arena.monitoring.report import report

    return report(game, seconds)


def _picture(game: MonitoringGame, *match: Any) -> dict[str, Any]:
    from arena.monitoring.report import picture

    return picture(game, *match)


TRACK = replace(
    BANDIT,
    name=NAME,
    games={NAME: partial_monitoring, **GAMES},
    learner=PartialMonitoringLearner,
    adversary=OutcomeAdversary,
    feedback=SIGNAL,
    choice=Returns.DISTRIBUTION,
    sizes=lambda game: Sizes(game.n_actions, game.n_outcomes, 0, game.n_actions + 1),
    dice=1,
    settle=settle,
    explain_move=explain_distribution,
    sparring={"learner": RandomLearner, "adversary": RandomOutcomes},
    moves=outcome_moves,
    scale=_scale,
    minimax=lambda game, horizon: None,
    lender="feed-exp3",
    data=_data,
    horizons=HORIZONS,
    prepare=_prepare,
    inspect=_inspect,
    picture=_picture,
)
