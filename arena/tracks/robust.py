"""Robust approachability: payoffs are polytopes, and their whole mean set should enter the target."""

from arena.approach.constructors import ROBUST_TRACK, robust_approachability
from arena.approach.examples import SET_GAMES
from arena.players import RobustLearner
from arena.tracks.outcomes import outcome_track

TRACK = outcome_track(
    ROBUST_TRACK, "set distance", {ROBUST_TRACK: robust_approachability, **SET_GAMES}, RobustLearner, "lifted"
)
