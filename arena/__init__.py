"""Tournaments for online learning: how badly can a learner be made to do?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from arena import vectors
from arena.approach.constructors import (
    approachability,
    calibration,
    external_regret,
    internal_regret,
    robust_approachability,
)
from arena.approach.games import SetGame, TargetGame, VectorGame
from arena.decisions.games import LinearGame, linear, linear_bandit
from arena.errors import Decline, Forfeit, InputError, Interrupted
from arena.games import Game, LossGame
from arena.geometry.cones import cone_residual
from arena.geometry.constrained import solve_constrained
from arena.geometry.matrix import solve_matrix
from arena.geometry.projection import nearest_mixture
from arena.geometry.response import mix_into
from arena.geometry.targets import Ball, Box, Cone, Hull, Orthant, Point, Polyhedron, Target
from arena.monitoring.games import MonitoringGame, partial_monitoring
from arena.naming.specs import grid, spec
from arena.players import (
    Adversary,
    ApproachabilityLearner,
    BanditLearner,
    Bound,
    CostAdversary,
    Count,
    ExpertsLearner,
    Learner,
    LinearBanditLearner,
    LinearLearner,
    LossAdversary,
    OutcomeAdversary,
    PartialApproachabilityLearner,
    PartialMonitoringLearner,
    Positive,
    Probability,
    RobustLearner,
    Vector,
    compiled,
)
from arena.signals.games import SignalGame, observed_payoff, partial_approachability
from arena.signals.rustichini import rustichini_regret
from arena.tables import read_table
from arena.zerosum.games import MatrixGame, self_play

if TYPE_CHECKING:
    from arena.commands.check import check
    from arena.commands.export import export
    from arena.commands.game import game as game
    from arena.commands.inspect import inspect as inspect
    from arena.commands.list import list as list
    from arena.commands.load import load
    from arena.commands.merge import merge
    from arena.commands.new import new
    from arena.commands.play import play
    from arena.commands.publish import publish
    from arena.commands.run import run
    from arena.commands.solve import solve
    from arena.commands.stress import stress
    from arena.commands.submit import submit
    from arena.commands.withdraw import withdraw

# `game`, `inspect` and `list` are left out, since a star import would shadow common names.
__all__ = [
    "Adversary",
    "ApproachabilityLearner",
    "Ball",
    "BanditLearner",
    "Bound",
    "Box",
    "Cone",
    "CostAdversary",
    "Count",
    "Decline",
    "ExpertsLearner",
    "Forfeit",
    "Game",
    "Hull",
    "InputError",
    "Interrupted",
    "Learner",
    "LinearBanditLearner",
    "LinearGame",
    "LinearLearner",
    "LossAdversary",
    "LossGame",
    "MatrixGame",
    "MonitoringGame",
    "Orthant",
    "OutcomeAdversary",
    "PartialApproachabilityLearner",
    "PartialMonitoringLearner",
    "Point",
    "Polyhedron",
    "Positive",
    "Probability",
    "RobustLearner",
    "SetGame",
    "SignalGame",
    "Target",
    "TargetGame",
    "Vector",
    "VectorGame",
    "approachability",
    "calibration",
    "check",
    "compiled",
    "cone_residual",
    "export",
    "external_regret",
    "grid",
    "internal_regret",
    "linear",
    "linear_bandit",
    "load",
    "merge",
    "mix_into",
    "nearest_mixture",
    "new",
    "observed_payoff",
    "partial_approachability",
    "partial_monitoring",
    "play",
    "publish",
    "read_table",
    "robust_approachability",
    "run",
    "rustichini_regret",
    "self_play",
    "solve",
    "solve_constrained",
    "solve_matrix",
    "spec",
    "stress",
    "submit",
    "vectors",
    "withdraw",
]


def __getattr__(name: str) -> Any:
    """Import a command on first use: commands pull in Numba and pandas, which players do not need."""
    if name in ("game", "inspect", "list", *__all__):
        return getattr(import_module(f"arena.commands.{name}"), name)
    raise AttributeError(f"module 'arena' has no attribute {name!r}")
