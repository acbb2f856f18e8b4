"""Where a submission stands: its neighbours, and a paired comparison with the leader."""

from collections.abc import Collection
from typing import Any

import numpy as np
from scipy.special import stdtrit

from arena.leaderboards.board import Board
from arena.leaderboards.cells import RANKED_KINDS, Cell, worst_of
from arena.leaderboards.formats import records
from arena.leaderboards.intervals import ALPHA, Sample, t_bound


def placings(boards: list[Board], role: str, labels: Collection[str]) -> list[dict[str, Any]]:
    """For learners, their rows with `above`, `below` and `leader`. For adversaries, the rows they set."""
    placed = []
    for board in boards:
        rows = records(board.rows)
        ranked = [{key: row[key] for key in ("learner", "rank", "worst")} for row in rows if row["rank"]]
        for at, row in enumerate(rows):
            if row[role] in labels and role == "adversary":
                placed.append(row)
            elif row[role] in labels:
                rival = (
                    next((one for one in ranked if one["learner"] != row["learner"]), None)
                    if row["rank"]
                    else None
                )
                near = {
                    "of": len(ranked),
                    "above": ranked[at - 1] if row["rank"] and at else None,
                    "below": ranked[at + 1] if at + 1 < len(ranked) else None,
                    "leader": rival and rival | compare(board, row["learner"], rival["learner"]),
                }
                placed.append(row | near)
    return placed


def compare(board: Board, learner: str, rival: str) -> dict[str, Any]:
    """The difference of their scores, paired by seed; and where each is surely better."""
    ours, theirs = board.samples[learner], board.samples[rival]
    own, other = worst_of(ours).values, worst_of(theirs).values
    difference, paired = float(own.mean() - other.mean()), _paired(own, other)
    half = None
    if len(paired) > 1:
        # Seeds that only one of them played add their own share of noise.
        variance = own.var(ddof=1) / len(own) + other.var(ddof=1) / len(other)
        common = (
            own[: len(paired)].var(ddof=1) + other[: len(paired)].var(ddof=1) - paired.var(ddof=1)
        ) * len(paired)
        half = float(
            stdtrit(len(paired) - 1, 1 - ALPHA / 2)
            * np.sqrt(max(variance - common / (len(own) * len(other)), 0))
        )
    mine, rivals = _by_adversary(ours), _by_adversary(theirs)
    shared = [name for name in mine if name in rivals and not name.startswith("searched")]
    gaps = {name: _paired(mine[name].values, rivals[name].values) for name in shared}
    level = ALPHA / 2 / max(len(gaps), 1)
    return {
        "difference": difference,
        "low": None if half is None else difference - half,
        "high": None if half is None else difference + half,
        "adversaries": len(shared),
        "better_on": [
            name for name, gap in gaps.items() if len(gap) > 1 and t_bound(gap, 1 - level) < -board.rounding
        ],
        "worse_on": [
            name for name, gap in gaps.items() if len(gap) > 1 and t_bound(gap, level) > board.rounding
        ],
    }


def _paired(left: Sample, right: Sample) -> Sample:
    return left[: len(right)] - right[: len(left)]


def _by_adversary(cells: list[Cell]) -> dict[str, Cell]:
    return {cell.adversary: cell for cell in cells if cell.is_final and cell.kind in RANKED_KINDS}
