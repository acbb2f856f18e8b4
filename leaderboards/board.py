"""One game's ranked learners, and the tables that join several games."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from arena.leaderboards.cells import Cell
from arena.leaderboards.intervals import (
    TIE,
)


@dataclass(frozen=True)
class Board:
    track: str
    game: str
    score: str
    """What is measured, such as "regret"."""
    horizon: int
    seeds: int
    """The fewest of any cell."""
    rows: pd.DataFrame
    """A row for each learner, best first."""
    cells: pd.DataFrame
    """The `mean` of each `learner` against each `adversary`, with its `kind`, `stderr` and `seeds`."""
    baseline: dict[str, Any] | None
    notes: list[str]
    n_horizons: int
    about: Mapping[str, Any]
    """What the resolved suite says of it: the game's class and minimax value, and each player's spec."""
    samples: dict[str, list[Cell]]
    """By learner, at the longest horizon."""
    levels: dict[str, dict[int, float]]
    """By learner, its score at each horizon."""

    def only(self, learners: Collection[str]) -> "Board":
        rows, cells = (
            one[one.learner.isin(learners)].reset_index(drop=True) for one in (self.rows, self.cells)
        )
        note = [f"Ranks are among all {len(self.rows)} learners of the board."] * (len(rows) < len(self.rows))
        return replace(self, rows=rows, cells=cells, notes=self.notes + note)

    @cached_property
    def records(self) -> list[Any]:
        """`rows` as named tuples."""
        return list(self.rows.itertuples())

    @cached_property
    def cell_records(self) -> list[Any]:
        return list(self.cells.itertuples())

    @property
    def is_distance(self) -> bool:
        return is_distance(self.score)

    @property
    def is_self_play(self) -> bool:
        return self.score == "duality gap"

    @property
    def rounding(self) -> float:
        return rounding_of(self.score)


def is_distance(score: str) -> bool:
    return score.endswith("distance")


def rounding_of(score: str) -> float:
    """Other scores are in the game's units, and the referee has already taken their rounding for 0."""
    return TIE if score == "regret" else 0.0


def leaderboard(boards: list[Board]) -> pd.DataFrame:
    return pd.concat([board.rows for board in boards], ignore_index=True)


def speeds(boards: list[Board]) -> pd.DataFrame:
    """Against the fastest adversary. It is kept apart from the rows, which are the same on every run."""
    rows = [
        (
            board.track,
            board.game,
            learner,
            min((cell.pace for cell in board.samples[learner]), default=np.nan),
        )
        for board in boards
        for learner in board.rows.learner
    ]
    return pd.DataFrame(rows, columns=["track", "game", "learner", "seconds_per_round"])
