"""Holds a learner's matches against what is proven: its own bound, and the floors that adversaries force."""

from collections.abc import Mapping, Sequence
from typing import Any

from arena.leaderboards.cells import KINDS, Cell
from arena.leaderboards.intervals import TIE, t_bound

STRICT, FEWEST_SEEDS = 1e-7, 16
"""The level of one test. A site makes thousands, and regret is skewed."""


def covered_kinds(bound: Mapping[str, Any]) -> tuple[str, ...]:
    """Those against which it limits the mean."""
    return KINDS[: 1 + KINDS.index("oblivious" if bound["notion"] == "pseudo" else bound["against"])]


def against_proofs(
    cells: Sequence[Cell], bound: Mapping[str, Any] | None, floors: Mapping[str, Any]
) -> dict[str, Any]:
    """`bound_broken` and `below_floor` each name the adversary that shows it, or are None."""
    final = [cell for cell in cells if cell.is_final]
    found = {
        "below_floor": next(
            (cell.adversary for cell in final if _below(cell, floors.get(cell.adversary))), None
        )
    }
    if bound is None:
        return found
    covered = covered_kinds(bound)
    broken = next(
        (cell.adversary for cell in final if cell.kind in covered[:2] and _above(cell, bound)), None
    )
    return found | {"bound": bound["value"], "bound_covers": covered[-1], "bound_broken": broken}


def _above(cell: Cell, bound: Mapping[str, Any]) -> bool:
    limit = bound["value"] + TIE * abs(bound["value"]) + 1e-12
    if bound["notion"] == "sure":
        return bool(cell.values.max() > limit)
    return len(cell.values) >= FEWEST_SEEDS and t_bound(cell.values, STRICT) > limit


def _below(cell: Cell, floor: float | None) -> bool:
    if floor is None or len(cell.values) < FEWEST_SEEDS:
        return False
    limit = floor - TIE * cell.horizon * (floor == 0)
    return bool(cell.values.mean() < limit / 2 and t_bound(cell.values, 1 - STRICT) < limit)
