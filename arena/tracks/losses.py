"""What the experts and bandit tracks share: loss vectors in [0, 1], scored by regret.

The tally holds the regret to each action under the learner's distribution, and then how much more
the drawn actions lost. Summing differences keeps rounding far below that of summing the losses.
"""

from collections.abc import Callable
from typing import Annotated

import numpy as np
from annotated_types import Ge, Le

from arena.attacks.moves import loss_moves
from arena.games import MAX_ACTIONS, LossGame
from arena.kernels import Kernel, Matrix
from arena.players import LossAdversary, Vector
from arena.referee.protocol import Call, Minimax, Returns, Scores, Sizes, Track
from arena.referee.sampling import dot_and_room, head
from arena.tracks.sparring import RandomLearner, RandomLosses
from arena.vectors import each, with_regret


def charge(tally: Vector, play: Vector, mass: float, action: int, losses: Vector) -> bool:
    """Add one round to the tally. Returns whether the losses were legal."""
    weighted, room = dot_and_room(play, losses)
    expected, regrets = weighted / mass, head(tally, losses)
    each(regrets, with_regret, regrets, expected, losses)
    tally[np.uint64(len(losses))] += losses[np.uint64(action)] - expected
    return room >= 0 and expected == expected


def _explain(losses: Vector) -> str:
    action = int(np.argmin((losses >= 0) & (losses <= 1)))
    return f"action {action} has loss {losses[action]}. Keep every loss in [0, 1]"


@Kernel
def largest_of_rows(table: Matrix, count: float) -> Vector:
    """Among the first `count` columns. NumPy is slow on short rows."""
    largest = np.full(len(table), -np.inf)
    for column in range(min(int(count), table.shape[1])):
        for row in range(len(table)):
            largest[row] = max(largest[row], table[row, column])
    return largest


def _regret(game: LossGame, snapshots: Vector) -> Scores:
    curve = largest_of_rows(snapshots.reshape(-1, snapshots.shape[-1]), game.n_actions)
    curve, last = curve.reshape(snapshots.shape[:-1]), snapshots[..., -1, :]
    return Scores(curve, curve[..., -1] + last[..., game.n_actions], last[..., : game.n_actions])


def _gaps(game: LossGame, tallies: Vector) -> Vector:
    regrets = tallies[:, : game.n_actions]
    return regrets - regrets.max(axis=1, keepdims=True)


def loss_track(
    name: str,
    learner: type,
    feedback: Call,
    settle: Callable[..., tuple[bool, float]],
    minimax: Callable[..., Minimax | None],
    hardness: Callable[[int], float],
    lender: str,
) -> Track:
    def game(*, n_actions: Annotated[int, Ge(2), Le(MAX_ACTIONS)] = 10) -> LossGame:
        """A loss in [0, 1] for each action, each round."""
        return LossGame(name, n_actions)

    return Track(
        name=name,
        score="regret",
        games={name: game},
        learner=learner,
        adversary=LossAdversary,
        feedback=feedback,
        choice=Returns.VECTOR,
        sizes=lambda game: Sizes(game.n_actions, game.n_actions, game.n_actions, game.n_actions + 1),
        settle=settle,
        explain_move=_explain,
        scores=_regret,
        sparring={"learner": RandomLearner, "adversary": RandomLosses},
        moves=loss_moves,
        position=_gaps,
        prepare=lambda game: largest_of_rows.linked,
        minimax=minimax,
        lender=lender,
        scale=lambda game, horizon, _: (hardness(game.n_actions) * horizon) ** 0.5,
    )
