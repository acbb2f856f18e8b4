"""The adversarial multi-armed bandit: the learner sees only the loss of the action drawn."""

import numpy as np

from arena.games import LossGame
from arena.players import BanditLearner, Vector
from arena.referee.protocol import Call, Minimax, index_and_real
from arena.tracks.losses import charge, loss_track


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
    return charge(tally, play, mass, action, losses), losses[np.uint64(action)]


def _minimax(game: LossGame, horizon: int) -> Minimax | None:
    from arena.minimax.bandit import bandit_minimax

    return bandit_minimax(game.n_actions, horizon)


TRACK = loss_track(
    "bandit",
    BanditLearner,
    Call("observe", index_and_real, ("action", "loss")),
    settle,
    _minimax,
    float,
    "exp3",
)
