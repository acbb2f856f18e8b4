"""Self-play: two copies of an experts learner play a constant-sum game, scored by the duality gap.

The tally holds the weighted sums of the row and the column strategies, and then the latest of each.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from arena.games import LossGame
from arena.players import Vector
from arena.referee.protocol import Scores
from arena.tracks.experts import TRACK as EXPERTS
from arena.tracks.outcomes import HORIZONS
from arena.zerosum import examples
from arena.zerosum.games import TRACK as NAME
from arena.zerosum.games import MatrixGame, self_play
from arena.zerosum.value import report


class Strategies(NamedTuple):
    row: Vector
    column: Vector
    last_row: Vector
    last_column: Vector


def strategies(game: MatrixGame, tallies: Vector) -> Strategies:
    n_rows, n_columns = game.payoff.shape
    parts = np.split(tallies, np.cumsum([n_rows, n_columns, n_rows]), axis=-1)
    return Strategies(*(part / part.sum(axis=-1, keepdims=True) for part in parts))


def _gap(game: MatrixGame, snapshots: Vector) -> Scores:
    played = strategies(game, snapshots)
    curve = game.gaps(played.row, played.column)
    last = game.gaps(played.last_row[..., -1:, :], played.last_column[..., -1:, :])
    return Scores(curve, curve[..., -1], last)


def _prepare(game: MatrixGame) -> None:
    game.losses  # noqa: B018


TRACK = replace(
    EXPERTS,
    name=NAME,
    score="duality gap",
    games={
        NAME: self_play,
        "rock-paper-scissors": examples.rock_paper_scissors,
        "random-matrix": examples.random_matrix,
        "blotto": examples.blotto,
        "kuhn-poker": examples.kuhn_poker,
        "cycling-3x3": examples.cycling_3x3,
    },
    suffixes=(".nfg", ".csv", ".tsv", ".npy", ".npz"),
    seats=lambda game: tuple(LossGame(EXPERTS.name, count) for count in game.payoff.shape),
    scores=_gap,
    horizons=HORIZONS,
    lender="",
    details="last_gaps",
    prepare=_prepare,
    inspect=report,
    scale=lambda game, horizon, _: float(np.ptp(game.payoff)) / horizon**0.5 or None,
    minimax=lambda game, horizon: None,
)
