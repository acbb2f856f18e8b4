"""Prediction with expert advice: the learner sees every action's loss."""

import math

from arena.games import LossGame
from arena.players import ExpertsLearner, Vector
from arena.referee.protocol import Call, Minimax, the_vector
from arena.tracks.losses import charge, loss_track
from arena.vectors import copy_into


def settle(
    data: Vector,
    tally: Vector,
    play: Vector,
    mass: float,
    action: int,
    losses: Vector,
    given: Vector,
    dice: Vector,
) -> tuple[bool, float]:
    copy_into(given, losses)
    return charge(tally, play, mass, action, losses), 0.0


def _minimax(game: LossGame, horizon: int) -> Minimax | None:
    from arena.minimax.experts import experts_minimax

    return experts_minimax(game.n_actions, horizon)


TRACK = loss_track(
    "experts",
    ExpertsLearner,
    Call("observe", the_vector, ("losses",), takes_vector=True),
    settle,
    _minimax,
    math.log,
    "hedge",
)
