"""Approachability: the average of vector payoffs should reach a convex target."""

from arena.approach.constructors import TRACK as NAME
from arena.approach.constructors import approachability, calibration, external_regret, internal_regret
from arena.approach.examples import VECTOR_GAMES
from arena.approach.games import VectorGame
from arena.games import LossGame
from arena.players import ApproachabilityLearner
from arena.referee.protocol import Adapter
from arena.tracks.experts import TRACK as EXPERTS
from arena.tracks.outcomes import outcome_track


def _as_experts(game: VectorGame) -> LossGame | None:
    return None if game.losses is None or game.n_actions < 2 else LossGame(EXPERTS.name, game.n_actions)


TRACK = outcome_track(
    NAME,
    "distance",
    {
        NAME: approachability,
        "external-regret": external_regret,
        "internal-regret": internal_regret,
        "calibration": calibration,
        **VECTOR_GAMES,
    },
    ApproachabilityLearner,
    "blackwell",
    Adapter(EXPERTS.learner, EXPERTS.feedback, _as_experts, "games that external-regret builds"),
)
