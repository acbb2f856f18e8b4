"""What the linear tracks share: points of a decision set, and cost vectors, scored by regret.

The tally holds the total of each coordinate's costs, then the learner's total, then the last costs that
were checked. The data is the packed set.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from arena.attacks.moves import cost_moves
from arena.decisions.games import GAMES, LinearGame
from arena.decisions.oracles import SLACK, holds, largest_cost, least_costs
from arena.players import CostAdversary, Vector
from arena.referee.protocol import Call, Returns, Scores, Sizes, Track, no_arguments, the_vector
from arena.tracks.outcomes import HORIZONS
from arena.tracks.sparring import RandomCosts, RandomPoints
from arena.vectors import copy_into


def read_point(data: Vector, point: Vector, coin: float) -> tuple[bool, float, int]:
    return holds(data, point), 1.0, -1


def settle(
    data: Vector,
    tally: Vector,
    point: Vector,
    mass: float,
    action: int,
    costs: Vector,
    given: Vector,
    dice: Vector,
) -> tuple[bool, float]:
    d, cost = len(costs), 0.0
    for i in range(d):
        tally[i] += costs[i]
    for i in range(d):
        if point[i] != 0:
            cost += costs[i] * point[i]
    tally[d] += cost
    copy_into(given, costs[: len(given)])
    return _is_legal(data, costs, tally[d + 1 :]), cost


def _is_legal(decisions: Vector, costs: Vector, checked: Vector) -> bool:
    """The oracle is spared for costs that are small, or that it last passed, whatever their sign."""
    small, same, opposite, finite, length = True, True, True, True, decisions[2]
    for i in range(len(costs)):
        small &= abs(costs[i]) * length <= 1 + SLACK
        same &= costs[i] == checked[i]
        opposite &= costs[i] == -checked[i]
        finite &= abs(costs[i]) <= 1e250
    if small or same or opposite or not finite:
        return finite
    copy_into(checked, costs)
    return largest_cost(decisions, costs) <= 1 + SLACK


def _regret(game: LinearGame, snapshots: Vector) -> Scores:
    totals = snapshots[..., : game.dimension].reshape(-1, game.dimension)
    best = least_costs(game.decisions.packed, totals).reshape(snapshots.shape[:-1])
    curve = snapshots[..., game.dimension] - best
    return Scores(curve, curve[..., -1], curve[..., :0])


def _prepare(game: LinearGame) -> None:
    game.decisions.largest_cost(np.zeros(game.dimension))
    least_costs.linked  # noqa: B018


def _inspect(game: LinearGame, seconds: float | None) -> dict[str, Any]:
    count = game.decisions.count
    size = f"{game.dimension:,} coordinate{'s' * (game.dimension > 1)}"
    if count is not None:
        size += (
            f", {count:,} corners"
            if count < 10**15
            else f", about 10^{count.bit_length() * 0.30103:.0f} corners"
        )
    if seconds is None:
        return {"headline": f"The decision set has {size}.", "summary": []}
    spanner = game.spanner
    return {
        "verdict": f"rank {len(spanner.points):,}",
        "description": size,
        "summary": [
            f"Every point has coordinates within ±{spanner.constant:.4g} in a spanner, which --json gives."
        ],
        "rank": len(spanner.points),
        "corners": count if count is None or count < 2**53 else None,
        "spanner": spanner._asdict(),
    }


def cost_track(
    name: str, make: Callable[..., LinearGame], learner: type, feedback: Call, lender: str = ""
) -> Track:
    return Track(
        name=name,
        score="regret",
        games={name: make, **GAMES},
        learner=learner,
        adversary=CostAdversary,
        feedback=feedback,
        choice=Returns.VECTOR,
        sizes=lambda game: Sizes(
            game.dimension, game.dimension, game.dimension * feedback.takes_vector, 2 * game.dimension + 1
        ),
        settle=settle,
        explain_move=lambda costs: (
            "some point's cost is not in [−1, 1]. Divide by game.decisions.largest_cost(costs)"
        ),
        scores=_regret,
        sparring={"learner": RandomPoints, "adversary": RandomCosts},
        moves=cost_moves,
        scale=lambda game, horizon, _: (
            2 * horizon**0.5 * game.dimension ** (0.5 if feedback.takes_vector else 1)
        ),
        position=lambda game, tallies: tallies[:, : game.dimension],
        data=lambda game: game.decisions.packed,
        horizons=HORIZONS,
        details="",
        lender=lender,
        prepare=_prepare,
        inspect=_inspect,
        act=Call("act", no_arguments, returns=Returns.VECTOR),
        watch=Call("observe", the_vector, ("point",), takes_vector=True),
        read_play=read_point,
        explain_play=lambda point: (
            "it is not in the decision set. Return a point that game.decisions contains"
        ),
    )
