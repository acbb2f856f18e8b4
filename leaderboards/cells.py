"""The unit of ranking: one learner's finished matches against one adversary."""

from typing import NamedTuple

import numpy as np

from arena.leaderboards.intervals import Sample

KINDS = ("oblivious", "adaptive", "informed")
RANKED_KINDS = KINDS[:2]


class Cell(NamedTuple):
    """Of one horizon, at one round."""

    adversary: str
    kind: str
    horizon: int
    values: Sample
    sampled: Sample
    is_final: bool = True
    """Whether that round is the horizon."""
    last_gap: float = np.nan
    pseudo: float = np.nan
    pace: float = np.nan
    """The median seconds a round."""


def worst_of(cells: list[Cell]) -> Cell:
    """The one that makes the score."""
    return max((cell for cell in cells if cell.kind in RANKED_KINDS), key=lambda cell: cell.values.mean())
