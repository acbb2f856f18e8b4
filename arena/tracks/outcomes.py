"""What the approachability tracks share: Nature picks outcomes, and the score is a distance.

The tally holds how often each pair of an action and an outcome was played, then the rounding that those
sums have shed. The data is whether scoring is mixed, and any losses that experts learners are shown.
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.approach.games import TargetGame
from arena.approach.scene import scene
from arena.attacks.moves import outcome_moves
from arena.games import Game
from arena.geometry.matrix import solve_matrix
from arena.geometry.projection import nearest_mixture, project_each
from arena.players import OutcomeAdversary, Vector
from arena.referee.protocol import Adapter, Call, Returns, Scores, Sizes, Track
from arena.referee.sampling import draw, explain_distribution
from arena.tracks.sparring import RandomLearner, RandomOutcomes


def action_and_outcome(given: Vector, index: int, real: float) -> tuple[int, int]:
    return index, int(real)


HORIZONS = (80, 400, 2000, 10_000)
SIGNAL = Call("observe", action_and_outcome, ("action", "signal"))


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
    n_actions, n_outcomes = len(play), len(mixture)
    pairs = n_actions * n_outcomes
    legal, _, outcome = draw(mixture, dice[0])
    if not legal:
        return False, 0.0
    if data[0]:
        for a in range(n_actions):  # Kahan's sum, so that a distance of 0 stays 0 over a billion rounds.
            pair = a * n_outcomes + outcome
            share = play[a] / mass - tally[pairs + pair]
            total = tally[pair] + share
            tally[pairs + pair] = (total - tally[pair]) - share
            tally[pair] = total
    else:
        tally[action * n_outcomes + outcome] += 1.0
    for a in range(len(given)):
        given[a] = data[1 + outcome * n_actions + a]
    return True, 1.0 * outcome


def _data(game: TargetGame) -> Vector:
    losses = getattr(game, "losses", None)
    return np.append(game.scoring == "mixed", () if losses is None else losses)


def _sizes(game: TargetGame) -> Sizes:
    shown = 0 if getattr(game, "losses", None) is None else game.n_actions
    return Sizes(game.n_actions, game.n_outcomes, shown, 2 * game.n_actions * game.n_outcomes)


def _frequencies(game: TargetGame, snapshots: Vector) -> Vector:
    return snapshots[..., : game.n_actions * game.n_outcomes]


def _distance(game: TargetGame, snapshots: Vector) -> Scores:
    counts = _frequencies(game, snapshots)
    curve = game.distances_by_match(counts.reshape(-1, *counts.shape[-2:])).reshape(counts.shape[:-1])
    last = counts[..., -1, :]
    return Scores(curve, curve[..., -1], last / last.sum(axis=-1, keepdims=True))


@cache
def _checkpoints(horizon: int) -> NDArray[np.int64]:
    """At most 32. A distance can be 0 at round numbers, so the second half has runs of rounds in a row."""
    late = [
        *((horizon + 1) // 2 + np.arange(4)),
        3 * horizon // 4,
        3 * horizon // 4 + 1,
        horizon - 1,
        horizon,
    ]
    rounds = np.concatenate([np.geomspace(1, max(horizon / 3, 1), 24), late])
    return np.unique(rounds.round().clip(1, horizon)).astype(np.int64)


def _scale(game: TargetGame, horizon: int, label: str | None) -> float | None:
    power = {"fast": 1, "approachable": 1 / 3}.get(label or "", 1 / 2)
    return None if label == "not approachable" else game.diameter / horizon**power or None


def _prepare(game: TargetGame) -> None:
    for kernel in (solve_matrix, project_each, nearest_mixture):
        kernel.linked  # noqa: B018
    game.corners  # noqa: B018


def _inspect(game: TargetGame, seconds: float | None) -> dict[str, Any]:
    from arena.approach.report import report

    _prepare(game)
    return report(game, seconds)


def _picture(game: TargetGame, rounds: Any = None, snapshots: Vector | None = None) -> dict[str, Any]:
    return scene(game, rounds, None if snapshots is None else _frequencies(game, snapshots))


def outcome_track(
    name: str,
    score: str,
    games: Mapping[str, Callable[..., Game]],
    learner: type,
    lender: str,
    adapter: Adapter | None = None,
) -> Track:
    return Track(
        name=name,
        score=score,
        games=games,
        learner=learner,
        adversary=OutcomeAdversary,
        feedback=Call("observe", action_and_outcome, ("action", "outcome")),
        choice=Returns.DISTRIBUTION,
        sizes=_sizes,
        settle=settle,
        explain_move=explain_distribution,
        scores=_distance,
        sparring={"learner": RandomLearner, "adversary": RandomOutcomes},
        moves=outcome_moves,
        scale=_scale,
        position=_frequencies,
        data=_data,
        dice=1,
        horizons=HORIZONS,
        checkpoints=_checkpoints,
        details="frequencies",
        prepare=_prepare,
        inspect=_inspect,
        picture=_picture,
        lender=lender,
        adapter=adapter,
    )
