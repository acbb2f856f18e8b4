"""Online linear optimisation: the learner sees each round's costs."""

from arena.decisions.games import FULL, linear
from arena.players import LinearLearner
from arena.referee.protocol import Call, the_vector
from arena.tracks.costs import cost_track

TRACK = cost_track(
    FULL, linear, LinearLearner, Call("observe", the_vector, ("costs",), takes_vector=True), "ogd"
)
